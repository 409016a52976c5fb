"""Taggers and the segmenter, beside CRFsuite with a template made for each task, and NLTK."""

from __future__ import annotations

import gzip
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pycrfsuite
from nltk.tag import PerceptronTagger
from seqeval.metrics import f1_score

import novikoff
from bench import public_data
from bench.harness import PROGRAM, Row, Settings, measure, run

Tokens = list[list[str]]
Corpus = tuple[list[Tokens], list[list[str]]]

TASKS = {
    "conll2000": ("conll2000-{}.txt.gz", "--sequences"),
    "ewt UPOS": ("ewt-{}.conllu.gz", "--sequences", "--label", "upos"),
    "ewt XPOS": ("ewt-{}.conllu.gz", "--sequences", "--label", "xpos"),
    "address": ("address-{}.txt", "--sequences"),
    "gsd": ("gsd-{}.txt", "--segments"),
}


def _unpacked(name: str, folder: Path) -> Path:
    data = (public_data.FOLDER / "text" / name).read_bytes()
    path = folder / name.removesuffix(".gz")
    path.write_bytes(gzip.decompress(data) if name.endswith(".gz") else data)
    return path


def read(path: Path, last_option: str) -> Corpus:
    text = path.read_text(encoding="utf-8").strip()
    if last_option == "--segments":
        tags = [
            [t for w in line.split() for t in ("S" if len(w) == 1 else f"B{'I' * (len(w) - 2)}E")]
            for line in text.splitlines()
        ]
        return [[[c] for c in "".join(line.split())] for line in text.splitlines()], tags
    rows = [[line.split() for line in one.splitlines()] for one in text.split("\n\n")]
    if path.suffix == ".conllu":
        field = 3 if last_option == "upos" else 4
        rows = [[[row[1], row[field]] for row in one if row[0].isdigit()] for one in rows]
    return [[row[:-1] for row in one] for one in rows], [[row[-1] for row in one] for one in rows]


def template(tokens: Tokens, are_characters: bool) -> list[list[str]]:
    """Windows of words and of further columns, shapes and affixes."""
    columns = [["", "", *column, "", ""] for column in zip(*tokens, strict=True)]
    columns[0] = [word.lower() for word in columns[0]]
    features = []
    for t, (word, *_) in enumerate(tokens):
        shape = re.sub(r"\d+", "d", re.sub("[a-z]+", "x", re.sub("[A-Z]+", "X", word)))
        own = ["bias", f"shape={shape}"]
        for j, column in enumerate(columns):
            own += [f"{j}[{k}]={column[t + k]}" for k in range(5)]
            pairs = range(4) if j or are_characters else (1, 2)
            own += [f"{j}[{k}:2]={column[t + k]}|{column[t + k + 1]}" for k in pairs]
            own += [f"{j}[{k}:3]={'|'.join(column[t + k : t + k + 3])}" for k in range(3 * (j > 0))]
        for size in range(1, 1 if are_characters else 5):
            own += [f"p{size}={word[:size]}", f"s{size}={word[-size:]}"]
        features.append(own)
    return features


def crfsuite(method: str, corpus: Corpus, features: Callable[..., Any], path: Path) -> None:
    limits = {"ap": {"max_iterations": 10}, "lbfgs": {"max_iterations": 100, "c2": 0.1}}
    trainer = pycrfsuite.Trainer(method, limits[method], verbose=False)
    for tokens, tags in zip(*corpus, strict=True):
        trainer.append(features(tokens), tags)
    trainer.train(str(path))


def crfsuite_tags(tagger: Any, features: Callable[..., Any], X: list[Tokens]) -> list[Any]:
    return [tagger.tag(features(tokens)) for tokens in X]


def _nltk(corpus: Corpus) -> Any:
    tagger = PerceptronTagger(load=False)
    pairs = zip(*corpus, strict=True)
    tagger.train([[(t[0], tag) for t, tag in zip(*pair, strict=True)] for pair in pairs])
    return tagger


def _score(name: str, gold: list[list[str]], predicted: list[list[str]]) -> float:
    if name in ("conll2000", "gsd"):
        return float(f1_score(gold, predicted))
    pairs = [a == b for one in zip(gold, predicted, strict=True) for a, b in zip(*one, strict=True)]
    return sum(pairs) / len(pairs)


def _compare(name: str, settings: Settings) -> Iterator[Row]:
    pattern, *options = TASKS[name]
    paths = [_unpacked(pattern.format(part), settings.folder) for part in ("train", "test")]
    corpus, (X, y) = (read(path, options[-1]) for path in paths)
    features = partial(template, are_characters=name == "gsd")
    saved, peer_file = settings.folder / "model.json", settings.folder / "model.crfsuite"
    ours = measure(partial(run, PROGRAM, "train", paths[0], *options, "-o", saved), settings)
    load = measure(partial(novikoff.load, saved), replace(settings, seconds=0.5))
    model = load.result
    own = model.evaluate(paths[1])
    score = f"{100 * own.get('span_f1', own['accuracy']):.1f}"
    work = f"{name}, {sum(map(len, corpus[1])):,} tokens"

    for method, peer in ("lbfgs", "CRFsuite's CRF"), ("ap", "CRFsuite's perceptron"):
        theirs = measure(partial(crfsuite, method, corpus, features, peer_file), settings)
        tagger = pycrfsuite.Tagger()
        tagger.open(str(peer_file))
        tagging = measure(partial(crfsuite_tags, tagger, features, X), replace(settings, seconds=1))
        both = f"{score} / {100 * _score(name, y, tagging.result):.1f}"
        yield Row("Train", work, peer, ours, theirs, 10, both)
    given = ["".join(token[0] for token in one) for one in X] if name == "gsd" else X
    sizes = f"{saved.stat().st_size / 1e6:.1f} / {peer_file.stat().st_size / 1e6:.1f} MB"
    yield Row(
        "Tag",
        f"{name}, {sum(map(len, y)):,} tokens",
        peer,
        measure(partial(model.predict, given), replace(settings, seconds=1)),
        tagging,
        15,
        f"{sizes}, loaded in {1000 * load.seconds:.0f} ms",
    )
    if name.startswith("ewt"):
        theirs = measure(partial(_nltk, corpus), settings)
        tags = [[tag for _, tag in theirs.result.tag([t[0] for t in one])] for one in X]
        yield Row(
            "Train", work, "NLTK", ours, theirs, 10, f"{score} / {100 * _score(name, y, tags):.1f}"
        )


def sequences(settings: Settings) -> Iterator[Row]:
    for name in TASKS:
        yield from _compare(name, settings)
