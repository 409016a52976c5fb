"""What all the estimators share. The algorithms are in the C++ core."""

from __future__ import annotations

import functools
import json
import os
import weakref
from collections.abc import Callable, Sequence
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted, validate_data

from novikoff import _core, _inputs, _sources, _svmlight
from novikoff._report import Report

Estimator = TypeVar("Estimator")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

# Each model's prepared form, and what else that was made from. They are kept apart from the
# estimators, which scikit-learn expects `predict` to leave as they are.
_PREPARED: weakref.WeakKeyDictionary[_core.Model, tuple[Any, _core.PreparedModel]]
_PREPARED = weakref.WeakKeyDictionary()


def all_or_nothing(
    fit: Callable[Concatenate[Estimator, Any, Arguments], Estimator],
) -> Callable[Concatenate[Estimator, Any, Arguments], Estimator]:
    """A fit that fails, or is interrupted, leaves the estimator as it was."""

    @functools.wraps(fit)
    def guarded(
        self: Estimator, X: Any, *given: Arguments.args, **named: Arguments.kwargs
    ) -> Estimator:
        def attempt(X: Any) -> Estimator:
            before = self.__dict__.copy()
            try:
                return fit(self, X, *given, **named)
            except BaseException:
                self.__dict__ = before
                raise

        return _sources.minding_gaps(X, attempt)

    return cast("Callable[Concatenate[Estimator, Any, Arguments], Estimator]", guarded)


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A subclass gives its parameters, and `_options` for the core."""

    # The core's name for the algorithm.
    _algorithm: str
    # A parameter of the estimators that have work for a GPU.
    device = "cpu"
    # Whether its features are a table's cells, gaps and all.
    _keeps_cells = False

    @all_or_nothing
    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from rows X, dense, sparse or a data frame, with labels y."""
        X, classes, codes, weights = self._start_fit(X, y, sample_weight)
        self._train(X, classes, codes, weights, self._options())
        return self

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """One score per row, positive for `classes_[1]`; with several classes, one per class.

        Here and in the other methods that score, X may also be the path of a file.
        """
        return self._score(X, wants_scores=True)

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each row."""
        codes = self._score(X, wants_scores=False)
        # A file's empty row has no class.
        if type(X) is not np.ndarray and codes.min(initial=0) < 0:
            return np.array([*self.classes_.tolist(), None], dtype=object).take(codes)
        return _inputs.labels_of(self.classes_, codes)

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of rows that are predicted rightly.

        A model of the command line or of `novikoff.train` reads the labels as `novikoff eval` does.
        """
        model = self.__dict__.get("_model")
        if model is None or not model.classes:
            return float(super().score(X, y, sample_weight))
        predicted = self._score(X, wants_scores=False)
        return float(
            accuracy_score(
                self._codes_of(y, len(predicted)), predicted, sample_weight=sample_weight
            )
        )

    def explain(self, X: Any) -> Any:
        """What each column adds to each row's score, against a typical training row, as a frame.

        With several classes the score is the lead over the runner-up. A kernel model has a column
        for each support row instead.
        """
        model, hardware = self._described(), self._hardware()
        names, values = self._with_input(X, lambda rows: model.explain(rows, hardware))
        return _sources.frame_like(X, values, names)

    def report(
        self, path: str | os.PathLike[str] | None = None, X: Any = None, y: ArrayLike | None = None
    ) -> Report:
        """The HTML page, which is also written to `path` if that is given.

        It shows the model on rows X with labels y; a path or a frame may hold its own labels.
        Without X it shows the run of `novikoff.train`, or else the model alone.
        """
        model, hardware = self._described(), self._hardware()
        if X is None:
            run = self.__dict__.get("_run")
            page = _core.page_of_model(model) if run is None else run.page(hardware)
        elif y is None:
            page = _core.page_of_table(model, _sources.source_of(X), hardware)
        else:
            page = _sources.minding_gaps(X, lambda X: self._page_of_rows(model, X, y, hardware))
        if path is not None:
            _core.save_report(page, path)
        return Report(page)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the command line's model file, atomically. `novikoff.load` reads it."""
        self._described().save(path)

    def export(
        self, to: str, *, table: str = "data", keep: Sequence[str] = (), prefix: str = "novikoff"
    ) -> str | bytes:
        """A linear model or a scorecard as "sql" or "c", which are text, or as "onnx" bytes.

        The query reads `table` and copies its columns `keep`. The names in C begin with `prefix`.
        """
        model = self._described()
        if to == "sql":
            return _core.export_sql(model, table, [keep] if isinstance(keep, str) else list(keep))
        if to == "c":
            return _core.export_c(model, prefix)
        if to != "onnx":
            raise ValueError(f'export takes "sql", "c" or "onnx", not {to!r}')
        from novikoff._onnx import onnx_of

        return onnx_of(_core.exported(model), self.classes_, has_columns=bool(model.columns))

    @property
    def training_(self) -> dict[str, Any]:
        """After `novikoff.train`, the fields of `train --json`."""
        if "_run" not in self.__dict__ and "_training" not in self.__dict__:
            raise AttributeError("training_ is set by novikoff.train")
        fields: dict[str, Any] = json.loads(self.__dict__.get("_training") or self._run.json())
        return fields

    @property
    def feature_names_(self) -> list[str]:
        """The features that `coef_` weighs: "income", "home=rent" and so on."""
        return self._described().feature_names()

    def __getstate__(self) -> dict[str, Any]:
        # A run holds some of the training rows, which a pickle should not carry off.
        state: dict[str, Any] = dict(super().__getstate__())
        if (run := state.pop("_run", None)) is not None:
            state["_training"] = run.json()
        return state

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
            "fit_intercept": _inputs.as_flag("fit_intercept", getattr(self, "fit_intercept", True)),
            "random_state": _inputs.as_seed(self.random_state),
        }

    def _data_options(
        self, X: Any, classes: NDArray[Any], class_rows: _inputs.ClassRows
    ) -> dict[str, Any]:
        """The options that can be settled only once the features and the classes are known."""
        return {"class_weight": _inputs.class_weights(self.class_weight, classes, class_rows)}

    def _hardware(self) -> _core.Hardware:
        return _inputs.as_hardware(self.n_jobs, self.device)

    def _pass_options(self, shuffled: str = "shuffle") -> dict[str, Any]:
        """For the algorithms that make passes over the rows."""
        order = shuffled if _inputs.as_flag("shuffle", self.shuffle) else "cyclic"
        return {"order": order, "max_iter": self.max_iter, "eta0": getattr(self, "eta0", None)}

    def _described(self) -> _core.Model:
        """The model, with the names, the classes and the weights that Python keeps outside it."""
        check_is_fitted(self)
        names = [str(name) for name in getattr(self, "feature_names_in_", [])]
        model = self.__dict__.get("_model") or _core.Model()
        labels = np.asarray(self.classes_).tolist()
        # A loaded model keeps its file's own spellings, unless the classes were changed.
        is_loaded = bool(model.classes) and labels == _inputs.typed_classes(model).tolist()
        classes = [] if is_loaded else [str(label) for label in labels]
        label = self.__dict__.get("_label_name", "")
        return model.described(classes, np.array(labels).dtype.kind, names, label, self._planes())

    def _prepared(self) -> _core.PreparedModel:
        """The model, ready to predict. It is made anew only if it may have changed."""
        known = self.__dict__
        # The user may change `coef_` in place, and a GPU's memory should not stay taken.
        if "coef_" in known or self.device != "cpu":
            return _core.prepare(self._described(), self._hardware())
        origin = list(self.classes_), list(known.get("feature_names_in_", ()))
        kept = _PREPARED.get(self._model)
        if kept is None or kept[0] != origin:
            kept = origin, _core.prepare(self._described(), self._hardware())
            _PREPARED[self._model] = kept
        return kept[1]

    def _start_fit(
        self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[Any, NDArray[Any], NDArray[np.int32], NDArray[np.float64] | None]:
        X = self._first_features(X, y, sample_weight)
        classes, codes = _inputs.find_classes(_inputs.as_labels(y, X.shape[0]))
        return X, classes, codes, _inputs.as_weights(sample_weight, X.shape[0])

    def _first_features(self, X: Any, y: Any, sample_weight: ArrayLike | None) -> Any:
        """Forget the last fit's columns, and learn those of X."""
        for name in ("_model", "_label_name"):
            self.__dict__.pop(name, None)
        _sources.refuse_bare_texts(X)
        if type(X) is np.ndarray:
            return self._array_features(X, reset=True)
        if _sources.is_path(X):
            raise TypeError("fit takes rows and labels; novikoff.train(path) learns from a file")
        table = self._as_table(X)
        if table is None:
            return self._array_features(X, reset=True)
        if isinstance(getattr(y, "name", None), str):
            self._label_name = y.name
        weights = None if y is None else _inputs.as_weights(sample_weight, len(y))
        counting = None if weights is None else np.flatnonzero(weights > 0).astype(np.uint32)
        return _core.encode_new(
            table, counting, self._keeps_cells, self._text_columns(), self._hardware()
        )

    def _text_columns(self) -> list[str]:
        """Those to read as text, by the core's names."""
        return []

    def _as_table(self, X: Any) -> _core.Source | None:
        """X as a source, if it is cells that the core must encode and not features already."""
        model = self.__dict__.get("_model")
        is_raw = model is not None and model.source == "table" and not sparse.issparse(X)
        return _sources.source_of(X) if is_raw else _sources.as_table(X)

    def _features(self, X: Any) -> Any:
        """X as the features of training."""
        table = self._as_table(X)
        if table is None:
            return self._array_features(X)
        return _core.encode_for(self._described(), table, self._hardware())

    def _array_features(self, X: Any, *, reset: bool = False) -> Any:
        """X as a float array or a CSR matrix, checked against the features of training."""
        model = self.__dict__.get("_model")
        if model is not None and model.source != "array":
            X = _inputs.as_matrix(X)
            return _svmlight.features_for(model, X) if model.source == "libsvm" else X
        if reset and _inputs.is_ready(X):
            self.n_features_in_ = X.shape[1]
        if self._is_ready(X):
            return X
        positions = range(self.__dict__.get("n_features_in_", 0))
        if reset:
            # The next frame may have gaps, which the means fill.
            self._measures_means = _sources.is_frame(X)
        elif _sources.is_plain_frame(X, self.__dict__.get("feature_names_in_", positions)):
            # scikit-learn's checks would take longer than predicting thousands of rows.
            return _inputs.as_matrix(X.to_numpy())
        return validate_data(self, X, reset=reset, **_inputs.ARRAY_CHECKS)

    def _is_ready(self, X: Any) -> bool:
        """Whether X has the right width, and needs none of scikit-learn's checks."""
        known = self.__dict__
        return (
            _inputs.is_ready(X)
            and "feature_names_in_" not in known
            and X.shape[1] == known.get("n_features_in_")
        )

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
        options |= self._data_options(
            X, classes, lambda: np.bincount(codes, minlength=len(classes))
        )
        options["measure_means"] = self.__dict__.pop("_measures_means", None)
        hardware = self._hardware()
        result = _inputs.with_rows(
            X,
            lambda rows: _core.train(
                (rows, codes, len(classes), weights, subset), options, state, hardware
            ),
        )
        self._adopt(result[0], classes)
        self._record(result)
        return result

    def _record(self, result: _core.Result) -> None:
        """Set the attributes that tell how training went."""
        _, self.n_updates_, self.n_iter_, self.stop_reason_, _ = result

    def _adopt(self, model: _core.Model, classes: NDArray[Any]) -> None:
        """Take a model, trained here or elsewhere, and set the fitted attributes."""
        for name in ("_run", "_training"):
            self.__dict__.pop(name, None)
        self._model = model
        self.classes_ = classes
        if model.source == "table" or model.has_header:
            names = [name for name, role in model.columns if role != "label"]
            self.n_features_in_ = len(names)
            self.feature_names_in_ = np.array(names, dtype=object)
            if not model.has_header:
                del self.feature_names_in_
        elif "n_features_in_" not in self.__dict__:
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

    def _with_input(self, X: Any, work: Callable[[_core.Rows | _core.Source], Result]) -> Result:
        """Do the work on X as a table if it is one, and else on its rows."""

        def attempt(X: Any) -> Result:
            table = self._as_table(X)
            return (
                _inputs.with_rows(self._array_features(X), work) if table is None else work(table)
            )

        return _sources.minding_gaps(X, attempt)

    def _score(self, X: Any, *, wants_scores: bool) -> NDArray[Any]:
        model = self.__dict__.get("_model")
        # For one row, the general way would take a fifth as long again.
        if model is not None and model.source == "array" and self._is_ready(X):
            return self._score_features(X, wants_scores=wants_scores)
        check_is_fitted(self)

        def score(X: Any) -> NDArray[Any]:
            if (table := self._as_table(X)) is None:
                return self._score_features(self._array_features(X), wants_scores=wants_scores)
            return self._prepared().predict_table(table, wants_scores, self._hardware())

        return _sources.minding_gaps(X, score)

    def _score_features(self, X: Any, *, wants_scores: bool) -> NDArray[Any]:
        model, hardware = self.__dict__.get("_model"), self._hardware()
        if (planes := self._planes()) is not None:
            zero_is_positive = model is not None and model.zero_is_positive
            return _inputs.predict_linear(
                planes, zero_is_positive, X, wants_scores=wants_scores, hardware=hardware
            )
        count = len(self.classes_)
        out = _inputs.room_for(X.shape[0], 1 if count == 2 else count, wants_scores=wants_scores)
        _inputs.with_rows(X, lambda rows: self._prepared().predict(rows, out, hardware))
        return out

    def _codes_of(self, y: ArrayLike, rows: int) -> NDArray[np.int32]:
        """Each label's class by the core's rules of spelling, or -1."""
        labels, places = np.unique(_inputs.as_labels(y, rows), return_inverse=True)
        return self._described().find_classes([str(label) for label in labels.tolist()])[places]

    def _page_of_rows(
        self, model: _core.Model, X: Any, y: ArrayLike, hardware: _core.Hardware
    ) -> str:
        X = self._features(X)
        codes = _inputs.number_labels(_inputs.as_labels(y, X.shape[0]), self.classes_)
        return _inputs.with_rows(
            X,
            lambda rows: _core.page_of_rows(
                model, (rows, codes, model.class_count, None, None), hardware
            ),
        )
