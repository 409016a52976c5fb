"""Every kind of input gives the same model, and the process stays well-behaved."""

import multiprocessing
import os
import pickle
import signal
import threading
import time
import tracemalloc

import numpy as np
import pandas
import polars
import pytest
from scipy import sparse

import novikoff

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

ONLINE = [novikoff.Perceptron, novikoff.AveragedPerceptron]
RANDOM = np.random.default_rng(1)
X = RANDOM.integers(0, 4, (80, 6)) * (RANDOM.random((80, 6)) < [0.2, 0.3, 0.9, 0.9, 0.4, 1.0]) * 0.5
Y = (X @ RANDOM.standard_normal((6, 3)) + RANDOM.standard_normal((80, 3))).argmax(axis=1)


def wide_indices(matrix):
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


def unsorted_with_repeats(X):
    tidy = sparse.csr_array(X[:, ::-1])
    parts = (np.repeat(tidy.data / 2, 2), np.repeat(5 - tidy.indices, 2), 2 * tidy.indptr)
    return sparse.csr_array(parts, shape=X.shape)


FORMS = {
    "float32": lambda X: X.astype(np.float32),
    "big-endian": lambda X: X.astype(">f8"),
    "columns first": np.asfortranarray,
    "every other column": lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    "backwards": lambda X: X[::-1].copy()[::-1],
    "lists": np.ndarray.tolist,
    "pandas": pandas.DataFrame,
    "polars": polars.DataFrame,
    "64-bit indices": lambda X: wide_indices(sparse.csr_array(X)),
    "unsorted indices": unsorted_with_repeats,
    **{
        f"{name}_{kind}": getattr(sparse, f"{name}_{kind}")
        for name in ("csr", "csc", "coo", "lil", "dok", "dia", "bsr")
        for kind in ("array", "matrix")
    },
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kind", [*ONLINE, novikoff.PocketPerceptron])
def test_every_form_gives_the_same_model(form, kind):
    expected, model = kind(max_iter=20).fit(X, Y), kind(max_iter=20).fit(FORMS[form](X), Y)
    np.testing.assert_array_equal(model.coef_, expected.coef_)
    np.testing.assert_array_equal(
        model.decision_function(FORMS[form](X)), expected.decision_function(X)
    )


@pytest.mark.parametrize("kind", [*ONLINE, novikoff.PocketPerceptron, novikoff.KernelPerceptron])
def test_a_tiny_problem_has_no_errors(kind):
    rows, labels = [[1], [2], [3], [4]], [0, 0, 0, 1]
    assert kind().fit(rows, labels).score(rows, labels) == 1


@pytest.mark.parametrize("kind", ONLINE)
def test_one_pass_at_a_time_equals_all_at_once(kind):
    no_tol = {"tol": None} if kind is novikoff.Perceptron else {}
    model = kind(eta0=0.1)
    for _ in range(7):
        model = pickle.loads(pickle.dumps(model.partial_fit(X, Y, classes=[0, 1, 2])))
    np.testing.assert_array_equal(model.coef_, kind(eta0=0.1, max_iter=7, **no_tol).fit(X, Y).coef_)


def test_partial_fit_starts_from_weights_set_by_hand():
    model = novikoff.Perceptron().partial_fit([[1.0]], ["b"], classes=["a", "b"])
    model.coef_[0, 0] = -5
    assert model.predict([[1.0]]) == ["a"]
    assert model.partial_fit([[1.0]], ["b"]).coef_ == [[-4]]
    with pytest.raises(ValueError, match="not among the classes"):
        model.partial_fit([[1.0]], ["c"])


@pytest.mark.parametrize("kind", ONLINE)
def test_all_weights_zero(kind):
    with pytest.raises(ValueError, match="weight is zero"):
        kind().fit(X, Y, sample_weight=np.zeros(80))
    model = kind().partial_fit(X, Y, [0, 1, 2], sample_weight=np.zeros(80))
    assert not model.coef_.any()
    model.partial_fit(X, Y).partial_fit(X, Y, sample_weight=np.zeros(80)).partial_fit(X, Y)
    np.testing.assert_array_equal(model.coef_, kind(max_iter=2).fit(X, Y).coef_)


def test_a_rare_class_among_many_rows_is_found():
    labels = np.arange(50_000) % 2
    labels[12_346] = 7
    model = novikoff.Perceptron(max_iter=1).fit(np.ones((50_000, 1)), labels)
    assert model.classes_.tolist() == [0, 1, 7]


def test_a_precomputed_kernel_of_the_wrong_shape():
    model = novikoff.KernelPerceptron(kernel="precomputed")
    with pytest.raises(ValueError, match=r"shape \(80, 80\)"):
        model.fit(X, Y)
    with pytest.raises(ValueError, match=r"shape \(5, 80\)"):
        model.fit(X @ X.T, Y).predict(X[:5])


def test_extreme_values_never_give_nan():
    with pytest.raises(ValueError, match="overflowed"):
        novikoff.Perceptron(shuffle=False).fit(
            [[1e308, 1e308], [1e308, -1.5e308], [0, 0]], [1, 1, 0]
        )
    tiny = [[1e-308], [-1e-308]]
    assert novikoff.Perceptron(fit_intercept=False).fit(tiny, [1, 0]).score(tiny, [1, 0]) == 1


@pytest.mark.parametrize(
    "parameters",
    [
        {"eta0": 0},
        {"max_iter": -1},
        {"max_iter": 2.5},
        {"penalty": "l3"},
        {"tol": -1},
        {"shuffle": "no"},
    ],
)
def test_bad_parameters(parameters):
    with pytest.raises(ValueError, match=next(iter(parameters)).rstrip("0")):
        novikoff.Perceptron(**parameters).fit(X, Y)


@pytest.mark.parametrize("form", ["float32", "columns first", "csr_array", "64-bit indices"])
def test_numpy_makes_no_copy_of_the_rows(form):
    rows, labels = FORMS[form](np.tile(X, (500, 10))), np.tile(Y, 500)
    tracemalloc.start()
    novikoff.Perceptron(max_iter=1).fit(rows, labels).predict(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 32 * len(labels)


@pytest.mark.parametrize(
    "work",
    [
        novikoff.Perceptron(max_iter=10**12, tol=None).fit,
        novikoff.PocketPerceptron(max_updates=10**12).fit,
        lambda X, _: novikoff.PocketPerceptron(max_updates=10**12).fit(X, np.arange(len(X)) % 2000),
        novikoff.KernelPerceptron(max_iter=10**12, gamma=1e-9).fit,
        novikoff.FewestErrorsClassifier(max_updates=10**12).fit,
        lambda X, y: novikoff.separability(np.random.default_rng(1).random((4000, 2000)), y[:4000]),
    ],
)
def test_another_thread_runs_and_ctrl_c_stops_the_work(work):
    random = np.random.default_rng(1)
    sent = []

    def interrupt():
        sent.append(time.monotonic())
        os.kill(os.getpid(), signal.SIGINT)

    threading.Timer(0.4, interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        work(random.random((20_000, 30)), random.integers(0, 2, 20_000))
    assert time.monotonic() - sent[0] < 1


def threaded_fit(_):
    return (
        novikoff.Perceptron(max_iter=3, n_jobs=2).fit(np.tile(X, (400, 5)), np.tile(Y, 400)).coef_
    )


@pytest.mark.filterwarnings("ignore:.*fork")
def test_it_survives_a_fork():
    expected = threaded_fit(None)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        for coef in pool.map_async(threaded_fit, range(2)).get(timeout=60):
            np.testing.assert_array_equal(coef, expected)


@pytest.mark.parametrize("kind", [*ONLINE, novikoff.KernelPerceptron])
def test_a_failed_fit_leaves_the_last_model(kind, model):
    estimator = kind().fit(X, Y)
    scores = estimator.decision_function(X)
    with pytest.raises(ValueError, match="NaN"):
        estimator.fit([[1], [np.nan]], [0, 1])
    estimator.save(model)
    np.testing.assert_array_equal(novikoff.load(model).decision_function(X), scores)


def test_weights_set_by_hand_can_be_saved(model):
    estimator = novikoff.Perceptron()
    estimator.coef_, estimator.intercept_, estimator.classes_ = (
        np.array([[2.0]]),
        [-1],
        np.array([4, 7]),
    )
    estimator.save(model)
    assert novikoff.load(model).predict([[0], [1]]).tolist() == [4, 7]


def test_a_penalty_can_be_switched_on_later():
    model = novikoff.Perceptron(eta0=0.1).partial_fit([[1.0]], [1], classes=[0, 1])
    model.set_params(penalty="l2", alpha=0.1).partial_fit([[0.0]], [1])
    assert model.coef_[0, 0] == pytest.approx(0.099)


def test_a_kernel_models_attributes_give_its_scores():
    model = novikoff.KernelPerceptron().fit(X * 50, Y)
    rows, support = ((A - model.center_) / model.scale_ for A in (X * 50, model.support_vectors_))
    values = np.exp(-model.gamma_ * ((rows[:, None] - support) ** 2).sum(axis=2))
    expected = values @ model.dual_coef_.T + model.intercept_
    np.testing.assert_allclose(model.decision_function(X * 50), expected, atol=1e-10)


@pytest.mark.parametrize(
    "classes",
    [
        [False, True],
        [3, 7, 9],
        np.int16([3, 300]),
        np.float32([1, 2]),
        ["no", "yes"],
        ["a", "b" * 9],
    ],
)
def test_many_predictions_have_the_labels_of_a_few(classes):
    random = np.random.default_rng(0)
    X, y = random.standard_normal((5000, 3)), random.choice(classes, 5000)
    model = novikoff.Perceptron().fit(X, y)
    in_parts = np.concatenate([model.predict(part) for part in np.split(X, 10)])
    np.testing.assert_array_equal(model.predict(X), in_parts, strict=True)
