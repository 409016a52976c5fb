"""Dask collections as a list of partitions that the C++ core can take."""

from __future__ import annotations

import functools
import itertools
import pickle
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import dask
import dask.array
import dask.dataframe
import numpy as np
import pandas
from dask.delayed import Delayed, delayed
from numpy.typing import NDArray
from scipy import sparse

from novikoff import _core, _inputs

T = TypeVar("T")
# Turns a block into features.
Encode = Callable[[Any], Any]

_FAN_IN = 8


class Partition(NamedTuple):
    """Some rows, with their labels as places among the classes."""

    X: Any
    codes: NDArray[np.int32]
    weights: NDArray[np.float64] | None

    def with_data(self, class_count: int, call: Callable[[_core.Data], T]) -> T:
        """Call the core on these rows."""
        return _inputs.with_rows(
            self.X, lambda rows: call((rows, self.codes, class_count, self.weights, None))
        )

    def take(self, rows: NDArray[Any]) -> Partition:
        """A copy of some of the rows."""
        weights = None if self.weights is None else self.weights[rows]
        return Partition(self.X[rows], self.codes[rows], weights)


def join(parts: Sequence[Partition]) -> Partition:
    """The rows of several partitions, in order."""
    # One without rows may have the width of the raw frame.
    parts = [part for part in parts if len(part.codes)] or parts[:1]
    matrices = [part.X for part in parts]
    is_sparse = any(map(sparse.issparse, matrices))
    X = sparse.vstack(matrices, format="csr") if is_sparse else np.concatenate(matrices)
    weights = [part.weights for part in parts if part.weights is not None]
    codes = np.concatenate([part.codes for part in parts])
    return Partition(X, codes, np.concatenate(weights) if weights else None)


def whole_rows(X: Any) -> Any:
    """X with each row in one block."""
    if not dask.is_dask_collection(X):
        raise TypeError(f"Expected a Dask array or data frame, not {type(X).__name__}")
    is_split = isinstance(X, dask.array.Array) and X.ndim == 2 and X.numblocks[1] > 1
    return X.rechunk({1: -1}) if is_split else X


def blocks_of(values: Any, X: Any) -> list[Delayed]:
    """The blocks of a collection, cut as those of X are."""
    values = whole_rows(values)
    both_are_arrays = isinstance(values, dask.array.Array) and isinstance(X, dask.array.Array)
    if both_are_arrays and not np.isnan(X.shape[0] + values.shape[0]):
        values = values.rechunk({0: X.chunks[0]})
    if values.npartitions != X.npartitions:
        raise ValueError("X, y and sample_weight must have the same partitions")
    # Unfused, the blocks of X and y share the task that reads them.
    blocks = values.to_delayed(optimize_graph=False)
    return list(blocks.ravel() if isinstance(blocks, np.ndarray) else blocks)


def _distinct(labels: Any) -> NDArray[Any]:
    return _inputs.sorted_classes(np.asarray(labels))


def _prepare(X: Any, y: Any, weights: Any, classes: NDArray[Any], encode: Encode) -> Partition:
    rows = X.shape[0]
    X = encode(X) if rows else np.empty(X.shape)
    codes = _inputs.number_labels(_inputs.as_labels(np.asarray(y), rows), classes)
    # Every pass would otherwise put a data frame's columns into rows again.
    X = np.ascontiguousarray(X) if isinstance(X, np.ndarray) else X
    return Partition(X, codes, _inputs.as_weights(weights, rows))


def load(
    X: Any, y: Any, sample_weight: Any = None, encode: Encode = _inputs.as_matrix
) -> tuple[list[Delayed], NDArray[Any]]:
    """The partitions, held in the workers' memory, and the classes."""
    X = whole_rows(X)
    labels = blocks_of(y, X)
    found = merge_in_tree(
        [delayed(_distinct)(block) for block in labels], lambda *own: _distinct(np.concatenate(own))
    )
    classes = found.compute()
    _inputs.require_two(classes)
    weights = [None] * len(labels) if sample_weight is None else blocks_of(sample_weight, X)
    parts = [
        delayed(_prepare)(*blocks, classes, encode)
        for blocks in zip(blocks_of(X, X), labels, weights, strict=True)
    ]
    return list(dask.persist(*parts)), classes


def count_classes(part: Partition, class_count: int) -> NDArray[Any]:
    """The rows of each class."""
    return np.bincount(part.codes, minlength=class_count)


def class_rows(parts: list[Delayed], class_count: int) -> NDArray[Any]:
    """The same over all partitions."""
    counts = dask.compute(*(delayed(count_classes)(part, class_count) for part in parts))
    totals: NDArray[Any] = np.sum(counts, axis=0)
    return totals


def merged(*results: Any) -> Any:
    """Results that have a `merged` method, as one. An empty partition gives None."""
    present = [result for result in results if result is not None]
    return functools.reduce(lambda a, b: a.merged(b), present) if present else None


def merge_in_tree(results: list[Delayed], merge: Callable[..., Any]) -> Delayed:
    """The tree's shape depends on the count of partitions alone, and so does the rounding."""
    while len(results) > 1:
        starts = range(0, len(results), _FAN_IN)
        results = [delayed(merge)(*results[start : start + _FAN_IN]) for start in starts]
    return results[0]


def _deal(part: Partition, source: int, count: int, seed: int) -> pandas.DataFrame:
    """Deal a partition's rows out at random, as one parcel for each new partition."""
    # NumPy promises that this older generator's stream will never change.
    order = np.random.RandomState([seed % 2**32, source]).permutation(len(part.codes))
    parcels = [pickle.dumps(part.take(order[k::count])) for k in range(count)]
    targets = (np.arange(count) + source) % count
    return pandas.DataFrame({"target": targets, "source": source, "parcel": parcels})


def _unpack(parcels: pandas.DataFrame) -> Partition:
    return join([pickle.loads(parcel) for parcel in parcels.sort_values("source")["parcel"]])


def redistribute(parts: list[Delayed], seed: int) -> list[Delayed]:
    """Give every partition a fair sample of all the rows, through Dask's own shuffle."""
    count = len(parts)
    dealt = [delayed(_deal)(part, source, count, seed) for source, part in enumerate(parts)]
    columns = {"target": "int64", "source": "int64", "parcel": "object"}
    with dask.config.set({"dataframe.convert-string": False}):
        parcels = dask.dataframe.from_delayed(dealt, meta=columns, verify_meta=False)
        divisions = list(range(count + 1))
        sorted_parcels = parcels.set_index("target", divisions=divisions, shuffle_method="tasks")
        return list(dask.persist(*map(delayed(_unpack), sorted_parcels.to_delayed())))


def starts(sizes: Sequence[int]) -> list[int]:
    """Where each partition's rows begin among all the rows."""
    return [0, *itertools.accumulate(sizes)][:-1]
