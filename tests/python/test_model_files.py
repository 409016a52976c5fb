"""Python and the command line give the same models, and read each other's."""

import locale
import subprocess

import numpy as np
import pandas
import polars
import pytest
from sklearn.datasets import load_iris, load_svmlight_file

import novikoff
from support import AVERAGED, EXAMPLES, fields, run

pytestmark = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning", "ignore::novikoff.DataWarning"
)

LOANS = EXAMPLES / "loans.csv"
IRIS = load_iris(as_frame=True).frame
PAIRS = [
    (novikoff.Scorecard(), ()),
    (novikoff.Scorecard(bands=True, threshold=0.3), ("--bands", "--threshold", 0.3)),
    (novikoff.AveragedPerceptron(), AVERAGED),
    (novikoff.PocketPerceptron(), ("--algorithm", "pocket")),
    (novikoff.VotedPerceptron(), ("--algorithm", "voted")),
    (novikoff.KernelPerceptron(), ("--kernel", "rbf")),
    (novikoff.KernelPerceptron(kernel="poly"), ("--kernel", "poly")),
    (novikoff.Adaline(), ("--algorithm", "adaline")),
    (novikoff.SupportVectorMachine(), ("--algorithm", "svm")),
    (novikoff.SupportVectorMachine(C=3, kernel="rbf"), ("--kernel", "rbf", "--c", 3)),
    (novikoff.MultilayerPerceptron(), ("--algorithm", "network")),
    (novikoff.FewestErrorsClassifier(), ("--algorithm", "fewest-errors")),
    (
        novikoff.Perceptron(tol=None, max_iter=50, random_state=3, eta0=0.1),
        ("--algorithm", "pla", "--order", "shuffle", "--max-epochs", 50, "--seed", 3, "--eta", 0.1),
    ),
    (
        novikoff.KernelPerceptron(kernel="linear", average=False, shuffle=False, max_iter=9),
        ("--algorithm", "dual", "--max-epochs", 9),
    ),
]


@pytest.mark.parametrize(("estimator", "options"), PAIRS)
def test_the_same_settings_and_defaults_give_the_same_model(estimator, options, tmp_path, model):
    frame, path, saved = IRIS[IRIS["target"] > 0], tmp_path / "iris.csv", tmp_path / "saved.json"
    frame.to_csv(path, index=False)
    X, y = frame.drop(columns="target"), frame["target"]
    scores = estimator.fit(X, y).decision_function(X)
    run("train", path, *options, "-o", model)
    assert fields("predict", model, path)["scores"] == scores.tolist()
    np.testing.assert_array_equal(novikoff.load(model).decision_function(X), scores)

    estimator.save(saved)
    assert fields("predict", saved, path)["scores"] == scores.tolist()
    assert fields("eval", saved, path)["accuracy"] == estimator.score(X, y)
    assert novikoff.load(saved).score(X, y) == estimator.score(X, y)


@pytest.mark.parametrize("labels", [["1", "2"], [1, 2], [-1.0, 1.0], [False, True], ["a", "A"]])
def test_labels_keep_their_type(labels, model):
    novikoff.Perceptron().fit([[0], [1]], labels).save(model)
    predicted = novikoff.load(model).predict([[0], [1]]).tolist()
    assert predicted == labels
    assert type(predicted[0]) is type(labels[0])


@pytest.mark.parametrize("read", [pandas.read_csv, polars.read_csv])
@pytest.mark.parametrize(
    ("kind", "options"), [(novikoff.Scorecard, ()), (novikoff.AveragedPerceptron, AVERAGED)]
)
def test_a_loaded_model_scores_a_raw_data_frame(kind, options, read, model):
    run("train", LOANS, *options, "-o", model)
    expected, estimator, frame = fields("predict", model, LOANS), novikoff.load(model), read(LOANS)
    assert isinstance(estimator, kind)
    assert estimator.predict(frame).tolist() == expected["predictions"]
    assert (
        estimator.decision_function(frame[list(frame.columns)[::-1]]).tolist() == expected["scores"]
    )
    with pytest.raises(ValueError, match=r"missing the column\(s\) 'age',"):
        estimator.predict(frame[list(frame.columns)[2:]])


def test_a_model_without_names_matches_a_frame_as_the_command_line_does(write, model):
    run("train", write("1,5,no|2,7,no|8,1,yes|9,3,yes"), "-o", model)
    estimator = novikoff.load(model)
    expected = estimator.decision_function([[1, 6]])
    for columns in ({"x2": [6], "x1": [1]}, {"a": [1], "b": [6]}, {0: [1], 1: [6]}):
        assert estimator.decision_function(pandas.DataFrame(columns)) == expected
    with pytest.raises(ValueError, match=r"column 1 \('id'\) would be its feature 'x1'"):
        estimator.predict(pandas.DataFrame({"id": [77], "a": [1], "b": [6]}))
    with pytest.raises(ValueError, match=r"has 1 column\(s\), but the model needs 3 .* or 2"):
        estimator.predict([[1]])


def test_a_loaded_model_learns_on_and_keeps_its_columns(model):
    run("train", LOANS, *AVERAGED, "-o", model)
    frame = pandas.read_csv(LOANS)
    estimator = novikoff.load(model).partial_fit(frame, frame["approved"])
    estimator.save(model)
    assert (
        fields("eval", model, LOANS)["accuracy"] == estimator.score(frame, frame["approved"]) > 0.8
    )


@pytest.mark.parametrize("first", [0, 1, 4])
def test_a_libsvm_model_takes_what_scikit_learn_loads(first, write, model):
    path = write(f"1 {first}:1 9:2|-1 6:1|1 {first}:3")
    run("train", path, "-o", model)
    scores = novikoff.load(model).decision_function(load_svmlight_file(path)[0])
    assert scores.tolist() == fields("predict", model, path)["scores"]


def test_bad_files(model):
    with pytest.raises(FileNotFoundError):
        novikoff.load(model)
    model.write_text('{"format": "novikoff-model", "version": 99}')
    with pytest.raises(ValueError, match="newer"):
        novikoff.load(model)


def test_a_locale_with_a_decimal_comma_changes_nothing(tmp_path, model, monkeypatch):
    subprocess.run(
        ["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True
    )
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    run("train", LOANS, "-o", model)
    previous = locale.setlocale(locale.LC_ALL)
    locale.setlocale(locale.LC_ALL, "de_DE.UTF-8")
    try:
        assert locale.str(1.5) == "1,5"
        novikoff.load(model).save(tmp_path / "again.json")
    finally:
        locale.setlocale(locale.LC_ALL, previous)
    assert (tmp_path / "again.json").read_text() == model.read_text()
