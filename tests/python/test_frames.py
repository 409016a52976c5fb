"""Estimators on frames with words and gaps; `train`, `explain` and `report`."""

import datetime
import decimal
import pickle
import struct
import subprocess
import sys

import numpy as np
import pandas
import polars
import pyarrow
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

import novikoff
from support import EXAMPLES, ROOT, fields, run

pytestmark = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning", "ignore::novikoff.DataWarning"
)

LOANS, APPLICATIONS = EXAMPLES / "loans.csv", EXAMPLES / "applications.csv"
X = pandas.read_csv(LOANS)
Y = X.pop("approved")
ESTIMATORS = [
    novikoff.Perceptron(early_stopping=True),
    novikoff.AveragedPerceptron(),
    novikoff.PocketPerceptron(max_updates=300),
    novikoff.KernelPerceptron(),
    novikoff.VotedPerceptron(),
    novikoff.FewestErrorsClassifier(max_updates=2000),
]


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_every_estimator_fits_a_raw_frame_and_scores_a_path(estimator, model):
    fitted = clone(estimator).fit(X, Y)
    assert fitted.feature_names_in_.tolist() == X.columns.tolist()
    assert "home=rent" in fitted.feature_names_
    fitted.save(model)
    scores = fields("predict", model, APPLICATIONS)["scores"]
    assert fitted.decision_function(APPLICATIONS).tolist() == scores
    copy = pickle.loads(pickle.dumps(fitted))
    assert copy.decision_function(polars.read_csv(APPLICATIONS)).tolist() == scores
    assert fields("eval", model, LOANS)["accuracy"] == fitted.score(LOANS, Y)


def test_cross_validation_and_batches():
    assert cross_val_score(novikoff.AveragedPerceptron(), X, Y).mean() > 0.8
    batches = novikoff.AveragedPerceptron()
    for _ in range(3):
        batches.partial_fit(X, Y, classes=["no", "yes"])
    at_once = novikoff.AveragedPerceptron(max_iter=3).fit(X, Y)
    np.testing.assert_array_equal(batches.coef_, at_once.coef_)


@pytest.mark.parametrize("make", [pandas.DataFrame, polars.DataFrame])
def test_a_frame_of_numbers_is_an_array_until_it_has_a_gap(make):
    whole, labels = {"id": [1.0, 2, 6], "b": [5.0, 1, 0]}, [0, 0, 1]
    estimator = novikoff.Perceptron().fit(make(whole), labels)
    assert estimator.feature_names_ == ["id", "b"]
    with pytest.warns(novikoff.DataWarning, match="1 missing"):
        scores = estimator.decision_function(make({"id": [1.0, 1], "b": [None, 2.0]}))
    assert scores[0] == scores[1]
    assert estimator.fit(make({"a": [1.0, None, 9]}), labels).predict([[9]]) == [1]
    with pytest.raises(ValueError, match="NaN"):
        estimator.fit(np.array([[1.0], [np.nan], [9]]), labels)
    with pytest.raises(novikoff.DataError, match=r"row 2, column 1 \('a'\): 'inf' is not a number"):
        estimator.fit(make({"a": [1.0, np.inf, 9]}), labels)


NUMBERS = [1, 2, None, 8, 9, 100]
WORDS = ["a", "a long word, of over twelve bytes", None, "a", "é", "é"]
LABELS = [0, 0, 0, 1, 1, 1]


def scores_of(frame):
    return novikoff.AveragedPerceptron().fit(frame, LABELS).decision_function(frame).tolist()


def arrow_column(values, kind):
    """In two chunks, the first with an offset."""
    array = pyarrow.array([values[-1], *values]).cast(kind)
    return pyarrow.table({"x": pyarrow.chunked_array([array[1:4], array[4:]])})


@pytest.mark.parametrize(
    "frame",
    [
        *(
            arrow_column(NUMBERS, kind)
            for kind in [*(f"{u}int{8 << k}" for u in ("", "u") for k in range(4)), "f4", "string"]
        ),
        *(
            arrow_column([n and decimal.Decimal(n) for n in NUMBERS], kind(9, 2))
            for kind in (pyarrow.decimal32, pyarrow.decimal64, pyarrow.decimal128)
        ),
        *(
            pandas.DataFrame({"x": pandas.Series(NUMBERS, dtype=kind)}).set_axis(range(6, 0, -1))
            for kind in ("Int16", "Float32", "float16", object, "int64[pyarrow]", "Sparse[float]")
        ),
        # This NaN has the bits of a word's cell.
        pandas.DataFrame(
            {"x": [1, 2, struct.unpack("d", b"\x07\0\0\0\0\0\xf8\x7f")[0], 8, 9, 100]}
        ),
    ],
)
def test_every_type_of_number(frame):
    assert scores_of(frame) == scores_of(polars.DataFrame({"x": NUMBERS}))


