"""Adaline, the SVM and the network, against independent solvers."""

import pickle

import numpy as np
import pandas
import pytest
from scipy.optimize import minimize
from scipy.sparse import csr_array
from sklearn.datasets import load_breast_cancer, load_iris, make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC, LinearSVC
from threadpoolctl import threadpool_limits

import novikoff
from support import EXAMPLES

pytestmark = pytest.mark.filterwarnings(
    "ignore::novikoff.DataWarning", "ignore::sklearn.exceptions.ConvergenceWarning"
)


def generated(rows, classes=2, seed=0):
    return make_classification(
        rows, 8, n_informative=6, n_redundant=0, n_classes=classes, flip_y=0.05, random_state=seed
    )


def signs(y):
    classes = np.unique(y)
    return np.where(y[:, None] == (classes[1:] if len(classes) == 2 else classes), 1.0, -1.0)


@pytest.mark.parametrize("data", [generated(30), generated(5000, 3), load_iris(return_X_y=True)])
@pytest.mark.parametrize("weighted", [False, True])
def test_adaline_reaches_least_squares(data, weighted):
    X, y = data
    X = X * np.logspace(-2, 3, X.shape[1]) + 50
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y)) if weighted else np.ones(len(y))
    rows, root = np.column_stack([X, np.ones(len(y))]), np.sqrt(weights)[:, None]
    expected = rows @ np.linalg.lstsq(rows * root, signs(y) * root, rcond=None)[0]
    scores = novikoff.Adaline().fit(X, y, weights).decision_function(X)
    np.testing.assert_allclose(scores.reshape(expected.shape), expected, atol=0.005)


def test_adaline_diverges_only_if_it_is_told_to():
    X, y = load_breast_cancer(return_X_y=True)
    with pytest.raises(ValueError, match="diverged"):
        novikoff.Adaline(eta0=0.03).fit(X, y)
    X[0] *= 1000
    assert abs(novikoff.Adaline(scale=False).fit(X, y).decision_function(X)).max() < 10


def test_a_far_outlier_does_not_hold_adaline_back():
    X, y = generated(50_000)
    X[:, 1] = X[:, 0] + X[:, 1] / 10
    X[0, 2] = 1e6
    rows = np.column_stack([X, np.ones(len(y))])
    best = np.linalg.lstsq(rows, signs(y), rcond=None)[1][0]
    errors = novikoff.Adaline().fit(X, y).decision_function(X) - signs(y)[:, 0]
    assert errors @ errors == pytest.approx(best, rel=1e-3)


@pytest.mark.parametrize(("rows", "classes"), [(200, 2), (300, 3), (3000, 2)])
@pytest.mark.parametrize("C", [0.01, 1])
def test_the_linear_svm_has_liblinears_objective(rows, classes, C):
    X, y = generated(rows, classes)

    def objective(model):
        leads = signs(y) * model.decision_function(X).reshape(rows, -1)
        squares = (model.coef_**2).sum() + (model.intercept_**2).sum()
        return squares / 2 + C * np.maximum(0, 1 - leads).sum()

    ours = novikoff.SupportVectorMachine(C=C, scale=False).fit(X, y)
    best = objective(LinearSVC(C=C, loss="hinge", tol=1e-6, max_iter=10**7).fit(X, y))
    assert ours.objective_ == pytest.approx(objective(ours), rel=1e-9)
    assert ours.objective_ == pytest.approx(best, rel=1e-3)
    assert ours.objective_ - ours.duality_gap_ <= best * (1 + 1e-9)
    np.testing.assert_array_equal(ours.support_, np.flatnonzero(np.atleast_2d(ours.alpha_).any(0)))


# From about 2,000 rows on, a few at a time are settled among themselves.
@pytest.mark.parametrize(
    ("kernel", "rows"), [("rbf", 150), ("poly", 80), ("precomputed", 150), ("rbf", 2100)]
)
@threadpool_limits.wrap(1)
def test_a_kernel_svm_has_a_general_solvers_objective(kernel, rows):
    X, y = generated(rows)
    X, C, sign = scale(X), 0.5, signs(y)[:, 0]
    parameters = {"gamma": 0.2, "degree": 2, "coef0": 1}
    metric = "poly" if kernel == "poly" else "rbf"
    gram = pairwise_kernels(X, metric=metric, filter_params=True, **parameters)
    products = (gram + 1) * np.outer(sign, sign)
    solved = minimize(
        lambda alpha: (alpha @ (leads := products @ alpha) / 2 - alpha.sum(), leads - 1),
        np.zeros(rows),
        jac=True,
        bounds=[(0, C)] * rows,
        options={"ftol": 1e-10},
    )
    given = gram if kernel == "precomputed" else X
    ours = novikoff.SupportVectorMachine(C=C, kernel=kernel, scale=False, **parameters)
    leads = sign * ours.fit(given, y).decision_function(given)
    primal = ours.alpha_ @ products @ ours.alpha_ / 2 + C * np.maximum(0, 1 - leads).sum()
    assert ours.objective_ == pytest.approx(primal, rel=1e-9)
    assert ours.objective_ == pytest.approx(-solved.fun, rel=1e-3)


