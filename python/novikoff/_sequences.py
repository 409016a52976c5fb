"""Taggers and segmenters."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import Any, Self

from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from novikoff import _core, _inputs, _sources

# The core's kinds of token.
_WORDS, _CHARACTERS, _FEATURES = range(3)


class SequenceModel(BaseEstimator):  # type: ignore[misc]
    """What the two have in common."""

    _model: _core.Tagger

    def __init__(
        self,
        *,
        max_iter: int | None = None,
        margin: float | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.max_iter = max_iter
        self.margin = margin
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the start."""
        return self._learn(X, y, None, self.max_iter)

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Carry on from the model as it is, with one pass over these. They may have new tags.

        Each call copies the model, so give it hundreds of sequences rather than one.
        """
        return self._learn(X, y, getattr(self, "_model", None), 1)

    def predict(self, X: Any) -> list[list[str]]:
        """For each sequence its tags, or for each text its words."""
        sequences = self._sequences(X, None, self._fitted(), with_tags=False)
        return self._model.predict(sequences, _inputs.as_hardware(self.n_jobs))

    def evaluate(self, X: Any, y: Any = None) -> dict[str, Any]:
        """The fields of `novikoff eval --json`: `accuracy`, `span_f1`, `by_type` and so on."""
        gold = self._sequences(X, y, self._fitted(), with_tags=True)
        return dict(json.loads(self._model.evaluate(gold, _inputs.as_hardware(self.n_jobs))))

    def explain(self, sequence: Any) -> list[dict[str, Any]]:
        """For each token of one sequence, its tag and the features that put it first."""
        sequences = self._sequences([sequence], None, self._fitted(), with_tags=False)
        return list(json.loads(self._model.explain(sequences))["tokens"])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the command line's model file."""
        self._fitted().save(path)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def _fitted(self) -> _core.Tagger:
        check_is_fitted(self)
        return self._model

    def _learn(self, X: Any, y: Any, start: _core.Tagger | None, epochs: int | None) -> Self:
        settings = _core.Settings()
        seed = _inputs.as_seed(self.random_state)
        for name, value in {"max_epochs": epochs, "margin": self.margin, "seed": seed}.items():
            _sources.set_option(settings, name, value)
        sequences = self._sequences(X, y, start, with_tags=True)
        hardware = _inputs.as_hardware(self.n_jobs)
        self._model = _core.train_tagger(sequences, settings, start, hardware)
        return self

    def _sequences(
        self, X: Any, y: Any, model: _core.Tagger | None, *, with_tags: bool
    ) -> _core.Sequences:
        raise NotImplementedError


def _unspaced(sentence: Iterable[str]) -> str:
    return "".join("".join(sentence).split())


def _read(
    path: Any, y: Any, kind: int, model: _core.Tagger | None, with_tags: bool
) -> _core.Sequences:
    if y is not None:
        raise ValueError("a file holds its own tags or words, so there must be no y")
    settings = _core.Settings()
    _sources.set_option(settings, "encoding", getattr(path, "encoding", None))
    return _core.read_sequences(path, settings, kind, model, with_tags)


class Tagger(SequenceModel):
    """Collins's structured averaged perceptron, which gives each token of a sequence a tag.

    X is a list of sequences, and y a list of their tags, which are strings. A token is a word, a
    tuple of a word and further columns, or a dict of features as in sklearn-crfsuite. X may also be
    the path of a file that `novikoff train --sequences` takes, and then there is no y.

    Parameters
    ----------
    max_iter : int or None
        Passes. None is 8, and up to 40 on a small corpus.
    margin : float or None
        What the right tags must lead by, for each token on which a rival differs. None is 20.
    random_state, n_jobs
        As in `Perceptron`. Training uses one core, and tagging all.
    """

    @property
    def classes_(self) -> list[str]:
        """The tags, the commonest first."""
        return self._fitted().tags

    def score(self, X: Any, y: Any = None) -> float:
        """The share of the tokens that get the right tag. `evaluate` has the span F1."""
        return float(self.evaluate(X, y)["accuracy"])

    def _sequences(
        self, X: Any, y: Any, model: _core.Tagger | None, *, with_tags: bool
    ) -> _core.Sequences:
        if _sources.is_path(X):
            return _read(X, y, _WORDS, model, with_tags)
        sequences = list(X)
        if any(isinstance(sequence, str | dict) for sequence in sequences):
            raise ValueError("X must be a list of sequences, each of them a list of tokens")
        tags = None if y is None else list(y)
        if with_tags and (tags is None or len(tags) != len(sequences)):
            raise ValueError("y must have a list of tags for each sequence of X")
        first = next((token for sequence in sequences for token in sequence), None)
        own = _FEATURES if isinstance(first, dict) else _WORDS
        return _core.sequences_of(sequences, tags, own if model is None else model.kind)


class Segmenter(SequenceModel):
    """Finds the words of a text that has no blanks between them, as in Chinese.

    To learn or to be scored, X is a list of sentences, each a list of words or a string with blanks
    between them. Or X has the plain texts, and y their words. `predict` takes a list of texts. A
    `pathlib.Path` stands for a file with a sentence on each line. The parameters are `Tagger`'s.
    """

    def score(self, X: Any, y: Any = None) -> float:
        """The F1 of the words."""
        return float(self.evaluate(X, y)["span_f1"])

    def _sequences(
        self, X: Any, y: Iterable[Any] | None, model: _core.Tagger | None, *, with_tags: bool
    ) -> _core.Sequences:
        if isinstance(X, str) and not with_tags:
            raise ValueError("X must be a list of texts, or a pathlib.Path, and not one string")
        if _sources.is_path(X):
            return _read(X, y, _CHARACTERS, model, with_tags)
        sentences = list(X if y is None else y)
        if y is not None and list(map(_unspaced, X)) != list(map(_unspaced, sentences)):
            raise ValueError("y must have the words of each text of X")
        return _core.sequences_of(sentences, None, _CHARACTERS)


def estimator_of_tagger(model: _core.Tagger) -> Tagger | Segmenter:
    """The fitted estimator of such a model."""
    estimator = Segmenter() if model.kind == _CHARACTERS else Tagger()
    estimator._model = model
    return estimator
