"""The perceptron as a Numba user would write it."""

from __future__ import annotations

from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray


@numba.njit(fastmath=True)
def passes(X: NDArray[Any], y: NDArray[Any], count: int, shuffle: bool) -> tuple[Any, float]:
    weights, bias = np.zeros(X.shape[1], X.dtype), X.dtype.type(0)
    order = np.arange(len(X))
    for _ in range(count):
        if shuffle:
            np.random.shuffle(order)
        for i in order:
            sign, score = X.dtype.type(2 * y[i] - 1), bias
            for j in range(X.shape[1]):
                score += weights[j] * X[i, j]
            if sign * score <= 0:
                for j in range(X.shape[1]):
                    weights[j] += sign * X[i, j]
                bias += sign
    return weights, bias
