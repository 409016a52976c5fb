"""Estimators from model files."""

from __future__ import annotations

import os

import numpy as np

from novikoff import _core, _inputs
from novikoff._base import Classifier
from novikoff._kernel import KernelPerceptron, VotedPerceptron
from novikoff._linear import AveragedPerceptron, FewestErrorsClassifier, PocketPerceptron
from novikoff._perceptron import Perceptron


def load(path: str | os.PathLike[str]) -> Classifier:
    """Read a model file, from the command line or from `save`, as a fitted estimator.

    A model that was trained on a table takes a data frame with the raw columns, categories and
    missing values included. One that was trained on LIBSVM takes what `load_svmlight_file` gives.
    The file holds the model and not the settings, so the other parameters have their defaults.
    """
    model = _core.load(path)
    estimator = _unfitted(model)
    estimator._adopt(model, _inputs.typed_classes(model))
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
