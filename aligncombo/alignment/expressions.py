"""Gives a phrase the small words that belong to it: `because = due` becomes `because of = due to`.

The validator keeps the smallest pairs of spans, as gold alignments have them. People write down
whole expressions. A small word joins a phrase on the evidence of collocation, and of the lexicons.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

from aligncombo.alignment.outcome import phrase_at
from aligncombo.core.results import Phrase
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Box, Link
from aligncombo.language.languages import function_words, is_punctuation
from aligncombo.language.stems import stemmer
from aligncombo.lexicon.collocations import Bond, Bonds, collocations
from aligncombo.lexicon.lexicons import lexicon

_LIKELY = 0.03
"""From this probability of a paraphrase, the lexicon is taken to list a pair."""
_SLACK = 2
"""How many more words, such as articles, one side may have before the two go on alike."""
Sizes = tuple[int, int]
_NOTHING = 0, 0
_SIZES = (1, 1), (1, 2), (2, 1)
"""Of the phrases of small words that may join another."""


def with_small_words(
    pair: Pair, links: Sequence[Link], phrases: list[Phrase], lang: str
) -> list[Phrase]:
    """An expression keeps its main pair's probability. Phrases that differ stay as they are."""
    openers, closers = collocations(lang)
    source, target = pair.source.words, pair.target.words
    growth = None
    for phrase in phrases:
        (s0, s1), (t0, t1) = phrase.source_span, phrase.target_span
        # Less than this never grows a phrase, so most phrases cost no more.
        closing = _bond(closers, source, s1 - 1, s1) + _bond(closers, target, t1 - 1, t1)
        opening = _bond(openers, source, s0, s0 - 1) + _bond(openers, target, t0, t0 - 1)
        if (closing >= Bond.USUAL or opening >= Bond.FIXED) and not phrase.differs:
            growth = growth or _Growth(pair, links, phrases, lang)
            growth.grow((s0, s1, t0, t1))
    return list(growth.phrases.values()) if growth else phrases


def _bond(bonds: Bonds, words: Sequence[str], head: int, small: int) -> int:
    if 0 <= small < len(words) and words[small] in bonds:
        return bonds[words[small]].get(words[head], 0)
    return 0


@cache
def _small_words(lang: str) -> frozenset[str]:
    return function_words(lang).union(*collocations(lang))


