"""Test accuracy with default settings, on public data."""

import pytest

from bench import public_data
from support import AVERAGED, DATA, fields, plain_build_only, run, shared

pytestmark = plain_build_only

# scikit-learn's LogisticRegression on the same splits, in percent.
LOGISTIC = {
    "adult": 85.3,
    "a9a": 85.0,
    "dna": 94.9,
    "optdigits": 95.0,
    "letterdata": 77.3,
    "credit": 76.8,
    "loan_train": 81.1,
}
LABELS = {
    "letterdata.csv": "letter",
    "credit.csv": "default",
    "wdbc.data": 2,
    "hmeq.csv": "BAD",
    "cs-training.csv.zip": "SeriousDlqin2yrs",
}


def accuracy(name, folder, *options):
    shared("README.md")
    return (
        100 * fields("train", *public_data.split(name, folder).arguments, *options)["test_accuracy"]
    )


@pytest.mark.parametrize("options", [(), AVERAGED])
def test_it_matches_logistic_regression(options, tmp_path):
    ours = {name: accuracy(name, tmp_path, *options) for name in LOGISTIC}
    assert sum(ours.values()) >= sum(LOGISTIC.values()), ours
    for name in ("adult", "a9a", "dna", "optdigits", "letterdata"):
        assert ours[name] >= LOGISTIC[name] - 1, ours


@pytest.mark.parametrize(("name", "svc"), [("letterdata", 97.0), ("optdigits", 97.1)])
def test_rbf_is_close_to_a_support_vector_machine(name, svc, tmp_path):
    assert accuracy(name, tmp_path, "--kernel", "rbf") >= svc - 0.5


def test_voting_is_close_to_averaging(tmp_path):
    assert (
        accuracy("dna", tmp_path, "--algorithm", "voted")
        >= accuracy("dna", tmp_path, *AVERAGED) - 0.5
    )


@pytest.mark.parametrize(
    ("name", "most", "least"),
    [
        ("pima-indians-diabetes.csv", 148, 100),
        ("heart_scale", 24, 9),
        ("haberman.csv", 66, 66),
        ("hw1_18_train.dat", 46, 46),
        ("caesarian.csv", 18, 18),
    ],
)
def test_fewest_errors(name, most, least, model):
    found = fields("train", shared(name), "--algorithm", "fewest-errors", "-o", model)
    assert (found["lower_bound"] >= least, found["optimal"]) == (True, least == most)
    assert fields("eval", model, shared(name))["errors"] <= most


def test_every_labelled_file_trains():
    shared("README.md")
    for path in DATA.iterdir():
        if path.is_file() and path.name not in ("README.md", "loan_test.csv"):
            options = ("--label", LABELS[path.name]) if path.name in LABELS else ()
            result = fields("train", path, *options)
            assert result["training_errors"] < result["rows"] / 2, path


@pytest.mark.parametrize(("name", "label"), LABELS.items())
def test_a_label_that_is_not_last_is_named(name, label):
    said = run("train", shared(name), status=(0, 1)).stderr
    assert "--label" in said
    assert (f"column {label}" if isinstance(label, int) else f"('{label}')") in said


def test_loans_from_raw_file_to_predictions(model):
    run("train", shared("loan_train.csv"), "-o", model)
    result = fields("predict", model, shared("loan_test.csv"))
    assert len(result["predictions"]) == 367
    assert (set(result["predictions"]), result["ids"][0]) == ({"N", "Y"}, "LP001015")
