"""novikoff.dask on local worker processes, against itself and against dask-ml."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import dask.array
import numpy as np
from dask_ml.wrappers import Incremental
from distributed import Client, wait
from sklearn.linear_model import Perceptron

import novikoff
import novikoff.dask
from bench.harness import Row, Settings, both_accuracies, measure

PASSES, PARTITIONS, COLUMNS = 5, 16, 50


def _rows(settings: Settings) -> tuple[Any, Any]:
    rows = settings.rows(32_000_000)
    random = dask.array.random.default_rng(settings.seed)
    X = random.standard_normal(
        (rows, COLUMNS), chunks=(-(-rows // PARTITIONS), -1), dtype=np.float32
    )
    normal = settings.random().standard_normal(COLUMNS).astype(np.float32)
    flips = random.random(rows, chunks=X.chunks[:1]) < 0.05
    y = ((X.map_blocks(np.dot, normal, drop_axis=1, dtype=np.float32) > 0) ^ flips).astype(np.int8)
    X, y = dask.persist(X, y)
    wait([X, y])
    return X, y


def _incremental(X: Any, y: Any) -> Any:
    model = Incremental(Perceptron(), shuffle_blocks=False, assume_equal_chunks=True)
    for _ in range(PASSES):
        model.partial_fit(X, y, classes=[0, 1])
    return model.estimator_


def cluster(settings: Settings) -> Iterator[Row]:
    settings = replace(settings, seconds=max(settings.seconds, 10))
    ours = {}
    for workers in (1, 2):
        options = {"host": "127.0.0.1", "dashboard_address": None, "memory_limit": 0}
        with Client(n_workers=workers, threads_per_worker=1, **options):
            X, y = _rows(settings)
            estimator = novikoff.Perceptron(max_iter=PASSES)
            ours[workers] = measure(lambda: novikoff.dask.fit(estimator, X, y), settings)  # noqa: B023
            if workers == 2:
                theirs = measure(lambda: _incremental(X, y), settings)  # noqa: B023
                sample = dask.compute(X[:100_000], y[:100_000])
    work = f"{PASSES} shuffled passes, {X.shape[0]:,} x {COLUMNS} float32, two workers"
    same = (
        "same weights"
        if np.array_equal(ours[1].result.coef_, ours[2].result.coef_)
        else "DIFFERENT weights"
    )
    yield Row("Dask", work, "ourselves on one worker", ours[2], ours[1], 1.7, same)
    agreement = both_accuracies(ours[2].result.score(*sample), theirs.result.score(*sample))
    yield Row("Dask", work, "dask-ml `Incremental`", ours[2], theirs, 5, agreement)
