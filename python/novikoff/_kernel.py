"""The estimators whose model is a set of support rows."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_array

from novikoff import _core, _inputs
from novikoff._base import Classifier
from novikoff._linear import scale_option

_ATTRIBUTES = (
    "support_",
    "support_vectors_",
    "dual_coef_",
    "intercept_",
    "gamma_",
    "center_",
    "scale_",
)


def scaling_of(parts: dict[str, Any], features: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """`center_` and `scale_`, from the parts of a kernel model or a network."""
    if len(parts["factors"]) == 0:
        return np.zeros(features), np.ones(features)
    return parts["centers"], 1 / parts["factors"]


class SupportClassifier(Classifier):
    """What the estimators that take a kernel share."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags

    def _options(self) -> dict[str, Any]:
        own = {
            "kernel": self.kernel,
            # A grid search may pair a gamma with a kernel that has none.
            "gamma": self.gamma if self.kernel in ("poly", "rbf") else None,
            "degree": self.degree,
            "coef0": self.coef0,
            "margin": getattr(self, "margin", None),
            "scale": scale_option(self.scale),
        }
        return super()._options() | self._pass_options() | own

    def _as_table(self, X: Any) -> _core.Source | None:
        return None if self.kernel == "precomputed" else super()._as_table(X)

    def _array_features(self, X: Any, *, reset: bool = False) -> Any:
        if self.kernel == "precomputed":
            X = check_array(X, dtype=_inputs.ARRAY_CHECKS["dtype"])
            if not reset and X.shape[1] != self.n_features_in_:
                raise ValueError(
                    f"X has {X.shape[1]} features, but {type(self).__name__} is expecting "
                    f"{self.n_features_in_} features as input: a precomputed kernel must have "
                    f"the shape ({X.shape[0]}, {self.n_features_in_}), a column per training row"
                )
        return super()._array_features(X, reset=reset)

    def _adopt(self, model: _core.Model, classes: NDArray[Any]) -> None:
        for name in _ATTRIBUTES:
            self.__dict__.pop(name, None)
        super()._adopt(model, classes)
        parts = model.expansion()
        if parts is None:
            return
        self.support_ = parts["rows"]
        self.support_vectors_ = _inputs.from_rows(parts["support"])
        self.gamma_ = parts["gamma"]
        self.center_, self.scale_ = scaling_of(parts, model.feature_count)
        if "coefficients" in parts:
            self.dual_coef_ = parts["coefficients"]
            self.intercept_ = parts["biases"]


class KernelPerceptron(SupportClassifier):
    """The dual form with a kernel. It stores no Gram matrix.

    Parameters
    ----------
    kernel : {"rbf", "poly", "linear", "precomputed"}
        With "precomputed", X has a column for each training row.
    gamma, degree, coef0
        In exp(-gamma |x - z|^2) and (gamma x.z + coef0)^degree. None is chosen from the data.
    average : bool
        Return the mean over all row visits. If False it is the textbook's dual form, for which None
        means no margin and no scaling.
    max_iter, margin, scale
        As in `AveragedPerceptron`.
    shuffle, eta0, fit_intercept, class_weight, random_state, n_jobs
        As in `Perceptron`.
    device : {"cpu", "cuda"}
        Where kernel values are computed, in training and in scoring.

    Attributes
    ----------
    support_, support_vectors_, dual_coef_, intercept_, gamma_
        The support rows' places and values, a row of their coefficients and a bias per score, and
        the gamma used. With the linear kernel there are `coef_` and `intercept_` instead.
    center_, scale_
        The kernel sees every row, support rows too, as (x - center_) / scale_.
    """

    _algorithm = "averaged"

    def __init__(
        self,
        *,
        kernel: str = "rbf",
        gamma: float | None = None,
        degree: int = 3,
        coef0: float = 1.0,
        average: bool = True,
        max_iter: int | None = None,
        margin: float | None = None,
        scale: bool | None = None,
        shuffle: bool = True,
        eta0: float = 1.0,
        fit_intercept: bool = True,
        class_weight: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        device: str = "cpu",
    ) -> None:
        self._keep(locals())

    def _options(self) -> dict[str, Any]:
        algorithm = "averaged" if _inputs.as_flag("average", self.average) else "dual"
        return super()._options() | {"algorithm": algorithm}


class VotedPerceptron(SupportClassifier):
    """Freund and Schapire's vote of every weight vector, by how long it survived.

    Its parameters are those of `KernelPerceptron`, but the kernel is linear by default. A score is
    a share of the votes: with two classes the positive one's lead, from -1 to 1.
    """

    _algorithm = "voted"

    def __init__(
        self,
        *,
        kernel: str = "linear",
        gamma: float | None = None,
        degree: int = 3,
        coef0: float = 1.0,
        max_iter: int | None = None,
        margin: float | None = None,
        scale: bool | None = None,
        shuffle: bool = True,
        eta0: float = 1.0,
        fit_intercept: bool = True,
        class_weight: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        device: str = "cpu",
    ) -> None:
        self._keep(locals())
