"""Arrays, labels and common parameters, in the form that the C++ core takes.

scikit-learn's checks cost more than a small fit, so input that is plainly in order skips them.
"""

from __future__ import annotations

import functools
import numbers
import os
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.utils import check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from novikoff import _core
from novikoff._messages import DataError

T = TypeVar("T")
# Counts the rows of each class, if that turns out to be needed.
ClassRows = Callable[[], NDArray[Any]]

_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
_READY = (np.ndarray, sparse.csr_matrix, sparse.csr_array)
# The core finds NaN and infinity during its first pass.
ARRAY_CHECKS: dict[str, Any] = {
    "accept_sparse": "csr",
    "dtype": list(_FLOATS),
    "ensure_all_finite": False,
}


def is_ready(X: Any) -> bool:
    """Whether X is an array or a CSR matrix that needs no conversion."""
    return type(X) in _READY and X.ndim == 2 and X.dtype in _FLOATS and X.size > 0


def as_matrix(X: Any) -> Any:
    """X as a float array or a CSR matrix."""
    return X if is_ready(X) else check_array(X, **ARRAY_CHECKS)


def with_rows(X: Any, call: Callable[[_core.Rows], T]) -> T:
    """Call the core on features, with a copy only if they must be tidied."""
    if isinstance(X, np.ndarray):
        is_tidy = X.flags.aligned and X.dtype.isnative and min(X.strides) >= 0
        return call(X if is_tidy else X.astype(X.dtype.newbyteorder("="), order="C"))
    if isinstance(X, _core.Encoded):
        return call(X)
    try:
        return call(_csr_parts(X))
    except DataError as error:
        if error.code != "malformed_csr":
            raise
        tidy = X.copy()
        tidy.check_format()
        tidy.sum_duplicates()
        return call(_csr_parts(tidy))


def _csr_parts(X: Any) -> _core.Rows:
    whole = np.ascontiguousarray
    return whole(X.data), whole(X.indices), whole(X.indptr), X.shape[1]


def from_rows(rows: Any) -> Any:
    """The core's rows as an array or a CSR array."""
    if isinstance(rows, np.ndarray):
        return rows
    values, indices, offsets, columns = rows
    return sparse.csr_array((values, indices, offsets), shape=(len(offsets) - 1, columns))


def predict_linear(
    planes: _core.Planes,
    zero_is_positive: bool,
    X: Any,
    *,
    wants_scores: bool,
    hardware: _core.Hardware,
) -> NDArray[Any]:
    """The scores or the classes that hyperplanes give to features."""
    out = room_for(X.shape[0], planes[1].size, wants_scores=wants_scores)
    with_rows(X, lambda rows: _core.predict_linear(*planes, zero_is_positive, rows, out, hardware))
    return out


def room_for(rows: int, planes: int, *, wants_scores: bool) -> NDArray[Any]:
    """An array for the core to predict into."""
    if not wants_scores:
        return np.empty(rows, np.int32)
    return np.empty(rows if planes == 1 else (rows, planes))


def labels_of(classes: NDArray[Any], codes: NDArray[np.int32]) -> NDArray[Any]:
    """`classes.take(codes)`, which for many rows would take as long as predicting them."""
    if len(codes) >= 2000 and classes.dtype.kind in "biufU":
        labels = np.empty(len(codes), classes.dtype)
        if _core.take_labels(classes.copy().view(np.uint8), codes, labels.view(np.uint8)):
            return labels
    return classes.take(codes)


