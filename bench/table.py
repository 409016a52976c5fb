"""The results as a Markdown table."""

from __future__ import annotations

import os
import re
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from bench.harness import Row
from novikoff import _core

HEADING = (
    "| Case | Work | Peer | Ours | Theirs | Ratio | Target | Peak MB, ours / theirs "
    "| Results, ours / theirs | Share of the limit |\n|---|---|---|--:|--:|--:|--:|--:|---|---|"
)
PEERS = (
    *("scikit-learn", "numpy", "scipy", "polars", "pandas", "mlpack", "vowpalwabbit", "dask-ml"),
    *("interpret-core", "optbinning", "python-crfsuite", "nltk", "numba", "fasttext-wheel"),
)


def describe(machine: Any) -> str:
    model = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or ["?"]
    versions = {found.name: found.version for found in distributions()}
    return (
        f"{model[0]}, {len(os.sched_getaffinity(0))} cores, {_core.instruction_set()}. One core "
        f"reads {machine.bytes_per_second / 1e9:.0f} GB/s and multiplies float32 matrices at "
        f"{machine.flops / 1e9:.0f} GFLOP/s.\n"
        + ", ".join(f"{name} {versions[name]}" for name in PEERS if name in versions)
    )


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}" if seconds < 1000 else f"{seconds:.0f} s"
    return f"{seconds * 1e6:.3g} µs"


def ratio(row: Row) -> str:
    return f"{row.ratio:.0f}x" if row.ratio >= 30 else f"{row.ratio:.1f}x"


def line(row: Row) -> str:
    cells = [
        row.case,
        row.work,
        row.peer,
        duration(row.ours.seconds),
        duration(row.theirs.seconds),
        f"**{ratio(row)}**",
        f"{row.target:g}x" + ("" if row.ratio >= row.target else " missed"),
        f"{row.ours.peak_mb:.0f} / {row.theirs.peak_mb:.0f}",
        row.agreement,
        row.share,
    ]
    return f"| {' | '.join(cells)} |"
