"""Tagger and Segmenter, and the span scores against seqeval's."""

import pickle
import random

import numpy as np
import pytest
from seqeval import metrics
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

import novikoff
from support import EXAMPLES, fields, run

ORDERS = EXAMPLES / "orders.conll"
LINES = [[line.split() for line in one.splitlines()] for one in ORDERS.read_text().split("\n\n")]
X, Y = ([[line[k] for line in one] for one in LINES] for k in (0, 1))


def test_every_way_gives_the_command_lines_model(model, tmp_path):
    run("train", ORDERS, "--sequences", "-o", model)
    fitted = novikoff.Tagger().fit(X, Y)
    for tagger in (
        fitted,
        novikoff.Tagger().fit(([(word,) for word in one] for one in X), Y),
        novikoff.Tagger().fit(ORDERS),
        novikoff.train(ORDERS, sequences=True),
        novikoff.load(model),
        pickle.loads(pickle.dumps(fitted)),
    ):
        tagger.save(tmp_path / "own.json")
        assert (tmp_path / "own.json").read_text() == model.read_text()
        assert tagger.predict([*X, []]) == [*Y, []]
    assert fitted.evaluate(X, Y) == fields("eval", model, ORDERS)
    assert [token["prediction"] for token in fitted.explain(X[0])] == Y[0]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.UndefinedMetricWarning")
@pytest.mark.parametrize("letters", ["BI", "I", "IE", "BIES"])
@pytest.mark.parametrize("seed", range(3))
def test_span_scores_are_seqevals(letters, seed):
    dice = random.Random(seed)
    names = ["O", *(f"{letter}-{kind}" for letter in letters for kind in ("A", "B-C"))]
    words = [dice.choices(names, k=dice.randint(1, 9)) for _ in range(60)]
    gold = [[w if dice.random() < 0.8 else dice.choice(names) for w in one] for one in words]
    tagger = novikoff.Tagger().fit(words[:30], gold[:30])
    ours, predicted = tagger.evaluate(words, gold), tagger.predict(words)
    for name in "precision", "recall", "f1":
        assert ours[f"span_{name}"] == pytest.approx(
            getattr(metrics, f"{name}_score")(gold, predicted)
        )
    by_type = metrics.classification_report(gold, predicted, output_dict=True)
    for own in ours["by_type"]:
        assert own["f1"] == pytest.approx(by_type[own["type"]]["f1-score"])


def test_feature_dicts_follow_crfsuites_rules():
    flat = [[{"w:" + word: 1.0, "has:a": True, "n:size": len(word)} for word in one] for one in X]
    nested = [
        [
            {"w": word, "has": ["a"], "off": False, "n": {"size": np.int64(len(word))}}
            for word in one
        ]
        for one in X
    ]
    first, second = (novikoff.Tagger().fit(features, Y) for features in (flat, nested))
    assert pickle.dumps(first) == pickle.dumps(second)
    assert first.score(nested, Y) > 0.95
    with pytest.raises(ValueError, match="features"):
        first.predict(X)


def test_partial_fit_keeps_what_it_knew_and_learns_new_tags():
    tagger = novikoff.Tagger().fit(X, Y)
    more = [["by", "air"], ["by", "sea"]] * 20, [["O", f"B-WAY{k % 2}"] for k in range(40)]
    tagger = pickle.loads(pickle.dumps(tagger)).partial_fit(*more)
    assert (tagger.score(*more), tagger.score(X, Y) > 0.95) == (1, True)
    fresh = novikoff.Tagger()
    for start in range(0, 60, 10):
        fresh.partial_fit(X[start : start + 10], Y[start : start + 10])
    assert fresh.score(X[60:], Y[60:]) > 0.9


def test_a_segmenter(model):
    lines = (EXAMPLES / "spaced.txt").read_text(encoding="utf-8").splitlines()
    words, texts = [line.split() for line in lines], [line.replace(" ", "") for line in lines]
    for given in (lines,), (words,), (texts, words), (EXAMPLES / "spaced.txt",):
        novikoff.Segmenter().fit(*given).save(model)
        assert novikoff.load(model).predict([*texts, ""]) == [*words, []]
    search = GridSearchCV(novikoff.Segmenter(), {"margin": [5, 20]}, cv=3).fit(lines)
    assert search.best_score_ > 0.95


@pytest.mark.parametrize(
    ("tokens", "tags", "cause"),
    [
        (["a b"], [["O"]], "list of tokens"),
        ([["a", "b"]], [["O"]], "one tag for each"),
        ([["a"]], None, "list of tags"),
        ([["a", ("b", "c")]], [["O", "X"]], "2 column"),
        ([["a"]], [[1]], "must be a string"),
        ([[{"x": float("nan")}]], [["O"]], "within 1e6"),
        ([[]], [[]], "no tokens"),
    ],
)
def test_bad_input(tokens, tags, cause):
    tagger = novikoff.Tagger()
    with pytest.raises((ValueError, TypeError), match=cause):
        tagger.fit(tokens, tags)
    with pytest.raises(NotFittedError):
        tagger.predict([["a"]])


def test_what_would_spoil_a_model_is_refused():
    tagger = novikoff.Tagger().fit([["Al", "Gore", "ran"]], [["B-PER", "I-PER", "O"]])
    with pytest.raises(ValueError, match="another scheme"):
        tagger.partial_fit([["Zed", "ran"]], [["S-PER", "O"]])
    with pytest.raises(ValueError, match="words of each text"):
        novikoff.Segmenter().fit(["老师今天"], [list("BEBE")])
    with pytest.raises(ValueError, match="no blanks"):
        novikoff.Segmenter().fit(["老师今天", "学生买书"])
