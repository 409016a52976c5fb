"""predict, eval, explain and --cv, on tables and on LIBSVM files."""

import csv
import io
import json

import pytest

from support import AVERAGED, EXAMPLES, fields, refusal, run, words

LOANS = EXAMPLES / "loans.csv"
TRAINING = "Âge,home,label|1,own,no|2,rent,no|8,own,yes|9,rent,yes"


@pytest.fixture
def trained(write, model):
    run("train", write(TRAINING), "-o", model)
    return model


@pytest.mark.parametrize(
    "text",
    [
        "HOME;other; âge |own;7;1|RENT;7;9",
        "A\u0302ge,home|1,own|9,rent",
        "1,own|9,rent",
        "1,own,no|9,rent,?",
        "Scores wanted|Âge,home,label|1,own,|9,rent,",
    ],
)
def test_columns_are_matched_by_name_or_position(text, trained, write):
    expected = fields("predict", trained, write("Âge,home,label|1,own,no|9,rent,yes"))
    assert expected["predictions"] == ["no", "yes"]
    assert fields("predict", trained, write(text)) == expected


def test_what_scoring_cannot_use(trained, write):
    done = run("predict", trained, write("Âge,home|1,boat|9,boat|,own"))
    assert len(done.stdout.splitlines()) == 4
    assert "2 cell(s)" in done.stderr
    assert "1 missing" in done.stderr
    assert "missing the column(s) 'home'" in refusal("predict", trained, write("Âge,x|1,2"))
    assert "line 3, column 1" in refusal("predict", trained, write("Âge,home|1,own|old,own"))
    assert "it knows 'no', 'yes'" in refusal("eval", trained, write("Âge,home,label|1,own,no."))
    assert "no label column" in refusal("eval", trained, write("Âge,home|1,own"))
    assert "LIBSVM" in refusal("predict", trained, write("1 1:1 2:1"))


def test_eval_agrees_with_scikit_learn(model):
    from sklearn import metrics

    run("train", LOANS, "-o", model)
    truth = [row["approved"] for row in csv.DictReader(LOANS.read_text().splitlines())]
    predicted, result = fields("predict", model, LOANS), fields("eval", model, LOANS)
    assert result["confusion"] == metrics.confusion_matrix(truth, predicted["predictions"]).tolist()
    expected = metrics.precision_recall_fscore_support(truth, predicted["predictions"])
    for name, values in zip(("precision", "recall", "f1"), expected, strict=False):
        assert result[name] == pytest.approx(values)
    assert result["roc_auc"] == pytest.approx(metrics.roc_auc_score(truth, predicted["scores"]))


def test_an_explanation_adds_up_from_the_typical_row(model):
    run("train", LOANS, *AVERAGED, "-o", model)
    scores = fields("predict", model, LOANS)["scores"]
    result = fields("explain", model, LOANS, "--row", 5)
    parts = [entry["contribution"] for entry in result["contributions"]]
    assert result["score"] == scores[4]
    assert result["baseline"] == pytest.approx(sum(scores) / len(scores))
    assert sum(parts) == pytest.approx(result["score"] - result["baseline"])
    assert parts == sorted(parts, key=abs, reverse=True)
    assert len(parts) == 7
    assert "no row 601" in refusal("explain", model, LOANS, "--row", 601)


def test_a_hyperplanes_points_reproduce_a_score(write, model):
    run("train", write(TRAINING), *AVERAGED, "-o", model)
    card = fields("explain", model)
    points = {(line["column"], line.get("category")): line["points"] for line in card["scorecard"]}
    total = 5 * points["Âge", None] + points["home", "rent"] - card["threshold"]
    assert fields("predict", model, write("5,rent"))["scores"] == pytest.approx([total])
    assert "threshold" in run("explain", model).stdout


def test_cross_validation(write):
    result = fields("train", LOANS, "--cv", 5)
    assert result["cv_baseline"] == pytest.approx(LOANS.read_text().count(",yes") / 600)
    assert 0.85 < result["cv_accuracy"] < 1
    assert result["weights"] == fields("train", LOANS)["weights"]
    assert "majority" in words(run("train", LOANS, "--cv", 5).stdout)
    # Each row has a category of its own, so only a leak could predict it.
    path = write("|".join(["key,label", *(f"k{i},{i % 2}" for i in range(60))]))
    result = fields("train", path, "--categorical", "key", "--cv", 5)
    assert (result["training_errors"], result["cv_accuracy"]) == (0, 0.5)


