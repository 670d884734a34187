"""Puts the source's markup into the target, whose own characters all stay."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from aligncombo.core.spans import Chars
from aligncombo.language.markup import Element
from aligncombo.projection.placing import Mark, are_apart, contains, place
from aligncombo.projection.scoring import Scorer
from aligncombo.projection.words import Side, covering


class Tagged(NamedTuple):
    text: str
    unplaced: list[Element]


def tagged(source: Side, target: Side, scorer: Scorer) -> Tagged:
    missing, unknown = _missing(source, target, scorer)
    # A placeholder of the target's own may be one of ours, renamed or numbered.
    barred = (
        ("stray", "placeholder") if any(e.kind == "placeholder" for e in unknown) else ("stray",)
    )
    wanted = [element for element in missing if element.kind not in barred]
    marks = [_mark(element, missing, source, scorer) for element in wanted]
    found = place(marks, partial(_uncrossed, target))
    places = {element: own.chars for element, own in zip(wanted, found, strict=True) if own}
    pieces, done = [], 0
    for at, tag in _insertions(list(places), places):
        pieces += [target.text[done:at], source.text[slice(*tag)]]
        done = at
    return Tagged("".join(pieces) + target.text[done:], [e for e in missing if e not in places])


def _spelling(element: Element, side: Side) -> tuple[str, ...]:
    return tuple(side.text[slice(*tag)] for tag in (element.opening, element.closing) if tag)


def _missing(source: Side, target: Side, scorer: Scorer) -> tuple[list[Element], list[Element]]:
    """The source's elements that the target lacks, and the target's that the source lacks."""

    def links_between(theirs: Element, ours: Element) -> float:
        rows, columns = covering(source.words, ours.chars), covering(target.words, theirs.chars)
        return float(scorer.evidence.grid[slice(*rows), slice(*columns)].sum())

    alike = defaultdict(list)
    for element in source.elements:
        alike[_spelling(element, source)].append(element)
    unknown = []
    for element in target.elements:
        if rivals := alike[_spelling(element, target)]:
            rivals.remove(max(rivals, key=partial(links_between, element)))
        else:
            unknown.append(element)
    missing = [element for own in alike.values() for element in own]
    return sorted(missing, key=lambda element: element.opening), unknown


def _mark(element: Element, missing: Sequence[Element], source: Side, scorer: Scorer) -> Mark:
    words = covering(source.words, element.chars)
    absent = {own.chars for own in missing if not own.closing}
    if absent.issuperset(source.words.offsets[slice(*words)]):
        return Mark(element.chars, scorer.of_point(element.chars, words), is_point=True)
    return Mark(element.chars, scorer.of_span(words))


def _uncrossed(target: Side, chars: Chars) -> Chars:
    """A range that would cross a pair of the target's own takes the whole of it."""
    for element in reversed(target.elements):  # the inner ones first
        if not are_apart(chars, element.chars) and not contains(element.chars, chars):
            chars = min(*chars, *element.chars), max(*chars, *element.chars)
    return chars


def _insertions(
    elements: list[Element], places: dict[Element, Chars]
) -> Iterator[tuple[int, Chars]]:
    """Each tag with its place in the target, in the order of writing. `elements` are in order."""
    families: list[list[Element]] = []
    for element in elements:
        if families and contains(families[-1][0].chars, element.chars):
            families[-1].append(element)
        else:
            families.append([element])
    for head, *inner in sorted(families, key=lambda family: places[family[0]]):
        yield places[head][0], head.opening
        yield from _insertions(inner, places)
        if head.closing:
            yield places[head][1], head.closing
