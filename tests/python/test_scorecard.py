"""Scorecard: its probabilities against the truth and against logistic regression, and its card."""

import pickle

import numpy as np
import pandas
import polars
import pytest
from scipy import sparse
from scipy.special import expit, softmax
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

import novikoff
from bench import public_data
from messy_tables import write_messy_tables
from support import EXAMPLES, fields, run, shared

pytestmark = pytest.mark.filterwarnings("ignore::novikoff.DataWarning")

LOANS = pandas.read_csv(EXAMPLES / "loans.csv")
X, Y = LOANS.drop(columns="approved"), LOANS["approved"]


def bent_table(random, rows):
    """A frame with gaps and words, and each row's true probability."""
    a, b, c = random.standard_normal((3, rows))
    town, is_gap = random.integers(0, 12, rows), random.random(rows) < 0.1
    odds = np.sin(2 * a) + 0.5 * b + np.where(is_gap, 1, np.abs(c)) + 0.2 * town - 3
    columns = {
        "a": a,
        "b": np.exp(b),
        "c": np.where(is_gap, np.nan, c),
        "noise": random.random(rows),
    }
    return pandas.DataFrame(columns).assign(town=[f"t{k}" for k in town]), expit(odds)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_probabilities_are_true(seed, class_weight):
    random = np.random.default_rng(seed)
    (frame, truth), (test, expected) = (bent_table(random, 20_000) for _ in range(2))
    card = novikoff.Scorecard(class_weight=class_weight).fit(frame, random.random(20_000) < truth)
    assert np.abs(card.predict_proba(test)[:, 1] - expected).mean() < 0.02


def test_probabilities_of_several_classes_are_true():
    random = np.random.default_rng(1)
    rows = random.standard_normal((20_000, 3))
    truth = softmax(np.column_stack([rows[:, 0], np.abs(rows[:, 1]), -rows[:, 2]]), axis=1)
    labels = (random.random((20_000, 1)) > truth.cumsum(axis=1)).sum(axis=1)
    predicted = novikoff.Scorecard().fit(rows, labels).predict_proba(rows)
    assert np.abs(predicted - truth).mean() < 0.02
    np.testing.assert_allclose(predicted.sum(axis=1), 1)


@pytest.mark.parametrize("seed", range(3))
def test_without_a_bend_it_is_logistic_regression(seed):
    random = np.random.default_rng(seed)
    rows = random.standard_normal((3000, 5))
    labels = random.random(3000) < expit(rows @ [1, -1, 0.5, 0.3, 0])
    ours, theirs = (
        learner.fit(rows, labels).predict_proba(rows)
        for learner in (novikoff.Scorecard(), LogisticRegression())
    )
    assert np.abs(ours - theirs).mean() < 0.01


