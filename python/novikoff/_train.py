"""The command line's `train`."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from novikoff import _core, _inputs, _sources
from novikoff._base import Classifier
from novikoff._load import estimator_of
from novikoff._messages import DataWarning, warn
from novikoff._sequences import Segmenter, Tagger, estimator_of_tagger

_COLUMN_OPTIONS = (
    "label",
    "weight",
    "ignore",
    "categorical",
    "numeric",
    "text",
    "increasing",
    "decreasing",
)


def train(
    data: Any,
    label: str | int | None = None,
    *,
    test: Any = None,
    output: str | os.PathLike[str] | None = None,
    report: str | os.PathLike[str] | None = None,
    certificate: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    **options: Any,
) -> Classifier | Tagger | Segmenter:
    """Learn from a path or a data frame as `novikoff train` does, and return the fitted estimator.

    The options are the command line's, with underscores: `algorithm="pla"`, `cv=5`,
    `ignore=["name"]`, `no_bias=True`. A column is a name, or a position from 1; where
    pandas has numbered the columns, it is that number. `test` is a path or
    a frame, `class_weight` and `cost` may be dicts, and `init` a fitted estimator or a list of
    numbers.

    The estimator's `training_` has the fields of `train --json`.
    """
    if "C" in options:
        options["c"] = options.pop("C")
    _check_outputs([output, report, certificate], [data, test, options.get("init")])
    settings = _settings_of({"label": label, **options}, data)
    if certificate is not None:
        settings.keep_proof()
    hardware = _inputs.as_hardware(threads, options.get("device") or "cpu")
    if options.get("sequences") or options.get("segments"):
        if not _sources.is_path(data) or report or certificate:
            raise ValueError(
                "sequences and segments take a path, and have no report or certificate"
            )
        _sources.set_option(settings, "encoding", getattr(data, "encoding", None))
        model, fields = _core.train_tagger_on_file(data, test, settings, hardware)
        tagger = estimator_of_tagger(model)
        given = _parameters_of(options) | {"n_jobs": threads}
        tagger.set_params(**{name: given[name] for name in tagger.get_params() if name in given})
        tagger.training_ = json.loads(fields)
        if output is not None:
            tagger.save(output)
        return tagger
    tested = None if test is None else _sources.source_of(test, settings)
    source = _sources.source_of(data, settings)
    run = _core.train_table(source, settings, tested, report is not None, hardware)

    result = run.result()
    estimator = estimator_of(result[0], _classes_of(result[0], data))
    estimator._record(result)
    estimator._run = run
    given = _parameters_of(options) | {"n_jobs": threads}
    estimator.set_params(**{name: given[name] for name in estimator.get_params() if name in given})
    if report is not None:
        estimator.report(report)
        run.forget_updates()
    if output is not None:
        estimator.save(output)
    if certificate is not None:
        run.save_certificate(certificate)
    if advice := run.next_step():
        warn(DataWarning(advice, "advice"))
    return estimator


def _parameters_of(options: dict[str, Any]) -> dict[str, Any]:
    """The options by the estimators' names, so that a clone or `partial_fit` follows them."""
    # A card knows these itself, and spells its columns and classes as the estimator does.
    own = ("increasing", "decreasing", "bands", "cost")
    given = {
        name: value for name, value in options.items() if value is not None and name not in own
    }
    renamed = {"seed": "random_state", "eta": "eta0", "max_epochs": "max_iter"}
    renamed |= {"c": "C", "tolerance": "tol", "l2": "alpha"}
    parameters = {renamed.get(name, name): value for name, value in given.items()}
    if "eta" in given:
        parameters["learning_rate_init"] = given["eta"]
    if "early_stopping" in given:
        parameters["early_stopping"] = given["early_stopping"] in (True, "yes")
    if "no_bias" in given:
        parameters["fit_intercept"] = given["no_bias"] in (False, "no")
    if "scale" in given:
        parameters["scale"] = given["scale"] in (True, "standard")
    order = given.get("order", "cyclic" if given.get("algorithm") in ("pla", "dual") else "shuffle")
    return parameters | {"shuffle": order not in ("cyclic", "restart")}


def _settings_of(options: dict[str, Any], data: Any) -> _core.Settings:
    settings = _core.Settings()
    for name, value in options.items():
        if name == "init" and isinstance(value, Classifier):
            settings.start_from(value._described())
        elif name in ("init", "hidden") and isinstance(value, list | tuple | np.ndarray):
            settings.set(name, ",".join(map(str, np.ravel(value))))
        elif name in ("class_weight", "cost") and isinstance(value, Mapping):
            settings.set_by_label(name, [(str(label), own) for label, own in value.items()])
        elif name == "scale" and isinstance(value, bool):
            settings.set(name, "standard" if value else "none")
        elif name in ("positive", "missing") and isinstance(value, list | tuple | set | np.ndarray):
            for word in value if len(value) else [""]:
                settings.set(name, str(word))
        elif name in _COLUMN_OPTIONS:
            is_list = np.iterable(value) and not isinstance(value, str)
            for column in value if is_list else [value]:
                _sources.set_option(settings, name, _sources.column_of(data, column))
        else:
            _sources.set_option(settings, name, value)
    return settings


def _check_outputs(outputs: list[Any], inputs: list[Any]) -> None:
    taken = [Path(path).resolve() for path in inputs if _sources.is_path(path)]
    for path in filter(None, outputs):
        if Path(path).resolve() in taken:
            raise ValueError(f"{path} is an input or another output; choose another name")
        taken.append(Path(path).resolve())


def _classes_of(model: _core.Model, data: Any) -> NDArray[Any]:
    """Labels that a frame holds as text stay text, though they look like numbers."""
    position = [role for _, role in model.columns].index("label") if model.columns else None
    if position is not None and _sources.is_text_column(data, position):
        return np.array(model.classes)
    return _inputs.typed_classes(model)
