"""The scorecard's quality and speed on real tables, beside the peers', all with their defaults."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas
from interpret.glassbox import ExplainableBoostingClassifier
from optbinning import BinningProcess
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import novikoff
from bench import public_data
from bench.harness import Row, Settings, Timing, measure


def logistic(_: pandas.DataFrame) -> Any:
    numbers = (
        make_pipeline(SimpleImputer(), StandardScaler()),
        make_column_selector(dtype_include="number"),
    )
    encoder = make_column_transformer(numbers, remainder=OneHotEncoder(handle_unknown="ignore"))
    return make_pipeline(encoder, LogisticRegression(max_iter=1000))


def _optbinning(X: pandas.DataFrame) -> Any:
    words = list(X.select_dtypes(exclude="number"))
    binning = BinningProcess(list(X), categorical_variables=words)
    return make_pipeline(binning, LogisticRegression(max_iter=1000))


LEARNERS: dict[str, Callable[[pandas.DataFrame], Any]] = {
    "Scorecard": lambda _: novikoff.Scorecard(),
    "With bands": lambda _: novikoff.Scorecard(bands=True),
    "Logistic regression": logistic,
    "Boosting": lambda _: HistGradientBoostingClassifier(random_state=0),
    "EBM": lambda _: ExplainableBoostingClassifier(interactions=0, n_jobs=-1),
    "optbinning": _optbinning,
}
# What the scorecard's fit must beat each peer's by. Its predictions must beat boosting's tenfold.
TARGETS = {"Logistic regression": 2, "Boosting": 5, "EBM": 100, "optbinning": 2}


def _speed_rows(
    name: str, fits: dict[str, Timing], rows: int, test: pandas.DataFrame, settings: Settings
) -> Iterator[Row]:
    ours = fits["Scorecard"]
    for peer, target in TARGETS.items():
        yield Row("Scorecard", f"fit {name}, {rows:,} rows", peer, ours, fits[peer], target)
    sides = (ours, fits["Boosting"])
    ours, theirs = (measure(partial(side.result.predict_proba, test), settings) for side in sides)
    yield Row("Scorecard", f"predict {name}, {len(test):,} rows", "Boosting", ours, theirs, 10)


def scorecards(settings: Settings) -> Iterator[Row]:
    print(f"| AUC x 100 (log loss) | {' | '.join(LEARNERS)} |\n|---|{'--:|' * len(LEARNERS)}")

    def show(name: str, figures: Any) -> None:
        cells = [f"{100 * area:.1f} ({loss:.3f})" for area, loss in figures]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    warnings.filterwarnings("ignore", "Missing values detected")
    means, rows = [], []
    for name in public_data.SCORECARD_TABLES:
        folds = list(public_data.scorecard_folds(name))
        is_timed = len(folds) == 1
        once = settings if is_timed else Settings(1, settings.seed, 0, settings.folder)
        figures = []
        for X, y, test_X, test_y in folds:
            fits = {
                learner: measure(partial(make(X).fit, X, y), once)
                for learner, make in LEARNERS.items()
            }
            predicted = [fit.result.predict_proba(test_X)[:, 1] for fit in fits.values()]
            figures.append([(roc_auc_score(test_y, p), log_loss(test_y, p)) for p in predicted])
        if is_timed:
            rows += _speed_rows(name, fits, len(X), pandas.concat([X, test_X]), settings)
        means.append(np.mean(figures, axis=0))
        show(name, means[-1])
    show("Mean", np.mean(means, axis=0))
    print()
    yield from rows
