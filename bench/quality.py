"""How well the models do on public data, beside the peers'."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_svmlight_files
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from bench import public_data
from bench.harness import Row, Settings, novikoff_json


def _features(split: public_data.Split) -> list[Any]:
    """Training and test rows and labels, as a scikit-learn user would prepare them."""
    if split.label is None:
        X, y, test_X, test_y = load_svmlight_files([split.train, split.test])
        return [X.toarray(), y, test_X.toarray(), test_y]
    header = 0 if isinstance(split.label, str) else None
    frames = [
        pandas.read_csv(path, header=header, skipinitialspace=True).drop(
            columns="Loan_ID", errors="ignore"
        )
        for path in (split.train, split.test)
    ]
    labels = [frame.pop(split.label if header == 0 else frame.columns[-1]) for frame in frames]
    numbers = (
        make_pipeline(SimpleImputer(), StandardScaler()),
        make_column_selector(dtype_include="number"),
    )
    encoder = make_column_transformer(numbers, remainder=OneHotEncoder(handle_unknown="ignore"))
    return [encoder.fit_transform(frames[0]), labels[0], encoder.transform(frames[1]), labels[1]]


def accuracy(settings: Settings) -> Iterator[Row]:
    print(
        "| Data | `scorecard` | `averaged` | Logistic regression | scikit-learn's `Perceptron` "
        "| `--kernel rbf` | `SVC(C=10)` |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    linear = []
    for name in public_data.SPLITS:
        split = public_data.split(name, settings.folder)
        X, y, test_X, test_y = _features(split)
        scores = [
            novikoff_json("train", *split.arguments, "--algorithm", algorithm).fields[
                "test_accuracy"
            ]
            for algorithm in ("scorecard", "averaged")
        ]
        scores += [
            peer.fit(X, y).score(test_X, test_y)
            for peer in (LogisticRegression(max_iter=1000), Perceptron())
        ]
        linear.append(scores.copy())
        if name in ("letterdata", "optdigits"):
            scores.append(
                novikoff_json("train", *split.arguments, "--kernel", "rbf").fields["test_accuracy"]
            )
            scores.append(SVC(C=10).fit(X, y).score(test_X, test_y))
        cells = [f"{100 * score:.1f}" for score in scores] + [""] * (6 - len(scores))
        print(f"| {name} | {' | '.join(cells)} |")
    print(f"| mean | {' | '.join(f'{100 * mean:.2f}' for mean in np.mean(linear, axis=0))} | | |")
    yield from ()
