"""Each export is run where it is meant to run, and must give the model's own results."""

import contextlib
import ctypes
import os
import shutil
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import duckdb
import numpy as np
import onnx
import onnxruntime
import pandas
import psycopg
import pytest

import novikoff
from support import EXAMPLES, refusal, run, shared

pytestmark = pytest.mark.filterwarnings("ignore::novikoff.DataWarning")

HOSTILE = [
    'a"b',
    "it's'); DROP TABLE data; --",
    "*/ ??/ /* $x @y %s {0}",
    "back\\",
    "two\nlines",
    "Größe 身高",
    "score",
    "SELECT",
    "x0",
    "_v1",
]
DRIVER = """#include "model.h"
void score(long rows, const novikoff_cell *cells, int *labels, double *scores, double *odds) {
  for (long i = 0; i < rows; ++i, scores += NOVIKOFF_SCORES, odds += NOVIKOFF_SCORES) {
    labels[i] = novikoff_predict(cells + i * NOVIKOFF_COLUMNS, scores);
#if NOVIKOFF_HAS_PROBABILITIES
    novikoff_probabilities(scores, odds);
#else
    (void)odds;
#endif
  }
}
const char *column(int j) { return j < NOVIKOFF_COLUMNS ? novikoff_columns[j].name : 0; }
int is_text(int j) { return novikoff_columns[j].kind == NOVIKOFF_CATEGORIES; }
const char *label(int k) { return novikoff_classes[k]; }
"""


