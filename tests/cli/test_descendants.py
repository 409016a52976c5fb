"""Adaline, the SVM and the network, through each command."""

import json

import numpy as np
import pytest

from support import EXAMPLES, fields, refusal, run, words

LOANS = EXAMPLES / "loans.csv"
POINTS = EXAMPLES / "three-points.csv"
NETWORK = ("--algorithm", "network")


@pytest.mark.parametrize("algorithm", ["adaline", "svm", "network"])
def test_validation_and_a_saved_model_agree(algorithm, model):
    found = fields(
        "train", LOANS, "--algorithm", algorithm, "--cv", 3, "--test", LOANS, "-o", model
    )
    assert found["cv_roc_auc"] > 0.85
    assert fields("eval", model, LOANS)["accuracy"] == found["test_accuracy"]
    assert ("cv_log_loss" in found) == (algorithm == "network")
    assert ("probabilities" in fields("predict", model, LOANS)) == (algorithm == "network")


@pytest.mark.parametrize("algorithm", ["adaline", "svm", "network"])
def test_a_heavy_row_outweighs_its_twins(algorithm, tmp_path, model):
    path = tmp_path / "rows.csv"
    path.write_text("x,w,label\n" + "0,1,a\n" * 3 + "0,9,b\n" + "1,1,b\n" * 3 + "1,9,a\n")
    run("train", path, "--algorithm", algorithm, "--weight", "w", "-o", model)
    assert fields("predict", model, path)["predictions"] == ["b"] * 4 + ["a"] * 4


def test_the_svm_finds_li_hangs_widest_margin():
    found = fields("train", POINTS, "--c", 100, "--scale", "none")
    assert [*found["weights"], found["bias"]] == pytest.approx([0.5, 0.5, -2])
    assert (found["support_rows"], found["objective"]) == (2, pytest.approx(2.25))
    assert found["duality_gap"] < 1e-9


def test_a_large_kernel_svm_is_the_same_on_any_threads(tmp_path):
    X, path = np.random.default_rng(0).standard_normal((2200, 2)), tmp_path / "rings.csv"
    np.savetxt(path, np.column_stack([X, (X**2).sum(axis=1) > 1]), "%.3f", ",")
    one, three = (
        fields("train", path, "--kernel", "rbf", "--c", 1, "--threads", n) for n in (1, 3)
    )
    assert one == three
    assert one["duality_gap"] < one["objective"] / 1000
    assert one["training_errors"] < 30


def test_an_open_gap_is_said():
    text = words(run("train", LOANS, "--algorithm", "svm", "--max-epochs", 1).stdout)
    assert "limit on epochs" in text
    assert "The duality gap is still open" in text


def test_a_network_says_which_weights_it_kept():
    done = run("train", LOANS, *NETWORK, "--max-epochs", 3, "--early-stopping", "yes")
    assert "It kept the weights of epoch 3" in words(done.stdout)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--algorithm", "pla", "--c", 1), "--c needs --algorithm svm"),
        (("--solver", "sgd"), "needs --algorithm network"),
        (("--algorithm", "svm", "--eta", 1), "no learning rate"),
        (("--c", 1, "--kernel", "poly", "--coef0", -1), "coef0 of 0 or more"),
        (("--c", 0), "C must be above 0"),
        (("--algorithm", "adaline", "--kernel", "rbf"), "a kernel needs"),
        (("--algorithm", "adaline", "--order", "restart"), "whole passes"),
        (("--algorithm", "svm", "--stream"), "stream"),
        (("--hidden", "5,0"), "--hidden"),
        ((*NETWORK, "--trace"), "no --trace"),
        ((*NETWORK, "--no-bias"), "has a bias"),
        ((*NETWORK, "--threshold", 0.3), "--algorithm scorecard"),
    ],
)
def test_options_that_do_not_apply(options, cause):
    assert cause in refusal("train", POINTS, *options, status=2)


def test_what_a_network_cannot_do(model):
    assert "over the limit" in refusal("train", POINTS, "--hidden", "100000,100000")
    assert "overflowed" in refusal("train", LOANS, *NETWORK, "--solver", "sgd", "--eta", 1e9)
    run("train", POINTS, *NETWORK, "-o", model)
    assert "100 hidden relu units" in run("explain", model).stdout
    assert "does not add up" in refusal("explain", model, POINTS, status=2)
    assert "does not add up" in refusal("predict", model, POINTS, "--reasons", 1, status=2)
    assert "cannot be exported" in refusal("export", model, "--to", "sql")
    assert "too large" in refusal("predict", model, "-", input=b"x1,x2\n1e300,1\n")
    stored = json.loads(model.read_text())
    stored["layers"][0]["biases"].pop()
    model.write_text(json.dumps(stored))
    assert "inconsistent" in refusal("predict", model, POINTS)
