"""Adaline, the SVM and the network, each against the usual solver of the same problem."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import SGDClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

import novikoff
from bench import data, public_data
from bench.harness import Row, Settings, both_accuracies, measure


def _objective(model: Any, X: Any, y: Any) -> float:
    leads = np.where(y == model.classes_[1], 1, -1) * model.decision_function(X)
    squares = (model.coef_**2).sum() + (model.intercept_**2).sum()
    return float(squares / 2 + np.maximum(0, 1 - leads).sum())


def _linear_svm(work: str, X: Any, y: Any, target: float, settings: Settings) -> Row:
    """LIBLINEAR gets the loosest tolerance at which it comes within 0.1% of our objective."""
    model = novikoff.SupportVectorMachine(scale=False)
    ours = measure(partial(model.fit, X, y), settings)
    for tolerance in (2, 1, 0.5, 0.2, 0.1, 0.03, 0.01):
        peer = LinearSVC(loss="hinge", tol=tolerance, max_iter=10**6, random_state=0)
        if _objective(peer.fit(X, y), X, y) <= 1.001 * model.objective_:
            break
    theirs = measure(partial(peer.fit, X, y), settings)
    both = f"objective {_objective(model, X, y):.6g} / {_objective(peer, X, y):.6g}"
    return Row("SVM", f"linear, {work}", "LIBLINEAR", ours, theirs, target, both)


def _fits(
    case: str, work: str, models: tuple[Any, Any], rows: Any, target: float, settings: Settings
) -> Row:
    X, y, test_X, test_y = rows
    ours, theirs = (measure(partial(model.fit, X, y), settings) for model in models)
    both = both_accuracies(*(model.score(test_X, test_y) for model in models))
    return Row(case, work, type(models[1]).__name__, ours, theirs, target, both)


def _networks(work: str, rows: Any, epochs: int, target: float, settings: Settings) -> Row:
    X, y, test_X, test_y = rows
    scaled = StandardScaler().fit(X).transform
    same = {"max_iter": epochs, "n_iter_no_change": epochs, "random_state": 0}
    models = novikoff.MultilayerPerceptron(**same, scale=False), MLPClassifier(**same)
    rows = scaled(X).astype(np.float32), y, scaled(test_X).astype(np.float32), test_y
    return _fits("Network", f"{work}, {epochs} epochs", models, rows, target, settings)


def descendants(settings: Settings) -> Iterator[Row]:
    a9a, test_a9a = (rows := public_data.arrays("a9a", settings.folder))[::2]
    a9a.indices, a9a.indptr = a9a.indices.astype(np.int32), a9a.indptr.astype(np.int32)
    yield _linear_svm("a9a", a9a, rows[1], 2, settings)
    X, y = data.dense(settings.random(), settings.rows(200_000), 100)
    yield _linear_svm(f"{len(y):,} x 100", X, y, 4, settings)

    sgd = SGDClassifier("squared_error", penalty=None, learning_rate="constant", eta0=1e-4)
    lms = novikoff.Adaline(eta0=1e-4, max_iter=10, scale=False)
    models = lms, sgd.set_params(max_iter=10, tol=None)
    yield _fits("Adaline", "10 passes, a9a", models, (a9a, *rows[1:]), 2, settings)
    yield _fits("Adaline", f"10 passes, {len(y):,} x 100", models, (X, y, X, y), 2, settings)

    # SVC is quicker on dense rows, where they are as narrow as these.
    same = {"kernel": "rbf", "gamma": 1 / (123 * a9a.toarray().var())}
    model, peer = novikoff.SupportVectorMachine(**same, scale=False), SVC(**same, cache_size=2000)
    ours = measure(partial(model.fit, a9a, rows[1]), settings)
    theirs = measure(partial(peer.fit, a9a.toarray(), rows[1]), settings)
    both = both_accuracies(model.score(test_a9a, rows[3]), peer.score(test_a9a.toarray(), rows[3]))
    yield Row("SVM", "RBF, a9a", "SVC", ours, theirs, 5, both)

    letters = public_data.arrays("letterdata", settings.folder)
    yield _networks("16-100-26, letterdata", letters, 200, 4, settings)
    count = settings.rows(60_000)
    X, y = data.dense(settings.random(), count + 20_000, 784, np.float32, classes=10)
    rows = X[:count], y[:count], X[count:], y[count:]
    yield _networks(f"784-100-10, {count:,} rows", rows, 10, 2, settings)