@pytest.fixture(scope="module")
def postgres():
    """A server of its own, which listens only on a socket in a new folder."""
    tools = max(Path("/usr/lib/postgresql").glob("*/bin/initdb")).parent
    # The server refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def call(tool, *arguments):
            command = [tools / tool, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        call("initdb", "-U", "test", "--auth=trust", "--no-sync", "--locale=C.UTF-8")
        call("pg_ctl", "start", "-o", f"-k {folder} -h '' -F -c jit=off", "-l", f"{folder}/log")
        try:
            with psycopg.connect(
                host=folder, user="test", dbname="postgres", autocommit=True
            ) as one:
                yield one
        finally:
            call("pg_ctl", "stop", "-m", "immediate")


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def in_databases(sql, frame, postgres):
    kinds = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN"}
    columns = (f"{quoted(name)} {kinds.get(frame[name].dtype.kind, 'TEXT')}" for name in frame)
    create = f"CREATE TABLE data ({', '.join(columns)})"
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    with contextlib.closing(sqlite3.connect(":memory:")) as lite:
        lite.execute(create)
        lite.executemany(f"INSERT INTO data VALUES ({', '.join('?' * frame.shape[1])})", rows)
        yield lite.execute(sql).fetchall()
    with duckdb.connect() as duck:
        duck.register("given", frame)
        yield duck.execute(f"{create}; INSERT INTO data FROM given").execute(sql).fetchall()
    postgres.execute(f"DROP TABLE IF EXISTS data; {create}")
    with postgres.cursor().copy("COPY data FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)
    yield postgres.execute(sql).fetchall()


def texts_of(series, missing):
    return [missing if pandas.isna(cell) else str(cell) for cell in series]


def numbers_of(series):
    return pandas.to_numeric(series, errors="coerce").to_numpy(np.float64)


class Cell(ctypes.Structure):
    _fields_ = (("number", ctypes.c_double), ("text", ctypes.c_char_p))


def in_c(header, frame, compiler, planes):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.h").write_text(header, encoding="ascii")
        flags = "-std=c99 -Wall -Wextra -Werror -pedantic -O2 -shared -fPIC -nostdlib -nostdinc"
        command = [compiler, *flags.split(), "-x", "c", "-", "-o", "model.so"]
        subprocess.run(command, input=DRIVER, text=True, check=True, cwd=folder)
        library = ctypes.CDLL(f"{folder}/model.so")
    library.column.restype = library.label.restype = ctypes.c_char_p
    columns = []
    while name := library.column(len(columns)):
        series = frame[name.decode()]
        if library.is_text(len(columns)):
            texts = texts_of(series, None)
            columns.append([(0, None if text is None else text.encode()) for text in texts])
        else:
            columns.append([(number, None) for number in numbers_of(series)])
    cells = [cell for row in zip(*columns, strict=True) for cell in row]
    labels, (scores, odds) = np.zeros(len(frame), np.intc), np.zeros((2, len(frame), planes))
    outputs = (ctypes.c_void_p(out.ctypes.data) for out in (labels, scores, odds))
    library.score(ctypes.c_long(len(frame)), (Cell * len(cells))(*cells), *outputs)
    return [library.label(k).decode() if k >= 0 else None for k in labels.tolist()], scores, odds


def in_onnx(graph, frame):
    onnx.checker.check_model(graph, full_check=True)
    session = onnxruntime.InferenceSession(graph)
    feeds = {}
    for given in session.get_inputs():
        if given.name == "X":
            return session.run(None, {"X": frame.to_numpy()})
        series = frame[given.name.removesuffix("_input")]
        is_text = given.type == "tensor(string)"
        cells = np.array(texts_of(series, ""), object) if is_text else numbers_of(series)
        feeds[given.name] = cells[:, None]
    return session.run(None, feeds)


def check_everywhere(model, frame, postgres, given=None):
    given = frame if given is None else given
    labels = model.predict(given).astype(str).tolist()
    scores = model.decision_function(given).reshape(len(frame), -1)
    expected = [scores]
    if hasattr(model, "predict_proba"):
        expected.append(model.predict_proba(given)[:, -scores.shape[1] :])

    def check(own_labels, values, expected):
        assert [str(label) for label in own_labels] == labels
        for own, right in zip(values, expected, strict=False):
            np.testing.assert_allclose(np.reshape(own, right.shape), right, rtol=0, atol=1e-9)

    best = np.arange(len(frame)), scores.argmax(axis=1)
    # A query promises no order of its rows.
    numbered = frame.assign(row=range(len(frame)))
    for rows in in_databases(model.export("sql", keep="row"), numbered, postgres):
        own, *values, _ = zip(*sorted(rows, key=lambda row: row[-1]), strict=True)
        assert len(values) == len(expected)
        check(own, values, [part[best] for part in expected])
    for compiler in "gcc", "clang-22":
        own, *values = in_c(model.export("c"), frame, compiler, scores.shape[1])
        check(own, values, expected)
    own, *values = in_onnx(model.export("onnx"), frame)
    assert len(values) == len(expected)
    check(own, values, expected)


def hostile_table(rows, classes, seed):
    random = np.random.default_rng(seed)
    words = np.array([*HOSTILE, f"new {seed}", None], object)
    frame = pandas.DataFrame({name: random.normal(size=rows).round(2) for name in HOSTILE[1:]})
    frame[HOSTILE[0]] = words[codes := random.integers(0, len(words), rows)]
    odds = np.sin(2 * frame["score"]) + frame["x0"] + codes % 3 + random.normal(size=rows)
    frame["SELECT"] = random.choice(["AA", "Aa", "aa", "007", "7"], rows)
    frame["back\\"] = random.choice(["Yes", "no", " YES", "No"], rows)
    frame.loc[random.random(rows) < 0.1, "score"] = np.nan
    frame.loc[random.random(rows) < 0.1, "x0"] = -9999
    if seed > 0:
        frame.loc[::9, ["_v1", "SELECT", "back\\"]] = None
        frame.loc[::7, "score"] *= 100
    frame["y"] = np.array(HOSTILE)[pandas.qcut(odds, classes, labels=False)]
    return frame


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "options", [{"cost": {HOSTILE[1]: 3}}, {"bands": True}, {"algorithm": "averaged"}], ids=str
)
def test_hostile_names_gaps_and_unseen_categories(classes, options, postgres):
    training = hostile_table(1500, classes, seed=0)
    model = novikoff.train(
        training.replace({"SELECT": {"Aa": "b", "aa": "c"}}), missing=["NA", "-9999"], **options
    )
    check_everywhere(
        model, hostile_table(400, classes, seed=1).replace({"SELECT": {"Aa": "B"}}), postgres
    )


def test_categories_that_differ_by_case(postgres):
    model = novikoff.train(hostile_table(500, 2, seed=0), keep_case=True)
    frame = hostile_table(200, 2, seed=1)
    check_everywhere(model, frame.assign(**{"back\\": "no"}), postgres)


@pytest.mark.parametrize("algorithm", ["scorecard", "averaged"])
@pytest.mark.parametrize(
    ("name", "label"), [("hmeq.csv", "BAD"), ("telco.csv", "Churn"), ("credit.csv", "default")]
)
def test_public_tables(name, label, algorithm, postgres):
    model = novikoff.train(shared(name), label, algorithm=algorithm)
    check_everywhere(model, pandas.read_csv(shared(name)), postgres, given=shared(name))


@pytest.mark.parametrize("estimator", [novikoff.Perceptron(), novikoff.Scorecard()], ids=str)
@pytest.mark.parametrize("classes", [2, 3])
def test_wide_arrays_with_ties(estimator, classes, postgres):
    random = np.random.default_rng(3)
    X = random.integers(-1, 2, (200, 120)).astype(float)
    model = estimator.fit(X, random.integers(0, classes, 200))
    X = np.vstack([X * (random.random(X.shape) < 0.02), X])
    frame = pandas.DataFrame(X, columns=[f"x{j + 1}" for j in range(120)])
    check_everywhere(model, frame, postgres, given=X)


def test_a_gap_that_the_model_cannot_fill_gives_no_decision(postgres):
    model = novikoff.Perceptron().fit([[0.0], [1], [2], [3]], [0, 0, 1, 1])
    frame = pandas.DataFrame({"x1": [np.nan, 3]})
    for rows in in_databases(model.export("sql"), frame, postgres):
        assert [row[0] for row in rows] == [None, "1"]
    assert in_c(model.export("c"), frame, "gcc", 1)[0] == [None, "1"]
    assert np.isnan(in_onnx(model.export("onnx"), frame)[1][0])


def test_a_file_as_each_database_imports_it(model, tmp_path):
    """SQLite makes every cell text, and DuckDB makes Yes and No a flag."""
    path = tmp_path / "rows.csv"
    frame = hostile_table(500, 2, seed=0)[["score", "back\\", "y"]].replace(" YES", "Yes")
    frame.to_csv(path, index=False)
    run("train", path, "-o", model)
    sql = run("export", model, "--to", "sql", "--table", "main.my table", "--keep", "score").stdout
    expected = novikoff.load(model).decision_function(path)
    with contextlib.closing(sqlite3.connect(":memory:")) as lite, duckdb.connect() as duck:
        pandas.read_csv(path, dtype=str, keep_default_na=False).to_sql("my table", lite)
        duck.read_csv(str(path)).create("my table")
        for database in lite, duck:
            result = database.execute(sql)
            assert [name for name, *_ in result.description] == [
                "label",
                "score",
                "probability",
                "score_kept",
            ]
            assert [row[1] for row in result.fetchall()] == pytest.approx(expected, abs=1e-9)
        lite.execute('ALTER TABLE "my table" DROP COLUMN "back\\"')
        with pytest.raises(sqlite3.OperationalError, match="no such column"):
            lite.execute(sql)


def test_the_command_writes_what_python_does(model, tmp_path):
    run("train", EXAMPLES / "loans.csv", "--threshold", 0.3, "-o", model)
    run("export", model, "--to", "c", "--prefix", "loan", "-o", tmp_path / "loan.h")
    assert (tmp_path / "loan.h").read_text() == novikoff.load(model).export("c", prefix="loan")
    assert run("export", model, "--to", "sql").stdout == novikoff.load(model).export("sql")
    assert "input file" in refusal("export", model, "--to", "c", "-o", model, status=2)
    assert "a letter" in refusal("export", model, "--to", "c", "--prefix", "a;b", status=2)
    assert "Python" in refusal("export", model, "--to", "onnx", status=2)


@pytest.mark.parametrize(
    "training",
    [
        ("xor.csv", "--kernel", "rbf"),
        ("loans.csv", "--algorithm", "voted"),
        ("messages.csv", "--text", "message"),
        ("orders.conll", "--sequences"),
    ],
)
def test_other_models_are_refused(training, model):
    run("train", EXAMPLES / training[0], *training[1:], "-o", model)
    assert "cannot be exported" in refusal("export", model, "--to", "sql")


@pytest.mark.parametrize(
    ("trained", "held"),
    [
        (["02134", "00501", "10001"], [2134, 501, 10001]),
        (["1.5", "4", "+2"], ["1.50", "4.00", "2"]),
        (["Inc.", "Ltd", "Österreich"], ["Inc", "Ltd.", "österreich"]),
        (["-999.00", "1", "2"], [-999, 1, 2]),
    ],
)
def test_a_category_as_a_database_may_hold_it(trained, held, postgres, tmp_path):
    path = tmp_path / "rows.csv"
    pandas.DataFrame({"c": trained * 20, "y": [*"abc"] * 20}).to_csv(path, index=False)
    model = novikoff.train(path, categorical="c", missing="-999.00")
    frame = pandas.DataFrame({"c": held})
    assert model.predict(frame).tolist() == [*"abc"]
    check_everywhere(model, frame, postgres)


def test_sql_takes_any_nan_for_a_gap_and_no_twin_names():
    frame = pandas.DataFrame({"x": [1.0, 2, 3, 4], "X": [4.0, 1, 3, 2], "y": [0, 0, 1, 1]})
    with pytest.raises(ValueError, match="letter case"):
        novikoff.train(frame).export("sql")
    model = novikoff.train(frame, ignore=[2], missing="-999")
    rows = "WITH data AS (SELECT unnest([0.0::DOUBLE / 0, -(0.0::DOUBLE / 0), NULL]) AS x) "
    assert len(set(duckdb.sql(rows + model.export("sql")).fetchall())) == 1
