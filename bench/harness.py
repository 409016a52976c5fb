"""Times one piece of work on both sides, in the same run."""

from __future__ import annotations

import functools
import gc
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build" / "novikoff"


@dataclass(frozen=True)
class Settings:
    # Multiplies the number of rows.
    scale: float
    seed: int
    # Each side repeats its work for about this long, and its best time counts.
    seconds: float
    folder: Path

    def rows(self, count: int) -> int:
        return max(100, int(count * self.scale))

    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


@dataclass
class Timing:
    seconds: float
    # Above what the process held before; for a program, all of it.
    peak_mb: float
    result: Any


@dataclass
class Row:
    case: str
    work: str
    peer: str
    ours: Timing
    theirs: Timing
    target: float = 1
    agreement: str = ""
    # Our rate, as a share of what the machine can do.
    share: str = ""

    @property
    def ratio(self) -> float:
        return self.theirs.seconds / self.ours.seconds


Case = Callable[[Settings], Iterator[Row]]


@dataclass
class Finished:
    """What a program printed, and the most memory that it held."""

    output: str
    peak_mb: float
    fields: dict[str, Any] = field(default_factory=dict)


def _status_mb(name: str) -> float:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(name)) / 1024


def measure(work: Callable[[], Any], settings: Settings, times: float = 1) -> Timing:
    """The best time of several. `times` extrapolates from a part of the work."""
    gc.collect()
    # This resets the process's peak.
    Path("/proc/self/clear_refs").write_text("5")
    before = _status_mb("VmRSS")
    best, runs, start = float("inf"), 0, time.perf_counter()
    while runs == 0 or (time.perf_counter() - start < settings.seconds and runs < 20_000):
        result = None
        begin = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - begin)
        if runs == 0:
            peak = _status_mb("VmHWM") - before
        runs += 1
    return Timing(best * times, result.peak_mb if isinstance(result, Finished) else peak, result)


def run(*command: Any) -> Finished:
    """Run a program under GNU time. A child of this large process would inherit its peak."""
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *map(str, command)], capture_output=True, text=True
    )
    if done.returncode != 0:
        raise RuntimeError(f"{command} failed: {done.stderr}")
    return Finished(done.stdout, int(done.stderr.split()[-1]) / 1024)


def novikoff_json(*arguments: Any) -> Finished:
    finished = run(PROGRAM, *arguments, "--json")
    finished.fields = json.loads(finished.output)
    return finished


def require_equal(ours: Any, theirs: Any, what: str) -> str:
    if not np.allclose(ours, theirs, rtol=1e-9, atol=1e-9):
        raise AssertionError(f"the {what} differ from the peer's")
    return f"same {what}"


def both_accuracies(ours: float, theirs: float) -> str:
    return f"accuracy {ours:.1%} / {theirs:.1%}"


@functools.cache
class Machine:
    """One core's memory bandwidth and matrix-product rate, as NumPy reaches them."""

    def __init__(self, settings: Settings) -> None:
        values = np.ones((1 << 20, 128), np.float32)
        square = np.ones((1500, 1500), np.float32)
        with threadpool_limits(1):
            self.bytes_per_second = values.nbytes / measure(values.max, settings).seconds
            self.flops = 2 * 1500**3 / measure(lambda: square @ square, settings).seconds

    def of_bandwidth(self, size: float, timing: Timing, cores: int = 1) -> str:
        return f"{size / timing.seconds / self.bytes_per_second / cores:.0%} of bandwidth"

    def of_products(self, flops: float, timing: Timing, cores: int = 1) -> str:
        return f"{flops / timing.seconds / self.flops / cores:.0%} of product rate"