def test_weights_and_starting_models(write, model):
    path = write("x,w,label|1,3,a|2,1,b")
    once = ("--algorithm", "pla", "--max-updates", 1)
    assert fields("train", path, *once, "--weight", "w", "--class-weight", "a=2")["bias"] == -6
    assert fields("train", path, *once, "--weight", "w", "--class-weight", "balanced")["bias"] == -3
    assert (
        fields("train", write("1,a|2,b|3,b|4,b"), *once, "--class-weight", "balanced")["bias"] == -2
    )
    first = fields("train", path, "--algorithm", "pla", "-o", model)
    again = fields("train", path, "--algorithm", "pla", "--init", model, "--positive", "a")
    assert (again["updates"], again["bias"]) == (0, -first["bias"])
    assert "zero" in refusal("train", write("x,w,label|1,0,a|2,0,b"), "--weight", "w")


def test_users_text_stays_text(write, model):
    labels = ["=SUM(A1)", "\x1b[31m<script>", "-", "-1", "@x"]
    rows = [
        f"+{i}+,{i == 0:d},{i == 1:d},{i == 2:d},{i == 3:d},{label}"
        for i, label in enumerate(labels)
    ]
    path = write("|".join(["id,a\x1b]0;,b,c,d,label", *rows]))
    printed = [run("train", path, "-o", model), run("explain", model), run("eval", model, path)]
    printed += [run("predict", model, path), run("predict", model, path, "--json")]
    assert not any("\x1b" in done.stdout + done.stderr for done in printed)
    cells = list(csv.reader(io.StringIO(printed[3].stdout)))[1:]
    assert [row[1] for row in cells] == ["'=SUM(A1)", "\\x1b[31m<script>", "-", "-1", "'@x"]
    assert cells[0][0] == "'+0+"
    assert json.loads(printed[4].stdout)["predictions"] == labels


def test_libsvm_as_people_write_it(write):
    messy = write("# made by hand|+1 qid:3 7:0.5 0:1 # first|-1\t2:1\t7:+2 ||1|-1 2:1e0\r")
    clean = write("a,b,c,label|1,0,0.5,1|0,1,2,-1|0,0,0,1|0,1,0,-1")
    assert fields("train", messy, *AVERAGED)["feature_names"] == ["0", "2", "7"]
    for options in (), AVERAGED:
        assert (
            fields("train", messy, *options)["weights"]
            == fields("train", clean, *options)["weights"]
        )


def test_a_libsvm_index_is_a_name(write, model):
    run("train", write("1 0:1|-1 1:1|1 2:1"), "-o", model)
    assert fields("predict", model, write("-1 1:1|1 2:1"))["predictions"] == ["-1", "1"]
    wider = run("predict", model, write("1:1 5:1 2000000000:3"))
    assert wider.stdout.splitlines()[1].startswith("-1,")
    assert "2 value(s)" in wider.stderr
    assert "not a LIBSVM" in refusal("predict", model, write("a,b|1,2"))


def test_a_huge_libsvm_index(write, model):
    path = write("1 2000000000:1|-1 5:1")
    names = fields("train", path, "-o", model)["feature_names"]
    assert names == ["5@0", "5@1", "2000000000@0", "2000000000@1"]
    assert fields("eval", model, path)["errors"] == 0


@pytest.mark.parametrize("token", ["1:nan", "1:3kg", "2:2", "7", "-3:1", "99999999999:1"])
def test_a_bad_libsvm_token(token, write):
    assert f"line 2, token '{token}'" in refusal("train", write(f"-1 1:1 2:1|1 2:1 {token}"))


def test_a_model_without_names_still_heeds_a_header(write, model):
    run("train", write("3,3,1|4,3,1|1,1,-1"), "--algorithm", "pla", "--init", "2,1,-5", "-o", model)
    for text in ("id,x1,x2|100,5,0", "x2,x1|0,5", "p,q|5,0"):
        assert fields("predict", model, write(text))["scores"] == [5]
    assert "by position" in refusal("predict", model, write("id,p,q|100,5,0"))


def test_units_and_decimal_marks_are_checked_against_training(write, model):
    run("train", write("rate;sum;y|5%;1.200,5;0|10%;2.500;0|30%;7.000;1|40%;9.000;1"), "-o", model)
    expected = fields("predict", model, write("rate;sum|5%;9000"))
    assert fields("predict", model, write("rate,sum|0.05,9000")) == expected
    assert "the unit '%'" in refusal("predict", model, write("rate,sum|5,9000"))
    assert "--decimal" in refusal("predict", model, write("rate\tsum|5%\t9.000"))


def test_a_file_of_one_column(write, model):
    run("train", write("x,label|1,0|2,0|3,0|4,1"), "-o", model)
    expected = fields("predict", model, write("3.5|2.5|4.5"))
    assert fields("predict", model, write('x|3,5|""|4,5')) == expected
