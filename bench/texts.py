"""A column of text, from the file to a model, beside TF-IDF with LinearSVC, and fastText."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import fasttext
import pandas
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import novikoff
from bench import public_data
from bench.harness import PROGRAM, Row, Settings, measure, run


def read(path: Path) -> pandas.DataFrame:
    return pandas.read_csv(path, keep_default_na=False)


def linear_svc(path: Path) -> Any:
    frame = read(path)
    pipeline = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC())
    return pipeline.fit(frame["text"], frame["label"])


def _tokens(text: str) -> str:
    return " ".join(re.findall(r"\w+|\S", text.lower()))


def _fasttext(path: Path) -> Any:
    return fasttext.train_supervised(
        str(path), epoch=25, lr=1.0, wordNgrams=2, dim=50, bucket=200_000, verbose=0
    )


def texts(settings: Settings) -> Iterator[Row]:
    for name in ("sms", "banking77"):
        path, test_path = (public_data.FOLDER / f"text/{name}-{n}.csv" for n in ("train", "test"))
        test = read(test_path)
        # fastText is given its own format, with the rows shuffled and the words split.
        lines = settings.folder / "fasttext.txt"
        rows = read(path).sample(frac=1, random_state=settings.seed).itertuples()
        lines.write_text("".join(f"__label__{row.label} {_tokens(row.text)}\n" for row in rows))

        python = measure(partial(novikoff.train, path, "label"), settings)
        saved = settings.folder / "model.json"
        command = measure(
            partial(run, PROGRAM, "train", path, "--label", "label", "-o", saved), settings
        )
        svc = measure(partial(linear_svc, path), settings)
        fast = measure(partial(_fasttext, lines), settings)
        guesses = fast.result.predict([_tokens(text) for text in test["text"]])[0]
        own, by_svc, by_fasttext = (
            f"{100 * (test['label'] == labels).mean():.1f}"
            for labels in (
                python.result.predict(test),
                svc.result.predict(test["text"]),
                [guess[0].removeprefix("__label__") for guess in guesses],
            )
        )
        for case, ours in ("Python", python), ("Command", command):
            yield Row(case, name, "LinearSVC", ours, svc, 5, f"{own} / {by_svc}")
            yield Row(case, name, "fastText", ours, fast, 10, f"{own} / {by_fasttext}")
        yield Row(
            "Predict",
            name,
            "LinearSVC",
            measure(partial(python.result.predict, test[["text"]]), settings),
            measure(partial(svc.result.predict, test["text"]), settings),
            2,
        )
