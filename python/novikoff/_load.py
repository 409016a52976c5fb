"""Estimators from model files."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from novikoff import _core
from novikoff._base import Classifier
from novikoff._kernel import KernelPerceptron, VotedPerceptron
from novikoff._linear import AveragedPerceptron, FewestErrorsClassifier, PocketPerceptron
from novikoff._perceptron import Perceptron


def load(path: str | os.PathLike[str]) -> Classifier:
    """Read a model file, from the command line or from `save`, as a fitted estimator.

    A model that was trained on a table takes a data frame with the raw columns, categories and
    missing values included. One that was trained on LIBSVM takes what `load_svmlight_file` gives.
    """
    model = _core.load(path)
    estimator = _unfitted(model)
    estimator._adopt(model, _classes(model))
    if model.source == "array" and model.has_header:
        estimator.feature_names_in_ = np.array([name for name, _ in model.columns], dtype=object)
    return estimator


def _unfitted(model: _core.Model) -> Classifier:
    parts = model.expansion()
    if parts is not None:
        kernel = {name: parts[name] for name in ("kernel", "gamma", "degree", "coef0")}
        if model.algorithm == "voted":
            return VotedPerceptron(**kernel)
        return KernelPerceptron(**kernel, average=model.algorithm != "dual")
    linear: dict[str, type[Classifier]] = {
        "averaged": AveragedPerceptron,
        "pocket": PocketPerceptron,
        "fewest-errors": FewestErrorsClassifier,
    }
    return linear.get(model.algorithm, Perceptron)()


def _classes(model: _core.Model) -> NDArray[Any]:
    """The labels with the type that they had in Python, or that a data frame would give them."""
    names = model.classes or [str(number) for number in range(model.class_count)]
    keys = [_core.match_key(name) for name in names]
    if model.label_type == "U":
        return np.array(names)
    if set(keys) == {"false", "true"}:
        return np.array([key == "true" for key in keys])
    for kind in (float,) if model.label_type == "f" else (int, float):
        try:
            return np.array([kind(key) for key in keys])
        except ValueError:
            continue
    return np.array(names)