@pytest.mark.parametrize(
    "frame",
    [
        *(arrow_column(WORDS, kind) for kind in ("string", "large_string", "string_view")),
        arrow_column(WORDS, pyarrow.dictionary(pyarrow.int8(), pyarrow.string())),
        polars.DataFrame({"x": WORDS}, schema={"x": polars.Categorical}),
        *(
            pandas.DataFrame({"x": pandas.Series(WORDS, dtype=kind)})
            for kind in (object, "category", "string[python]", "string[pyarrow]")
        ),
    ],
)
def test_every_type_of_word(frame):
    assert scores_of(frame) == scores_of(polars.DataFrame({"x": WORDS}))


def test_a_declared_type_is_not_second_guessed():
    days = [datetime.datetime(2024, 5, day, 9, 30) for day in (1, 1, 2, 2, 3, 3)]
    frame = pandas.DataFrame({"code": pandas.Categorical([7, 7, 7, 30, 30, 30]), "when": days})
    assert novikoff.Perceptron().fit(frame, LABELS).feature_names_ == ["code=7", "code=30"]
    names = novikoff.train(frame.assign(y=LABELS), categorical="when").feature_names_
    assert names[2] == "when=2024-05-01 09:30:00"
    nested = polars.DataFrame({"x": NUMBERS, "tags": [[1]] * 6})
    with pytest.warns(novikoff.DataWarning, match="'tags'.*neither numbers nor text"):
        assert novikoff.Perceptron().fit(nested, LABELS).feature_names_ == ["x"]


def test_pandas_needs_no_pyarrow():
    script = f"""
import sys
sys.modules["pyarrow"] = None
import novikoff, pandas
frame = pandas.read_csv({str(LOANS)!r})
print(novikoff.train(frame).decision_function(frame).tolist())"""
    printed = subprocess.check_output(
        [sys.executable, "-W", "ignore", "-c", script], cwd=ROOT / "python", text=True
    )
    assert printed.strip() == str(novikoff.train(LOANS).decision_function(X).tolist())


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"cv": 3, "test": LOANS, "repeat": 2}, ("--cv", 3, "--test", LOANS, "--repeat", 2)),
        (
            {"algorithm": "pocket", "max_updates": 9, "trace": True, "no_bias": True},
            ("--algorithm", "pocket", "--max-updates", 9, "--trace", "--no-bias"),
        ),
        (
            {"ignore": ["age", 3], "class_weight": {"no": 2}, "kernel": "rbf", "scale": True},
            ("--ignore", "age,3", "--class-weight", "no=2", "--kernel", "rbf"),
        ),
        (
            {"label": "employment", "stream": True, "seed": 4, "eta": 0.1},
            ("--label", "employment", "--stream", "--seed", 4, "--eta", 0.1),
        ),
    ],
)
def test_train_takes_the_command_lines_options(options, flags):
    estimator = novikoff.train(LOANS, **options)
    assert estimator.training_ == fields("train", LOANS, *flags)
    assert estimator.n_updates_ == estimator.training_["updates"]
    assert pickle.loads(pickle.dumps(estimator)).training_ == estimator.training_


def test_train_warm_starts_and_keeps_text_labels(model):
    first = novikoff.train(LOANS, algorithm="averaged", output=model)
    expected = fields("train", LOANS, "--init", model)["weights"]
    assert novikoff.train(LOANS, init=first).coef_[0].tolist() == expected
    frame = polars.DataFrame({"x": [1, 2, 8], "y": ["1", "1", "2"]})
    assert novikoff.train(frame).predict(frame).tolist() == ["1", "1", "2"]


