"""What all the estimators share. The algorithms are in the C++ core."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from novikoff import _core, _frames, _inputs

Estimator = TypeVar("Estimator")
Arguments = ParamSpec("Arguments")


def all_or_nothing(
    fit: Callable[Concatenate[Estimator, Arguments], Estimator],
) -> Callable[Concatenate[Estimator, Arguments], Estimator]:
    """A fit that fails, or is interrupted, leaves the estimator as it was."""

    @functools.wraps(fit)
    def guarded(self: Estimator, /, *given: Arguments.args, **named: Arguments.kwargs) -> Estimator:
        before = self.__dict__.copy()
        try:
            return fit(self, *given, **named)
        except BaseException:
            self.__dict__ = before
            raise

    return guarded


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A subclass gives its parameters, and `_options` for the core."""

    # The core's name for the algorithm.
    _algorithm: str

    @all_or_nothing
    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from rows X, dense, sparse or a data frame, with labels y."""
        X, classes, codes, weights = self._start_fit(X, y, sample_weight)
        self._train(X, classes, codes, weights, self._options())
        return self

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """One score per row, positive for `classes_[1]`; with several classes, one per class."""
        return self._score(X, wants_scores=True)

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each row."""
        codes = self._score(X, wants_scores=False)
        return self.classes_.take(codes)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the command line's model file, atomically. `novikoff.load` reads it."""
        check_is_fitted(self)
        names = [str(name) for name in getattr(self, "feature_names_in_", [])]
        model = self.__dict__.get("_model") or _core.Model()
        labels = np.asarray(self.classes_).tolist()
        # A loaded model keeps its file's own spellings, unless the classes were changed.
        is_loaded = bool(model.classes) and labels == _inputs.typed_classes(model).tolist()
        classes = [] if is_loaded else [str(label) for label in labels]
        model.described(classes, np.array(labels).dtype.kind, names, self._planes()).save(path)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model") or hasattr(self, "coef_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _keep(self, parameters: dict[str, Any]) -> None:
        """Store a constructor's arguments unchanged, as scikit-learn requires."""
        self.__dict__.update({name: value for name, value in parameters.items() if name != "self"})

    def _options(self) -> dict[str, Any]:
        """The parameters, by the core's names. The core checks them and fills in each None."""
        return {
            "algorithm": self._algorithm,
            # scikit-learn predicts the negative class for a score of zero.
            "zero_is_positive": False,
            "fit_intercept": _inputs.as_flag("fit_intercept", self.fit_intercept),
            "random_state": _inputs.as_seed(self.random_state),
        }

    def _pass_options(self, shuffled: str = "shuffle") -> dict[str, Any]:
        """For the algorithms that make passes over the rows."""
        order = shuffled if _inputs.as_flag("shuffle", self.shuffle) else "cyclic"
        return {"order": order, "max_iter": self.max_iter, "eta0": self.eta0}

    def _start_fit(
        self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[Any, NDArray[Any], NDArray[np.int32], NDArray[np.float64] | None]:
        X = self._features(X, reset=True)
        classes, codes = _inputs.find_classes(_inputs.as_labels(y, X.shape[0]))
        return X, classes, codes, _inputs.as_weights(sample_weight, X.shape[0])

    def _features(self, X: Any, *, reset: bool = False) -> Any:
        """X as a float array or a CSR matrix, checked against the features of training."""
        if reset:
            self.__dict__.pop("_model", None)
        elif "_model" in self.__dict__ and self._model.source != "array":
            return _frames.features_for(self._model, X)
        if _inputs.is_ready(X) and "feature_names_in_" not in self.__dict__:
            if reset:
                self.n_features_in_ = X.shape[1]
            if X.shape[1] == self.__dict__.get("n_features_in_"):
                return X
        return validate_data(self, X, reset=reset, **_inputs.ARRAY_CHECKS)

    def _train(
        self,
        X: Any,
        classes: NDArray[Any],
        codes: NDArray[np.int32],
        weights: NDArray[np.float64] | None,
        options: dict[str, Any],
        state: _core.State | None = None,
        subset: NDArray[np.uint32] | None = None,
    ) -> _core.Result:
        options["class_weight"] = _inputs.class_weights(
            self.class_weight, classes, lambda: np.bincount(codes, minlength=len(classes))
        )
        threads = _inputs.as_threads(self.n_jobs)
        result = _inputs.with_rows(
            X,
            lambda rows: _core.train(
                (rows, codes, len(classes), weights, subset), options, state, threads
            ),
        )
        model, self.n_updates_, self.n_iter_, self.stop_reason_, _ = result
        self._adopt(model, classes)
        return result

    def _adopt(self, model: _core.Model, classes: NDArray[Any]) -> None:
        """Take a model, trained here or elsewhere, and set the fitted attributes."""
        self._model = model
        self.classes_ = classes
        self.n_features_in_ = model.feature_count
        planes = model.planes()
        if planes is None:
            self.__dict__.pop("coef_", None)
        else:
            self.coef_, self.intercept_ = planes

    def _planes(self) -> tuple[NDArray[np.float64], NDArray[np.float64]] | None:
        """`coef_` and `intercept_`, which the user may have changed, if the model is linear."""
        coef = self.__dict__.get("coef_")
        if coef is None:
            return None
        if type(coef) is not np.ndarray and sparse.issparse(coef):
            coef = coef.toarray()
        as_floats = np.ascontiguousarray
        return as_floats(coef, np.float64), as_floats(self.intercept_, np.float64)

    def _score(self, X: Any, *, wants_scores: bool) -> NDArray[Any]:
        model = self.__dict__.get("_model")
        if model is None:
            check_is_fitted(self)
        X = self._features(X)
        threads = _inputs.as_threads(self.n_jobs)
        planes = self._planes()
        if planes is None:
            return _inputs.with_rows(
                X, lambda rows: self._model.predict(rows, wants_scores, threads)
            )
        zero_is_positive = model is not None and model.zero_is_positive
        return _inputs.with_rows(
            X,
            lambda rows: _core.predict_linear(
                *planes, zero_is_positive, rows, wants_scores, threads
            ),
        )


class OnlineClassifier(Classifier):
    """A linear estimator that can carry on from where it stopped."""

    @all_or_nothing
    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from rows X, dense, sparse or a data frame, with labels y."""
        X, classes, codes, weights = self._start_fit(X, y, sample_weight)
        self._begin(X, classes, codes, weights, self._options())
        return self

    @all_or_nothing
    def partial_fit(
        self,
        X: Any,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Make one pass over a batch. The first call needs `classes`, the list of all labels.

        k calls on the whole data give the model of `fit` with `max_iter=k`.
        """
        is_first = not self.__sklearn_is_fitted__() or not hasattr(self, "classes_")
        known = self._known_classes(classes, is_first=is_first)
        X = self._features(X, reset=is_first)
        codes = _inputs.number_labels(_inputs.as_labels(y, X.shape[0]), known)
        weights = _inputs.as_weights(sample_weight, X.shape[0])
        options = self._options() | {"max_iter": 1, "tol": None}

        previous = self.__dict__.get("_model")
        state = self.__dict__.get("_state")
        planes = None if is_first else self._planes()
        if previous is None or state is None or not _equal(planes, previous.planes()):
            # The model was loaded, or its weights were set by hand.
            state = _core.State()
            options["init"] = planes
        if planes is not None and weights is not None and not weights.any():
            return self
        # A shallow copy of the estimator must not share the state that is about to change.
        self._state = state.copy()
        self._train(X, known, codes, weights, options, self._state)
        if previous is not None and previous.source != "array":
            self._model = self._model.with_schema_of(previous)
        return self

    def _known_classes(self, classes: ArrayLike | None, *, is_first: bool) -> NDArray[Any]:
        if isinstance(self.class_weight, str):
            raise ValueError(
                "class_weight 'balanced' is not supported for partial_fit; "
                "compute the weights from all the labels, and pass them as a dict"
            )
        if classes is None:
            if is_first:
                raise ValueError("classes must be passed on the first call to partial_fit.")
            return self.classes_
        given = _inputs.sorted_classes(np.asarray(classes))
        _inputs.require_two(given)
        if not is_first and not np.array_equal(given, np.sort(self.classes_)):
            raise ValueError(
                f"`classes={classes!r}` is not the same as on last call to partial_fit, "
                f"was: {self.classes_!r}"
            )
        return given if is_first else self.classes_

    def _begin(
        self,
        X: Any,
        classes: NDArray[Any],
        codes: NDArray[np.int32],
        weights: NDArray[np.float64] | None,
        options: dict[str, Any],
        subset: NDArray[np.uint32] | None = None,
    ) -> None:
        """Train from a new state, which is kept for `partial_fit`."""
        self._state = _core.State()
        self._train(X, classes, codes, weights, options, self._state, subset)
        if self.n_iter_ == 0:
            raise ValueError("Every sample's weight is zero; at least one must be non-zero.")


def _equal(a: tuple[Any, Any] | None, b: tuple[Any, Any] | None) -> bool:
    return a is not None and b is not None and all(map(np.array_equal, a, b))