def probabilities_of(model: _core.Model, scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """A column for each class, also of two."""
    values = _core.probabilities(model, scores).reshape(scores.shape)
    return np.column_stack([1 - values, values]) if values.ndim == 1 else values


def as_labels(y: ArrayLike | None, rows: int) -> NDArray[Any]:
    """y as a flat array with one label per row."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None")
    labels = y if type(y) is np.ndarray and y.ndim == 1 else column_or_1d(y, warn=True)
    if len(labels) != rows:
        raise ValueError(
            f"Found input variables with inconsistent numbers of samples: {[rows, len(labels)]}"
        )
    return labels


def check_classes(classes: NDArray[Any]) -> None:
    """Refuse measurements, NaN and mixed types as labels."""
    if classes.dtype.kind == "f" and not np.isfinite(classes).all():
        raise ValueError("Input y contains NaN or infinity.")
    is_whole = classes.dtype.kind == "f" and (classes == np.floor(classes)).all()
    if classes.dtype.kind not in "biuU" and not is_whole:
        # Repeated, because scikit-learn warns when most labels are distinct.
        check_classification_targets(np.tile(classes, 2))


def sorted_classes(labels: NDArray[Any]) -> NDArray[Any]:
    """The distinct labels."""
    try:
        classes = np.unique(labels)
    except TypeError as error:
        raise ValueError("Unknown label type: y mixes types, or has missing values") from error
    check_classes(classes)
    return classes


def _number_labels(labels: NDArray[Any], classes: NDArray[Any]) -> NDArray[np.int32] | None:
    if len(classes) == 2:
        positive = labels == classes[1]
        return positive.astype(np.int32) if (positive | (labels == classes[0])).all() else None
    order = np.argsort(classes)
    codes = order.take(np.searchsorted(classes, labels, sorter=order), mode="clip")
    return codes.astype(np.int32) if (classes[codes] == labels).all() else None


def number_labels(labels: NDArray[Any], classes: NDArray[Any]) -> NDArray[np.int32]:
    """Each label's place among known classes."""
    codes = _number_labels(labels, classes)
    if codes is None:
        unknown = np.setdiff1d(labels, classes)
        raise ValueError(f"y has labels that are not among the classes {classes}: {unknown}")
    return codes


def find_classes(labels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """The distinct labels, sorted, and each label's place among them."""
    # A sample nearly always has every class, and saves sorting all the labels.
    is_sampled = len(labels) > 4096 and labels.dtype != object
    classes = sorted_classes(labels[:: len(labels) // 2048 | 1] if is_sampled else labels)
    codes = _number_labels(labels, classes) if is_sampled else np.searchsorted(classes, labels)
    if codes is None:
        classes = sorted_classes(labels)
        codes = np.searchsorted(classes, labels)
    require_two(classes)
    return classes, codes.astype(np.int32, copy=False)


def require_two(classes: NDArray[Any]) -> None:
    """Refuse a single class."""
    if len(classes) < 2:
        raise ValueError(
            f"The number of classes has to be greater than one; got {len(classes)} class"
        )


def as_weights(sample_weight: ArrayLike | None, rows: int) -> NDArray[np.float64] | None:
    """One weight per row, or None."""
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape not in ((), (rows,)):
        raise ValueError(f"sample_weight.shape == {weights.shape}, expected {(rows,)}!")
    return np.full(rows, weights) if weights.ndim == 0 else np.ascontiguousarray(weights)


def class_weights(
    class_weight: Any, classes: NDArray[Any], count_rows: ClassRows
) -> NDArray[np.float64] | None:
    """One weight per class, or None."""
    if class_weight is None:
        return None
    if isinstance(class_weight, str) and class_weight == "balanced":
        return _core.balance(count_rows().astype(np.float64))
    if not isinstance(class_weight, dict):
        raise ValueError(f"class_weight must be 'balanced', a dict or None, not {class_weight!r}")
    labels = classes.tolist()
    unweighted = [label for label in labels if label not in class_weight]
    # A weight for an absent class is a slip if another class has none.
    if unweighted and len(labels) - len(unweighted) != len(class_weight):
        raise ValueError(f"The classes, {unweighted}, are not in class_weight")
    return np.array([class_weight.get(label, 1) for label in labels], dtype=np.float64)


def as_flag(name: str, value: Any) -> bool:
    """A parameter that must be True or False."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"the parameter '{name}' must be True or False, not {value!r}")
    return bool(value)


def as_seed(random_state: Any) -> int:
    """An integer is the seed itself, as on the command line."""
    if isinstance(random_state, numbers.Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))


def as_hardware(n_jobs: Any, device: Any = "cpu") -> _core.Hardware:
    """The device, and n_jobs as a thread count, where 0 is all that the process may use."""
    if n_jobs is None or n_jobs == -1:
        return _hardware(0, str(device))
    if not isinstance(n_jobs, numbers.Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a whole number other than 0, not {n_jobs!r}")
    count = int(n_jobs)
    return _hardware(count if count > 0 else max(1, (os.cpu_count() or 1) + 1 + count), str(device))


@functools.cache
def _hardware(threads: int, device: str) -> _core.Hardware:
    return _core.Hardware(threads, device)


def typed_classes(model: _core.Model) -> NDArray[Any]:
    """The labels with the type that they had in Python, or that a data frame would give them."""
    names = model.classes or [str(number) for number in range(model.class_count)]
    keys = [_core.label_key(name) for name in names]
    # Codes such as 007 and 7 would become one number.
    if model.label_type == "U" or len(set(keys)) < len(keys):
        return np.array(names)
    if set(keys) == {"false", "true"}:
        return np.array([key == "true" for key in keys])
    for kind in (float,) if model.label_type == "f" else (int, float):
        try:
            return np.array([kind(key) for key in keys])
        except ValueError:
            continue
    return np.array(names)