def test_mistakes_in_a_call_to_train(write):
    with pytest.raises(TypeError, match="no option 'epochs'"):
        novikoff.train(LOANS, epochs=3)
    with pytest.raises(ValueError, match=r"train\(order=\.\.\.\) must be one of cyclic"):
        novikoff.train(LOANS, order="any")
    path = write("x,y\n1,café\n2,thé\n".encode("cp1252"))
    with pytest.raises(ValueError, match="is an input"):
        novikoff.train(path, output=path)
    with pytest.raises(novikoff.DataError, match=r'File\(path, encoding="cp1252"\)'):
        novikoff.train(path)
    estimator = novikoff.train(path, encoding="cp1252")
    assert estimator.predict(novikoff.File(path, encoding="cp1252")).tolist() == ["café", "thé"]
    with pytest.raises(TypeError, match=r"novikoff\.train"):
        estimator.fit(path, [0, 1])


@pytest.mark.parametrize("read", [pandas.read_csv, polars.read_csv, str])
def test_explain_gives_the_command_lines_contributions(read, model):
    run("train", LOANS, "-o", model)
    table = novikoff.load(model).explain(read(APPLICATIONS))
    assert isinstance(table, polars.DataFrame if read is polars.read_csv else pandas.DataFrame)
    expected = fields("explain", model, APPLICATIONS, "--row", 6)["contributions"]
    assert {name: table[name][5] for name in table.columns} == {
        entry["feature"]: entry["contribution"] for entry in expected
    }


def test_reports(tmp_path):
    page = tmp_path / "page.html"
    run("train", LOANS, "--algorithm", "averaged", "--report", page)
    novikoff.train(LOANS, algorithm="averaged", report=tmp_path / "own.html")
    spelled = page.read_text().replace("--max-epochs", "novikoff.train(max_epochs=...)")
    assert (tmp_path / "own.html").read_text() == spelled

    trained = novikoff.train(LOANS, algorithm="averaged")
    fitted = novikoff.AveragedPerceptron().fit(X, Y)
    assert trained.report(page) == page.read_text()
    assert '"view":' in trained.report()
    assert '"view":' not in pickle.loads(pickle.dumps(trained)).report()
    assert '"scorecard":' in fitted.report()
    assert '"roc":' in fitted.report(X=X, y=Y)
    assert '"roc":' in fitted.report(X=LOANS)
    inline = fitted.report()._repr_html_()
    assert inline.startswith("<iframe")
    assert inline.count("<") == 2


def test_separability_of_a_raw_frame():
    frame = pandas.DataFrame({"colour": ["red", "blue", None, "red"]})
    assert novikoff.separability(frame, [1, 0, 1, 1]).separable
    assert novikoff.separability(frame, [1, 0, 1, 0]).separable is False


def test_the_index_that_pyarrow_appends_is_no_column():
    frame = pandas.read_csv(LOANS).sample(frac=1, random_state=0)
    table = pyarrow.table(frame)
    assert table.column_names[-1] == "__index_level_0__"
    assert np.array_equal(novikoff.train(table).coef_, novikoff.train(frame).coef_)


def test_fit_uses_every_column_of_a_frame_of_numbers():
    numbers = np.arange(300.0)
    frame = pandas.DataFrame({"id": numbers, "store_id": numbers % 5, "flag": numbers % 2 == 0})
    y = numbers % 5 > 2
    expected = novikoff.AveragedPerceptron().fit(frame.to_numpy(float), y).coef_
    for same in pyarrow.table(frame), polars.from_pandas(frame), frame.astype(object):
        assert np.array_equal(novikoff.AveragedPerceptron().fit(same, y).coef_, expected)
    gaps = frame.assign(flag=np.where(numbers == 0, np.nan, numbers % 2))
    for same in gaps, pyarrow.table(gaps):
        assert novikoff.AveragedPerceptron().fit(same, y).feature_names_ == list(frame)


def test_a_warm_start_matches_categories_by_name():
    estimator = novikoff.Perceptron(warm_start=True, shuffle=False)
    estimator.fit(pandas.DataFrame({"c": list("ab")}), [0, 1])
    assert estimator.coef_.tolist() == [[-1, 1]]
    estimator.fit(pandas.DataFrame({"c": list("bcd")}), [1, 1, 0])
    # b was right already; c and d started at zero.
    assert estimator.feature_names_ == ["c=b", "c=c", "c=d"]
    assert estimator.coef_.tolist() == [[1, 1, -1]]