@pytest.mark.parametrize("flipped", [0, 0.25])
def test_tf_idf_rows_lose_nothing_to_logistic_regression(flipped):
    random = np.random.default_rng(1)
    words = random.zipf(1.2, (6000, 30)) % 20_000
    counts = sparse.csr_array((np.ones(words.size), (np.arange(words.size) // 30, words.ravel())))
    rows = TfidfTransformer().fit_transform(counts)
    scores = rows @ random.standard_normal(rows.shape[1])
    labels = (scores > np.median(scores)) ^ (random.random(6000) < flipped)
    learners = [novikoff.Scorecard(), *(LogisticRegression(C=c) for c in (1, 10))]
    ours, *theirs = (
        log_loss(labels[4000:], learner.fit(rows[:4000], labels[:4000]).predict_proba(rows[4000:]))
        for learner in learners
    )
    assert ours < min(theirs) + 0.03


@pytest.mark.parametrize("seed", range(8))
def test_a_messy_table_gives_one_card_everywhere(seed, tmp_path, model):
    table, rows = tmp_path / "table.csv", tmp_path / "rows.csv"
    write_messy_tables(seed, table, rows)
    run("train", table, "-o", model)
    expected = fields("predict", model, rows)["scores"]
    for read in pandas.read_csv, lambda path: polars.read_csv(path, infer_schema_length=None):
        frame = read(table)
        fitted = novikoff.Scorecard().fit(frame[list(frame.columns)[:-1]], frame["outcome"])
        for card in fitted, novikoff.train(frame), pickle.loads(pickle.dumps(fitted)):
            assert card.decision_function(read(rows)).tolist() == expected


def test_the_table_and_the_reasons_are_the_model():
    card = novikoff.Scorecard(cost={"no": 3}, increasing="income", decreasing=[3]).fit(X, Y)
    assert card.threshold_ == pytest.approx(0.75)
    assert (card.table_.groupby("column")["rows"].sum() == len(X)).all()
    assert card.table_["importance"].is_monotonic_decreasing
    totals = np.full(len(X), card.base_points_)
    for name, lines in card.table_.groupby("column"):
        curve = lines.dropna(subset="knot")
        points = X[name].astype(object).fillna("(missing)").map(lines.set_index("value")["points"])
        if len(curve):
            points = np.where(X[name].isna(), points, np.interp(X[name], curve.knot, curve.points))
        totals += points
    np.testing.assert_allclose(card.predict_proba(X)[:, 1], expit(totals))

    reasons, parts = card.reasons(X[5:], 2), card.explain(X[5:])
    is_refused = card.predict(X[5:]) == "no"
    assert reasons.index.equals(X.index[5:])
    assert reasons["reason_1"].equals(parts.idxmax(axis=1).where(~is_refused, parts.idxmin(axis=1)))


def test_it_ranks_loans_as_well_as_boosting():
    shared("README.md")

    def figures(card):
        return np.mean(
            [
                np.mean(
                    [
                        [score(b, card.fit(X, y).predict_proba(A)[:, 1]) for score in scores]
                        for X, y, A, b in public_data.scorecard_folds(name)
                    ],
                    axis=0,
                )
                for name in public_data.SCORECARD_TABLES
            ],
            axis=0,
        )

    scores = roc_auc_score, log_loss
    area, loss = figures(novikoff.Scorecard())
    # HistGradientBoostingClassifier's, on the same folds.
    assert (area > 0.835, loss < 0.424) == (True, True)
    assert figures(novikoff.Scorecard(bands=True))[0] > area - 0.01


def test_a_position_is_never_taken_for_a_name():
    frame = pandas.DataFrame(
        np.random.default_rng(1).standard_normal((2000, 2)), columns=["2", "1"]
    )
    table = novikoff.Scorecard(increasing=[0]).fit(frame, frame["2"].abs() > 1).table_
    assert table.query("column == '2'")["points"].is_monotonic_increasing
    with pytest.raises(ValueError, match="increasing has 2, which"):
        novikoff.Scorecard(increasing=2).fit(frame, frame["2"] > 1)


@pytest.mark.parametrize(
    "options",
    [
        {"increasing": [3], "decreasing": ["debt"], "cost": {"no": 3}, "bands": True},
        {"label": "employment", "cost": {"unemployed": 5}},
    ],
)
def test_a_clone_of_a_trained_or_loaded_card_fits_the_same_card(options, model):
    rows = LOANS.drop(columns=options.get("label", "approved"))
    for card in novikoff.train(LOANS, output=model, **options), novikoff.load(model):
        refitted = clone(card).fit(rows, LOANS[options.get("label", "approved")])
        np.testing.assert_allclose(refitted.decision_function(rows), card.decision_function(LOANS))


def test_a_drift_among_many_categories_is_seen_in_a_long_table():
    random = np.random.default_rng(0)
    names = np.array([f"k{k}" for k in range(1000)])

    def frame(rows, shares):
        codes = random.choice(1000, rows, p=shares / shares.sum())
        return pandas.DataFrame({"kind": pandas.Categorical.from_codes(codes, names)})

    card = novikoff.Scorecard().fit(frame(200_000, np.ones(1000)), np.arange(200_000) % 2)
    # Half of the categories have 78% of the rows, which is an index of 0.35.
    with pytest.warns(novikoff.DataWarning, match="drifted"):
        card.predict(frame(500_000, np.repeat([0.78, 0.22], 500)))


def test_explain_keeps_the_place_of_an_empty_row(write):
    card = novikoff.Scorecard().fit(X, Y)
    lines = X.head(3).to_csv(index=False).splitlines()
    lines.insert(2, "," * (X.shape[1] - 1))
    parts = card.explain(write("\n".join(lines)))
    assert parts.iloc[1].isna().all()
    assert np.array_equal(parts.drop(index=1), card.explain(X.head(3)))


def test_renamed_classes_count_after_a_prediction(write):
    rows = np.random.default_rng(0).normal(size=(50, 2)).round(3)
    card = novikoff.Scorecard().fit(rows, np.where(rows[:, 0] > 0, "b", "a"))
    card.predict(rows)
    card.classes_ = np.array(["cat", "dog"])
    assert card.predict(write("-2,0,cat\n2,0,dog\n")).tolist() == ["cat", "dog"]


@pytest.mark.parametrize("share", [0.05, 0.85])
def test_a_large_table_gives_one_card_whether_dense_or_sparse(share):
    """With more than 20 million non-zeros, it is trained in batches."""
    random = np.random.default_rng(1)
    X = random.integers(1, 5, (250_000, 100), np.int8) * (
        random.random((250_000, 100), "f") < share
    )
    y = X[:, :20].sum(axis=1) > X[:, 20:40].sum(axis=1)
    X, y = X[np.argsort(y)].astype(np.float32), np.sort(y)
    dense, csr = (novikoff.Scorecard().fit(rows, y) for rows in (X, sparse.csr_array(X)))
    np.testing.assert_array_equal(dense.coef_, csr.coef_)
    assert dense.score(X[::50], y[::50]) > 0.95
