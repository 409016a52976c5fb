"""The strongest peers, and real data: the cases where our lead is smallest."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import polars
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import novikoff
from bench import data, from_files, numba_peers, public_data
from bench.harness import Machine, Row, Settings, both_accuracies, measure


def loops(settings: Settings) -> Iterator[Row]:
    X, y = data.dense(settings.random(), settings.rows(1_000_000), 100, "float32")
    numba_peers.passes(X[:10], y[:10], 1, False)
    for count, shuffle, target in (5, False, 1.5), (20, False, 2), (5, True, 4):
        model = novikoff.Perceptron(max_iter=count, tol=None, shuffle=shuffle)
        ours = measure(partial(model.fit, X, y), settings)
        theirs = measure(partial(numba_peers.passes, X, y, count, shuffle), settings)
        weights, bias = theirs.result
        both = both_accuracies(model.score(X, y), ((X @ weights + bias > 0) == y).mean())
        work = (
            f"{count} passes, {len(X):,} x 100 float32, {'shuffled' if shuffle else 'file order'}"
        )
        share = Machine(settings).of_bandwidth(count * X.nbytes, ours)
        yield Row("Passes", work, "Numba", ours, theirs, target, both, share)
    weights, bias = model.coef_[0].astype(X.dtype), model.intercept_[0]
    ours = measure(partial(model.predict, X), settings)
    theirs = measure(lambda: X @ weights > -bias, settings)
    agreement = f"{(ours.result == theirs.result).mean():.4%} the same"
    share = Machine(settings).of_bandwidth(X.nbytes, ours, 2)
    yield Row("Predict", f"{len(X):,} x 100 float32", "NumPy", ours, theirs, 1, agreement, share)


def kernels(settings: Settings) -> Iterator[Row]:
    for name, target in ("letterdata", 5), ("a9a", 15), ("optdigits", 2), ("dna", 2):
        X, y, test_X, test_y = public_data.arrays(name, settings.folder)
        svc = SVC(C=1 if name == "a9a" else 10, cache_size=2000)
        peer = svc if hasattr(X, "nnz") else make_pipeline(StandardScaler(), svc)
        # SVC is quicker on dense rows, where they are as narrow as these.
        dense, dense_test = (rows.toarray() if hasattr(X, "nnz") else rows for rows in (X, test_X))
        model = novikoff.KernelPerceptron()
        ours = measure(partial(model.fit, X, y), settings)
        theirs = measure(partial(peer.fit, dense, y), settings)
        scoring = measure(partial(model.score, test_X, test_y), settings)
        their_scoring = measure(partial(peer.score, dense_test, test_y), settings)
        both = both_accuracies(scoring.result, their_scoring.result)
        yield Row("RBF", f"{name}, {model.n_iter_} passes", "SVC", ours, theirs, target, both)
        yield Row("RBF", f"{name}, predict", "SVC", scoring, their_scoring, 2, both)


def _polars_and_boosting(path: Path) -> Any:
    frame = polars.read_csv(path).with_columns(polars.col(polars.String).cast(polars.Categorical))
    return HistGradientBoostingClassifier().fit(frame.drop("label"), frame["label"]), frame


def raw(settings: Settings) -> Iterator[Row]:
    frame, y = data.loans(settings.random(), settings.rows(1_000_000))
    path = settings.folder / "loans.csv"
    frame.with_columns(label=y).write_csv(path)
    ours = from_files.train(path, settings)
    theirs = measure(partial(_polars_and_boosting, path), settings)
    model, read = theirs.result
    both = both_accuracies(ours.result, model.score(read.drop("label"), y))
    work = f"a CSV of {len(y):,} rows with words and gaps to a scorecard"
    yield Row("Raw", work, "Polars + boosting", ours, theirs, 10, both)
