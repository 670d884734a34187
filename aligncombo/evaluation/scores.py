"""A system's scores, with their intervals and the signature of their settings."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Any

from aligncombo.evaluation.cautions import cautions
from aligncombo.evaluation.measures import MEASURES, Counts, error_rate, scores
from aligncombo.evaluation.significance import intervals, p_values


@dataclass(frozen=True)
class Measure:
    """In percent. `interval` is the 95% bootstrap interval of `f1`."""

    precision: float
    recall: float
    f1: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Score:
    """`p_values` gives, for each other system and each measure, the paired test of F.

    `seen` of the pairs are known to be among those that the system was trained on. `warnings`
    says why the figures may mislead.
    """

    name: str
    signature: str
    pairs: int
    phrase: Measure
    link: Measure
    link_macro: Measure
    link_non_identical: Measure
    aer: float
    p_values: dict[str, dict[str, float]] = field(default_factory=dict)
    seen: int = 0
    warnings: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """The object that `aligncombo evaluate --json` prints."""
        return asdict(self)


def score(name: str, signature: str, counts: Counts, seen: int = 0) -> Score:
    totals, bounds = counts.sum(0), intervals(counts)
    found = []
    for measure in MEASURES:
        precision, recall, f1 = map(float, scores(totals, measure))
        found.append(Measure(precision, recall, f1, bounds[measure]))
    phrase, link, macro, non_identical = found
    return Score(
        name,
        signature,
        len(counts),
        phrase,
        link,
        macro,
        non_identical,
        error_rate(totals),
        seen=seen,
        warnings=cautions(seen, len(counts), name),
    )


def compare(systems: Mapping[str, tuple[str, Counts] | tuple[str, Counts, int]]) -> list[Score]:
    """Score systems, given by name with the other arguments of `score`; test each against each."""
    found = {name: score(name, *system) for name, system in systems.items()}
    for a, b in combinations(systems, 2):
        found[a].p_values[b] = found[b].p_values[a] = p_values(systems[a][1], systems[b][1])
    return list(found.values())
