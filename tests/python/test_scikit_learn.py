"""The estimators inside scikit-learn, and Perceptron against scikit-learn's own."""

import inspect
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import linear_model
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import novikoff

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def expected_failures(estimator):
    reason = "a weight scales one update, which is not the same as meeting the row twice"
    return {
        f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse")
    }


@parametrize_with_checks(
    [
        novikoff.Scorecard(),
        novikoff.Perceptron(),
        novikoff.AveragedPerceptron(),
        novikoff.PocketPerceptron(),
        novikoff.VotedPerceptron(),
        novikoff.KernelPerceptron(),
        novikoff.KernelPerceptron(kernel="precomputed"),
        novikoff.Adaline(),
        novikoff.SupportVectorMachine(),
        novikoff.SupportVectorMachine(kernel="rbf"),
        novikoff.MultilayerPerceptron(),
        novikoff.FewestErrorsClassifier(max_updates=20_000),
    ],
    expected_failed_checks=expected_failures,
)
def test_check_estimator(estimator, check):
    check(estimator)


def test_pipeline_grid_search_and_calibration():
    X, y = load_iris(return_X_y=True)
    pipeline = make_pipeline(StandardScaler(), novikoff.Perceptron())
    search = GridSearchCV(pipeline, {"perceptron__penalty": [None, "l1"]}, n_jobs=2).fit(X, y)
    assert search.best_score_ > 0.75
    probabilities = CalibratedClassifierCV(novikoff.KernelPerceptron()).fit(X, y).predict_proba(X)
    assert (probabilities.argmax(axis=1) == y).mean() > 0.95


def test_it_has_all_of_scikit_learns_interface():
    X, y = load_iris(return_X_y=True)
    ours, theirs = novikoff.Perceptron(), linear_model.Perceptron()
    assert ours.get_params() == theirs.get_params()
    for name in (
        "fit",
        "partial_fit",
        "predict",
        "decision_function",
        "score",
        "sparsify",
        "densify",
    ):
        signatures = (
            list(inspect.signature(getattr(one, name)).parameters) for one in (ours, theirs)
        )
        assert next(signatures) == next(signatures)
    fitted = {name for name in vars(theirs.fit(X, y)) if name[-1] == "_" and name[0] != "_"}
    assert fitted <= set(vars(ours.fit(X, y)))


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(
    seed=st.integers(0, 10**6),
    classes=st.integers(2, 4),
    weighted=st.booleans(),
    start=st.sampled_from(["zero", "given", "warm"]),
    parameters=st.fixed_dictionaries(
        {
            "penalty": st.sampled_from([None, "l1", "l2", "elasticnet"]),
            "alpha": st.sampled_from([0, 1e-4, 1e-2]),
            "l1_ratio": st.floats(0, 1),
            "fit_intercept": st.booleans(),
            "max_iter": st.integers(1, 12),
            "eta0": st.sampled_from([0.1, 1, 2.5]),
            "class_weight": st.sampled_from([None, "balanced", {0: 2.5, 1: 0.5}]),
            "early_stopping": st.booleans(),
        }
    ),
)
def test_coefficients_equal_scikit_learns(seed, classes, weighted, start, parameters):
    random = np.random.default_rng(seed)
    X = random.standard_normal((60, random.integers(1, 20)))
    y = random.permutation(np.arange(60) % classes)
    X[:, 0] += y
    arguments = {}
    if weighted:
        arguments["sample_weight"] = random.choice([0, 0.7, 1.3, 2.1], 60, p=[0.05, 0.35, 0.3, 0.3])
    planes = 1 if classes == 2 else classes
    init = (random.standard_normal((planes, X.shape[1])), random.standard_normal(planes))
    models = []
    for kind in (novikoff.Perceptron, linear_model.Perceptron):
        model = kind(shuffle=False, tol=None, warm_start=start == "warm", **parameters)
        if start == "warm":
            model.fit(X[::-1] / 3, y[::-1])
        models.append(
            model.fit(X, y, *[part.copy() for part in init if start == "given"], **arguments)
        )
    np.testing.assert_allclose(models[0].coef_, models[1].coef_, rtol=1e-9, atol=1e-9)
    np.testing.assert_allclose(models[0].intercept_, models[1].intercept_, rtol=1e-9, atol=1e-9)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 10**6), classes=st.integers(2, 5), passes=st.integers(1, 30))
def test_integer_data_gives_exactly_scikit_learns_model(seed, classes, passes):
    random = np.random.default_rng(seed)
    X = random.integers(-1, 2, (40, random.integers(1, 12))).astype(float)
    y = np.arange(40) % classes
    ours, theirs = (
        kind(shuffle=False, tol=None, max_iter=passes).fit(X, y)
        for kind in (novikoff.Perceptron, linear_model.Perceptron)
    )
    np.testing.assert_array_equal(ours.coef_, theirs.coef_)
    np.testing.assert_array_equal(ours.decision_function(X), theirs.decision_function(X))
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))


@pytest.mark.parametrize("early_stopping", [False, True])
@pytest.mark.parametrize("classes", [2, 3])
def test_tol_stops_inseparable_data_where_scikit_learn_does(early_stopping, classes):
    for seed in range(10):
        random = np.random.default_rng(seed)
        X, y = random.standard_normal((300, 5)), np.arange(300) % classes
        ours, theirs = (
            kind(shuffle=False, eta0=0.5, early_stopping=early_stopping).fit(X + y[:, None], y)
            for kind in (novikoff.Perceptron, linear_model.Perceptron)
        )
        assert (ours.n_iter_, ours.t_, ours.stop_reason_) == (
            theirs.n_iter_,
            theirs.t_,
            "no_progress",
        )
        np.testing.assert_allclose(ours.coef_, theirs.coef_)


def test_tol_does_not_cut_a_cheap_separable_run_short():
    for seed in range(30):
        random = np.random.default_rng(seed)
        X = random.standard_normal((100, 3))
        scores = X @ random.standard_normal(3) + 0.5
        X, y = X[abs(scores) > 0.05], scores[abs(scores) > 0.05] > 0
        model = novikoff.Perceptron().fit(X, y)
        assert (model.score(X, y), model.stop_reason_) == (1, "converged")


def test_max_iter_warns_only_if_errors_are_left():
    with pytest.warns(ConvergenceWarning, match="errors left"):
        novikoff.Perceptron(tol=None, max_iter=3).fit(
            [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
        )
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert novikoff.Perceptron(max_iter=1).fit([[-1], [1]], [0, 1]).stop_reason_ == "max_epochs"


@pytest.mark.parametrize("parameters", [{}, {"eta0": 0.3}, {"penalty": "l1", "alpha": 0.01}])
def test_warm_starts_add_up_to_one_fit(parameters):
    random = np.random.default_rng(0)
    X, y = random.standard_normal((200, 5)), random.integers(0, 3, 200)
    stepwise = novikoff.Perceptron(max_iter=1, tol=None, warm_start=True, **parameters)
    for _ in range(6):
        stepwise.fit(X, y)
    whole = novikoff.Perceptron(max_iter=6, tol=None, **parameters).fit(X, y)
    assert np.array_equal(stepwise.coef_, whole.coef_)
