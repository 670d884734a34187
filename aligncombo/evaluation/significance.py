"""Seeded resampling of sentence pairs: bootstrap intervals and a paired test."""

import numpy as np

from aligncombo.evaluation.measures import MEASURES, Counts, scores

SEED = 12345
RESAMPLES = 1000
SHUFFLES = 10_000


def intervals(counts: Counts) -> dict[str, tuple[float, float]]:
    """The 95% percentile interval of each measure's F."""
    totals = _resampled(counts)
    return {measure: _interval(scores(totals, measure)[2]) for measure in MEASURES}


def gap_interval(first: Counts, second: Counts) -> tuple[float, float]:
    """The same for the first's phrase F less the second's, with both on the same samples."""
    ours, theirs = (scores(_resampled(counts), "phrase")[2] for counts in (first, second))
    return _interval(ours - theirs)


def _resampled(counts: Counts) -> Counts:
    random, size = np.random.default_rng(SEED), len(counts)
    draws = (
        np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES)
    )
    return np.array([draw @ counts for draw in draws])


def _interval(values: Counts) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)


def p_values(first: Counts, second: Counts) -> dict[str, float]:
    """Approximate randomisation: how often exchanging outputs gives as wide a gap in F."""
    random, change = np.random.default_rng(SEED), second - first
    shuffles = (random.random((100, len(first))) < 0.5 for _ in range(SHUFFLES // 100))
    moved = np.concatenate([np.zeros((1, first.shape[1])), *(flips @ change for flips in shuffles)])
    found = {}
    for measure in MEASURES:
        ours, theirs = scores(first.sum(0) + moved, measure), scores(second.sum(0) - moved, measure)
        gaps = np.abs(ours[2] - theirs[2])
        found[measure] = float(np.mean(gaps >= gaps[0] - 1e-9))
    return found
