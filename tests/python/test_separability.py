"""Verdicts against SciPy's HiGHS, and margins against a planted one."""

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linprog

import novikoff


def highs_gap(X, y):
    """The largest least lead with every |weight| at most 1. It is 0 if nothing separates."""
    signed = np.column_stack([X, np.ones(len(X))]) * np.where(y, 1, -1)[:, None]
    width = signed.shape[1]
    constraints = np.column_stack([-signed, np.ones(len(X))])
    return -linprog([0] * width + [-1], constraints, np.zeros(len(X)), bounds=(-1, 1)).fun


def awkward_rows(random):
    rows, columns = random.integers(2, 40), random.integers(1, 9)
    kind = random.integers(4)
    if kind == 0:
        return random.standard_normal((rows, columns))
    if kind == 1:
        return random.standard_normal((rows // 4 + 2, 20))
    if kind == 2:
        # All on one line.
        return np.outer(random.integers(-9, 9, rows), random.integers(-3, 4, columns)) + 1.0
    return random.integers(0, 3, (rows, columns)).astype(float)


def test_verdicts_agree_with_highs():
    counts = {True: 0, False: 0}
    for seed in range(1500):
        random = np.random.default_rng(seed)
        X = awkward_rows(random)
        scores = X @ random.standard_normal(X.shape[1])
        y = (scores > np.median(scores)) ^ (random.random(len(X)) < random.choice([0, 0.2]))
        y[0], y[-1] = y[-1] if y.all() or not y.any() else y[0], y[-1] ^ (y.all() or not y.any())
        gap = highs_gap(X, y)
        if 1e-12 < gap < 1e-6:
            continue
        # Scaling a column by a power of two changes no verdict.
        scaled = X * 2.0 ** random.choice([0, 0, -30, 30], X.shape[1])
        result = novikoff.separability(sparse.csr_array(scaled) if seed % 3 == 0 else scaled, y)
        assert (result.separable, result.exact) == (gap > 1e-6, True), seed
        counts[result.separable] += 1
    assert min(counts.values()) > 400


@pytest.mark.parametrize("gap", [1e-2, 1e-5, 1e-9])
def test_a_planted_margin_is_found(gap):
    for seed in range(40):
        random = np.random.default_rng(seed)
        base = random.standard_normal((60, random.integers(1, 8)))
        # Each row has a twin across the plane through the origin, so no other does better.
        heights = np.concatenate([np.full(20, gap), gap + random.random(40)])
        X = np.vstack([np.column_stack([base, sign * heights]) for sign in (1, -1)])
        result = novikoff.separability(X, [1] * 60 + [0] * 60)
        assert result.separable
        assert result.margin == pytest.approx(gap, rel=1e-6)


def test_the_fields():
    result = novikoff.separability([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"])
    assert (result.positive, result.witness) == ("yes", None)
    assert result.novikoff_bound == pytest.approx(117)
    assert [row for row, _ in result.support] == [0, 2]
    xor = novikoff.separability([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert xor.witness == [(row, 0.25) for row in range(4)]
    several = novikoff.separability([[1], [2], [3]], [0, 1, 2])
    assert [one.separable for one in several.per_class] == [True, False, True]
