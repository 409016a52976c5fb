"""Chooses the way to fit."""

from __future__ import annotations

from typing import Any, TypeVar

from novikoff._linear import AveragedPerceptron
from novikoff._perceptron import Perceptron
from novikoff._scorecard import Scorecard
from novikoff.dask._mixing import fit_by_mixing
from novikoff.dask._scorecard import fit_scorecard

Estimator = TypeVar("Estimator", Scorecard, Perceptron, AveragedPerceptron)


def fit(estimator: Estimator, X: Any, y: Any, sample_weight: Any = None) -> Estimator:
    """Fit a `Scorecard`, a `Perceptron` or an `AveragedPerceptron` on Dask arrays or data frames.

    It returns the estimator. Only a `Scorecard` takes words and gaps. The model depends on the
    partitions and on `random_state`, but not on the workers. A `Perceptron` stops after a clean
    pass or at `max_iter`; `tol` is not used.
    """
    if isinstance(estimator, Scorecard):
        return fit_scorecard(estimator, X, y, sample_weight)
    return fit_by_mixing(estimator, X, y, sample_weight)
