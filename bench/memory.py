"""Peak memory against its limits, and how time grows with the file."""

from __future__ import annotations

import pickle
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import polars

import novikoff
from bench import data
from bench.harness import PROGRAM, Row, Settings, measure, run

MB = 1 << 20
# In a new process, which has no freed memory to reuse.
FIT = """
import pickle, sys, warnings
from bench.harness import Settings, measure
warnings.simplefilter("ignore")
with open(sys.argv[1], "rb") as file:
    estimator, X, y = pickle.load(file)
print(measure(lambda: estimator.fit(X, y), Settings(1, 0, 0, None)).peak_mb)
"""


def _line(work: str, peak: float, limit: float) -> None:
    print(f"| {work} | {peak:.0f} | {limit:.0f}{'' if peak <= limit else ' missed'} |", flush=True)


def _fit_peak(estimator: Any, X: Any, y: Any, settings: Settings) -> float:
    path = settings.folder / "job.pickle"
    with path.open("wb") as file:
        pickle.dump((estimator, X, y), file, protocol=5)
    return float(subprocess.check_output([sys.executable, "-c", FIT, path]))


def _python(settings: Settings) -> None:
    random, rows = settings.random(), settings.rows(1_000_000)
    for name, (X, y), passes in (
        ("float32", data.dense(random, rows, 100, "float32"), 3),
        ("CSR", data.sparse_rows(random, rows, 10_000, 30), 3),
        ("separable, 300 passes", data.separable(random, rows, 20, 0.001), 300),
    ):
        peak = _fit_peak(novikoff.Perceptron(max_iter=passes, tol=None), X, y, settings)
        _line(f"Python `fit`, {rows:,} rows, {name}, beyond X", peak, 32 * rows / MB)
    X, y = data.dense(random, settings.rows(200_000), 64)
    peak = _fit_peak(novikoff.KernelPerceptron(max_iter=1), X, y, settings)
    _line(f"RBF, {len(X):,} x 64, with X", peak + X.nbytes / MB, 1024)


def _command_line(settings: Settings) -> None:
    X, y = data.dense(settings.random(), settings.rows(2_000_000), 50)
    path = data.write_csv(settings.folder / "rows.csv", X, y)
    size, work = X.nbytes / MB, f"{path.stat().st_size / 1e6:.0f} MB CSV"
    train = (PROGRAM, "train", path, "--max-epochs", 2)
    _line(f"`train`, {work}", run(*train).peak_mb, 1.3 * size + 64)
    _line(f"`train --stream`, {work}", run(*train, "--stream").peak_mb, 200)

    once = replace(settings, seconds=2)
    plain = measure(lambda: run(*train), once).seconds
    page = settings.folder / "page.html"
    with_page = measure(lambda: run(*train, "--report", page), once).seconds
    tenth = data.write_csv(settings.folder / "tenth.csv", X[: len(X) // 10], y[: len(X) // 10])
    ratio = plain / measure(lambda: run(PROGRAM, "train", tenth, "--max-epochs", 2), once).seconds

    frame = polars.read_csv(path)
    frame.with_columns(x1=polars.when(polars.col("x1") > 0).then(polars.lit("up"))).write_csv(
        path, float_precision=5
    )
    _line("`train`, the same with a category", run(*train).peak_mb, 1.3 * size + 64)
    _line("`train --cv 3`, the same", run(*train, "--cv", 3).peak_mb, 2.3 * size + 64)
    print(f"\nTen times the rows take {ratio:.1f} times as long, {plain:.2f} s.")
    size = page.stat().st_size / 1e6
    print(f"`--report` adds {with_page - plain:.2f} s to that, and has {size:.2f} MB.")


def memory(settings: Settings) -> Iterator[Row]:
    print("| Work | Peak MB | Limit |\n|---|--:|--:|")
    _python(settings)
    _command_line(settings)
    yield from ()
