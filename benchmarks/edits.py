"""Edit F on arXivEdits, cross-validated by paper: `python -m benchmarks.edits`."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Span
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


def report(name: str, found: Sequence[set[Spans]], revised: Sequence[Revision]) -> None:
    right = sum(len(edits & own.gold) for edits, own in zip(found, revised, strict=True))
    given, wanted = sum(map(len, found)), sum(len(own.gold) for own in revised)
    f = 2 * right / (given + wanted)
    print(f"{name:8} P {100 * right / given:.1f}  R {100 * right / wanted:.1f}  F {100 * f:.1f}")


def main() -> None:
    revised = revisions()
    report("difflib", [by_difflib(own.pair) for own in revised], revised)
    papers = sorted({own.paper for own in revised})
    folds = [papers.index(own.paper) % FOLDS for own in revised]
    results = {preset: aligned(revised, preset) for preset in PRESETS}
    examples = [
        (fold, example(own, result))
        for preset in PRESETS
        for own, result, fold in zip(revised, results[preset], folds, strict=True)
    ]
    weights = [fitted([own for fold, own in examples if fold != held]) for held in range(FOLDS)]
    for preset in PRESETS:
        found = [
            {
                (c.source, c.target)
                for c in cut(own.pair, result, "en", weights[fold])
                if not c.moved
            }
            for own, result, fold in zip(revised, results[preset], folds, strict=True)
        ]
        report(preset, found, revised)


if __name__ == "__main__":
    main()
