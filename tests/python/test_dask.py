"""novikoff.dask on real worker processes, on loopback."""

import os
import signal
import sys

import cloudpickle
import dask.array
import dask.dataframe
import numpy as np
import pandas
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from scipy import sparse
from sklearn.datasets import load_svmlight_files

import novikoff
import novikoff.dask
from support import EXAMPLES, ROOT, run, shared

RANDOM = np.random.default_rng(1)
X = RANDOM.standard_normal((60_000, 12)) * 10.0 ** RANDOM.integers(-2, 3, 12) + 5
SCORES = (X - 5) / X.std(axis=0) @ RANDOM.standard_normal((12, 3))
Y = (SCORES + RANDOM.standard_normal(SCORES.shape)).argmax(axis=1)
TRAIN, TEST = slice(40_000), slice(40_000, None)


def cluster_client(workers):
    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        env={"PYTHONPATH": str(ROOT / "python")},
    )
    return Client(cluster, set_as_default=False)


@pytest.fixture(scope="module")
def two_workers():
    with cluster_client(2) as client, client.cluster:
        yield client


@pytest.fixture
def client(two_workers):
    with dask.config.set(scheduler=two_workers), two_workers.as_current():
        yield two_workers


def chunked(*arrays, parts=8):
    size = -(-arrays[0].shape[0] // parts)
    return [dask.array.from_array(a, (size, *a.shape[1:]), asarray=False) for a in arrays]


def fit(X, y, **parameters):
    return novikoff.dask.fit(novikoff.AveragedPerceptron(**parameters), *chunked(X, y))


@pytest.mark.usefixtures("client")
@pytest.mark.parametrize(
    "key", [np.zeros(40_000), Y[TRAIN], X[TRAIN, 0]], ids=["mixed", "by class", "by column"]
)
def test_accuracy_is_that_of_one_machine(key):
    order = np.argsort(key, kind="stable")
    alone = novikoff.AveragedPerceptron().fit(X[TRAIN], Y[TRAIN]).score(X[TEST], Y[TEST])
    assert fit(X[order], Y[order]).score(X[TEST], Y[TEST]) >= alone - 0.005


@pytest.mark.usefixtures("client")
def test_sparse_a9a_sorted_by_label():
    X, y, test_X, test_y = load_svmlight_files([shared("a9a"), shared("a9a.t")])
    order = np.argsort(y, kind="stable")
    alone = novikoff.AveragedPerceptron().fit(X, y).score(test_X, test_y)
    assert fit(sparse.csr_array(X[order]), y[order]).score(test_X, test_y) >= alone - 0.005


@pytest.mark.usefixtures("client")
def test_small_partitions_get_more_passes():
    random = np.random.default_rng(2)
    X = random.standard_normal((22_000, 40)) @ random.standard_normal((40, 40))
    y = (X @ random.standard_normal((40, 8))).argmax(axis=1)
    alone = novikoff.AveragedPerceptron().fit(X[:2000], y[:2000]).score(X[2000:], y[2000:])
    assert fit(X[:2000], y[:2000]).score(X[2000:], y[2000:]) >= alone - 0.005


@pytest.mark.usefixtures("client")
def test_pla_ends_with_no_errors_on_separable_data():
    kept = np.flatnonzero(np.abs(SCORES[TRAIN, 0]) > 0.5)
    rows, labels = (X[kept] - 5) / X.std(axis=0), SCORES[kept, 0] > 0
    model = novikoff.dask.fit(novikoff.Perceptron(), *chunked(rows, labels))
    assert (model.stop_reason_, model.score(rows, labels)) == ("converged", 1)


class KillOnce(WorkerPlugin):
    """Kills a worker as it starts its sixth pass over a partition, unless one has died already."""

    def __init__(self, flag):
        self.flag, self.passes = flag, 0

    def transition(self, key, start, finish, **_):
        self.passes += finish == "executing" and "run_pass" in str(key)
        if self.passes == 6 and not self.flag.exists():
            self.flag.touch()
            os.kill(os.getpid(), signal.SIGKILL)


def test_the_model_depends_neither_on_the_workers_nor_on_their_deaths(client, tmp_path):
    order = np.argsort(Y[:8000], kind="stable")
    expected = fit(X[order], Y[order], max_iter=4).coef_
    with dask.config.set(scheduler="threads"):
        np.testing.assert_array_equal(fit(X[order], Y[order], max_iter=4).coef_, expected)
    with (
        cluster_client(3) as other,
        other.cluster,
        dask.config.set(scheduler=other),
        other.as_current(),
    ):
        cloudpickle.register_pickle_by_value(sys.modules[__name__])
        other.register_plugin(KillOnce(tmp_path / "killed"))
        np.testing.assert_array_equal(fit(X[order], Y[order], max_iter=4).coef_, expected)
    assert (tmp_path / "killed").exists()


@pytest.mark.usefixtures("client")
def test_parquet_to_a_saved_model(tmp_path, model):
    frame = pandas.DataFrame(X[:5000]).add_prefix("x").assign(label=np.array(list("abc"))[Y[:5000]])
    dask.dataframe.from_pandas(frame, 4).to_parquet(tmp_path / "rows")
    rows = dask.dataframe.read_parquet(tmp_path / "rows")
    # This empties the first partition.
    rows = rows[rows.index.to_series() >= 1300]
    estimator = novikoff.AveragedPerceptron(class_weight="balanced")
    novikoff.dask.fit(estimator, rows.drop(columns="label"), rows["label"]).save(model)
    features = frame.drop(columns="label")[1300:]
    predicted = novikoff.dask.predict(estimator, rows.drop(columns="label")).compute()
    np.testing.assert_array_equal(predicted, novikoff.load(model).predict(features))
    assert (predicted == frame["label"][1300:]).mean() > 0.7


@pytest.mark.filterwarnings("ignore::novikoff.DataWarning")
def test_the_local_scheduler_scores_raw_tables_and_arrays(model):
    run("train", EXAMPLES / "loans.csv", "-o", model)
    estimator, frame = novikoff.load(model), pandas.read_csv(EXAMPLES / "loans.csv")
    scores = novikoff.dask.decision_function(estimator, dask.dataframe.from_pandas(frame, 3))
    np.testing.assert_array_equal(scores.compute(), estimator.decision_function(frame))
    estimator = fit(X[:900], Y[:900])
    scores = novikoff.dask.decision_function(estimator, dask.array.from_array(X, (7000, 5)))
    np.testing.assert_array_equal(scores.compute(), estimator.decision_function(X))


@pytest.mark.usefixtures("client")
def test_separability():
    labels = SCORES[:, 0] > 0
    alone, spread = (
        novikoff.separability(X, labels),
        novikoff.dask.separability(*chunked(X, labels)),
    )
    assert (spread.separable, spread.exact) == (True, True)
    assert (spread.margin, spread.radius) == pytest.approx((alone.margin, alone.radius), rel=1e-7)
    assert [row for row, _ in spread.support] == [row for row, _ in alone.support]

    labels[np.abs(SCORES[:, 0]).argmax()] ^= True
    spread = novikoff.dask.separability(*chunked(X, labels))
    assert (spread.separable, spread.exact) == (False, True)
    total = sum(weight * (1 if labels[row] else -1) * X[row] for row, weight in spread.witness)
    np.testing.assert_allclose(total, 0, atol=1e-10)


@pytest.mark.filterwarnings("ignore::novikoff.DataWarning")
@pytest.mark.parametrize("order", ["application_id", "approved", "employment"])
@pytest.mark.usefixtures("client")
def test_a_scorecard_from_a_raw_frame(order):
    table = pandas.concat([pandas.read_csv(EXAMPLES / "loans.csv")] * 10).sort_values(order)
    table = table.drop(columns="application_id").reset_index(drop=True)
    table.loc[len(table) - 1, "home"] = "boat"
    spread = dask.dataframe.from_pandas(table, npartitions=5)
    rows, labels = spread.drop(columns="approved"), spread["approved"]
    options = {"increasing": ["income"], "class_weight": "balanced"}
    card = novikoff.dask.fit(novikoff.Scorecard(**options), rows, labels)
    predicted = novikoff.dask.predict_proba(card, rows).compute()
    alone = novikoff.Scorecard(**options).fit(table.drop(columns="approved"), table["approved"])
    np.testing.assert_array_equal(predicted, card.predict_proba(table))
    assert np.abs(predicted - alone.predict_proba(table.drop(columns="approved"))).mean() < 0.02
    assert card.threshold_ == pytest.approx(alone.threshold_)
    assert "home=boat" in card.feature_names_


def test_a_scorecard_from_arrays_with_an_empty_partition():
    chunks = (15_000, 0, 25_000)
    rows, labels = (
        dask.array.from_array(X[TRAIN], (chunks, 12)),
        dask.array.from_array(Y[TRAIN], (chunks,)),
    )
    card = novikoff.dask.fit(novikoff.Scorecard(), rows, labels)
    alone = novikoff.Scorecard().fit(X[TRAIN], Y[TRAIN])
    assert card.score(X[TEST], Y[TEST]) > alone.score(X[TEST], Y[TEST]) - 0.003
