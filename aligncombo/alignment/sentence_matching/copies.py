"""The sentences that two documents share letter for letter, which need no model."""

from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from aligncombo.core.records import sentence_key

_TELLING = 25
"""Fewer letters than this, as in `Yes.` or `Introduction`, may be shared by chance."""


def find_copies(source: Sequence[str], target: Sequence[str]) -> dict[int, int]:
    """The target's place for each source sentence that was kept, in order or not."""
    numbers: dict[str, int] = {}
    ours, theirs = (
        [numbers.setdefault(sentence_key(text) or text, len(numbers)) for text in side]
        for side in (source, target)
    )
    if ours == theirs:
        return {place: place for place in range(len(ours))}
    letters = [len(key) for key in numbers]
    copies: dict[int, int] = {}
    for i, j, size in Levenshtein.opcodes(ours, theirs).as_matching_blocks():
        if sum(letters[number] for number in ours[i : i + size]) >= _TELLING:
            copies.update(zip(range(i, i + size), range(j, j + size), strict=True))
    taken = set(copies.values())
    our_rest = [(number, i) for i, number in enumerate(ours) if i not in copies]
    their_rest = [(number, j) for j, number in enumerate(theirs) if j not in taken]
    our_counts, their_counts = (Counter(n for n, _ in rest) for rest in (our_rest, their_rest))
    their_places = dict(their_rest)
    for number, i in our_rest:
        if our_counts[number] == their_counts[number] == 1 and letters[number] >= _TELLING:
            copies[i] = their_places[number]
    return copies
