"""The default learner on tables that mislead a plain hyperplane, and the way to a decision."""

import csv
import io
import json
import re

import numpy as np
import pandas
import pytest
from sklearn import metrics

from support import AVERAGED, EXAMPLES, fields, refusal, run, shared, words

LOANS = EXAMPLES / "loans.csv"


def applicants(seed, rows=1000, offset=0):
    """The risk rises with `use`, and has nothing to do with `age`."""
    random = np.random.default_rng(seed)
    use = random.random(rows).round(3)
    risk = 1 / (1 + np.exp(3 + offset - 6 * use))
    bad = (random.random(rows) < risk).astype(int)
    return pandas.DataFrame({"age": random.integers(20, 70, rows), "use": use, "bad": bad})


@pytest.fixture
def save(write):
    return lambda frame: write(frame.to_csv(index=False).encode())


def lines_of(*arguments):
    return list(csv.DictReader(io.StringIO(run(*arguments).stdout)))


@pytest.mark.parametrize("wild", [50_000, -9999, 1e200])
def test_one_wild_cell_changes_little(wild, save):
    table, test = applicants(1), save(applicants(2))
    clean = fields("train", save(table), "--test", test)["test_roc_auc"]
    table.loc[0, "use"] = wild
    assert fields("train", save(table), "--test", test)["test_roc_auc"] > clean - 0.01 > 0.8
    said = run("train", save(table), *AVERAGED, status=(0, 1)).stderr
    assert re.search(r"row 1\b.*'use'|'use'.*row 1\b|too extreme", said), said


def test_that_a_number_is_missing_is_learnt(save):
    table = applicants(1)
    table.loc[(table["bad"] == 1) & (table.index % 4 > 0), "age"] = np.nan
    assert fields("train", save(table), "--ignore", "use", "--cv", 4)["cv_roc_auc"] > 0.85


@pytest.mark.parametrize("options", [(), AVERAGED])
def test_rare_and_unseen_categories_score_near_the_average(options, save, write, model):
    table = applicants(1).assign(land="US")
    table.loc[table.query("bad == 1 and use < 0.2").index[0], "land"] = "USA"
    run("train", save(table), "--label", "bad", *options, "-o", model)
    rows = write("age,use,land|40,0.02,US|40,0.02,USA|40,0.02,Peru|40,0.98,US|40,0.98,Peru")
    result = fields("predict", model, rows)
    assert result["predictions"] == ["0", "0", "0", "1", "1"]
    common, _, unseen, high, _ = result["scores"]
    assert abs(unseen - common) < 0.01 * (high - common)


def test_a_rare_class_is_judged_by_its_ranking(save):
    path = save(applicants(1, 3000, offset=5))
    said = run("train", path, "--cv", 5)
    assert "AUC 0.8" in said.stdout
    assert "recall" in said.stdout
    assert "no better than guessing" not in words(said.stdout + said.stderr)
    assert fields("train", path, "--cv", 5, "--class-weight", "balanced")["cv_recall"][1] > 0.7


def test_drift_and_leaks_are_named(save, model):
    table = applicants(1)
    assert run("train", save(table), "-o", model).stderr == ""
    assert run("predict", model, save(applicants(2))).stderr == ""
    said = run("predict", model, save(table.assign(use=100 * table["use"]))).stderr
    assert ("'use'" in said, "'age'" in said) == (True, False)
    leaky = table.assign(recovered=table["bad"] * table["age"] * 13)
    assert (
        "'recovered' all but gives the label" in run("train", save(leaky), "--label", "bad").stderr
    )


def test_being_late_raises_the_risk(write, model):
    run("train", shared("cs-training.csv.zip"), "--label", "SeriousDlqin2yrs", "-o", model)
    card = fields("explain", model)
    points = dict(zip(card["feature_names"], card["weights"], strict=True))
    late = "NumberOfTime60-89DaysPastDueNotWorse"
    assert points[f"{late}@0"] + 0.5 < points[f"{late}@1"] < points[f"{late}@2"]


def test_a_cut_off_moves_the_decisions_and_not_the_probabilities(save, model):
    path = save(applicants(1, offset=2))
    run("train", path, "-o", model)
    plain = np.array(fields("predict", model, path)["probabilities"])
    expected = np.where(plain >= 0.2, "1", "0").tolist()
    assert fields("predict", model, path, "--threshold", 0.2)["predictions"] == expected
    for option in ("--threshold", 0.2), ("--cost", "1=4"), ("--class-weight", "1=8,0=2"):
        run("train", path, *option, "-o", model)
        result = fields("predict", model, path)
        assert result["predictions"] == expected
        assert result["probabilities"] == pytest.approx(plain, abs=1e-12)


def test_eval_agrees_with_scikit_learn(save, model):
    test = applicants(2)
    run("train", save(applicants(1)), "-o", model)
    result = fields("eval", model, save(test))
    p = np.array(fields("predict", model, save(test))["probabilities"])
    assert result["log_loss"] == pytest.approx(metrics.log_loss(test["bad"], p))
    false, true, _ = metrics.roc_curve(test["bad"], p)
    assert result["ks"] == pytest.approx(max(true - false))
    assert sum(decile["positives"] for decile in result["deciles"]) == test["bad"].sum()
    assert len(result["deciles"]) == 10 < len(result["cut_offs"])
    for other in result["cut_offs"]:
        assert other["true_positives"] == test["bad"][p >= other["threshold"]].sum()


