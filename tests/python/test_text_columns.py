"""Columns of text, against scikit-learn's TF-IDF and through each interface."""

import json
import pickle

import numpy as np
import pandas
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

import novikoff
from support import AVERAGED, fields, refusal, run, shared

pytestmark = pytest.mark.filterwarnings("ignore::novikoff.DataWarning")


def messages(rows, classes=2, noise=0.0, seed=0):
    """Each has one word that tells its class, among others that tell nothing."""
    random = np.random.default_rng(seed)
    labels = random.integers(0, classes, rows)
    texts = []
    for label in labels:
        words = [f"w{k}" for k in random.zipf(1.5, 8) % 300] + [f"Key{label}", "é!"]
        texts.append(" ".join(random.permutation(words)))
    labels = np.where(random.random(rows) < noise, random.integers(0, classes, rows), labels)
    return pandas.DataFrame({"text": texts, "label": [f"c{label}" for label in labels]})


@pytest.mark.parametrize("rows", [60, 700])
def test_the_features_are_tf_idf(rows, write, model):
    frame, test = messages(rows), messages(50, seed=1)
    run("train", write(frame.to_csv(index=False)), *AVERAGED, "-o", model)
    saved = json.loads(model.read_text())
    terms = saved["columns"][0]["terms"]
    peer = TfidfVectorizer(
        token_pattern=r"\w+|\S", ngram_range=(1, 2), sublinear_tf=True, min_df=1 + (rows > 500)
    ).fit(frame["text"])
    assert sorted(terms) == sorted(peer.vocabulary_)
    values = peer.transform(test["text"]).toarray()[:, [peer.vocabulary_[term] for term in terms]]
    values = normalize(values * [0.6 if " " in term else 1 for term in terms])
    scores = fields("predict", model, write(test.to_csv(index=False)))["scores"]
    assert scores == pytest.approx(values @ saved["weights"][0] + saved["biases"][0])


@pytest.mark.parametrize("classes", [2, 20])
@pytest.mark.parametrize("with_number", [False, True])
def test_one_model_everywhere_whose_reasons_name_the_words(classes, with_number, write, model):
    frame = messages(1500, classes)
    if with_number:
        frame.insert(0, "size", np.arange(len(frame)) % 7 / 2)
    path = write(frame.to_csv(index=False))
    run("train", path, "--text", "text", "--threads", 1, "-o", model)
    expected = fields("predict", model, path, "--reasons", 1)
    assert expected["predictions"] == frame["label"].tolist()
    assert np.mean(["key" in own[0]["value"] for own in expected["reasons"]]) > 0.95
    fitted = novikoff.train(frame, text="text")
    for card in fitted, pickle.loads(pickle.dumps(fitted)), novikoff.load(model):
        assert card.decision_function(frame).tolist() == expected["scores"]
    assert len(fitted.feature_importances_) == 1 + with_number
    assert fitted.table_.query("column == 'text'")["value"].iloc[0].startswith("key")

    one = fields("explain", model, path)
    parts = [part["contribution"] for part in one["contributions"]]
    assert len(parts) <= 22
    assert one["baseline"] + sum(parts) == pytest.approx(one["score"])
    assert fitted.explain(frame.head(1))["text"].iloc[0] == pytest.approx(
        sum(part["contribution"] for part in one["contributions"] if part["feature"] == "text")
    )


def test_predicting_follows_a_refit_and_a_change_of_weights():
    frame = messages(300)
    texts, labels = frame[["text"]], frame["label"]
    card = novikoff.Scorecard().fit(texts, labels)
    scores = card.decision_function(texts)
    card.fit(texts, labels == "c0")
    assert card.decision_function(texts) == pytest.approx(-scores)
    linear = novikoff.AveragedPerceptron().fit(texts, labels)
    assert linear.decision_function(texts).any()
    linear.coef_[:], linear.intercept_[:] = 0, 0
    assert not linear.decision_function(texts).any()


def test_each_word_of_a_text_can_be_a_reason(write, model):
    card = novikoff.train(messages(1500), output=model)
    rows = pandas.DataFrame({"text": ["w1 Key1 w2", "Key0"]})
    printed = fields("predict", model, write(rows.to_csv(index=False)), "--reasons", 3)["reasons"]
    assert [len(own) for own in printed] == [3, 1]
    values = card.reasons(rows, 3)[["value_1", "value_2", "value_3"]]
    assert [row.dropna().tolist() for _, row in values.iterrows()] == [
        [reason["value"] for reason in own] for own in printed
    ]
    assert values["value_1"].tolist() == ["key1", "key0"]
    assert card.reasons(rows, 10**6).shape == (2, 3 * 50)


