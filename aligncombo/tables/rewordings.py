"""The rewordings in one aligned pair: its phrases, its abbreviations, and what is around them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from aligncombo.core.alignments import Alignment
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.core.spans import Box, Candidate, Link, Span
from aligncombo.language.abbreviations import definitions, units
from aligncombo.language.languages import function_words, is_punctuation

DEFINED = 1.0
"""The score of an abbreviation that the text itself defines. No aligner's is so high."""
_SURE_ABBREVIATION = 0.75
"""From this score, an abbreviation overrules the links that cross it."""
_MOST_ADDED = 2
Added = tuple[str, str]
"""The words by which a source phrase and its target phrase could grow."""


class Rewording(NamedTuple):
    """`confidence` is the validator's, and `abbreviation` its score as a short form."""

    box: Box
    confidence: float = 1.0
    abbreviation: float = 0.0
    is_listed: bool = False


def rewordings(
    alignment: Alignment, abbreviations: Sequence[Candidate], terms: Iterable[tuple[Span, Span]]
) -> list[Rewording]:
    """The aligned phrases that do not differ, and the listed `terms`, whether aligned or not.

    An abbreviation replaces the phrases that overlap it.
    """
    found = {
        phrase.box: Rewording(phrase.box, 1.0 if phrase.probability is None else phrase.probability)
        for phrase in alignment.phrases or ()
        if not phrase.differs
    }
    for (s0, s1), (t0, t1), score, _ in abbreviations:
        box = s0, s1, t0, t1
        is_crossed = any((s0 <= i < s1) != (t0 <= j < t1) for i, j in alignment.links)
        if box in found:
            found[box] = found[box]._replace(abbreviation=score)
        elif score >= _SURE_ABBREVIATION or not is_crossed:
            inside = [b for b in found if s0 <= b[0] < b[1] <= s1 and t0 <= b[2] < b[3] <= t1]
            confidence = max((found.pop(own).confidence for own in inside), default=0.0)
            found[box] = Rewording(box, confidence, score)
    differing = {phrase.box for phrase in alignment.phrases or () if phrase.differs}
    for source, target in terms:
        if (box := (*source, *target)) not in differing:
            found[box] = found.get(box, Rewording(box, 0.0))._replace(is_listed=True)
    return list(found.values())


def is_borne_out(abbreviation: Candidate, links: Iterable[Link]) -> bool:
    """Between texts that differ, initials match by chance: `atm`, `account this morning`.

    So the two spans must be linked, and only to each other.
    """
    (s0, s1), (t0, t1), *_ = abbreviation
    ends = {(s0 <= i < s1, t0 <= j < t1) for i, j in links} - {(False, False)}
    return ends == {(True, True)}


def defined(sentence: Sentence, lang: str) -> list[Rewording]:
    """The abbreviations that a sentence defines, with both spans in that sentence."""
    found = definitions(sentence, lang) if "(" in sentence.words else ()
    return [Rewording((*short, *long), 1.0, DEFINED) for short, long in found]


def without_number(first: str, second: str) -> tuple[str, str]:
    """`27in` and `27 inch` teach that `in` is `inch`."""
    own = units(first, second)
    return own if own and own[0] != own[1] else (first, second)


class Surroundings:
    """Which neighbours could belong to the same term as a phrase: `card` after `credit`."""

    def __init__(self, pair: Pair, links: Sequence[Link], lang: str) -> None:
        self._words = pair.source.words, pair.target.words
        self._small = function_words(lang)
        self._partners: tuple[dict[int, list[int]], ...] = ({}, {})
        for i, j in links:
            self._partners[0].setdefault(i, []).append(j)
            self._partners[1].setdefault(j, []).append(i)

    def before(self, box: Box) -> list[Added]:
        return list(self._added(box[0] - 1, box[2] - 1, -1))

    def after(self, box: Box) -> list[Added]:
        return list(self._added(box[1], box[3], 1))

    def _added(self, i: int, j: int, step: int) -> Iterator[Added]:
        targets = list(self._reaches(1, j, step))
        for ours in self._reaches(0, i, step):
            for theirs in targets:
                if (ours or theirs) and self._stay(0, ours, theirs) and self._stay(1, theirs, ours):
                    yield self._text(0, ours), self._text(1, theirs)

    def _reaches(self, side: int, start: int, step: int) -> Iterator[range]:
        """No words, and each run of them from `start` that ends in a content word."""
        yield range(0)
        words = self._words[side]
        for k in range(start, start + step * _MOST_ADDED, step):
            if not 0 <= k < len(words) or is_punctuation(words[k]) or words[k][0].isdigit():
                return
            is_small = words[k] in self._small if self._small else len(words[k]) <= 3
            if not is_small:
                yield range(min(start, k), max(start, k) + 1)

    def _stay(self, side: int, own: range, other: range) -> bool:
        """Whether the words' links all end among the other side's."""
        return all(partner in other for k in own for partner in self._partners[side].get(k, ()))

    def _text(self, side: int, own: range) -> str:
        return " ".join(self._words[side][own.start : own.stop])
