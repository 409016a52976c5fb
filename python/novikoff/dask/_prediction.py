"""Any fitted estimator, block by block."""

from __future__ import annotations

from typing import Any

import dask.array
import numpy as np
from dask.delayed import delayed
from sklearn.utils.validation import check_is_fitted

from novikoff._base import Classifier
from novikoff._scorecard import Scorecard
from novikoff.dask import _partitions


def predict(estimator: Classifier, X: Any) -> Any:
    """The class of each row of a Dask array or data frame, as a lazy Dask array."""
    check_is_fitted(estimator)
    return _by_blocks(estimator, "predict", X, np.empty(0, estimator.classes_.dtype))


def decision_function(estimator: Classifier, X: Any) -> Any:
    """The scores of each row, as a lazy Dask array."""
    check_is_fitted(estimator)
    count = len(estimator.classes_)
    return _by_blocks(estimator, "decision_function", X, np.empty((0, count) if count > 2 else 0))


def predict_proba(estimator: Scorecard, X: Any) -> Any:
    """Each row's probability of each class, as a lazy Dask array."""
    check_is_fitted(estimator)
    return _by_blocks(estimator, "predict_proba", X, np.empty((0, len(estimator.classes_))))


def _on_block(estimator: Classifier, method: str, block: Any, empty: Any) -> Any:
    return getattr(estimator, method)(block) if block.shape[0] else empty


def _by_blocks(estimator: Classifier, method: str, X: Any, empty: Any) -> Any:
    X = _partitions.whole_rows(X)
    is_array = isinstance(X, dask.array.Array)
    blocks = X.to_delayed().ravel() if is_array else X.to_delayed()
    sizes = X.chunks[0] if is_array else [np.nan] * len(blocks)
    # One task holds the estimator, so that it travels once to each worker.
    shared = delayed(estimator, traverse=False)
    results = [
        dask.array.from_delayed(
            delayed(_on_block)(shared, method, block, empty), (size, *empty.shape[1:]), empty.dtype
        )
        for block, size in zip(blocks, sizes, strict=True)
    ]
    return dask.array.concatenate(results)
