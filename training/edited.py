"""Pairs that a program edits, so that their links are known: gold has few moves or repeats."""

import random
from collections.abc import Sequence

from aligncombo.core.alignments import Alignment
from aligncombo.core.atoms import atoms
from aligncombo.core.records import Record

Placed = list[tuple[str, int | None]]
"""Words, each with the place that it had before the edits, if any."""
_JOINTS = ((".", "it"), (".", "they"), (".", "this"), (".", "however", ","), (";", "and"))


def with_itself(words: Sequence[str]) -> Record:
    links = frozenset((k, k) for k in range(len(words)))
    return Record("", words, words, alignment=Alignment(links))


def edited(record: Record, other: Sequence[str], count: int, rng: random.Random) -> Record:
    """The pair after some edits of its target. Inserted words come from the `other` sentence."""
    words: Placed = [(word, k) for k, word in enumerate(record.target)]
    for _ in range(count):
        words = _edit(words, other, rng) or words
    places = {old: new for new, (_, old) in enumerate(words) if old is not None}
    # An atom that lost a word no longer says the same.
    whole = (own for own in atoms(record.links).values() if all(j in places for _, j in own))
    links = frozenset((i, places[j]) for own in whole for i, j in own)
    return Record("", record.source, tuple(word for word, _ in words), alignment=Alignment(links))


def _edit(words: Placed, other: Sequence[str], rng: random.Random) -> Placed:
    start, end = _stretch(len(words), rng)
    before, own, after = words[:start], words[start:end], words[end:]
    foreign: Placed = [(word, None) for word in other[slice(*_stretch(len(other), rng))]]
    match rng.choice(("delete", "delete", "insert", "insert", "move", "repeat", "split", "cut")):
        case "delete":
            return before + after
        case "insert":
            return before + foreign + own + after
        case "move":
            return own + before + after if rng.random() < 0.5 else before + after + own
        case "repeat" if after:
            return words + [(word, None) for word, _ in own]
        case "split" if before:
            return before + [(word, None) for word in rng.choice(_JOINTS)] + own + after
        case _:
            return before + own + foreign if rng.random() < 0.5 else foreign + own + after


def _stretch(length: int, rng: random.Random) -> tuple[int, int]:
    size = min(rng.choice((1, 1, 2, 3, 4, 6, 9)), max(1, length // 2))
    start = rng.randint(0, length - size)
    return start, start + size
