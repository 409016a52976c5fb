"""The proved bound of fewest-errors and its certificate, and proofs about wide rows."""

import json

import numpy as np
import pandas
import pytest

import novikoff
from support import EXAMPLES, fields, plain_build_only, refusal, run, words

SEARCH = ("--algorithm", "fewest-errors", "--max-updates", 20_000)


@pytest.fixture
def table():
    random = np.random.default_rng(1)
    x, w = random.integers(-9, 10, 60), random.integers(0, 4, 60)
    home = np.where(w == 0, "boat", random.choice(["own", "rent"], 60))
    y = x + (home == "own") + 6 * random.standard_normal(60) > 0
    return pandas.DataFrame({"x": x, "w": w, "home": home, "y": np.where(y, "yes", "no")})


@pytest.mark.parametrize(
    "options",
    [
        ("--ignore", "w"),
        ("--no-bias",),
        ("--no-bias", "--zero-score", "negative"),
        ("--weight", "w"),
        ("--weight", "w", "--class-weight", "balanced"),
    ],
)
def test_a_certificate_holds_for_its_own_rows_alone(options, table, write, model):
    path = write(table.to_csv(index=False).encode())
    found = fields("train", path, *SEARCH, *options, "--certificate", model)
    assert found["optimal"]
    assert found["lower_bound"] == pytest.approx(found["errors"], rel=1e-5)
    verified = fields("verify", model, path)
    assert (verified["errors"], verified["lower_bound"]) == (found["errors"], found["lower_bound"])
    assert "Bound" in run("verify", model, path).stdout

    row = table["w"].idxmax()
    for column, value in ("x", 11), ("y", "no" if table["y"][row] == "yes" else "yes"), ("w", 1):
        changed = table.copy()
        changed.loc[row, column] = value
        status = 0 if options == ("--ignore", column) else 1
        run("verify", model, write(changed.to_csv(index=False).encode()), status=status)
    stored = json.loads(model.read_text())
    for field, value in ("lower_bound", found["errors"] + 1), ("errors", 1), ("boxes", []):
        model.write_text(json.dumps(stored | {field: value}))
        assert "is rejected" in refusal("verify", model, path)


def test_a_spent_budget_gives_the_bound_so_far(tmp_path, model):
    arguments = ("train", EXAMPLES / "defaults.csv", *SEARCH, "--certificate", model)
    found = fields(*arguments, "--budget", 1e6)
    assert (0 < found["lower_bound"] < found["errors"], found["optimal"]) == (True, False)
    verified = fields("verify", model, EXAMPLES / "defaults.csv")
    assert verified["lower_bound"] == found["lower_bound"]
    text = words(run(*arguments, "--budget", 1e6, "--report", tmp_path / "page.html").stdout)
    for told in text, (tmp_path / "page.html").read_text():
        assert f"at least {found['lower_bound']} errors" in told


def test_other_algorithms_have_no_proof(model):
    for option in ("--certificate", model), ("--budget", 1e9):
        assert "fewest-errors" in run("train", EXAMPLES / "xor.csv", *option, status=2).stderr


def test_python_has_the_bound_and_the_certificate(table, write, model):
    X, y = table[["x", "w"]], table["y"]
    search = novikoff.FewestErrorsClassifier(budget=1e9).fit(X, y)
    assert (search.lower_bound_, search.optimal_) == ((search.predict(X) != y).sum(), True)
    path = write(table.drop(columns="home").to_csv(index=False).encode())
    novikoff.train(path, algorithm="fewest-errors", certificate=model)
    assert fields("verify", model, path)["lower_bound"] == search.lower_bound_
    assert novikoff.separability([[1], [2]], [0, 1], fit_intercept=False).separable is False


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [("1,0|2,0|3,1", False), ("-1,0|2,1", True), ("0,0|2,1", False), ("0,0|0,1|2,1", False)],
)
def test_separable_without_a_bias(rows, verdict, write, tmp_path, model):
    path = write(rows)
    options = ("--no-bias", "-o", model, "--report", tmp_path / "page.html")
    assert "through the origin" in run("separable", path, *options).stdout
    assert fields("verify", model, path)["separable"] is verdict
    stored = json.loads(model.read_text())
    assert stored["version"] == 2
    del stored["results"][0]["has_bias"]
    model.write_text(json.dumps(stored))
    run("verify", model, path, status=1)


@plain_build_only
def test_many_words_are_separated_on_a_small_budget(write, model):
    random = np.random.default_rng(1)
    documents = [np.unique(random.zipf(1.1, 30) % 50_000) for _ in range(6000)]
    weights = random.standard_normal(50_000)
    scores = np.array([weights[document].sum() for document in documents])
    labels = np.where(scores > np.median(scores), 1, -1)
    lines = [
        f"{y} " + " ".join(f"{k}:1" for k in d) for y, d in zip(labels, documents, strict=True)
    ]
    path = write("|".join(lines))
    assert fields("separable", path, "--budget", 3e9, "-o", model)["separable"]
    assert fields("verify", model, path)["separable"]
    assert fields("train", path, *SEARCH)["training_errors"] == 0


def test_a_heavy_contradiction_makes_no_model_optimal(table, write):
    rows = [f"{x},1,{y}" for x, y in zip(table["x"], table["y"], strict=True)]
    found = fields(
        "train", write("|".join([*rows, "99,1e10,no", "99,1e10,yes"])), *SEARCH, "--weight", 2
    )
    assert (found["optimal"], found["lower_bound"] < found["errors"]) == (False, True)


def test_verify_reads_weights_as_training_does(write, model):
    rows = "x,c,w,y|1,a,1,no|2,b,2,yes|3,a,1,yes|4,b,1,no|5,a,3,no|six,z,0,maybe"
    run("train", write(rows), *SEARCH, "--weight", "w", "--certificate", model)
    assert fields("verify", model, write(rows))["weight_column"] == "w"
    assert "leaves out" in refusal("verify", model, write(rows.replace("5,a", "5,z")))
    run("verify", model, write(rows + "|7,a,,no"), status=1)
