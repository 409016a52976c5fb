"""The sweep's real files, which are mostly small, through Python and through the command."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas
import pycrfsuite
from sklearn.datasets import load_svmlight_file
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import SGDClassifier

import novikoff
from bench import public_data, scorecards, sequences, texts
from bench.harness import PROGRAM, Row, Settings, measure, run
from bench.in_memory import is_feasible

Work = Callable[[], Any]

# The label's position from 1, and what pandas must be told.
TABLES: dict[str, tuple[int, dict[str, Any]]] = {
    "iris.data": (5, {"header": None}),
    "german.data": (21, {"header": None, "sep": " "}),
    "wdbc.data": (2, {"header": None}),
    "winequality-red.csv": (12, {"sep": ";"}),
    "hmeq.csv": (1, {}),
    "UCI_Credit_Card.csv": (25, {}),
}


def _against(peer: str, theirs: Work, settings: Settings, work: str, **ours: Work) -> Iterator[Row]:
    """A row for each of our interfaces."""
    timing = measure(theirs, settings)
    for interface, own in ours.items():
        yield Row(interface, work, peer, measure(own, settings), timing, 2)


def _command(*arguments: Any) -> Work:
    return partial(run, PROGRAM, *arguments)


def _table(name: str, settings: Settings) -> Iterator[Row]:
    path, (label, reading) = public_data.FOLDER / name, TABLES[name]
    saved, workbook = settings.folder / "model.json", settings.folder / "table.xlsx"

    def split(frame: pandas.DataFrame) -> tuple[Any, Any]:
        frame = frame.rename(columns=lambda name: f"x{name + 1}" if isinstance(name, int) else name)
        return frame, frame.pop(frame.columns[label - 1])

    def fit(read: Work) -> Any:
        X, y = split(read())
        return scorecards.logistic(X).fit(X, y)

    read_text = partial(pandas.read_csv, path, **reading)
    X, y = split(read_text())
    pandas.concat([X.iloc[:, : label - 1], y, X.iloc[:, label - 1 :]], axis=1).to_excel(
        workbook, index=False
    )
    against = partial(_against, "pandas + logistic regression")
    for work, source, read in (
        (
            f"{name} as a workbook",
            workbook,
            partial(pandas.read_excel, workbook, engine="calamine"),
        ),
        (name, path, read_text),
    ):
        yield from against(
            partial(fit, read),
            settings,
            f"{work} to a scorecard",
            Python=partial(novikoff.train, source, label),
            Command=_command("train", source, "--label", label, "-o", saved),
        )
    # Like a scorecard, and unlike logistic regression, it learns curves.
    words = dict.fromkeys(X.select_dtypes(exclude="number"), "category")
    yield from _against(
        "pandas + boosting",
        lambda: HistGradientBoostingClassifier().fit(split(read_text())[0].astype(words), y),
        settings,
        f"{name} to a scorecard",
        Python=partial(novikoff.train, path, label),
        Command=_command("train", path, "--label", label, "-o", saved),
    )
    ours, theirs = novikoff.Scorecard().fit(X, y), fit(read_text)
    for work, rows in (("a frame", X), ("one row", X[:1])):
        yield from against(
            partial(theirs.predict_proba, rows),
            settings,
            f"{name}, probabilities of {work}",
            Python=partial(ours.predict_proba, rows),
        )
    yield from against(
        lambda: pandas.DataFrame(theirs.predict_proba(split(read_text())[0])).to_csv(),
        settings,
        f"{name}, probabilities of the file",
        Command=_command("predict", saved, path),
    )


def _proofs(settings: Settings) -> Iterator[Row]:
    def decide(path: Path, solve: Callable[[Any, Any], Any]) -> Any:
        frame = pandas.read_csv(path, header=None)
        labels = frame.pop(frame.columns[-1])
        return solve(frame.to_numpy(float), (labels == labels[0]).to_numpy(int))

    for name in ("sonar.all-data", "pima-indians-diabetes.csv"):
        path = public_data.FOLDER / name
        yield from _against(
            "pandas + HiGHS",
            partial(decide, path, is_feasible),
            settings,
            f"{name}, separability",
            Python=partial(decide, path, novikoff.separability),
            Command=_command("separable", path),
        )


def _sparse_files(settings: Settings) -> Iterator[Row]:
    saved = settings.folder / "model.json"
    for name in ("heart_scale", "sofia_demo.train", "a9a"):
        path, work = public_data.FOLDER / name, f"{name} to a linear model"
        yield from _against(
            "scikit-learn's averaged SGD",
            partial(_averaged_sgd, path),
            settings,
            work,
            Python=partial(novikoff.train, path, algorithm="averaged"),
        )
        yield from _against(
            "LIBLINEAR",
            partial(run, "liblinear-train", "-q", "-s", 2, path, settings.folder / "peer.model"),
            settings,
            work,
            Command=_command("train", path, "--algorithm", "averaged", "-o", saved),
        )


def _averaged_sgd(path: Path) -> Any:
    X, y = load_svmlight_file(path)
    X.indices, X.indptr = X.indices.astype("i4"), X.indptr.astype("i4")
    return SGDClassifier(average=True).fit(X, y)


def _texts(settings: Settings) -> Iterator[Row]:
    path, saved = settings.folder / "texts.csv", settings.folder / "model.json"
    frame = texts.read(public_data.FOLDER / "text/banking77-test.csv")
    frame[frame["label"].isin(frame["label"].unique()[:10])].to_csv(path, index=False)
    against = partial(_against, "TF-IDF + LinearSVC")
    yield from against(
        partial(texts.linear_svc, path),
        settings,
        "400 texts of 10 classes to a model",
        Python=partial(novikoff.train, path, "label"),
        Command=_command("train", path, "--label", "label", "-o", saved),
    )
    whole = public_data.FOLDER / "text/banking77-train.csv"
    for classes, source in (10, path), (77, whole):
        ours, theirs = novikoff.train(source, "label"), texts.linear_svc(source)
        for work, rows in (("one text", frame[:1]), (f"{len(frame):,} texts", frame)):
            yield from against(
                partial(theirs.predict, rows["text"]),
                settings,
                f"predict {work}, {classes} classes",
                Python=partial(ours.predict, rows[["text"]]),
            )


def _taggers(settings: Settings) -> Iterator[Row]:
    path, saved = public_data.FOLDER / "text/address-test.txt", settings.folder / "model.json"
    X, y = sequences.read(path, "--sequences")
    features = partial(sequences.template, are_characters=False)
    peer_file = settings.folder / "model.crfsuite"
    against = partial(_against, "CRFsuite's perceptron")
    yield from against(
        partial(sequences.crfsuite, "ap", (X, y), features, peer_file),
        settings,
        f"{len(X)} addresses to a tagger",
        Python=partial(novikoff.Tagger().fit, X, y),
        Command=_command("train", path, "--sequences", "-o", saved),
    )
    ours, theirs = novikoff.load(saved), pycrfsuite.Tagger()
    theirs.open(str(peer_file))
    yield from against(
        partial(sequences.crfsuite_tags, theirs, features, X[:1]),
        settings,
        "tag one address",
        Python=partial(ours.predict, X[:1]),
    )
    other = public_data.FOLDER / "text/address-train.txt"
    yield from against(
        lambda: sequences.crfsuite_tags(theirs, features, sequences.read(other, "")[0]),
        settings,
        "tag a file of addresses",
        Python=partial(ours.predict, other),
        Command=_command("predict", saved, other),
    )


def real(settings: Settings) -> Iterator[Row]:
    for name in TABLES:
        yield from _table(name, settings)
    for part in (_proofs, _sparse_files, _texts, _taggers):
        yield from part(settings)
