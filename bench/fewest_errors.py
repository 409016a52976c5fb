"""The proved bound on training errors, beside a mixed-integer program in HiGHS."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import optimize, sparse
from scipy.io import arff
from sklearn.datasets import load_svmlight_file

from bench import public_data
from bench.harness import Row, Settings, novikoff_json

# The budgets to try after the default.
BUDGETS: dict[str, tuple[float, ...]] = {
    "haberman.csv": (),
    "hw1_18_train.dat": (),
    "caesarian.csv": (),
    "rice.arff": (1e12,),
    "pima-indians-diabetes.csv": (1e10, 1e12),
    "heart_scale": (1e11,),
}
PEER_SECONDS = 35


def _rows(path: Path) -> tuple[Any, Any]:
    if path.name == "heart_scale":
        X, y = load_svmlight_file(path)
        return X.toarray(), y
    if path.suffix == ".arff":
        table = np.array(arff.loadarff(path)[0].tolist())
    else:
        table = np.genfromtxt(path, delimiter="," if path.suffix == ".csv" else None)
        table = table[~np.isnan(table).any(axis=1)]
    return table[:, :-1].astype(float), table[:, -1]


def _highs(path: Path) -> str:
    """The big-M program. It asks for a small margin, so even its optimum would prove less."""
    X, y = _rows(path)
    Z = np.column_stack([(X - X.mean(axis=0)) / X.std(axis=0), np.ones(len(X))])
    Z *= np.where(y == y[0], 1, -1)[:, None]
    is_error = np.arange(Z.shape[1] + len(Z)) >= Z.shape[1]
    rows = sparse.hstack([Z, sparse.diags_array(np.abs(Z).sum(axis=1) + 1e-3)])
    result = optimize.milp(
        is_error.astype(float),
        constraints=optimize.LinearConstraint(rows, lb=1e-3),
        integrality=is_error,
        bounds=optimize.Bounds(np.where(is_error, 0, -1), 1),
        options={"time_limit": PEER_SECONDS},
    )
    return f"{result.fun:.0f} | {math.ceil(result.mip_dual_bound - 1e-6)}"


def fewest(_: Settings) -> Iterator[Row]:
    print("| Data | Pocket | `--budget` | Errors | Bound | Seconds | HiGHS: errors | Its bound |")
    print(f"|---|{'--:|' * 7}")
    for name, budgets in BUDGETS.items():
        path = public_data.FOLDER / name
        pocket = novikoff_json("train", path, "--algorithm", "pocket", "--max-updates", 100_000)
        for budget in (None, *budgets):
            options = () if budget is None else ("--budget", budget)
            start = time.perf_counter()
            found = novikoff_json("train", path, "--algorithm", "fewest-errors", *options).fields
            ours = f"{found['errors']} | {found['lower_bound']} | {time.perf_counter() - start:.2g}"
            if budget is None:
                size = f"{name}, {found['rows']:,} x {len(found['weights'])}"
                errors = pocket.fields["training_errors"]
                print(f"| {size} | {errors} | default | {ours} | {_highs(path)} |", flush=True)
            else:
                print(f"| | | {budget:.0e} | {ours} | | |", flush=True)
    yield from ()
