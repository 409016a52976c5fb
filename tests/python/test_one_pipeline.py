"""Every front end makes the same model of a table, and scores it alike."""

import json
import subprocess

import duckdb
import numpy as np
import pandas
import polars
import pyarrow
import pytest
from scipy import sparse
from sklearn.datasets import load_svmlight_file

import novikoff
from messy_tables import write_messy_tables
from support import PROGRAM, fields, refusal, run, shared

pytestmark = pytest.mark.filterwarnings("ignore::novikoff.DataWarning")


def read_polars(path):
    return polars.read_csv(path, infer_schema_length=None)


READERS = {
    "path": lambda path: path,
    "pandas": pandas.read_csv,
    "pandas, all text": lambda path: pandas.read_csv(path, dtype=object, keep_default_na=False),
    "polars": read_polars,
    "polars, with dates": lambda path: polars.read_csv(
        path, infer_schema_length=None, try_parse_dates=True
    ),
    "arrow, in batches": lambda path: read_polars(path).to_arrow().to_reader(max_chunksize=37),
    "duckdb": lambda path: duckdb.connect().from_arrow(read_polars(path).to_arrow()),
}


def untyped(path):
    """A model file, without the type that Python's labels had."""
    return {
        key: value for key, value in json.loads(path.read_text()).items() if key != "label_type"
    }


@pytest.mark.parametrize("seed", range(24))
def test_a_messy_table_gives_one_model_everywhere(seed, tmp_path, model):
    table, rows, other = tmp_path / "table.csv", tmp_path / "rows.csv", tmp_path / "other.json"
    write_messy_tables(seed, table, rows)
    options = ("--algorithm", "averaged", "--order", "cyclic")
    run("train", table, *options, "-o", model)
    expected = fields("predict", model, rows)

    run("train", table, *options, "--stream", "-o", other)
    assert other.read_text() == model.read_text()

    program = PROGRAM.parent / "tests" / "train_and_score"
    printed = subprocess.check_output([program, table, other, rows], text=True)
    assert other.read_text() == model.read_text()
    assert list(map(float, printed.split())) == np.ravel(expected["scores"]).tolist()

    for name, read in READERS.items():
        estimator = novikoff.train(read(table), algorithm="averaged", order="cyclic", output=other)
        assert untyped(other) == untyped(model), name
        assert estimator.decision_function(read(rows)).tolist() == expected["scores"], name
        assert list(map(str, estimator.predict(read(rows)))) == expected["predictions"], name

    for read in READERS["pandas"], read_polars:
        frame = read(table)
        estimator = novikoff.AveragedPerceptron(shuffle=False)
        estimator.fit(frame[list(frame.columns)[:-1]], frame["outcome"]).save(other)
        assert estimator.decision_function(read(rows)).tolist() == expected["scores"]
        # The class of a zero score follows scikit-learn.
        assert untyped(other) | {"zero_is_positive": True} == untyped(model)


def assert_scores_alike(model, path, frame):
    expected = fields("predict", model, path)["scores"]
    assert novikoff.load(model).decision_function(frame).tolist() == expected


def test_a_category_that_pandas_reads_as_missing(write, model):
    path = write("cover,claim|" + "|".join(["None,yes|Low,no|High,no"] * 4))
    run("train", path, "-o", model)
    with pytest.warns(novikoff.DataWarning, match="taken for the category 'None'"):
        assert_scores_alike(model, path, pandas.read_csv(path))

    # Polars keeps the word, so its gaps are real.
    gap = write("cover,claim|,yes|None,yes")
    assert_scores_alike(model, gap, polars.read_csv(gap))

    run("train", write(path.read_text() + ",no|,no"), "-o", model)
    with pytest.warns(novikoff.DataWarning, match="may be the category 'None'"):
        novikoff.load(model).predict(pandas.read_csv(path))


@pytest.mark.parametrize(
    ("text", "options", "reading"),
    [
        ("band,y|5%,no|5%,no|10%,yes|10%,yes", ("--categorical", "band"), {}),
        ('price,rate,y|"$1,200",5%,no|"$2,500",7%,no|"$8,100",12%,yes', (), {}),
        ("a;b;y|1.050;2,5;no|980;1,5;no|2.300;3,25;yes", (), {"sep": ";"}),
        ("a;b;y|1.050;2,5;no|980;1,5;no|2.300;3,25;yes", (), {"sep": ";", "decimal": ","}),
    ],
)
def test_a_frames_text_is_read_as_a_files_is(text, options, reading, write, model):
    path = write(text)
    run("train", path, *options, "-o", model)
    as_text = {} if "decimal" in reading else {"dtype": str}
    assert_scores_alike(model, path, pandas.read_csv(path, **reading, **as_text))


