"""Where phrases stand in a corpus: a few places for each, drawn by lot."""

import heapq
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from aligncombo.lexicon.phrases import Phrases

_REACH = 6
"""The words that are kept on either side of the phrase."""


class Place(NamedTuple):
    before: tuple[str, ...]
    after: tuple[str, ...]

    def holding(self, phrase: str) -> list[str]:
        return [*self.before, *phrase.split(" "), *self.after]


def places_of(phrases: set[str], sentences: Iterable[str], most: int) -> dict[str, list[Place]]:
    """Both are words in lower case, split by spaces. Whole short sentences come first."""
    sought = Phrases((phrase.split(" "), phrase) for phrase in phrases)
    drawn: dict[str, set[tuple[bool, int, Place]]] = {phrase: set() for phrase in phrases}
    for sentence in sentences:
        words = tuple(sentence.split(" "))
        for (start, end), phrase in sought.find(words):
            is_long = len(words) - (end - start) > 2 * _REACH
            reach = _REACH if is_long else len(words)
            place = Place(words[max(0, start - reach) : start], words[end : end + reach])
            drawn[phrase].add((is_long, zlib.crc32(f"{phrase} {sentence}".encode()), place))
            if len(drawn[phrase]) > 4 * most:
                drawn[phrase] = set(heapq.nsmallest(most, drawn[phrase]))
    return {
        phrase: [place for *_, place in heapq.nsmallest(most, own)] for phrase, own in drawn.items()
    }
