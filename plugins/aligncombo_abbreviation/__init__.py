"""`abbreviation`: initials, contractions, clippings, units and definitions in brackets."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from aligncombo.sdk import (
    Aligner,
    Candidate,
    Pair,
    Sentence,
    Span,
    abbreviation,
    definitions,
    function_words,
    hookimpl,
    is_punctuation,
)

_DEFINED = 0.98
_LONGEST = 8
_REACH = 100
"""How far from its expected place a long form is sought, which only long sentences notice."""
_QUANTITY = re.compile(r"(\d+(?:[.,/]\d+)*)?-?(.*)", re.S)
Found = tuple[Span, Span, float]
"""A short form in one sentence, its long form in the other, and a score."""
_fit = lru_cache(maxsize=1 << 16)(abbreviation)


class Abbreviations(Aligner):
    """Pairs `usb` with `universal serial bus`, `blk` with `black`, and `27in` with `27 inch`.

    It reads only letters, so it serves any alphabet, and titles as well as sentences.
    """

    name = "abbreviation"
    options = {"threshold": 0.45}
    offers = ("abbreviations",)
    takes_parts = True

    def propose(self, pair: Pair) -> Iterator[Candidate]:
        found = list(self._find(pair.source, pair.target))
        found += [(long, short, p) for short, long, p in self._find(pair.target, pair.source)]
        used: tuple[set[int], set[int]] = set(), set()
        for source, target, score in sorted(found, key=lambda each: (-each[2], each[:2])):
            is_free = used[0].isdisjoint(range(*source)) and used[1].isdisjoint(range(*target))
            if is_free and score >= self.options["threshold"]:
                used[0].update(range(*source))
                used[1].update(range(*target))
                yield Candidate(source, target, min(score, _DEFINED))

    def _find(self, one: Sentence, other: Sentence) -> Iterator[Found]:
        """The short forms in `one` whose long forms are in `other`."""
        if "(" in one.words or "(" in other.words:
            yield from self._defined(one, other)
        yield from self._units(one, other)
        theirs, ours = set(other.words), set(one.words)
        starts = defaultdict(list)
        for j, word in enumerate(other.words):
            starts[_initial(word)].append(j)
        for i, word in enumerate(one.words):
            if word in theirs or _initial(word) not in starts or not self._may_be_short(one, i):
                continue
            expected = i * len(other) / len(one)
            for j in (j for j in starts[_initial(word)] if abs(j - expected) <= _REACH):
                for end in _ends(other, j, word):
                    long = other.words[j:end]
                    if ours.issuperset(long) or not (fit := _fit(word, long, self.lang)):
                        continue
                    if not _is_joined(one, i, long[0]):
                        spans = Span(i, i + 1), Span(j, end)
                        yield *spans, fit.strength + _support(one, other, *spans, ours)

    def _may_be_short(self, sentence: Sentence, i: int) -> bool:
        """`US` may stand for the United States, and `us` not."""
        word = sentence.words[i]
        if word in function_words(self.lang):
            return len(word) > 1 and _is_marked(sentence, i)
        return len(word) <= 12 and (len(word) > 1 or sentence.words[i + 1 : i + 2] == ("/",))

    def _defined(self, one: Sentence, other: Sentence) -> Iterator[Found]:
        """Where either sentence defines a short form, and the other uses one of the two forms."""
        for short, long in definitions(other, self.lang):
            for i in _places(one, other.words[slice(*short)]):
                yield Span(i, i + 1), long, _DEFINED
        for short, long in definitions(one, self.lang):
            for j in _places(other, one.words[slice(*long)]):
                yield short, Span(j, j + long.end - long.start), _DEFINED

    def _units(self, one: Sentence, other: Sentence) -> Iterator[Found]:
        theirs = defaultdict(list)
        for number, unit, span in _quantities(other):
            theirs[number].append((unit, span))
        for number, short, span in _quantities(one):
            for long, other_span in theirs[number][:_LONGEST]:
                if fit := abbreviation(short, [long], self.lang):
                    # The number is part of the phrase only where a side has it in the same token.
                    apart = span.end - span.start == other_span.end - other_span.start == 2
                    spans = [Span(start + apart, end) for start, end in (span, other_span)]
                    yield spans[0], spans[1], max(0.8, fit.strength + 0.3)


@lru_cache(maxsize=1 << 16)
def _initial(word: str) -> str:
    return unicodedata.normalize("NFD", word[:1])[:1]


def _is_joined(sentence: Sentence, i: int, word: str) -> bool:
    """`back` in `back pack` is no clipping of `backpack`."""
    following = sentence.words[i + 1 : i + 2]
    return bool(following) and word.startswith(sentence.words[i] + following[0])


def _ends(sentence: Sentence, start: int, short: str) -> Iterator[int]:
    """Where a long form could end: each of its words but the small ones gives its initial."""
    yield start + 1
    for k in range(start + 1, min(len(sentence), start + min(_LONGEST, 2 * len(short)))):
        word = sentence.words[k]
        if _initial(word) in short[1:] and not is_punctuation(word):
            yield k + 1
        elif len(word) > 5 or (is_punctuation(word) and word not in ("-", "&", "/")):
            return


def _places(sentence: Sentence, words: tuple[str, ...]) -> Iterator[int]:
    return (k for k in range(len(sentence)) if sentence.words[k : k + len(words)] == words)


def _quantities(sentence: Sentence) -> Iterator[tuple[str, str, Span]]:
    """Each number with the word that is typed onto it, or else with the next one."""
    words = sentence.words
    for k, word in enumerate(words):
        if word[:1].isdigit() and (parts := _QUANTITY.fullmatch(word)):
            if parts[2]:
                yield parts[1], parts[2], Span(k, k + 1)
            elif k + 1 < len(words):
                yield parts[1], words[k + 1], Span(k, k + 2)


def _is_marked(sentence: Sentence, i: int) -> bool:
    """Whether it is typed as abbreviations are: in capitals among small letters, or with stops."""
    token = sentence.tokens[i]
    has_stop = "." in token or (i + 2 < len(sentence) and sentence.words[i + 1] == ".")
    return has_stop or (token[:2].isupper() and not sentence.text.isupper())


def _support(one: Sentence, other: Sentence, short: Span, long: Span, ours: set[str]) -> float:
    """What the sentences add to the letters' strength, or take from it."""
    same_before = one.words[: short.start][-1:] == other.words[: long.start][-1:]
    same_after = one.words[short.end :][:1] == other.words[long.end :][:1]
    # A word that both sides have is seldom part of what one of them shortened.
    shared = sum(word in ours and len(word) > 3 for word in other.words[slice(*long)])
    return 0.2 * _is_marked(one, short.start) + 0.1 * (same_before + same_after) - 0.2 * shared


@hookimpl
def aligncombo_aligners() -> list[type[Aligner]]:
    return [Abbreviations]
