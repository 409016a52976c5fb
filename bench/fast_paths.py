"""What each fast path gains, on the realistic work that suits it best.

A switch is read when the process starts, so each timing has a process of its own.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import novikoff
from bench import data, public_data
from bench.harness import Row, Settings, Timing, measure

Work = Callable[[], Any]


def _passes(count: int, **parameters: Any) -> novikoff.Perceptron:
    return novikoff.Perceptron(max_iter=count, tol=None, shuffle=False, **parameters)


def _on(name: str, model: Any, settings: Settings) -> Work:
    return partial(model.fit, *public_data.arrays(name, settings.folder)[:2])


def _on_gaussian(rows: int, columns: int, model: Any, settings: Settings, classes: int = 2) -> Work:
    return partial(model.fit, *data.dense(settings.random(), rows, columns, classes=classes))


def _sonar(model: Any, _: Settings) -> Work:
    table = np.loadtxt(public_data.FOLDER / "sonar.all-data", delimiter=",", dtype=str)
    return partial(model.fit, table[:, :-1].astype(float), table[:, -1])


def _separable(settings: Settings) -> Work:
    return partial(_passes(10**8).fit, *data.separable(settings.random(), 200_000, 55, gap=0.003))


def _predict(name: str, model: Any, settings: Settings) -> Work:
    X, y, *_ = public_data.arrays(name, settings.folder)
    return partial(model.fit(X, y).predict, X)


def _sparse_classes(settings: Settings) -> Work:
    rows = data.sparse_rows(settings.random(), 25_000, 100_000, 50, classes=20)
    return partial(novikoff.AveragedPerceptron().fit, *rows)


def _read(settings: Settings) -> Work:
    path = data.write_csv(settings.folder / "rows.csv", *data.dense(settings.random(), 200_000, 50))
    return partial(novikoff.train, path, algorithm="pla", max_epochs=1)


AVERAGED, KERNEL = novikoff.AveragedPerceptron, novikoff.KernelPerceptron
CASES: list[tuple[str, str, Callable[[Settings], Work]]] = [
    ("fused-updates", "20 passes, 100,000 x 10", partial(_on_gaussian, 100_000, 10, _passes(20))),
    ("scaled-copy", "averaged, a9a", partial(_on, "a9a", AVERAGED())),
    ("scale-ahead", "averaged, 500,000 x 50", partial(_on_gaussian, 500_000, 50, AVERAGED())),
    (
        "lossless-dot",
        "20 shuffled passes, a9a",
        partial(_on, "a9a", novikoff.Perceptron(max_iter=20, tol=None)),
    ),
    ("angle-screen", "PLA to convergence, 200,000 x 55", _separable),
    ("near-rows", "PLA to convergence, 200,000 x 55", _separable),
    ("gram-screen", "PLA to convergence, sonar", partial(_sonar, _passes(10**8))),
    ("gram-screen-updates", "PLA to convergence, sonar", partial(_sonar, _passes(10**8))),
    (
        "shared-sweeps",
        "5 passes, 10 classes, 30,000 x 784",
        partial(_on_gaussian, 30_000, 784, _passes(5), classes=10),
    ),
    (
        "pocket-filter",
        "pocket, 20,000 x 50",
        partial(_on_gaussian, 20_000, 50, novikoff.PocketPerceptron(max_updates=5000)),
    ),
    (
        "stored-gram",
        "500 passes in the dual form, 500 x 20",
        partial(_on_gaussian, 500, 20, KERNEL(kernel="linear", average=False, max_iter=500)),
    ),
    ("float-rbf", "RBF, 30,000 x 64", partial(_on_gaussian, 30_000, 64, KERNEL(max_iter=3))),
    ("weight-table", "predict letterdata", partial(_predict, "letterdata", AVERAGED())),
    ("weight-table", "averaged, 25,000 x 100,000 sparse, 20 classes", _sparse_classes),
    (
        "knot-vectors",
        "a scorecard predicts optdigits",
        partial(_predict, "optdigits", novikoff.Scorecard()),
    ),
    ("short-decimals", "an 85 MB CSV to a model", _read),
]


def _timed(case: int, off: str) -> Timing:
    command = [sys.executable, "-m", "bench.fast_paths", str(case)]
    printed = subprocess.check_output(command, env=os.environ | {"NOVIKOFF_FAST_PATHS_OFF": off})
    seconds, peak_mb = map(float, printed.split())
    return Timing(seconds, peak_mb, None)


def paths(_: Settings) -> Iterator[Row]:
    for case, (path, work, _) in enumerate(CASES):
        yield Row(path, work, "the path off", _timed(case, ""), _timed(case, path), 1.25)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        own = Settings(1, 1, 0.7, Path(folder))
        timing = measure(CASES[int(sys.argv[1])][2](own), own)
    print(timing.seconds, timing.peak_mb)