def test_an_svm_that_is_cut_short_warns():
    with pytest.warns(ConvergenceWarning, match="duality gap"):
        model = novikoff.SupportVectorMachine(max_iter=3, C=100).fit(*generated(500))
    assert model.n_iter_ == 3


@pytest.mark.parametrize("gamma", ["scale", "auto"])
@pytest.mark.parametrize("store", [np.array, csr_array])
def test_gamma_by_svcs_names(gamma, store):
    X, y = generated(50)
    model = novikoff.SupportVectorMachine(kernel="rbf", gamma=gamma, scale=False, max_iter=-1)
    assert model.fit(store(X), y).gamma_ == pytest.approx(SVC(gamma=gamma).fit(X, y)._gamma)


@pytest.mark.parametrize(("size", "stops_early"), [(6, False), (10, True)])
def test_a_network_of_many_small_classes(size, stops_early):
    X = np.random.default_rng(0).standard_normal((600, 3))
    model = novikoff.MultilayerPerceptron(5).fit(X, np.arange(600) // size)
    assert bool(model.validation_losses_) == stops_early


@pytest.mark.parametrize("solver", ["adam", "sgd"])
@pytest.mark.parametrize(("activation", "classes"), [("relu", 2), ("tanh", 3), ("logistic", 4)])
def test_from_the_same_start_the_network_learns_as_scikit_learns(solver, activation, classes):
    X, y = generated(230, classes)
    parameters = {"hidden_layer_sizes": (20, 7), "activation": activation, "solver": solver}
    parameters |= {"alpha": 0.1, "batch_size": 50, "shuffle": False, "max_iter": 5}
    ours = novikoff.MultilayerPerceptron(**parameters, scale=False, learning_rate_init=1e-30)
    theirs = MLPClassifier(**parameters, learning_rate_init=0.01, warm_start=True).fit(X, y)
    for name in ("coefs_", "intercepts_"):
        setattr(theirs, name, [part.astype(float) for part in getattr(ours.fit(X, y), name)])
    ours.set_params(learning_rate_init=0.01).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.fit(X, y).predict_proba(X), atol=1e-4)


def test_early_stopping_keeps_the_best_epoch():
    X, y = generated(600)
    y[::4] ^= 1
    model = novikoff.MultilayerPerceptron(learning_rate_init=0.02, n_iter_no_change=5).fit(X, y)
    best = np.argmin(model.validation_losses_) + 1
    assert (model.stop_reason_, best < model.n_iter_) == ("no_progress", True)
    cut = novikoff.MultilayerPerceptron(learning_rate_init=0.02, max_iter=best, early_stopping=True)
    np.testing.assert_array_equal(cut.fit(X, y).predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize(
    ("options", "parameters"),
    [
        ({"algorithm": "adaline", "eta": 0.001}, {"eta0": 0.001}),
        ({"c": 0.5}, {"C": 0.5, "kernel": "linear"}),
        ({"algorithm": "svm", "kernel": "rbf"}, {"kernel": "rbf"}),
        ({"hidden": (9, 4), "l2": 0.01}, {"hidden_layer_sizes": (9, 4), "alpha": 0.01}),
    ],
)
def test_a_raw_table_gives_one_model_by_either_way(options, parameters):
    frame = pandas.read_csv(EXAMPLES / "loans.csv")
    model = novikoff.train(frame, **options)
    assert parameters.items() <= model.get_params().items()
    X, y = frame.drop(columns="approved"), frame["approved"]
    scores = pickle.loads(pickle.dumps(model)).decision_function(X)
    assert model.score(X, y) > 0.8
    np.testing.assert_array_equal(model.fit(X, y).decision_function(X), scores)