def test_the_printed_card_of_bands_is_the_model(model):
    run("train", LOANS, "--bands", "-o", model)
    card, column = {}, None
    text = run("explain", model).stdout
    for line in text.partition("Rows\n")[2].splitlines():
        *start, points, _ = re.split(r"  +", line.strip() + ("  0" if "(base)" in line else ""))
        column = start[0] if len(start) > 1 else column
        card.setdefault(column, {})[start[-1]] = int(points)

    def points_of(lines, cell):
        if (cell or "(missing)") in lines:
            return lines[cell or "(missing)"]
        starts = [(name.split()[0], own) for name, own in lines.items() if name != "(missing)"]
        return [own for start, own in starts if start == "under" or float(start) <= float(cell)][-1]

    base = card.pop(None)["(base)"]
    rows = csv.DictReader(LOANS.read_text().splitlines())
    for row, result in zip(rows, lines_of("predict", model, LOANS), strict=True):
        total = base + sum(points_of(lines, row[name]) for name, lines in card.items())
        assert (int(result["points"]), result["label"]) == (total, "yes" if total >= 600 else "no")
        assert float(result["probability"]) == pytest.approx(1 / (1 + 2 ** ((600 - total) / 20)))


def test_reasons_add_up_against_the_median_applicant(save, model):
    run("train", LOANS, "-o", model)
    table = pandas.read_csv(LOANS)
    median = table.mode().head(1).assign(**table.median(numeric_only=True))
    baseline = fields("predict", model, save(median))["scores"][0]
    result = fields("predict", model, LOANS, "--reasons", 7)
    for score, reasons in zip(result["scores"], result["reasons"], strict=True):
        assert sum(reason["contribution"] for reason in reasons) == pytest.approx(score - baseline)
    first = lines_of("predict", model, LOANS, "--reasons", 2, "--keep", "age")[0]
    assert list(first)[4:8] == ["probability", "reason_1", "value_1", "contribution_1"]
    assert (first["reason_2"], first["age"]) == (result["reasons"][0][1]["column"], "32")


def test_reasons_and_kept_cells_stay_text(write, model):
    path = write("=c,x,y|=A1,1,no|=A1,2,no|@B,3,yes|@B,4,yes")
    run("train", path, "-o", model)
    for line in lines_of("predict", model, path, "--reasons", 2, "--keep", "=c"):
        assert not any(cell.startswith(("=", "@")) for cell in [*line, *line.values()])


def test_a_constraint_overrules_the_data(save, model):
    run("train", save(applicants(1)), "--decreasing", "use", "--increasing", "age", "-o", model)
    for column, values, sign in ("use", np.linspace(-1, 2, 301), -1), ("age", range(301), 1):
        sweep = pandas.DataFrame({"age": 40, "use": 0.5, column: values})
        assert (sign * np.diff(fields("predict", model, save(sweep))["probabilities"]) >= 0).all()


def test_counts_as_weights_stand_for_their_rows(save, model):
    table = applicants(1, 20_000).eval("use = use * 5 // 1").drop(columns="age")
    run("train", save(table), "-o", model)
    whole = fields("predict", model, save(table[:50]))["probabilities"]
    counts = table.value_counts().reset_index()
    run("train", save(counts), "--label", "bad", "--weight", "count", "-o", model)
    assert fields("predict", model, save(table[:50]))["probabilities"] == pytest.approx(
        whole, abs=0.02
    )


def test_streaming_a_sorted_file_loses_nothing(save):
    path, test = save(applicants(1, 30_000).sort_values("bad")), save(applicants(2, 5000))
    memory, streamed = (fields("train", path, "--test", test, *more) for more in ([], ["--stream"]))
    assert streamed["test_log_loss"] == pytest.approx(memory["test_log_loss"], abs=0.002)


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (("--increasing", "home"), 1, "'home'"),
        (("--increasing", "age", "--decreasing", "age"), (1, 2), "'age'"),
        (("--increasing", "age", "--label", "employment"), (1, 2), "two classes"),
        (("--threshold", 1.5), 2, "--threshold"),
        (("--threshold", 0.2, "--cost", "no=2"), 2, "--cost"),
        (("--cost", "maybe=2"), (1, 2), "'maybe'"),
        (("--bands", *AVERAGED), 2, "scorecard"),
        (("--algorithm", "scorecard", "--margin", 1), 2, "averaged"),
    ],
)
def test_options_that_cannot_be_met(options, status, cause):
    assert cause in run("train", LOANS, *options, status=status).stderr


@pytest.mark.parametrize(
    "field", ["starts", "knots", "points", "line_rows", "typical", "is_category", "cut_offs"]
)
def test_a_damaged_card(field, model):
    run("train", LOANS, "-o", model)
    stored = json.loads(model.read_text())
    model.write_text(json.dumps(stored | {field: stored[field][:-1]}))
    assert "model.json" in refusal("predict", model, LOANS)


def test_the_printed_base_of_several_classes_is_the_models(model):
    run("train", LOANS, "--label", "employment", "--bands", "--cost", "unemployed=4", "-o", model)
    text = run("explain", model).stdout
    base = re.search(r"\(base\)(.*)", text)[1].split()
    assert list(map(int, base)) == json.loads(model.read_text())["base_points"]
    assert re.search(r"\(cut-off\) +\+600 +\+600 +\+560", text)
