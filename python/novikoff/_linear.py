"""The other linear estimators."""

from __future__ import annotations

from typing import Any, Self

from numpy.typing import ArrayLike

from novikoff import _core, _inputs
from novikoff._base import Classifier, all_or_nothing
from novikoff._online import OnlineClassifier


def scale_option(scale: bool | None) -> str | None:
    """The core's name for a `scale` parameter."""
    if scale is None:
        return None
    return "standard" if _inputs.as_flag("scale", scale) else "none"


class AveragedPerceptron(OnlineClassifier):
    """The mean of a perceptron's weights, with a margin.

    It predicts about as well as logistic regression, and needs no scaling beforehand.

    Parameters
    ----------
    max_iter : int or None
        Passes. None is 10, or more on small data.
    margin : float or None
        Update while the true class leads by no more than this. None is the mean squared length of
        the scaled rows.
    scale : bool or None
        Standardise the features; None does. Sparse data stays sparse, and `coef_` is in the units
        of X either way.
    shuffle, eta0, fit_intercept, class_weight, random_state, n_jobs
        As in `Perceptron`.

    Attributes
    ----------
    coef_, intercept_, classes_, n_iter_, n_updates_, stop_reason_
        As in `Perceptron`, but several classes are trained jointly.
    """

    _algorithm = "averaged"

    def __init__(
        self,
        *,
        max_iter: int | None = None,
        margin: float | None = None,
        scale: bool | None = None,
        shuffle: bool = True,
        eta0: float = 1.0,
        fit_intercept: bool = True,
        class_weight: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self._keep(locals())

    def _options(self) -> dict[str, Any]:
        own = {"margin": self.margin, "scale": scale_option(self.scale)}
        return super()._options() | self._pass_options() | own


class PocketPerceptron(Classifier):
    """Of all the weights that PLA passes through, those with the fewest training errors.

    Parameters
    ----------
    max_updates, max_iter : int or None
        Limits on the updates and on the passes. If both are None, 1,000 to 100,000 updates, by the
        size of the data.
    shuffle : bool
        Correct a random mistake each time, instead of the next in order.
    scale : bool or None
        Standardise the features; None does not.
    eta0, fit_intercept, class_weight, random_state, n_jobs
        As in `Perceptron`.
    device : {"cpu", "cuda"}
        Where the candidates' errors are counted. The model is the same.
    """

    _algorithm = "pocket"

    def __init__(
        self,
        *,
        max_updates: int | None = None,
        max_iter: int | None = None,
        shuffle: bool = True,
        scale: bool | None = None,
        eta0: float = 1.0,
        fit_intercept: bool = True,
        class_weight: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        device: str = "cpu",
    ) -> None:
        self._keep(locals())

    def _options(self) -> dict[str, Any]:
        own = {"max_updates": self.max_updates, "scale": scale_option(self.scale)}
        return super()._options() | self._pass_options(shuffled="random") | own


class FewestErrorsClassifier(Classifier):
    """A search for the hyperplane with the fewest training errors, for two classes.

    Parameters
    ----------
    max_updates : int or None
        The most line searches. None takes about half a second.
    budget : float or None
        The work to spend on proving the lower bound. None is 2e9, which takes about as long.
    fit_intercept, class_weight, random_state, n_jobs
        As in `Perceptron`.

    Attributes
    ----------
    lower_bound_ : float
        It is proved that no hyperplane has fewer errors. With weights, it is their total weight.
    optimal_ : bool
        Whether the model's own errors meet that bound.
    """

    _algorithm = "fewest-errors"

    def __init__(
        self,
        *,
        max_updates: int | None = None,
        budget: float | None = None,
        fit_intercept: bool = True,
        class_weight: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self._keep(locals())

    @all_or_nothing
    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Search on rows X with labels y."""
        X, classes, codes, weights = self._start_fit(X, y, sample_weight)
        if len(classes) > 2:
            raise ValueError("Only binary classification is supported; use OneVsRestClassifier.")
        self._train(X, classes, codes, weights, self._options())
        return self

    def _record(self, result: _core.Result) -> None:
        super()._record(result)
        self.optimal_, self.lower_bound_ = result[-1]["optimal"], result[-1]["lower_bound"]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _options(self) -> dict[str, Any]:
        return super()._options() | {"max_updates": self.max_updates, "budget": self.budget}
