"""The scorecard."""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from novikoff import _core, _inputs, _sources
from novikoff._base import Classifier

Columns = str | int | Iterable[str | int] | None


class Scorecard(Classifier):
    """Points for each column, which add up to the log-odds: the command line's default.

    A number gets a curve, a missing value points of its own, and a rare category shrunken points.
    It needs no scaling, filling or encoding beforehand, and NaN is a missing value.

    Parameters
    ----------
    increasing, decreasing : names or positions of columns, or None
        The probability of `classes_[1]` may only rise, or only fall, with these. Positions count
        from 0.
    text : names or positions of columns, or None
        Columns of a frame to learn from by their words. With None, text is used if nothing else is.
    bands : bool
        The classic card: steps of whole points, of which 20 double the odds.
    threshold : float or None
        Predict `classes_[1]` from this probability on. None is one half.
    cost : dict or None
        Or choose the cut-off by what it costs to get a row of each class wrong.
    class_weight : "balanced", dict or None
        It acts as `cost` does, unless that or `threshold` is given. So the probabilities stay true.
    max_iter : int or None
        Passes. None chooses them from the data.
    random_state, n_jobs
        As in `Perceptron`.

    Attributes
    ----------
    table_ : pandas.DataFrame
        The card, a line per row, with the most important column first.
    base_points_ : float or array
        What the points of a row's columns are added to.
    threshold_ : float
        With two classes, the probability at the cut-off.
    feature_importances_ : array
        For each column of X, how far its points lie from their mean, on average.
    coef_, intercept_, feature_names_
        The same card as a hyperplane over its lines. They cannot be changed.
    """

    _algorithm = "scorecard"
    _keeps_cells = True

    def __init__(
        self,
        *,
        increasing: Columns = None,
        decreasing: Columns = None,
        text: Columns = None,
        bands: bool = False,
        threshold: float | None = None,
        cost: Mapping[Any, float] | None = None,
        class_weight: Any = None,
        max_iter: int | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self._keep(locals())

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """For each row, the probability of each of `classes_`."""
        scores = self.decision_function(X)
        return _inputs.probabilities_of(self._model, scores)

    def reasons(self, X: Any, count: int = 3) -> Any:
        """For each row, the columns or words that push hardest towards its class, as a frame.

        It has `reason_1`, `value_1`, `contribution_1` and so on. A contribution is the column's
        points less those of the median training row, so all of them add up to the difference
        between the two scores.
        """
        if not isinstance(count, numbers.Integral) or count < 1:
            raise ValueError(f"count must be a whole number from 1, not {count!r}")
        model, hardware = self._described(), self._hardware()
        ranks = self._with_input(X, lambda rows: _core.reasons(model, rows, int(count), hardware))
        columns = {
            f"{name}_{rank}": values
            for rank, parts in enumerate(ranks, 1)
            for name, values in zip(("reason", "value", "contribution"), parts, strict=True)
        }
        return _sources.frame_like(X, columns)

    @property
    def table_(self) -> Any:
        """The card. With several classes it has a column of points for each."""
        import pandas

        model = self._described()
        names = [f"points_{label}" for label in self.classes_]
        return pandas.DataFrame(
            [(*line[:3], *line[-1], *line[3:5]) for line in _core.card_lines(model)],
            columns=[
                *("column", "value", "knot"),
                *(names if len(names) > 2 else ["points"]),
                *("rows", "importance"),
            ],
        )

    @property
    def base_points_(self) -> float | NDArray[np.float64]:
        """The points that every row starts with; with several classes, those of each."""
        points = _core.base_points(self._fitted_model())
        return float(points[0]) if len(points) == 1 else points

    @property
    def threshold_(self) -> float:
        """The probability of `classes_[1]` at the cut-off."""
        if self._fitted_model().class_count > 2:
            raise AttributeError("threshold_ needs two classes")
        return _core.threshold_of(self._model)

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """A column that was left out, such as an ID, has none. A text has its terms' sum."""
        return _core.importances(self._fitted_model())

    @property
    def coef_(self) -> NDArray[np.float64]:  # type: ignore[override]
        """The points of the lines that `feature_names_` names."""
        return _core.hyperplane(self._fitted_model())[0]

    @property
    def intercept_(self) -> NDArray[np.float64]:  # type: ignore[override]
        """The base points, less those of the cut-off."""
        return _core.hyperplane(self._fitted_model())[1]

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in self.__dict__

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _fitted_model(self) -> _core.Model:
        check_is_fitted(self)
        return self._model

    def _text_columns(self) -> list[str]:
        given: Any = [self.text] if isinstance(self.text, str | numbers.Integral) else self.text
        return [
            one if isinstance(one, str) else str(one + 1)
            for one in ([] if given is None else given)
        ]

    def _options(self) -> dict[str, Any]:
        return {
            "algorithm": self._algorithm,
            "zero_is_positive": False,
            "random_state": _inputs.as_seed(self.random_state),
            "max_iter": self.max_iter,
        }

    def _data_options(
        self, X: Any, classes: NDArray[Any], class_rows: _inputs.ClassRows
    ) -> dict[str, Any]:
        names = [str(name) for name in getattr(self, "feature_names_in_", [])]
        if isinstance(X, _core.Encoded):
            names = X.column_names
        count = len(names) or X.shape[1]
        up, down = (self._positions(name, names, count) for name in ("increasing", "decreasing"))
        bands = _inputs.as_flag("bands", self.bands)
        card = _inputs.with_rows(
            X, lambda rows: _core.scorecard_options(rows, names, up, down, bands)
        )
        return {"class_weight": self._costs(classes, class_rows), "scorecard": card}

    def _costs(self, classes: NDArray[Any], class_rows: _inputs.ClassRows) -> Any:
        threshold, cost = self.threshold, self.cost
        if threshold is not None and cost is not None:
            raise ValueError("threshold and cost both set the cut-off; give one of them")
        if threshold is not None:
            if not isinstance(threshold, numbers.Real) or not 0 < float(threshold) < 1:
                raise ValueError(f"threshold must be above 0 and below 1, not {threshold!r}")
            if len(classes) > 2:
                raise ValueError("threshold needs two classes; with several, give cost")
            return np.array([threshold, 1 - float(threshold)], dtype=np.float64)
        if cost is None:
            return _inputs.class_weights(self.class_weight, classes, class_rows)
        labels = classes.tolist()
        if not isinstance(cost, Mapping) or not all(k in labels and cost[k] > 0 for k in cost):
            raise ValueError(f"cost must give some of {labels} a number above 0, not be {cost!r}")
        return np.array([cost.get(label, 1) for label in labels], dtype=np.float64)

    def _positions(self, parameter: str, names: list[str], count: int) -> list[int]:
        columns = getattr(self, parameter)
        if isinstance(columns, str | numbers.Integral):
            columns = [columns]
        positions = []
        for column in [] if columns is None else columns:
            if isinstance(column, str) and column in names:
                positions.append(names.index(column))
            elif isinstance(column, numbers.Integral) and 0 <= int(column) < count:
                positions.append(int(column))
            else:
                raise ValueError(
                    f"{parameter} has {column!r}, which is neither a column's name nor a "
                    f"position from 0 to {count - 1}"
                )
        return positions


def scorecard_like(model: _core.Model, classes: NDArray[Any]) -> Scorecard:
    """An unfitted estimator with the shape and the cut-off of a saved card."""
    names = [name for name, role in model.columns if role != "label" and model.has_header]
    directions = _core.directions(model)
    up, down = (
        [names[j] if names else int(j) for j in np.flatnonzero(directions == sign)]
        for sign in (1, -1)
    )
    # Where all classes tie, each one's probability is in inverse proportion to its cost.
    tied = _core.probabilities(model, np.zeros(1 if len(classes) == 2 else len(classes)))
    costs = dict(zip(classes.tolist(), (tied.max() / tied).tolist(), strict=False))
    roles = [role for _, role in model.columns if role != "label"]
    text = [names[j] if names else j for j, role in enumerate(roles) if role == "text"]
    return Scorecard(
        text=text or None,
        increasing=up or None,
        decreasing=down or None,
        bands=_core.has_bands(model),
        threshold=float(tied[0]) if len(tied) == 1 and tied[0] != 0.5 else None,
        cost=costs if tied.min() < tied.max() else None,
    )
