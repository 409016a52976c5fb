"""Runs the cases that are named, or S1 to S10, and prints a row for each comparison."""

from __future__ import annotations

import argparse
import importlib
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

from sklearn.exceptions import ConvergenceWarning

from bench import table
from bench.harness import Case, Machine, Settings
from novikoff import DataWarning

MODULES = {
    **{f"s{number}": "from_files" if number in (8, 9) else "in_memory" for number in range(1, 11)},
    **dict.fromkeys(("loops", "kernels", "raw"), "strongest"),
    "descendants": "descendants",
    "paths": "fast_paths",
    "frames": "frames",
    "workbooks": "workbooks",
    "wide": "wide",
    "real": "wide_real",
    "memory": "memory",
    "accuracy": "quality",
    "fewest": "fewest_errors",
    "scorecards": "scorecards",
    "sequences": "sequences",
    "texts": "texts",
    "cluster": "cluster",
    "cpp": "wide",
    "gpu": "gpu",
    "threads": "gpu",
}


def find_case(name: str) -> Case:
    case: Case = getattr(importlib.import_module(f"bench.{MODULES[name]}"), name)
    return case


def main() -> None:
    parser = argparse.ArgumentParser(prog="./check bench", description=__doc__)
    parser.add_argument("cases", nargs="*", type=str.lower, help=f"any of {', '.join(MODULES)}")
    parser.add_argument("--quick", action="store_true", help="half the rows, and fewer repeats")
    parser.add_argument("--scale", type=float, help="multiply the number of rows")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    names = arguments.cases or [name for name in MODULES if name[1:].isdigit()]
    if unknown := set(names) - set(MODULES):
        parser.error(f"there is no case {', '.join(unknown)}")

    warnings.simplefilter("ignore", ConvergenceWarning)
    warnings.simplefilter("ignore", DataWarning)
    scale = arguments.scale or (0.5 if arguments.quick else 1)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(scale, arguments.seed, 0.7 if arguments.quick else 2.5, Path(folder))
        print(table.describe(Machine(settings)), end="\n\n")
        for name in names:
            for row in find_case(name)(settings):
                if not rows:
                    print(table.HEADING)
                # The results can be large, and are of no more use.
                ours, theirs = (replace(side, result=None) for side in (row.ours, row.theirs))
                rows.append(replace(row, ours=ours, theirs=theirs))
                print(table.line(row), flush=True)
    if rows:
        print(f"\n{sum(row.ratio >= row.target for row in rows)} of {len(rows)} targets met")


if __name__ == "__main__":
    main()
