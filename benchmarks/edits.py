"""Edit F on arXivEdits, cross-validated by paper: `python -m benchmarks.edits`."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import compress
from typing import NamedTuple

import numpy as np

from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Span
from aligncombo.learning.folds import splits
from aligncombo.learning.network import Network
from aligncombo.meaning.cutting import cut
from training.edits import PRESETS, Revision, Spans, aligned, example, fitted, revisions

FOLDS = 5


def by_difflib(pair: Pair) -> set[Spans]:
    matcher = SequenceMatcher(None, pair.source.tokens, pair.target.tokens, autojunk=False)
    return {
        (Span(s0, s1) if s1 > s0 else None, Span(t0, t1) if t1 > t0 else None)
        for tag, s0, s1, t0, t1 in matcher.get_opcodes()
        if tag != "equal"
    }


def by_cutter(pair: Pair, result: Result, network: Network | None = None) -> set[Spans]:
    return {(own.source, own.target) for own in cut(pair, result, "en", network) if not own.moved}


class Scores(NamedTuple):
    precision: float
    recall: float
    f: float


def scores(found: Sequence[set[Spans]], revised: Sequence[Revision]) -> Scores:
    right = sum(len(edits & own.gold) for edits, own in zip(found, revised, strict=True))
    given, wanted = sum(map(len, found)), sum(len(own.gold) for own in revised)
    return Scores(100 * right / given, 100 * right / wanted, 200 * right / (given + wanted))


def report(name: str, found: Sequence[set[Spans]], revised: Sequence[Revision]) -> None:
    precision, recall, f = scores(found, revised)
    print(f"{name:8} P {precision:.1f}  R {recall:.1f}  F {f:.1f}")


def main() -> None:
    revised = revisions()
    report("difflib", [by_difflib(own.pair) for own in revised], revised)
    papers = sorted({own.paper for own in revised})
    folds = np.array([papers.index(own.paper) % FOLDS for own in revised])
    results = {preset: aligned(revised, preset) for preset in PRESETS}
    examples = {preset: list(map(example, revised, results[preset])) for preset in PRESETS}
    networks = [
        fitted([own for preset in PRESETS for own in compress(examples[preset], train)])
        for train, _ in splits(folds)
    ]
    for preset in PRESETS:
        rows = zip(revised, results[preset], folds, strict=True)
        found = [by_cutter(own.pair, result, networks[fold]) for own, result, fold in rows]
        report(preset, found, revised)


if __name__ == "__main__":
    main()
