"""Whether a hyperplane separates the classes, with a proof either way."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from novikoff import _core, _inputs, _sources


class WeightedRow(NamedTuple):
    """A row of X, counted from 0, and its weight."""

    row: int
    weight: float


@dataclass(frozen=True, eq=False)
class Separability:
    """The result of `separability`, with z = y (x, 1) for each row.

    Attributes
    ----------
    separable : bool or None
        None if the budget ran out. With several classes, whether each is separable from the rest.
    exact : bool
        The verdict was proved in exact arithmetic. Otherwise only `margin_limit` was.
    radius : float
        R, the largest |z|.
    weights, bias, margin, novikoff_bound
        If separable: a separator, its margin, and (radius / margin)^2.
    margin_is_maximal : bool or None
        No separator has a larger margin. It is false only if the budget or the doubles ran out.
    support : list of WeightedRow or None
        If separable: the rows on the margin.
    witness : list of WeightedRow or None
        If not: rows whose z, so weighted, add up to zero.
    margin_limit : float or None
        No hyperplane has a larger margin.
    positive
        The class that was told from the rest.
    per_class : list of Separability or None
        With several classes, a result for each.
    """

    separable: bool | None
    exact: bool
    radius: float
    weights: NDArray[np.float64] | None = None
    bias: float | None = None
    margin: float | None = None
    novikoff_bound: float | None = None
    margin_is_maximal: bool | None = None
    support: list[WeightedRow] | None = None
    witness: list[WeightedRow] | None = None
    margin_limit: float | None = None
    positive: Any = None
    per_class: list[Separability] | None = None


def separability(
    X: Any,
    y: ArrayLike,
    *,
    budget: float | None = None,
    fit_intercept: bool = True,
    n_jobs: int | None = None,
) -> Separability:
    """Decide whether the classes of y are linearly separable in X.

    A frame with words or gaps is encoded as the estimators encode it. `budget` is the most
    multiply-adds to spend on a class. None allows a minute or two. Without `fit_intercept` the
    hyperplane must pass through the origin.
    """
    hardware = _inputs.as_hardware(n_jobs)

    def decide_all(X: Any) -> Separability:
        table = _sources.as_table(X)
        X = (
            _inputs.as_matrix(X)
            if table is None
            else _core.encode_new(table, None, False, [], hardware)
        )
        classes, codes = _inputs.find_classes(_inputs.as_labels(y, X.shape[0]))
        return decide(
            X,
            codes,
            classes,
            None,
            budget,
            hardware,
            _inputs.as_flag("fit_intercept", fit_intercept),
        )

    return _sources.minding_gaps(X, decide_all)


def decide(
    X: Any,
    codes: NDArray[np.int32],
    classes: NDArray[Any],
    positive: int | None,
    budget: float | None,
    hardware: _core.Hardware,
    bias: bool = True,
) -> Separability:
    """One class against the rest, or each of them."""
    results = []
    for fields in _inputs.with_rows(
        X,
        lambda rows: _core.separability(
            (rows, codes, len(classes), None, None), positive, budget, bias, hardware
        ),
    ):
        rows = [WeightedRow(*row) for row in fields.pop("rows")]
        fields["witness" if fields["separable"] is False else "support"] = rows
        fields["positive"] = classes.tolist()[fields["positive"]]
        results.append(Separability(**fields))
    return combine(results)


def combine(results: list[Separability]) -> Separability:
    """One result from those of the classes."""
    if len(results) == 1:
        return results[0]
    refuted = [result for result in results if result.separable is False]
    is_decided = all(result.separable is not None for result in results)
    return Separability(
        separable=not refuted if refuted or is_decided else None,
        exact=any(result.exact for result in refuted) if refuted else is_decided,
        radius=results[0].radius,
        per_class=results,
    )
