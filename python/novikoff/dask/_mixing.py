"""Iterative parameter mixing (McDonald, Hall and Mann, NAACL 2010).

Each pass, every partition runs the C++ loop from the same weights, and the results are averaged.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple, TypeVar

import dask
import numpy as np
from dask.delayed import Delayed, delayed
from numpy.typing import NDArray
from sklearn.base import clone

from novikoff import _core, _inputs
from novikoff._linear import AveragedPerceptron
from novikoff._perceptron import Perceptron, warn_of_errors
from novikoff.dask import _partitions
from novikoff.dask._partitions import Partition

Estimator = TypeVar("Estimator", Perceptron, AveragedPerceptron)
Options = dict[str, Any]

_MOST_SLOWDOWN = 32


class _Survey(NamedTuple):
    summary: _core.Summary
    class_rows: NDArray[Any]

    def merged(self, other: _Survey) -> _Survey:
        """Of both partitions together."""
        return _Survey(self.summary.merged(other.summary), self.class_rows + other.class_rows)


class _Pass(NamedTuple):
    """Sums over partitions."""

    updates: int
    # Each partition's last weights times its updates. Mixing in that proportion keeps Novikoff's
    # bound on the passes, however many the partitions are.
    last: NDArray[np.float64]
    # Each partition's mean weights times its rows.
    mean: NDArray[np.float64]


def fit_by_mixing(estimator: Estimator, X: Any, y: Any, sample_weight: Any) -> Estimator:
    """As `fit`."""
    options = _checked_options(estimator)
    parts, classes = _partitions.load(X, y, sample_weight)
    options["class_weight"] = _inputs.class_weights(
        estimator.class_weight, classes, lambda: _partitions.class_rows(parts, len(classes))
    )
    parts, summary = _fair_partitions(parts, len(classes), options)
    state, epochs = summary.start(options)
    coefficients, total = state.coefficients(), 0 * state.coefficients()
    if estimator.max_iter is None:
        epochs *= _slowdown(len(parts), summary.rows, coefficients.size)

    updates, converged = 0, False
    for epoch in range(epochs):
        one_pass = options | {"max_iter": 1}
        start = delayed(_core.restarted(state, coefficients, epoch), traverse=False)
        passes = [
            delayed(_run_pass)(part, number, start, len(classes), one_pass)
            for number, part in enumerate(parts)
        ]
        result = _partitions.merge_in_tree(passes, _add_passes).compute()
        updates, converged = updates + result.updates, result.updates == 0
        if converged:
            # As on one machine, the mean counts the passes that need not be made.
            total += (epochs - epoch) * coefficients
            break
        coefficients = result.last / result.updates
        total += result.mean / summary.rows

    final = total / epochs if isinstance(estimator, AveragedPerceptron) else coefficients
    for name in set(vars(estimator)) - set(vars(clone(estimator))):
        delattr(estimator, name)
    estimator._adopt(summary.model(_core.restarted(state, final, 0), options), classes)
    estimator.n_iter_, estimator.n_updates_ = epoch + 1, updates
    estimator.stop_reason_ = "converged" if converged else "max_epochs"
    if isinstance(estimator, Perceptron):
        estimator.t_ = 1.0 + estimator.n_iter_ * summary.rows
        checks = [delayed(_has_errors)(part, estimator._model) for part in parts]
        if not converged and any(dask.compute(*checks)):
            warn_of_errors(epochs)
    names = list(getattr(X, "columns", []))
    if names and all(isinstance(name, str) for name in names):
        estimator.feature_names_in_ = np.array(names, dtype=object)
    return estimator


def _checked_options(estimator: Any) -> Options:
    if not isinstance(estimator, Perceptron | AveragedPerceptron):
        raise TypeError("Only Scorecard, Perceptron and AveragedPerceptron can be fitted with Dask")
    for name in ("penalty", "early_stopping", "warm_start"):
        if getattr(estimator, name, None):
            raise ValueError(f"{name} is not supported with Dask")
    return estimator._options()


def _slowdown(partitions: int, rows: int, weights: int) -> int:
    """How many mixed passes do the work of one on a single machine.

    A mixed pass gets about as far as a pass over one partition. That is far enough if the
    partition has some fifty rows for each weight.
    """
    return min(math.ceil(50 * weights * partitions / rows), partitions, _MOST_SLOWDOWN)


def _survey(part: Partition, number: int, class_count: int, options: Options) -> _Survey | None:
    if len(part.codes) == 0:
        return None
    # Asking for scaling makes the core measure the columns.
    measured = options | {"scale": "standard"}
    try:
        summary = part.with_data(class_count, lambda data: _core.summarize(data, measured))
    except ValueError as error:
        raise ValueError(f"In partition {number}, {error}") from error
    return _Survey(summary, _partitions.count_classes(part, class_count))


def _is_skewed(own: _Survey | None, whole: _Survey) -> bool:
    """Whether a partition's classes or column means differ from the whole's by more than chance."""
    if own is None or own.summary.rows == 0:
        return False
    shares = whole.class_rows / whole.class_rows.sum()
    gaps = [own.class_rows / own.class_rows.sum() - shares]
    gaps.append(own.summary.means() - whole.summary.means())
    deviations = np.sqrt(np.concatenate([shares * (1 - shares), whole.summary.variances()]))
    allowed = (0.05 + 5 / np.sqrt(own.summary.rows)) * deviations
    return bool((np.abs(np.concatenate(gaps)) > allowed).any())


def _fair_partitions(
    parts: list[Delayed], class_count: int, options: Options
) -> tuple[list[Delayed], _core.Summary]:
    """Mixing fails on partitions that each see their own kind of row, so those are dealt anew."""
    surveys = [delayed(_survey)(part, k, class_count, options) for k, part in enumerate(parts)]
    whole = _partitions.merge_in_tree(surveys, _partitions.merged)
    whole, *skewed = dask.compute(whole, *(delayed(_is_skewed)(own, whole) for own in surveys))
    if any(skewed):
        parts = _partitions.redistribute(parts, options["random_state"])
    return parts, whole.summary


def _run_pass(
    part: Partition, number: int, start: _core.State, class_count: int, options: Options
) -> _Pass:
    coefficients = start.coefficients()
    if len(part.codes) == 0:
        return _Pass(0, 0 * coefficients, 0 * coefficients)
    state = start.copy()
    own = options | {"random_state": options["random_state"] + number}
    updates = part.with_data(
        class_count, lambda data: _core.train(data, own, state, _inputs.as_hardware(1))
    )[1]
    return _Pass(updates, updates * state.coefficients(), state.visits * _core.mean_of(state))


def _has_errors(part: Partition, model: _core.Model) -> bool:
    return len(part.codes) > 0 and part.with_data(
        model.class_count, lambda data: model.has_errors(data, _inputs.as_hardware(1))
    )


def _add_passes(*passes: _Pass) -> _Pass:
    updates, last, mean = zip(*passes, strict=True)
    return _Pass(sum(updates), np.sum(last, axis=0), np.sum(mean, axis=0))
