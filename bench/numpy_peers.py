"""Pocket and the kernel perceptron as a careful NumPy user would write them."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray


def pocket(X: NDArray[Any], y: NDArray[Any], updates: int) -> int:
    """One BLAS product per update. Returns the fewest errors met."""
    random = np.random.default_rng(0)
    signed = np.column_stack([X, np.ones(len(X), X.dtype)]) * (2 * y - 1)[:, None].astype(X.dtype)
    signed = np.asfortranarray(signed)
    weights = np.zeros(signed.shape[1], X.dtype)
    fewest = len(X)
    for _ in range(updates):
        wrong = signed @ weights <= 0
        errors = np.count_nonzero(wrong)
        fewest = min(fewest, int(errors))
        if errors == 0:
            break
        row = random.integers(len(X))
        while not wrong[row]:
            row = random.integers(len(X))
        weights += signed[row]
    return fewest


def _rbf(A: NDArray[Any], B: NDArray[Any]) -> NDArray[Any]:
    values = A @ B.T
    return np.exp(values, out=values)


def kernel_perceptron(
    X: NDArray[Any], y: NDArray[Any], gamma: float, passes: int, block: int = 256
) -> NDArray[Any]:
    """RBF with a margin of 1, in float32 and in file order. Returns each row's coefficient.

    Each block remembers its scores, and adds only the updates made since its last visit.
    """
    X = X.astype(np.float32)
    norms = -gamma * np.einsum("ij,ij->i", X, X)
    ones = np.ones_like(norms)
    # With these two extra columns, one product gives -gamma |x - z|^2.
    left = np.column_stack([2 * gamma * X, norms, ones])
    right = np.column_stack([X, ones, norms])
    signs = (2 * y - 1).astype(np.float32)
    log = np.empty((passes * len(X), right.shape[1]), np.float32)
    steps = np.empty(len(log), np.float32)
    scores, alpha = np.zeros(len(X), np.float32), np.zeros(len(X))
    seen = dict.fromkeys(range(0, len(X), block), 0)
    count, bias = 0, 0.0
    for _ in range(passes):
        for start in seen:
            rows = slice(start, start + block)
            own = scores[rows]
            for first in range(seen[start], count, 1024):
                part = slice(first, min(first + 1024, count))
                own += _rbf(left[rows], log[part]) @ steps[part]
            gram = _rbf(left[rows], right[rows])
            for i, sign in enumerate(signs[rows].tolist()):
                if sign * (own[i] + bias) <= 1:
                    own += sign * gram[i]
                    bias += sign
                    alpha[start + i] += sign
                    log[count], steps[count] = right[start + i], sign
                    count += 1
            seen[start] = count
    return alpha
