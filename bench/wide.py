"""Many shapes, options and commands, each against a peer that does the same job."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas
import polars
from interpret.glassbox import ExplainableBoostingClassifier
from sklearn import linear_model, metrics
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import novikoff
from bench import data, from_files
from bench.harness import (
    PROGRAM,
    Row,
    Settings,
    both_accuracies,
    measure,
    require_equal,
    run,
)
from bench.in_memory import passes


def _shapes(settings: Settings) -> Iterator[tuple[str, Any, Any]]:
    random = settings.random()
    for rows, columns in (
        (100, 5),
        (3000, 20),
        (10**7, 2),
        (10**6, 10),
        (20_000, 1000),
        (3000, 10_000),
    ):
        rows = rows if rows <= 3000 else settings.rows(rows)
        yield f"{rows:,} x {columns:,}", *data.dense(random, rows, columns)
    X, y = data.dense(random, settings.rows(300_000), 50)
    yield "column-major", np.asfortranarray(X), y
    yield "a pandas frame, word labels", pandas.DataFrame(X), np.array(["no", "yes"])[y]
    order = np.argsort(y, kind="stable")
    yield "sorted labels", X[order], y[order]
    X = (X > 1).astype(np.float64)
    yield "0/1 values", X, data.label(random, X)
    X, _ = data.sparse_rows(random, settings.rows(300_000), 200, 12)
    X.data[:] = 1
    yield "sparse 0/1 values", X, data.label(random, X)
    yield "100 classes", *data.dense(random, settings.rows(30_000), 64, classes=100)
    yield (
        "sparse, 20 classes",
        *data.sparse_rows(random, settings.rows(50_000), 100_000, 50, classes=20),
    )


def _fits(work: str, models: tuple[Any, Any], peer: str, X: Any, y: Any, settings: Settings) -> Row:
    ours, theirs = (measure(partial(model.fit, X, y), settings) for model in models)
    agreement = both_accuracies(*(model.score(X, y) for model in models))
    return Row("wide", work, peer, ours, theirs, 2, agreement)


def _averaged_sgd(X: Any) -> Any:
    learner = linear_model.SGDClassifier(average=True, max_iter=5, tol=None, n_jobs=-1)
    return make_pipeline(StandardScaler(with_mean=not hasattr(X, "nnz")), learner)


def _each_shape(settings: Settings) -> Iterator[Row]:
    for name, X, y in _shapes(settings):
        for shuffle in (False, True):
            work = f"5 passes, {name}, {'shuffled' if shuffle else 'file order'}"
            row = passes("wide", work, X, y, 1, settings, shuffle=shuffle)
            yield row
        ours, theirs = row.ours.result, row.theirs.result
        theirs.coef_, theirs.intercept_ = ours.coef_, ours.intercept_
        timings = [measure(partial(model.predict, X), settings) for model in (ours, theirs)]
        agreement = require_equal((timings[0].result == timings[1].result).all(), True, "classes")
        yield Row("wide", f"predict, {name}", "scikit-learn", *timings, 1, agreement)
        models = (novikoff.AveragedPerceptron(max_iter=5), _averaged_sgd(X))
        yield _fits(f"averaged, {name}", models, "scaler + averaged SGD", X, y, settings)


def _each_option(settings: Settings) -> Iterator[Row]:
    X, y = data.dense(settings.random(), settings.rows(200_000), 50)
    sparse_rows = data.sparse_rows(settings.random(), settings.rows(200_000), 20_000, 30)
    for options in (
        {"penalty": "l2"},
        {"penalty": "l1"},
        {"penalty": "elasticnet"},
        {"class_weight": "balanced"},
        {"tol": 1e-3},
        {"tol": 1e-3, "early_stopping": True},
    ):
        name = ", ".join(f"{key}={value}" for key, value in options.items())
        yield passes("wide", f"5 passes, {name}", X, y, 1, settings, shuffle=False, **options)
        yield passes("wide", f"5 passes, sparse, {name}", *sparse_rows, 1, settings, **options)

    def in_batches(kind: Any) -> Any:
        model = kind(shuffle=False)
        for start in range(0, min(len(X), 20_000), 100):
            model.partial_fit(X[start : start + 100], y[start : start + 100], classes=[0, 1])
        return model.coef_

    ours, theirs = (
        measure(partial(in_batches, kind), settings)
        for kind in (novikoff.Perceptron, linear_model.Perceptron)
    )
    agreement = require_equal(ours.result, theirs.result, "weights")
    yield Row("wide", "partial_fit, 100 rows at a time", "scikit-learn", ours, theirs, 2, agreement)


def _kernels(settings: Settings) -> Iterator[Row]:
    random, rows = settings.random(), settings.rows(6000)
    for name, kernel, (X, y) in (
        ("300 x 5", "rbf", data.dense(random, 300, 5)),
        ("20 features", "poly", data.dense(random, rows, 20)),
        ("10 classes", "rbf", data.dense(random, rows, 20, classes=10)),
        ("1,000 features", "rbf", data.dense(random, rows // 2, 1000)),
        ("sparse", "rbf", data.sparse_rows(random, rows, 5000, 30)),
    ):
        models = (novikoff.KernelPerceptron(kernel=kernel), SVC(kernel=kernel, C=10, coef0=1))
        yield _fits(f"{kernel} kernel, {name}", models, "SVC", X, y, settings)
        timings = (measure(partial(model.predict, X[:1]), settings) for model in models)
        yield Row("wide", f"predict one row, {kernel}, {name}", "SVC", next(timings), next(timings))


def _commands(settings: Settings) -> Iterator[Row]:
    X, y = data.dense(settings.random(), settings.rows(300_000), 20)
    path, model = data.write_csv(settings.folder / "rows.csv", X, y), settings.folder / "model.json"
    small = data.write_csv(settings.folder / "small.csv", X[:500, :4], y[:500])
    pla = ("--algorithm", "pla", "--order", "shuffle", "--max-epochs", 5)
    peer = partial(linear_model.Perceptron, max_iter=5, tol=None)
    fitted = peer().fit(X, y)
    run(PROGRAM, "train", path, *pla, "-o", model)

    def read(path: Any) -> tuple[Any, Any]:
        frame = polars.read_csv(path)
        return frame.drop("label").to_numpy(order="c"), frame["label"].to_numpy()

    def predict() -> str:
        scores = fitted.decision_function(read(path)[0])
        columns = {
            "label": (scores > 0).astype(int),
            "score": scores,
            "distance": scores / np.linalg.norm(fitted.coef_),
        }
        return polars.DataFrame(columns).write_csv()

    def evaluate() -> Any:
        X, y = read(path)
        scores = fitted.decision_function(X)
        return metrics.confusion_matrix(y, scores > 0), metrics.roc_auc_score(y, scores)

    def repeat() -> Any:
        X, y = read(small)
        return [peer(random_state=seed).fit(X, y).score(X, y) for seed in range(1000)]

    comparisons: list[tuple[str, tuple[Any, ...], Callable[[], Any]]] = [
        ("predict a CSV", ("predict", model, path), predict),
        ("eval on a CSV", ("eval", model, path), evaluate),
        (
            "--cv 5",
            ("train", path, *pla, "--cv", 5),
            lambda: cross_val_score(peer(), *read(path), n_jobs=-1),
        ),
        ("--repeat 1000", ("train", small, *pla, "--repeat", 1000), repeat),
    ]
    for work, arguments, theirs in comparisons:
        ours = measure(partial(run, PROGRAM, *arguments), settings)
        yield Row("wide", work, "Polars + scikit-learn", ours, measure(theirs, settings))


def _categories(settings: Settings) -> Iterator[Row]:
    random = settings.random()
    X, y = data.dense(random, settings.rows(300_000), 12)
    frame = pandas.DataFrame(X[:, :6].round(3)).add_prefix("number")
    for j in range(6, 12):
        frame[f"word{j}"] = np.char.add(
            "kind ", (X[:, j] * (j - 4) ** 2 / 4).astype(int).astype(str)
        )
    path = settings.folder / "words.csv"
    frame.assign(label=y).to_csv(path, index=False)

    def theirs() -> float:
        frame = polars.read_csv(path).to_pandas()
        labels = frame.pop("label")
        numbers = make_column_selector(dtype_include="number")
        encoder = make_column_transformer((StandardScaler(), numbers), remainder=OneHotEncoder())
        learner = linear_model.SGDClassifier(average=True, max_iter=10, tol=None)
        features = encoder.fit_transform(frame)
        return float(learner.fit(features, labels).score(features, labels))

    ours = from_files.train(path, settings, "--algorithm", "averaged")
    peer = measure(theirs, settings)
    agreement = both_accuracies(ours.result, peer.result)
    yield Row(
        "wide",
        "a CSV with categories to a model",
        "Polars + scikit-learn",
        ours,
        peer,
        1,
        agreement,
    )


def _reasons(model: Any, frame: pandas.DataFrame) -> pandas.DataFrame:
    """The frame that `Scorecard.reasons` gives, from an EBM."""
    terms = model.eval_terms(frame)
    towards = np.sign(terms.sum(axis=1) + model.intercept_)[:, None]
    places, rows = np.argsort(-towards * terms)[:, :3], np.arange(len(frame))
    cells, columns = frame.to_numpy(object), {}
    for rank, place in enumerate(places.T, 1):
        columns[f"reason_{rank}"] = frame.columns[place]
        columns[f"value_{rank}"] = cells[rows, place]
        columns[f"contribution_{rank}"] = terms[rows, place]
    return pandas.DataFrame(columns)


def _scorecards(settings: Settings) -> Iterator[Row]:
    random = settings.random()
    for name, (X, y) in (
        ("200 x 8", data.dense(random, 200, 8)),
        ("5,000 x 30", data.dense(random, 5000, 30)),
        ("3,000 x 500", data.dense(random, 3000, 500)),
        ("10 classes", data.dense(random, settings.rows(40_000), 20, classes=10)),
        ("5 features", data.dense(random, settings.rows(10**6), 5)),
    ):
        models = (novikoff.Scorecard(), HistGradientBoostingClassifier())
        yield _fits(f"scorecard, {name}", models, "boosting", X, y, settings)
        for work, rows in (("probabilities", X), ("one row's probabilities", X[:1])):
            timings = (measure(partial(model.predict_proba, rows), settings) for model in models)
            yield Row("wide", f"{work}, {name}", "boosting", next(timings), next(timings))

    frame, y = data.loans(random, settings.rows(200_000))
    frame = frame.to_pandas()
    card = novikoff.Scorecard().fit(frame, y)
    with warnings.catch_warnings(action="ignore"):
        additive = ExplainableBoostingClassifier(interactions=0, outer_bags=1, max_rounds=20)
        additive.fit(frame[:5000], y[:5000])
    ours = measure(partial(card.reasons, frame, 3), settings)
    theirs = measure(partial(_reasons, additive, frame), settings)
    yield Row("wide", "three reasons for each row", "EBM", ours, theirs)
    ours = measure(partial(card.explain, frame), settings)
    theirs = measure(partial(additive.eval_terms, frame), settings)
    yield Row("wide", "each column's contribution", "EBM", ours, theirs)


def wide(settings: Settings) -> Iterator[Row]:
    for part in (_scorecards, _each_shape, _each_option, _kernels, _commands, _categories):
        yield from (replace(row, target=2) for row in part(settings))


def cpp(settings: Settings) -> Iterator[Row]:
    seconds = f"--benchmark_min_time={settings.seconds / 10}"
    print(run(PROGRAM.parent / "tests" / "novikoff_bench", seconds).output)
    yield from ()
