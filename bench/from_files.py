"""S8 and S9: from a file to a model, through the command line.

Our times include starting the program and writing the model. The Python peers' leave out imports.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import mlpack
import pandas
import polars
import vowpalwabbit
from sklearn.linear_model import Perceptron

from bench import data
from bench.harness import (
    PROGRAM,
    Row,
    Settings,
    Timing,
    both_accuracies,
    measure,
    novikoff_json,
    run,
)


def train(path: Path, settings: Settings, *options: Any) -> Timing:
    """The result is the training accuracy, from a run that is not timed."""
    arguments = ("train", path, "-o", settings.folder / "model.json", *options)
    timing = measure(lambda: run(PROGRAM, *arguments), settings)
    fields = novikoff_json(*arguments).fields
    return replace(timing, result=1 - fields["training_errors"] / fields["rows"])


def _polars_and_scikit_learn(path: Path) -> Perceptron:
    frame = polars.read_csv(path)
    X = frame.drop("label").to_numpy(order="c")
    return Perceptron(max_iter=5, tol=None, shuffle=False).fit(X, frame["label"].to_numpy())


def _pandas_and_mlpack(path: Path) -> Any:
    frame = pandas.read_csv(path)
    labels = frame.pop("label")
    return mlpack.perceptron(training=frame, labels=labels, max_iterations=5)["output_model"]


def s8(settings: Settings) -> Iterator[Row]:
    X, y = data.dense(settings.random(), settings.rows(500_000), 50)
    path = data.write_csv(settings.folder / "rows.csv", X, y)
    work = f"{path.stat().st_size / 1e6:.0f} MB CSV to a model, 5 passes"
    ours = train(path, settings, "--algorithm", "pla", "--max-epochs", 5)
    theirs = measure(lambda: _polars_and_scikit_learn(path), settings)
    agreement = both_accuracies(ours.result, theirs.result.score(X, y))
    yield Row("S8", work, "Polars + scikit-learn", ours, theirs, 3, agreement)
    default = train(path, settings, "--algorithm", "averaged", "--max-epochs", 5)
    agreement = both_accuracies(default.result, theirs.result.score(X, y))
    yield Row("S8", f"{work}, averaged", "Polars + scikit-learn", default, theirs, 1, agreement)
    theirs = measure(lambda: _pandas_and_mlpack(path), settings)
    predicted = mlpack.perceptron(input_model=theirs.result, test=X)["predictions"]
    agreement = both_accuracies(ours.result, (predicted == y).mean())
    yield Row("S8", work, "pandas + mlpack", ours, theirs, 10, agreement)


def _vowpal_wabbit(*options: Any) -> float:
    workspace = vowpalwabbit.Workspace(arg_list=["--quiet", "--binary", *map(str, options)])
    right = 1 - workspace.get_sum_loss() / workspace.get_weighted_examples()
    workspace.finish()
    return float(right)


def s9(settings: Settings) -> Iterator[Row]:
    X, y = data.sparse_rows(settings.random(), settings.rows(200_000), 50_000, 40)
    path = data.write_libsvm(settings.folder / "rows.libsvm", X, y)
    own_format = data.write_libsvm(settings.folder / "rows.vw", X, y, after_label=" |")
    model = settings.folder / "peer.model"
    work = f"{path.stat().st_size / 1e6:.0f} MB LIBSVM to a model, 1 pass"
    ours = train(path, settings, "--algorithm", "averaged", "--max-epochs", 1)

    hinge = ["-d", own_format, "--loss_function", "hinge", "-f", model]
    theirs = measure(lambda: _vowpal_wabbit(*hinge), settings)
    agreement = both_accuracies(ours.result, _vowpal_wabbit("-d", own_format, "-t", "-i", model))
    yield Row("S9", work, "Vowpal Wabbit", ours, theirs, 4, agreement)

    # A loose tolerance is the nearest that it has to one pass.
    theirs = measure(
        lambda: run("liblinear-train", "-q", "-s", 3, "-e", 1e9, path, model), settings
    )
    printed = run("liblinear-predict", path, model, settings.folder / "predictions").output
    right, rows = map(int, re.findall(r"\((\d+)/(\d+)\)", printed)[0])
    yield Row("S9", work, "LIBLINEAR", ours, theirs, 2, both_accuracies(ours.result, right / rows))
