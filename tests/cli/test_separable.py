"""separable and verify."""

import json

import pytest

from support import EXAMPLES, fields, refusal, run, shared, words

POINTS = EXAMPLES / "three-points.csv"
XOR = EXAMPLES / "xor.csv"


@pytest.fixture
def proof(tmp_path):
    return tmp_path / "proof.json"


@pytest.mark.parametrize(
    ("name", "options", "figures"),
    [
        (None, (), (5.0990195, 0.47140452, 117)),
        ("hw1_15_train.dat", (), (2.0505300, 0.066457971, 952.002)),
        ("iris.data", ("--positive", "Iris-setosa"), (11.156164, 0.74911733, 221.784)),
        ("sonar.all-data", (), (4.0534704, 0.0010793134, 1.41045e7)),
        ("wdbc.data", ("--label", 2, "--ignore", 1), (4974.6974, 4.137073e-5, 1.44593e16)),
        ("sofia_demo.train", (), None),
    ],
)
def test_separable_data(name, options, figures, proof, model):
    data = shared(name) if name else POINTS
    result = fields("separable", data, *options, "-o", proof, "--model", model)
    assert (result["separable"], result["exact"]) == (True, True)
    if figures:
        assert (result["radius"], result["margin"]) == pytest.approx(figures[:2], rel=2e-7)
        assert result["novikoff_bound"] == pytest.approx(figures[2], rel=5e-6)
    assert fields("verify", proof, data)["verified"]
    assert fields("eval", model, data)["errors"] == 0


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (None, ()),
        ("hw1_18_train.dat", ()),
        ("iris.data", ("--positive", "Iris-versicolor")),
        ("heart_scale", ()),
        ("pima-indians-diabetes.csv", ()),
        ("a9a", ()),
        ("loan_train.csv", ()),
    ],
)
def test_inseparable_data(name, options, proof, model):
    data = shared(name) if name else XOR
    result = fields("separable", data, *options, "-o", proof, "--model", model)
    assert (result["separable"], result["exact"]) == (False, True)
    assert sum(row["weight"] for row in result["witness"]) == pytest.approx(1)
    assert fields("verify", proof, data)["verified"]
    assert not model.exists()


def test_witnesses_in_plain_words(write):
    assert "the two diagonals cross at (0.5, 0.5)" in words(run("separable", XOR).stdout)
    text = words(run("separable", write("1,2,a|5,5,a|1,2,b")).stdout)
    assert "rows 3 ('b') and 1 ('a') are equal but have opposite labels" in text


def test_several_classes(write, proof):
    path = write("1,a|2,b|3,c|1.5,a")
    result = fields("separable", path, "-o", proof)
    assert [one["separable"] for one in result["per_class"]] == [True, False, True]
    assert result["separable"] is False
    assert fields("verify", proof, path)["per_class"] == [True, False, True]


def test_when_rounding_decides_only_a_limit_is_claimed(write, proof):
    # As decimals these lie on one line, with b between. As doubles they may not.
    path = write("0.1,0.7,a|0.2,0.8,b|0.3,0.9,a")
    result = fields("separable", path, "-o", proof)
    assert result["margin_limit"] < 1e-16
    assert result["exact"] == result["separable"]
    assert fields("verify", proof, path)["verified"]


def test_a_spent_budget_is_undecided():
    result = fields("separable", EXAMPLES / "loans.csv", "--budget", 1)
    assert (result["separable"], result["exact"]) == (None, False)


@pytest.mark.parametrize(
    ("data", "change"),
    [
        (POINTS, {"margin": 0.5}),
        (POINTS, {"bias": 0}),
        (POINTS, {"novikoff_bound": 100}),
        (POINTS, {"separable": False, "exact": False, "witness": [{"row": 1, "weight": 1}]}),
        (XOR, {"witness": [{"row": k, "weight": 0.5, "exact_weight": "1"} for k in (1, 2)]}),
        (XOR, {"radius": 2}),
    ],
)
def test_a_tampered_certificate_is_rejected(data, change, proof):
    run("separable", data, "-o", proof)
    certificate = json.loads(proof.read_text())
    certificate["results"][0] |= change
    proof.write_text(json.dumps(certificate))
    assert "rejected" in refusal("verify", proof, data)


def test_a_certificate_is_for_its_own_data(proof, write):
    run("separable", XOR, "-o", proof)
    assert "rejected" in refusal("verify", proof, write("0,0,-1|0,1,1|1,0,1|1,1,1"))
    assert "rejected" in refusal("verify", proof, POINTS)