def test_the_estimator_of_train_has_its_options():
    trained = novikoff.train(
        LOANS, algorithm="averaged", no_bias=True, scale="none", order="cyclic", seed=3
    )
    assert np.array_equal(clone(trained).fit(X, Y).coef_, trained.coef_)
    assert trained.partial_fit(X[:50], Y[:50]).intercept_ == 0


def test_numbered_columns_go_by_their_numbers():
    frame = pandas.DataFrame([[1, 5, "a", 0], [2, 5, "a", 1], [7, 6, "b", 0], [8, 5, "b", 1]])
    trained = novikoff.train(frame, label=2, ignore=[3], algorithm="averaged")
    assert (trained.classes_.tolist(), trained.feature_names_) == (["a", "b"], ["x1", "x2"])
    with pytest.raises(novikoff.DataError, match="no column 4"):
        novikoff.train(frame, label=4)


def test_a_lazy_frame_and_weights_of_the_wrong_length_are_named():
    with pytest.raises(TypeError, match="collect"):
        novikoff.Perceptron().fit(polars.from_pandas(X).lazy(), Y)
    with pytest.raises(ValueError, match=r"sample_weight\.shape"):
        novikoff.Perceptron().fit(X, Y, sample_weight=np.ones(len(Y) + 1))


def test_a_parquet_file(tmp_path):
    path = tmp_path / "loans.data"
    frame = pandas.read_csv(LOANS).sample(frac=1, random_state=0)
    frame.to_parquet(path, row_group_size=64)
    trained = novikoff.train(path, test=path)
    assert np.array_equal(trained.coef_, novikoff.train(frame).coef_)
    assert np.array_equal(trained.decision_function(path), trained.decision_function(frame))
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(novikoff.DataError, match="damaged or cut short"):
        novikoff.train(path)


def test_the_options_for_reading(tmp_path):
    path = tmp_path / "book.xlsx"
    table = pandas.DataFrame({"x": [1, -9, 8, 9], "g": ["Aa", "aa"] * 2, "y": ["p", "q", "r", "s"]})
    with pandas.ExcelWriter(path) as book:
        X.to_excel(book, sheet_name="Other")
        table.to_excel(book, sheet_name="Data", index=False)
    with pytest.raises(novikoff.DataError, match=r"keep_case=True"):
        novikoff.train(path, sheet="Data")
    trained = novikoff.train(path, sheet="Data", keep_case=True, missing=[-9], positive=["r", "s"])
    assert trained.feature_names_ == ["x@1", "x@8", "x@9", "x=(missing)", "g=Aa", "g=aa"]
    assert trained.score(novikoff.File(path, sheet="Data"), table["y"]) == 1
    options = {"keep_case": True, "missing": [-9], "positive": ["r", "s"], "algorithm": "averaged"}
    assert novikoff.train(path, sheet="Data", **options).explain(table)["x"][1] == 0


def test_a_files_empty_row_has_no_class(tmp_path):
    (tmp_path / "rows.csv").write_text("a,b\n1,2\n,\n9,9\n")
    frame = pandas.DataFrame({"a": [1, 9], "b": [1, 9]})
    estimator = novikoff.AveragedPerceptron().fit(frame, ["no", "yes"])
    assert estimator.predict(tmp_path / "rows.csv").tolist() == ["no", None, "yes"]
    assert np.isnan(estimator.decision_function(tmp_path / "rows.csv")).tolist() == [0, 1, 0]


def test_codes_that_a_frame_holds_as_numbers_are_not_guessed(tmp_path):
    (tmp_path / "codes.csv").write_text("code,y\n007,a\n7,b\n007,a\n7,b\n")
    trained = novikoff.train(tmp_path / "codes.csv")
    with pytest.raises(novikoff.DataError, match="read the column as text"):
        trained.predict(pandas.read_csv(tmp_path / "codes.csv"))


def test_a_frame_of_numbers_is_its_array_however_it_is_stored_or_labelled():
    X = np.random.default_rng(1).standard_normal((50, 3))
    y = X[:, 0] > X[:, 2]
    expected = novikoff.Perceptron().fit(X, y).decision_function(X)
    for frame in (
        pandas.DataFrame(X.astype(">f8")),
        pandas.DataFrame(X, columns=pandas.Index([0, pandas.NA, 2], dtype="Int64")),
        pandas.DataFrame(X, columns=list("abc")),
    ):
        model = novikoff.Perceptron().fit(frame, y)
        np.testing.assert_array_equal(model.decision_function(frame), expected)
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame[list("cba")])
