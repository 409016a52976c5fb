"""The results as a Markdown table and as a chart."""

from __future__ import annotations

import html
import math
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


def chart(rows: list[Row]) -> str:
    """Bars on a logarithmic scale, with a tick at each target."""
    left, decade, step, top = 560, 110, 22, 44
    bottom = top + step * len(rows)

    def across(value: float) -> float:
        return round(left + decade * math.log10(max(value, 1)), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 960 {bottom + 10}" '
        'font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="{left}" y="16">Times faster than the peer. A black tick is the target.</text>',
    ]
    for value in (1, 10, 100, 1000):
        parts.append(f'<path d="M{across(value)} {top - 4}V{bottom}" stroke="#ddd"/>')
        parts.append(f'<text x="{across(value)}" y="36" text-anchor="middle">{value}x</text>')
    for index, row in enumerate(rows):
        y = top + step * index
        name = html.escape(f"{row.case} {row.work} ({row.peer.split(',')[0]})")
        colour = "#2a6fb0" if row.ratio >= row.target else "#d9822b"
        parts += [
            f'<text x="{left - 8}" y="{y + 14}" text-anchor="end">{name}</text>',
            f'<path d="M{left} {y + 10}H{across(row.ratio)}" stroke="{colour}" stroke-width="14"/>',
            f'<path d="M{across(row.target)} {y}v20" stroke="#000" stroke-width="2"/>',
            f'<text x="{across(max(row.ratio, row.target)) + 6}" y="{y + 14}">{ratio(row)}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
