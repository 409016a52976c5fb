"""A scorecard over partitions.

All partitions are encoded and surveyed side by side. The updates are sequential, so the small state
of training travels from one partition to the next, and the model is as good as on one machine.
"""

from __future__ import annotations

import functools
import warnings
from typing import Any

import dask
import numpy as np
import pandas
from dask.delayed import Delayed, delayed
from numpy.typing import NDArray
from scipy import sparse

from novikoff import _core, _inputs, _sources
from novikoff._messages import DataWarning
from novikoff._scorecard import Scorecard
from novikoff.dask import _partitions
from novikoff.dask._partitions import Partition

Options = dict[str, Any]

# The columns' types are found from about so many rows.
_SAMPLED_ROWS = 100_000


def fit_scorecard(estimator: Scorecard, X: Any, y: Any, sample_weight: Any) -> Scorecard:
    """As `fit`."""
    pilot, sample = _fit_columns(_partitions.whole_rows(X))
    is_raw = pilot._model.source == "table"
    encode = functools.partial(_cells_of, pilot._model) if is_raw else _inputs.as_matrix
    parts, classes = _partitions.load(X, y, sample_weight, encode)
    count = len(classes)
    pilot.set_params(**estimator.get_params())
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        features = pilot._features(sample)
    options = pilot._options() | pilot._data_options(
        features, classes, lambda: _partitions.class_rows(parts, count)
    )

    parts, state, sizes = _start(parts, count, options)
    while state.has_rounds_left:
        survey = _survey_all(parts, state, count)
        state = state.begin_round(survey, options)
        while due := state.visits_due:
            chain = delayed(state, traverse=False)
            for part, size in zip(parts, sizes, strict=True):
                if visits := min(due, size):
                    chain = delayed(_visit)(part, chain, visits, count, options)
                    due -= visits
            state = chain.compute()

    result = state.result(survey, options)
    pilot._adopt(result[0].with_schema_of(pilot._model), classes)
    pilot._record(result)
    estimator.__dict__ = pilot.__dict__
    return estimator


def _fit_columns(X: Any) -> tuple[Scorecard, Any]:
    """An estimator that knows the columns and nothing of the labels, and the rows that it saw."""
    blocks = _partitions.blocks_of(X, X)
    if not hasattr(X, "columns"):
        sample = np.zeros((2, X.shape[1]))
        return _pilot(sample), sample
    most = _SAMPLED_ROWS // len(blocks) + 1
    sample = pandas.concat(dask.compute(*(block.head(most) for block in blocks)))
    pilot = _pilot(sample)
    positions = [j for j, (_, role) in enumerate(pilot._model.columns) if role == "category"]
    if not positions:
        return pilot, sample
    # The sample lacks the rare categories, so the first row of each joins it.
    firsts = functools.partial(_first_of_each, positions)
    found = _partitions.merge_in_tree([delayed(firsts)(block) for block in blocks], firsts)
    sample = pandas.concat([sample, found.compute()])
    sample = sample.astype(dict.fromkeys(sample.columns[positions], "category"))
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        return _pilot(sample), sample


def _pilot(sample: Any) -> Scorecard:
    with warnings.catch_warnings():
        # The counts in that note would be the sample's.
        warnings.filterwarnings("ignore", r"\d+ missing value", DataWarning)
        labels = np.random.RandomState(0).permutation(len(sample)) % 2
        return Scorecard(max_iter=1).fit(sample, labels)


def _first_of_each(positions: list[int], *frames: pandas.DataFrame) -> pandas.DataFrame:
    frame = pandas.concat(frames)
    return frame[~np.all([frame.iloc[:, j].duplicated() for j in positions], axis=0)]


def _cells_of(model: _core.Model, frame: pandas.DataFrame) -> Any:
    cells: Any = _core.cells_for(model, _sources.source_of(frame))
    if not isinstance(cells, tuple):
        return cells
    # A column of text makes them sparse.
    return sparse.csr_array(cells[:3], shape=(len(cells[2]) - 1, cells[3]))


def _start(
    parts: list[Delayed], count: int, options: Options
) -> tuple[list[Delayed], _core.CardState, list[int]]:
    """Partitions that are each a fair sample, the first state, and their rows that have weight."""
    summaries = [delayed(_summarize)(part, k, count, options) for k, part in enumerate(parts)]
    whole = _partitions.merge_in_tree(summaries, _partitions.merged).compute()
    state = whole.start(options)
    shared = delayed(state, traverse=False)
    spreads = dask.compute(*(delayed(_spread_of)(part, shared, count) for part in parts))
    own = [spread for spread in spreads if spread is not None]
    totals = np.sum(own, axis=0)
    if any(_is_skewed(spread, totals) for spread in own):
        parts = _partitions.redistribute(parts, options["random_state"])
    return parts, state, list(dask.compute(*map(delayed(_size_of), parts)))


def _summarize(
    part: Partition, number: int, count: int, options: Options
) -> _core.CardSummary | None:
    if len(part.codes) == 0:
        return None
    try:
        return part.with_data(count, lambda data: _core.summarize_card(data, options))
    except ValueError as error:
        raise ValueError(f"In partition {number}, {error}") from error


def _size_of(part: Partition) -> int:
    return len(part.codes) if part.weights is None else int(np.count_nonzero(part.weights))


def _spread_of(part: Partition, state: _core.CardState, count: int) -> NDArray[Any] | None:
    """The rows of each class and on each line, and last all the rows, whatever their weights."""
    if len(part.codes) == 0:
        return None
    lines = state.survey(part._replace(weights=None).with_data(count, state.survey_sums)).masses()
    return np.concatenate([_partitions.count_classes(part, count), lines])


def _is_skewed(own: NDArray[Any], totals: NDArray[Any]) -> bool:
    """Whether a partition's shares differ from the whole's by more than chance."""
    shares = totals / totals[-1]
    allowed = (0.05 + 5 / np.sqrt(own[-1] + 1)) * np.sqrt(np.abs(shares * (1 - shares)))
    return bool((np.abs(own - shares * own[-1]) > allowed * own[-1] + 5).any())


def _sums_of(part: Partition, state: _core.CardState, count: int) -> NDArray[np.float64] | int:
    return part.with_data(count, state.survey_sums) if len(part.codes) else 0


def _survey_all(parts: list[Delayed], state: _core.CardState, count: int) -> _core.Survey:
    shared = delayed(state, traverse=False)
    sums = [delayed(_sums_of)(part, shared, count) for part in parts]
    return state.survey(_partitions.merge_in_tree(sums, lambda *each: sum(each)).compute())


def _visit(
    part: Partition, state: _core.CardState, visits: int, count: int, options: Options
) -> _core.CardState:
    return part.with_data(count, lambda data: state.visit(data, visits, options))