class _Growth:
    """One pair's phrases, under the boxes that they had at first. Each word stays in one phrase."""

    def __init__(
        self, pair: Pair, links: Sequence[Link], phrases: Sequence[Phrase], lang: str
    ) -> None:
        self.phrases = {phrase.box: phrase for phrase in phrases}
        self._pair, self._links, self._lang = pair, links, lang
        self._words = pair.source.words, pair.target.words
        self._small = _small_words(lang)
        self._openers, self._closers = collocations(lang)

    def grow(self, box: Box) -> None:
        phrase = self.phrases.get(box)
        s0, s1, t0, t1 = box
        if not phrase or (s1 - s0 == t1 - t0 == 1 and self._are_among(self._closers, s0, t0)):
            return
        ends = self._closing(box)
        starts = self._opening(box, is_closed=any(ends))
        self.phrases.pop((s1, s1 + ends[0], t1, t1 + ends[1]), None)
        self.phrases.pop((s0 - starts[0], s0, t0 - starts[1], t0), None)
        grown = s0 - starts[0], s1 + ends[0], t0 - starts[1], t1 + ends[1]
        if grown != box:
            self.phrases[box] = phrase_at(self._pair, grown, phrase.probability, phrase.aligners)

    def _closing(self, box: Box) -> Sizes:
        """How many of the words after them the source, and the target, take."""
        _, i, _, j = box
        source, target = self._words
        ours = _bond(self._closers, source, i - 1, i)
        theirs = _bond(self._closers, target, j - 1, j)
        beside = ((a, b) for a, b in _SIZES if self._is_small_phrase((i, i + a, j, j + b)))
        if sizes := next(beside, None):
            return sizes if ours + theirs >= Bond.FIXED else _NOTHING
        if not self._is_couple(self._closers, i, j):
            return (
                ours >= Bond.USUAL and self._is_stray(0, i) and self._goes_on(0, i + 1, j),
                theirs >= Bond.USUAL and self._is_stray(1, j) and self._goes_on(1, j + 1, i),
            )
        joins = ours + theirs >= Bond.FIXED
        if joins and source[i] == target[j]:
            joins = self._needs_shared_word(box, ours, theirs)
        return joins, joins

    def _needs_shared_word(self, box: Box, *bonds: int) -> bool:
        """`price = cost` needs no `of`, but `had = were forced` means nothing without `to`."""
        s0, s1, t0, t1 = box
        first, second = self._words[0][s0:s1], self._words[1][t0:t1]
        stem = stemmer(self._lang)
        if stem(first[-1]) == stem(second[-1]):
            return False
        if min(bonds) == Bond.FIXED or not self._small.isdisjoint((first[-1], second[-1])):
            return True
        is_framed = max(self._opening_bonds(s1 - 1, t1 - 1)) >= Bond.USUAL  # as `in view of` is
        return is_framed or (Bond.FIXED in bonds and not _are_listed(first, second, self._lang))

    def _opening(self, box: Box, is_closed: bool) -> Sizes:
        """How many of the words before them. Any noun may follow `in`, so this asks for more."""
        i, _, j, _ = box
        ours, theirs = self._opening_bonds(i, j)
        beside = ((a, b) for a, b in _SIZES if self._is_small_phrase((i - a, i, j - b, j)))
        sizes = next(beside, None)
        if sizes or self._is_couple(self._openers, i - 1, j - 1):
            least = Bond.USUAL if is_closed else Bond.FIXED + (Bond.USUAL if sizes else Bond.FIXED)
            return sizes or (1, 1) if ours + theirs >= least else _NOTHING
        least = Bond.USUAL if is_closed else Bond.FIXED
        return (
            ours >= least and self._is_stray(0, i - 1),
            theirs >= least and self._is_stray(1, j - 1),
        )

    def _opening_bonds(self, i: int, j: int) -> list[int]:
        """Of two words with the word before each. A name has none: `in Rome` is no expression."""
        return [
            _bond(self._openers, own.words, k, k - 1) if own.tokens[k].islower() else Bond.NONE
            for own, k in ((self._pair.source, i), (self._pair.target, j))
        ]

    def _is_small_phrase(self, box: Box) -> bool:
        """As `of = to` and `au = à la` are."""
        phrase = self.phrases.get(box)
        if not phrase or phrase.differs or phrase.box != box:
            return False
        s0, s1, t0, t1 = box
        return self._small.issuperset(self._words[0][s0:s1] + self._words[1][t0:t1])

    def _are_among(self, bonds: Bonds, i: int, j: int) -> bool:
        source, target = self._words
        inside = 0 <= i < len(source) and 0 <= j < len(target)
        return inside and source[i] in bonds and target[j] in bonds

    def _is_couple(self, bonds: Bonds, i: int, j: int) -> bool:
        """Two small words that are in no phrase, and are linked to nothing but each other."""
        if not self._are_among(bonds, i, j) or any((a == i) != (b == j) for a, b in self._links):
            return False
        return not (self._is_taken(0, i) or self._is_taken(1, j))

    def _is_taken(self, side: int, k: int) -> bool:
        spans = (own.target_span if side else own.source_span for own in self.phrases.values())
        return any(start <= k < end for start, end in spans)

    def _is_stray(self, side: int, k: int) -> bool:
        return all(link[side] != k for link in self._links) and not self._is_taken(side, k)

    def _goes_on(self, side: int, start: int, other_start: int) -> bool:
        """Whether both sides go on alike, as `prior to lunch` and `before lunch` do."""
        partners = {link[side]: link[1 - side] for link in self._links}
        for k, word in enumerate(self._words[side][start:], start):
            if is_punctuation(word):
                break
            if k in partners:
                return 0 <= partners[k] - other_start <= _SLACK
            if word not in self._small:
                return False
        return True


@lru_cache(maxsize=1 << 14)
def _are_listed(first: tuple[str, ...], second: tuple[str, ...], lang: str) -> bool:
    """Whether the lexicons have the two as paraphrases by themselves."""
    words = " ".join(first), " ".join(second)
    stems = " ".join(map(stemmer(lang), first)), " ".join(map(stemmer(lang), second))
    return bool(
        lexicon("paraphrases", lang).scores([words]).max() >= _LIKELY
        or lexicon("synonyms", lang).scores([stems]).any()
    )
