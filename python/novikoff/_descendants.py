"""The perceptron's descendants: Adaline, the support vector machine and the network."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from novikoff import _core, _inputs
from novikoff._base import Classifier
from novikoff._kernel import SupportClassifier, scaling_of
from novikoff._linear import scale_option


class Adaline(Classifier):
    """Widrow and Hoff's least-mean-squares rule, which fits scores of 1 and -1 by least squares.

    Parameters
    ----------
    eta0 : float or None
        A constant learning rate. None starts at one that cannot diverge, and lets it fall to zero.
    max_iter : int or None
        Passes. None is 20, or more on small data.
    scale : bool or None
        As in `AveragedPerceptron`.
    shuffle, fit_intercept, class_weight, random_state, n_jobs
        As in `Perceptron`.
    """

    _algorithm = "adaline"

    def __init__(
        self,
        *,
        eta0: float | None = None,
        max_iter: int | None = None,
        scale: bool | None = None,
        shuffle: bool = True,
        fit_intercept: bool = True,
        class_weight: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self._keep(locals())

    def _options(self) -> dict[str, Any]:
        own = {"learning_rate": self.eta0, "scale": scale_option(self.scale)}
        return super()._options() | self._pass_options() | own


class SupportVectorMachine(SupportClassifier):
    """The soft-margin SVM, by dual coordinate ascent.

    As in LIBLINEAR, and unlike in `SVC`, the bias is penalised like a weight, and each of several
    classes is trained against the rest.

    Parameters
    ----------
    C : float
        The cost of a unit of hinge loss.
    device : {"cpu", "cuda"}
        Where a kernel model scores rows. Training stays on the CPU.
    kernel, gamma, degree, coef0
        As in `KernelPerceptron`, but the kernel is linear by default. gamma may also be "scale" or
        "auto", as in `SVC`.
    tol : float or None
        The duality gap to stop at, as a share of the objective. None is 0.001.
    max_iter : int or None
        The most epochs, each of as many visits as there are rows.
    scale : bool or None
        Standardise the features; None does. Give False for the objective on X as it is.
    shuffle, fit_intercept, class_weight, random_state, n_jobs
        As in `Perceptron`.

    Attributes
    ----------
    objective_, duality_gap_ : float
        No model's objective is lower by more than the gap.
    support_, alpha_
        The support rows' places, and every row's alpha. With several classes, `alpha_` has a signed
        row for each.
    coef_, intercept_
        With the linear kernel. Another has the attributes of `KernelPerceptron`.
    """

    _algorithm = "svm"

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str = "linear",
        gamma: float | str | None = None,
        degree: int = 3,
        coef0: float = 1.0,
        tol: float | None = None,
        max_iter: int | None = None,
        scale: bool | None = None,
        shuffle: bool = True,
        fit_intercept: bool = True,
        class_weight: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        device: str = "cpu",
    ) -> None:
        self._keep(locals())

    def _options(self) -> dict[str, Any]:
        own = {"C": self.C, "tolerance": self.tol}
        return super()._options() | own | ({"max_iter": None} if self.max_iter == -1 else {})

    def _data_options(
        self, X: Any, classes: NDArray[Any], class_rows: _inputs.ClassRows
    ) -> dict[str, Any]:
        options = super()._data_options(X, classes, class_rows)
        if self.gamma in ("scale", "auto") and self.kernel in ("poly", "rbf"):
            variance = 1.0
            if self.gamma == "scale" and self.scale is False:
                if isinstance(X, _core.Encoded):
                    raise ValueError("gamma='scale' needs scaling, or else an array of numbers")
                variance = X.multiply(X).mean() - X.mean() ** 2 if sparse.issparse(X) else X.var()
            options["gamma"] = 1 / (X.shape[1] * float(variance or 1))
        return options

    def _record(self, result: _core.Result) -> None:
        super()._record(result)
        own, count = result[-1], len(self.classes_)
        self.objective_, self.duality_gap_ = own["objective"], own["duality_gap"]
        self.support_ = own["support"]
        self.alpha_ = own["alpha"] if count == 2 else own["alpha"].reshape(count, -1)
        if self.stop_reason_ != "converged":
            warnings.warn(
                f"The duality gap is still {self.duality_gap_ / self.objective_:.2g} of the "
                "objective. Scale the features, lower C, or raise max_iter.",
                ConvergenceWarning,
                stacklevel=2,
            )


class MultilayerPerceptron(Classifier):
    """A network of dense layers, trained on the log loss. It works in float32.

    Parameters
    ----------
    hidden_layer_sizes : int or sequence of int
    activation : {"relu", "tanh", "logistic"}
    solver : {"adam", "sgd"}
        SGD has Nesterov's `momentum`.
    alpha, batch_size, validation_fraction
        As in `MLPClassifier`.
    learning_rate_init : float or None
        None is 0.001 for Adam, and 0.01 for SGD.
    max_iter : int or None
        The most epochs. None is 200, or more on small data.
    early_stopping : bool or None
        Hold rows out, and keep the weights with the least log loss on them. None does so from 500
        rows on, unless `max_iter` is given.
    tol, n_iter_no_change
        Stop after more than so many epochs whose loss falls by less than `tol`. None is 10 epochs,
        or more on small data.
    scale : bool or None
        Standardise the features; None does.
    shuffle, class_weight, random_state, n_jobs
        As in `Perceptron`.

    Attributes
    ----------
    coefs_, intercepts_, center_, scale_
        Copies of each layer's weights and biases. The first sees a row as (x - center_) / scale_.
    loss_curve_, validation_losses_ : list of float
        Each epoch's mean log loss, without the penalty. `loss_` is the last.
    """

    _algorithm = "network"

    def __init__(
        self,
        hidden_layer_sizes: int | Sequence[int] = (100,),
        activation: str = "relu",
        *,
        solver: str = "adam",
        alpha: float = 1e-4,
        batch_size: int | str = "auto",
        learning_rate_init: float | None = None,
        momentum: float = 0.9,
        max_iter: int | None = None,
        early_stopping: bool | None = None,
        validation_fraction: float = 0.1,
        tol: float = 1e-4,
        n_iter_no_change: int | None = None,
        scale: bool | None = None,
        shuffle: bool = True,
        class_weight: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self._keep(locals())

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """For each row, the probability of each of `classes_`."""
        scores = self.decision_function(X)
        return _inputs.probabilities_of(self._model, scores)

    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        """The logarithms of `predict_proba`."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def _options(self) -> dict[str, Any]:
        same = ("activation", "solver", "alpha", "momentum", "validation_fraction")
        stops = self.early_stopping
        own = {name: getattr(self, name) for name in (*same, "n_iter_no_change")} | {
            "hidden_layer_sizes": np.ravel(self.hidden_layer_sizes).tolist(),
            "batch_size": None if self.batch_size == "auto" else self.batch_size,
            "learning_rate": self.learning_rate_init,
            "early_stopping": None if stops is None else _inputs.as_flag("early_stopping", stops),
            "tolerance": self.tol,
            "scale": scale_option(self.scale),
        }
        return super()._options() | self._pass_options() | own

    def _adopt(self, model: _core.Model, classes: NDArray[Any]) -> None:
        super()._adopt(model, classes)
        parts = model.network()
        assert parts is not None
        self.coefs_, self.intercepts_ = map(list, zip(*parts["layers"], strict=True))
        self.center_, self.scale_ = scaling_of(parts, model.feature_count)

    def _record(self, result: _core.Result) -> None:
        super()._record(result)
        self.loss_curve_ = result[-1]["losses"]
        self.validation_losses_ = result[-1]["validation_losses"]
        self.loss_ = self.loss_curve_[-1] if self.loss_curve_ else np.nan
        if self.stop_reason_ == "max_epochs":
            warnings.warn(
                f"The loss was still falling after {self.n_iter_} epochs; raise max_iter.",
                ConvergenceWarning,
                stacklevel=2,
            )
