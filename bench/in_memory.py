"""S1 to S7 and S10: work on arrays, through Python."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import linprog
from sklearn import linear_model
from sklearn.datasets import load_iris
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import novikoff
from bench import data, numpy_peers, public_data
from bench.harness import Machine, Row, Settings, both_accuracies, measure, require_equal

CORES = len(os.sched_getaffinity(0))


def passes(
    case: str, work: str, X: Any, y: Any, target: float, settings: Settings, **parameters: Any
) -> Row:
    """The same parameters on both sides."""
    parameters = {"max_iter": 5, "tol": None, "n_jobs": -1} | parameters
    ours = measure(lambda: novikoff.Perceptron(**parameters).fit(X, y), settings)
    theirs = measure(lambda: linear_model.Perceptron(**parameters).fit(X, y), settings)
    is_dense = not hasattr(X, "nnz")
    if is_dense and np.asarray(X).dtype == np.float64 and parameters.get("shuffle") is False:
        agreement = require_equal(ours.result.coef_, theirs.result.coef_, "weights")
    else:
        agreement = both_accuracies(ours.result.score(X, y), theirs.result.score(X, y))
    size = np.asarray(X).nbytes if is_dense else X.data.nbytes + X.indices.nbytes
    share = Machine(settings).of_bandwidth(ours.result.n_iter_ * size, ours)
    return Row(case, work, "scikit-learn", ours, theirs, target, agreement, share)


def _both_orders(
    case: str, work: str, X: Any, y: Any, targets: tuple[float, float], settings: Settings
) -> Iterator[Row]:
    for shuffle, target in zip((False, True), targets, strict=True):
        order = "shuffled" if shuffle else "file order"
        yield passes(case, f"5 passes, {work}, {order}", X, y, target, settings, shuffle=shuffle)


def s1(settings: Settings) -> Iterator[Row]:
    for dtype, targets in ((np.float32, (6, 8)), (np.float64, (3, 5))):
        X, y = data.dense(settings.random(), settings.rows(1_000_000), 100, dtype)
        yield from _both_orders("S1", f"{len(X):,} x 100 {X.dtype}", X, y, targets, settings)
        del X


def s2(settings: Settings) -> Iterator[Row]:
    X, y = data.sparse_rows(settings.random(), settings.rows(500_000), 50_000, 75)
    yield from _both_orders("S2", f"sparse {len(y):,} x 50,000", X, y, (2, 4), settings)


def s3(settings: Settings) -> Iterator[Row]:
    X, y = data.dense(settings.random(), settings.rows(60_000), 784, np.float32, classes=10)
    yield from _both_orders("S3", f"10 classes, {len(X):,} x 784 float32", X, y, (15, 15), settings)


def _to_convergence(work: str, X: Any, y: Any, target: float, settings: Settings) -> Row:
    parameters = {"tol": None, "shuffle": False, "n_jobs": 1}
    ours = measure(lambda: novikoff.Perceptron(max_iter=10**8, **parameters).fit(X, y), settings)
    needed = ours.result.n_iter_
    timed = min(needed, 60_000_000 // len(X) + 1)
    peer = linear_model.Perceptron(max_iter=timed, **parameters)
    theirs = measure(lambda: peer.fit(X, y), settings, needed / timed)
    same_passes = novikoff.Perceptron(max_iter=timed, **parameters).fit(X, y)
    agreement = require_equal(same_passes.coef_, peer.coef_, "weights")
    name = "scikit-learn" + (f", from {timed:,} passes" if timed < needed else "")
    return Row(
        "S4",
        f"PLA to convergence, {work}, {needed:,} passes",
        name,
        ours,
        theirs,
        target,
        agreement,
    )


def s4(settings: Settings) -> Iterator[Row]:
    X, y = data.separable(settings.random(), settings.rows(200_000), 55, gap=0.003)
    yield _to_convergence(f"{len(X):,} x 55", X, y, 60, settings)
    sonar = public_data.FOLDER / "sonar.all-data"
    if not sonar.exists():
        print(f"S4 on sonar is skipped: {sonar} is absent")
        return
    table = np.loadtxt(sonar, delimiter=",", dtype=str)
    yield _to_convergence("sonar", table[:, :-1].astype(float), table[:, -1], 20, settings)


def s5(settings: Settings) -> Iterator[Row]:
    X, y = data.dense(settings.random(), settings.rows(120_000), 55, np.float32)
    pocket = novikoff.PocketPerceptron(max_updates=20_000, n_jobs=1)
    ours = measure(lambda: pocket.fit(X, y), settings)
    timed = min(20_000, 480_000_000 // len(X))
    with threadpool_limits(1):
        theirs = measure(lambda: numpy_peers.pocket(X, y, timed), settings, 20_000 / timed)
    agreement = both_accuracies(pocket.score(X, y), 1 - theirs.result / len(X))
    share = Machine(settings).of_products(2 * 20_000 * X.size, ours)
    work = f"pocket, 20,000 updates, {len(X):,} x 55 float32"
    yield Row("S5", work, f"NumPy, from {timed:,} updates", ours, theirs, 40, agreement, share)


def s6(settings: Settings) -> Iterator[Row]:
    rows, gamma = settings.rows(30_000), 2 / 64
    X, y = data.dense(settings.random(), rows + 5000, 64)
    (X, test_X), (y, test_y) = np.split(X, [rows]), np.split(y, [rows])
    parameters = {"gamma": gamma, "max_iter": 3, "scale": False, "shuffle": False}
    ours = measure(lambda: novikoff.KernelPerceptron(**parameters).fit(X, y), settings)
    model = ours.result
    work = f"RBF, 3 passes, {rows:,} x 64, {len(model.support_):,} support rows"
    share = Machine(settings).of_products(2 * model.n_updates_ * X.size, ours, CORES)
    with threadpool_limits(1):
        theirs = measure(lambda: numpy_peers.kernel_perceptron(X, y, gamma, 3), settings)
    agreement = f"updates {model.n_updates_:,} / {np.abs(theirs.result).sum():,.0f}"
    yield Row("S6", work, "NumPy, blocked, one thread", ours, theirs, 4, agreement, share)
    if rows > 60_000:
        print("S6 against SVC is skipped: at this size it would take hours")
        return
    theirs = measure(lambda: SVC(C=10, gamma=gamma, cache_size=2000).fit(X, y), settings)
    ours_scoring = measure(lambda: model.score(test_X, test_y), settings)
    theirs_scoring = measure(lambda: theirs.result.score(test_X, test_y), settings)
    agreement = both_accuracies(ours_scoring.result, theirs_scoring.result)
    yield Row("S6", work, "SVC", ours, theirs, 50, agreement, share)
    yield Row("S6", "RBF, predict 5,000 rows", "SVC", ours_scoring, theirs_scoring, 2, agreement)


def is_feasible(X: Any, y: Any) -> bool:
    signed = np.column_stack([X, np.ones(len(X))]) * (2 * y - 1)[:, None]
    costs = np.zeros(signed.shape[1])
    return bool(linprog(costs, -signed, -np.ones(len(X)), bounds=(None, None)).status == 0)


def s7(settings: Settings) -> Iterator[Row]:
    for answer, flipped in (("yes", 0), ("no", 0.05)):
        X, y = data.dense(settings.random(), settings.rows(50_000), 50, flipped=flipped)
        ours = measure(partial(novikoff.separability, X, y), settings)
        theirs = measure(partial(is_feasible, X, y), settings)
        agreement = require_equal(
            [ours.result.separable, ours.result.exact], [theirs.result, True], "verdicts"
        )
        work = f"separability with its proof, {len(X):,} x 50, {answer}"
        yield Row("S7", work, "SciPy HiGHS", ours, theirs, 50, agreement)


def s10(settings: Settings) -> Iterator[Row]:
    X, y = data.dense(settings.random(), settings.rows(1_000_000), 100)
    parameters = {"max_iter": 2, "tol": None, "shuffle": False}
    models = [
        kind(**parameters).fit(X, y) for kind in (novikoff.Perceptron, linear_model.Perceptron)
    ]
    for rows, target in ((X, 2), (X[:1], 10)):
        ours, theirs = (measure(partial(model.predict, rows), settings) for model in models)
        agreement = require_equal(ours.result, theirs.result, "classes")
        share = Machine(settings).of_bandwidth(rows.nbytes, ours, CORES) if len(rows) > 1 else ""
        yield Row(
            "S10",
            f"predict {len(rows):,} x 100",
            "scikit-learn",
            ours,
            theirs,
            target,
            agreement,
            share,
        )
    X, y = load_iris(return_X_y=True)
    ours = measure(lambda: novikoff.Perceptron().fit(X, y), settings)
    theirs = measure(lambda: linear_model.Perceptron().fit(X, y), settings)
    agreement = both_accuracies(ours.result.score(X, y), theirs.result.score(X, y))
    yield Row("S10", "fit iris, default settings", "scikit-learn", ours, theirs, 5, agreement)
