"""`project` beside the smallest span round a span's links, on French rows that it never saw.

The argument is a preset, by default `best`.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import aligncombo
from aligncombo.projection.bio import spans_of
from training.projection_samples import rows

_TAG = re.compile(r"<(/?)(\w+)>")
Marks = Counter[tuple[str, int, int]]


def _marks(tagged: str) -> Marks:
    """Each tag's name, and its characters in the text without tags. Outer spaces do not count."""
    plain, found, opened, removed = _TAG.sub("", tagged), Marks(), [], 0
    for tag in _TAG.finditer(tagged):
        at, removed = tag.start() - removed, removed + len(tag[0])
        if not tag[1]:
            opened.append(at)
            continue
        inside = plain[(start := opened.pop()) : at]
        start += len(inside) - len(inside.lstrip())
        found[tag[2], start, start + len(inside.strip())] += 1
    return found


def _labels(tags: Sequence[str]) -> Marks:
    return Counter((label, *span) for span, label in spans_of(tags))


def _smallest(marks: Marks, result: aligncombo.Result, in_characters: bool) -> Marks:
    tokens = [[(k, k + 1) for k in range(len(side))] for side in (result.source, result.target)]
    source, target = (result.source_offsets, result.target_offsets) if in_characters else tokens
    found = Marks()
    for label, start, end in marks.elements():
        if linked := [j for i, j in result.links if source[i][0] < end and start < source[i][1]]:
            found[label, target[min(linked)][0], target[max(linked)][1]] += 1
    return found


def _show(name: str, found: Iterable[Marks], gold: list[Marks]) -> None:
    both = list(zip(found, gold, strict=True))
    right = sum((ours & theirs).total() for ours, theirs in both)
    given, wanted = (sum(marks.total() for marks in side) for side in zip(*both, strict=True))
    whole = [ours == theirs for ours, theirs in both if theirs]
    print(
        f"{name}: {wanted} spans, exactly right {right / wanted:.1%}, "
        f"F {200 * right / (given + wanted):.1f}, whole rows {sum(whole) / len(whole):.1%}"
    )


def _opinions(pipeline: aligncombo.Pipeline, held: list[dict[str, Any]]) -> None:
    held = [row for row in held if _labels(row["source_tags"]) or _labels(row["gold_tags"])]
    gold = [_labels(row["gold_tags"]) for row in held]
    aligned = zip(held, pipeline.align_all(held), strict=True)
    smallest = (_smallest(_labels(row["source_tags"]), own, False) for row, own in aligned)
    _show("opinion targets, smallest span", smallest, gold)
    found = (_labels(own.target_tags or ()) for own in aligncombo.project(held, pipeline))
    _show("opinion targets, project", found, gold)


def _inline_tags(pipeline: aligncombo.Pipeline, held: list[dict[str, Any]]) -> None:
    gold = [_marks(row["target"]) for row in held]
    plain = [(_TAG.sub("", row["source"]), _TAG.sub("", row["target"])) for row in held]
    aligned = zip(held, pipeline.align_all(plain), strict=True)
    smallest = (_smallest(_marks(row["source"]), own, True) for row, own in aligned)
    _show("inline tags, smallest span", smallest, gold)
    pairs = [(row["source"], target) for row, (_, target) in zip(held, plain, strict=True)]
    found = (_marks(own.target_tagged or "") for own in aligncombo.project(pairs, pipeline))
    _show("inline tags, project", found, gold)


def main() -> None:
    pipeline = aligncombo.load(sys.argv[1] if sys.argv[1:] else "best", "en,fr")
    _opinions(pipeline, rows("opinion-targets", held_out=True))
    _inline_tags(pipeline, rows("inline-tags", held_out=True))


if __name__ == "__main__":
    main()
