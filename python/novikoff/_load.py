"""Estimators from model files."""

from __future__ import annotations

import os
from typing import Any

from numpy.typing import NDArray

from novikoff import _core, _inputs
from novikoff._base import Classifier
from novikoff._descendants import Adaline, MultilayerPerceptron, SupportVectorMachine
from novikoff._kernel import KernelPerceptron, VotedPerceptron
from novikoff._linear import AveragedPerceptron, FewestErrorsClassifier, PocketPerceptron
from novikoff._perceptron import Perceptron
from novikoff._scorecard import scorecard_like
from novikoff._sequences import Segmenter, Tagger, estimator_of_tagger


def load(path: str | os.PathLike[str]) -> Classifier | Tagger | Segmenter:
    """Read a model file, from the command line or from `save`, as a fitted estimator.

    It scores a path or a data frame of the raw columns. One that was trained on LIBSVM also takes
    what `load_svmlight_file` gives. The file holds the model and not the settings, so the other
    parameters have their defaults.
    """
    model = _core.load(path)
    if isinstance(model, _core.Tagger):
        return estimator_of_tagger(model)
    return estimator_of(model, _inputs.typed_classes(model))


def estimator_of(model: _core.Model, classes: NDArray[Any]) -> Classifier:
    """A fitted estimator of the kind that trains such a model."""
    estimator = scorecard_like(model, classes) if model.is_scorecard else _unfitted(model)
    estimator._adopt(model, classes)
    return estimator


def _unfitted(model: _core.Model) -> Classifier:
    if (parts := model.network()) is not None:
        hidden = tuple(len(biases) for _, biases in parts["layers"][:-1])
        return MultilayerPerceptron(hidden, parts["activation"])
    if (parts := model.expansion()) is not None:
        kernel = {name: parts[name] for name in ("kernel", "gamma", "degree", "coef0")}
        if model.algorithm == "svm":
            return SupportVectorMachine(**kernel)
        if model.algorithm == "voted":
            return VotedPerceptron(**kernel)
        return KernelPerceptron(**kernel, average=model.algorithm != "dual")
    linear: dict[str, type[Classifier]] = {
        "averaged": AveragedPerceptron,
        "adaline": Adaline,
        "svm": SupportVectorMachine,
        "pocket": PocketPerceptron,
        "fewest-errors": FewestErrorsClassifier,
    }
    return linear.get(model.algorithm, Perceptron)()