def test_thousands_that_pandas_left_as_text_are_not_guessed(write):
    frame = pandas.read_csv(write("a;b;y|1.050;2,5;no|2.300;3,25;yes"), sep=";", decimal=",")
    with pytest.raises(novikoff.DataError, match=r'could be 1\.05 or 1050.*decimal="comma"'):
        novikoff.train(frame)
    assert novikoff.train(frame, decimal=",", algorithm="averaged")._model.means[0] == 1675


def test_a_number_among_objects_keeps_its_value(write, model):
    run("train", write("a;y|1,5;no|2,5;no|7,5;yes"), "-o", model)
    estimator = novikoff.load(model)
    expected = estimator.decision_function([[1.125], [2.5]])
    assert estimator.decision_function([[1.125], ["2,5"]]).tolist() == expected.tolist()


def test_the_command_lines_errors_are_raised_and_its_notes_are_warnings(write, model):
    run("train", write("rate,home,y|5%,own,no|7%,rent,no|12%,own,yes"), "-o", model)
    estimator = novikoff.load(model)
    assert "had the unit '%'" in refusal("predict", model, write("rate,home|5,own"))
    with pytest.raises(novikoff.DataError, match="had the unit '%'") as raised:
        estimator.predict(pandas.DataFrame({"home": ["own"], "rate": [5]}))
    assert (raised.value.code, raised.value.line, raised.value.column) == ("bad_cell", 1, 2)
    with pytest.warns(novikoff.DataWarning, match="unseen in training, such as 'boat'") as caught:
        estimator.predict(polars.DataFrame({"rate": ["5%"], "home": ["boat"]}))
    assert (caught[0].message.code, caught[0].filename) == ("unseen", __file__)


@pytest.mark.parametrize(
    ("training", "scoring"),
    [
        ("1 0:1|-1 1:1|1 2:1", "-1 1:1|1 2:1"),
        ("1 1:1|-1 2:1|1 3:1", "1 0:1 1:1|-1 2:1|1 3:1"),
        ("1 1:1|-1 2:1|1 3:1 5:1", "1 0:1 1:1|-1 2:1"),
    ],
)
def test_a_libsvm_matrix_of_unknown_base_is_refused(training, scoring, write, model):
    run("train", write(training), "-o", model)
    path = write(scoring)
    assert_scores_alike(model, path, path)
    with pytest.raises(novikoff.DataError, match="index 0 or 1"):
        novikoff.load(model).predict(load_svmlight_file(path)[0])


@pytest.mark.parametrize("names", [("a9a", "a9a.t"), ("sofia_demo.train", "sofia_demo.test")])
def test_a_narrower_or_wider_libsvm_matrix_is_scored(names, model):
    training, scoring = map(shared, names)
    run("train", training, "-o", model)
    matrix = load_svmlight_file(scoring)[0]
    assert_scores_alike(model, scoring, matrix)
    with pytest.raises(novikoff.DataError, match="index 0 or 1"):
        novikoff.load(model).predict(sparse.hstack([np.ones((matrix.shape[0], 1)), matrix, matrix]))


def test_classes_that_differ_by_case_stay_apart(write, model):
    X, y = np.eye(3), ["AA", "aa", "b"]
    novikoff.AveragedPerceptron().fit(X, y).save(model)
    assert fields("eval", model, write("1,0,0,AA|0,1,0,aa|0,0,1,B"))["accuracy"] == 1
    assert "never saw the label" in refusal("eval", model, write("1,0,0,Aa|0,1,0,aa"))


@pytest.mark.parametrize("stream", [(), ("--stream",)])
@pytest.mark.parametrize(
    "weightless", ["1000000,red,0,no", "3,mauve,0,no", "3,red,0,maybe", "oops,red,0,no"]
)
def test_a_row_of_weight_zero_is_as_good_as_absent(weightless, stream, write, model, tmp_path):
    text = "x,colour,w,y|1,red,1,no|2,blue,2,no|{}8,red,1,yes|9,blue,1,yes|?,red,1,no"
    options = ("--weight", "w", "--class-weight", "balanced", *stream)
    run("train", write(text.format("")), *options, "-o", tmp_path / "without.json")
    done = run("train", write(text.format(weightless + "|")), *options, "-o", model)
    assert model.read_text() == (tmp_path / "without.json").read_text()
    assert "left out 1 row(s) of weight 0" in done.stderr


