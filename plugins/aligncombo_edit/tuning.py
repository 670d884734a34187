"""Hill climbing with restarts, toward phrase precision, recall or F (Snover et al. 2010)."""

from collections.abc import Callable, Sequence

import numpy as np

from aligncombo.sdk import Floats, Pair, phrase_counts
from aligncombo_edit.costs import COSTS, Evidence, best_edits

MAX_PAIRS = 400
_STEPS = (1.8, 1.25)
_SWEEPS = 3


def tune(
    examples: Sequence[tuple[Pair, Evidence]], goal: str, restarts: int, shifts: bool, start: Floats
) -> Floats:
    """Climb from `start`, from uniform costs and from random ones, and keep the highest peak."""
    random = np.random.default_rng(0)
    sample = [examples[k] for k in random.permutation(len(examples))[:MAX_PAIRS]]
    objective = _objective(sample, goal, shifts)
    starts = [start, np.ones(len(COSTS)), *random.uniform(0.1, 2, (restarts, len(COSTS)))]
    peaks = [climb(objective, costs) for costs in starts[: 1 + restarts]]
    return max(peaks, key=lambda peak: peak[0])[1]


def climb(objective: Callable[[Floats], float], costs: Floats) -> tuple[float, Floats]:
    """Scale one cost at a time, in ever finer steps, while that helps."""
    best = objective(costs)
    for step in _STEPS:
        for _ in range(_SWEEPS):
            before = best
            for k in range(len(costs)):
                for factor in (step, 1 / step):
                    trial = costs.copy()
                    trial[k] *= factor
                    if (value := objective(trial)) > best:
                        best, costs = value, trial
                        break
            if best == before:
                break
    return best, costs


def _objective(
    examples: Sequence[tuple[Pair, Evidence]], goal: str, shifts: bool
) -> Callable[[Floats], float]:
    # Most changes of a cost leave most pairs' edits as they were.
    known: dict[tuple[int, bytes], tuple[int, int, int, int]] = {}

    def objective(costs: Floats) -> float:
        rows = []
        for k, (pair, evidence) in enumerate(examples):
            boxes, _ = best_edits(*evidence, costs, shifts)
            if (key := (k, boxes.tobytes())) not in known:
                spans = [(range(s0, s1), range(t0, t1)) for s0, s1, t0, t1 in boxes.tolist()]
                links = [(i, j) for source, target in spans for i in source for j in target]
                known[key] = phrase_counts(
                    pair.source.words, pair.target.words, pair.gold or (), links
                )
            rows.append(known[key])
        right, proposed, found, wanted = np.sum([(0, 0, 0, 0), *rows], 0).tolist()
        p, r = right / max(1, proposed), found / max(1, wanted)
        f = 2 * p * r / (p + r) if p and r else 0.0
        # Precision counts fully from a recall of 10%, or proposing one pair would win it.
        return float({"p": p * min(1, 10 * r), "r": r, "f": f}[goal] + 0.05 * f)

    return objective