@pytest.mark.parametrize("target", ["AVX2", "SSE4"])
def test_the_same_bits_on_each_instruction_set(target, write, model, monkeypatch):
    path = write(messages(1500, 20, noise=0.2).to_csv(index=False))
    run("train", path, "-o", model)
    expected = model.read_text()
    monkeypatch.setenv("NOVIKOFF_SIMD", target)
    run("train", path, "-o", model)
    assert model.read_text() == expected


@pytest.mark.parametrize("classes", [2, 5])
def test_probabilities_allow_for_noise(classes):
    card = novikoff.train(messages(4000, classes, noise=0.4))
    test = messages(4000, classes, noise=0.4, seed=1)
    accuracy = (card.predict(test) == test["label"]).mean()
    assert card.predict_proba(test).max(axis=1).mean() == pytest.approx(accuracy, abs=0.04)


def test_text_and_a_number_both_count(write):
    frame = messages(1000)
    frame.insert(0, "size", np.random.default_rng(2).normal(size=len(frame)))
    frame["label"] = (frame["label"] == "c1") & (frame["size"] > -0.5)
    path = write(frame.to_csv(index=False))
    assert "--text" in run("train", path).stderr
    assert fields("train", path, "--cv", 3)["cv_accuracy"] < 0.75
    assert fields("train", path, "--text", "text", "--cv", 3)["cv_accuracy"] > 0.95
    streamed = fields("train", path, "--text", "text", "--stream", "--test", path)
    assert streamed["test_accuracy"] > 0.95
    assert "is text" in refusal("train", path, "--text", "text", "--increasing", "text")
    assert "--bands" in refusal("train", path, "--text", "text", "--bands", status=2)


def test_a_script_without_blanks(write, model):
    rows = [
        f"{who}觉得{what}{how},{label}"
        for who in ("我", "他们", "老师")
        for what in ("这本书", "电影", "绿茶")
        for how, label in (("很好", "good"), ("不好", "bad"))
    ]
    run("train", write("|".join(["review,label", *rows])), "-o", model)
    new = write("review|学生说音乐不好|朋友说电脑很好")
    assert fields("predict", model, new)["predictions"] == ["bad", "good"]


def test_empty_and_unknown_texts_get_the_baseline(write, model):
    run("train", write(messages(200).to_csv(index=False)), "-o", model)
    new = write("text,x|,1|NA,2|never seen,3|12.5,4|KEY1,5|key1,6")
    scores = fields("predict", model, new)["scores"]
    assert scores[:4] == [fields("explain", model, new)["baseline"]] * 4
    assert scores[4] == scores[5] > 0


@pytest.mark.parametrize(("name", "least"), [("sms", 0.984), ("banking77", 0.89)])
def test_public_data(name, least):
    train, test = (shared(f"text/{name}-{part}.csv") for part in ("train", "test"))
    assert np.mean(novikoff.train(train).predict(test) == pandas.read_csv(test)["label"]) >= least


def test_an_estimator_keeps_its_text_when_it_is_cloned():
    frame = messages(300).assign(size=np.arange(300) % 7)
    X, y = frame[["size", "text"]], frame["label"]
    for card in novikoff.train(frame, text="text"), novikoff.Scorecard(text=1):
        assert clone(card).fit(X, y).score(X, y) == 1
    with pytest.raises(ValueError, match="DataFrame"):
        novikoff.Scorecard().fit(frame["text"], y)


def test_repeated_sentences_beside_a_constant_are_still_text():
    frame = pandas.concat([messages(300)] * 4).assign(language="en")
    test = messages(100, seed=1).assign(language="en")
    assert novikoff.train(frame).score(test, test["label"]) == 1


@pytest.mark.parametrize("paragraphs", [300, 3000])
def test_documents_of_many_lines(paragraphs, tmp_path):
    frame = messages(12 * paragraphs)
    frame["text"] += np.array(["", "; and so, on", ", one, two"])[frame.index % 7 % 3]
    documents = frame.groupby(["label", frame.index % 6])["text"].agg("\n".join)
    documents.droplevel(1).to_csv(tmp_path / "news.csv")
    assert fields("train", tmp_path / "news.csv", "--text", "text")["rows"] == 12