def test_a_sample_weight_of_zero_leaves_the_encoder_alone():
    X = pandas.DataFrame({"x": [1, 2, 8, 9, None, 1e6], "c": list("ababaz")})
    y = np.array([0, 0, 1, 1, 0, 0])
    weighted = novikoff.AveragedPerceptron().fit(X, y, sample_weight=[1, 1, 1, 1, 1, 0])
    np.testing.assert_array_equal(
        weighted.coef_, novikoff.AveragedPerceptron().fit(X[:5], y[:5]).coef_
    )


@pytest.mark.parametrize("algorithm", ["averaged", "pla"])
@pytest.mark.parametrize(
    "text", ["a,b,y|0.1,3,0|0.7,1,1|0.3,9,0|0.9,0.2,1", "0 1:0.1 3:3|1 1:0.7|0 2:9 3:0.3"]
)
def test_a_streamed_model_is_the_same_file(algorithm, text, write, model, tmp_path):
    options = ("train", write(text), "--algorithm", algorithm, "--order", "cyclic", "-o")
    run(*options, model)
    run(*options, tmp_path / "streamed.json", "--stream")
    assert (tmp_path / "streamed.json").read_text() == model.read_text()


def test_partial_fit_keeps_the_means(model):
    X, y = [[1.0, 4], [2, 0], [9, 2]], [0, 0, 1]
    novikoff.AveragedPerceptron().fit(X, y).partial_fit([[5.0, 5]], [1]).save(model)
    assert json.loads(model.read_text())["means"] == [4, 2]
    novikoff.load(model).partial_fit([[5.0, 5]], [1]).save(model)
    assert json.loads(model.read_text())["means"] == [4, 2]


def test_an_error_in_a_stream_is_reported():
    batch = pyarrow.record_batch({"x": [1, 2], "y": [0, 1]})

    def batches():
        yield batch
        raise OSError("the disk is gone")

    with pytest.raises(novikoff.DataError, match="the disk is gone"):
        novikoff.train(pyarrow.RecordBatchReader.from_batches(batch.schema, batches()))


def test_thousands_that_a_reader_made_fractions_of_are_refused(write, model):
    path = write("a;b;y|1.050;1,5;no|2.000;2,5;no|8.100;7,5;yes|9.000;8,25;yes")
    run("train", path, "-o", model)
    for frame in pandas.read_csv(path, sep=";"), polars.read_csv(path, separator=";"):
        for use in novikoff.load(model).predict, novikoff.train:
            with pytest.raises(
                novikoff.DataError, match=r"may have been written 8\.100 and mean 8100"
            ):
                use(frame)
    assert_scores_alike(model, path, pandas.read_csv(path, sep=";", decimal=",", thousands="."))


def test_a_matrix_of_the_right_width_whose_values_lie_one_column_off(write, model):
    run("train", write("|".join(["1 1:9 2:1|-1 1:7 2:3 3:1"] * 20)), "-o", model)
    shifted = write("|".join(["1 0:1 1:9 2:1|-1 1:7 2:3"] * 20))
    with pytest.raises(novikoff.DataError, match="index 0 or 1"):
        novikoff.load(model).predict(load_svmlight_file(shifted)[0])


def test_yes_and_no_that_duckdb_reads_as_booleans(write, model):
    path = write("phone,x,churn|Yes,1,No|No,2,Yes|Yes,3,No|No,1,Yes|,2,No")
    frame = duckdb.read_csv(str(path)).pl()
    assert frame.dtypes[0] == polars.Boolean
    run("train", path, "-o", model)
    assert_scores_alike(model, path, frame)
    assert novikoff.load(model).score(frame, frame["churn"]) == 1
    novikoff.train(frame, output=model)
    assert_scores_alike(model, path, frame)
    assert fields("eval", model, path)["errors"] == 0


@pytest.mark.parametrize("options", [{}, {"positive": "ant"}])
def test_score_reads_labels_as_eval_does(options, write, model):
    path = write("x,z,y|1,0,ant|2,0,Ant|3,0,ant|7,0,bee|8,0,Bee|0,9,sea|1,8,sea|2,0,sea")
    estimator = novikoff.train(path, algorithm="averaged", output=model, **options)
    expected = fields("eval", model, path)["accuracy"]
    assert estimator.score(path, pandas.read_csv(path)["y"]) == expected > 0.7
