"""What counting needs from aligned pairs: phrase pairs, word links and example sentences."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from aligncombo.core.alignments import NO_LINKS
from aligncombo.core.records import Record, sentence_key
from aligncombo.core.spans import Box, Link
from aligncombo.formats.common import format_links
from aligncombo.language.invisible import visible
from aligncombo.language.languages import is_punctuation
from aligncombo.language.tokens import normal_form

MAX_PHRASE = 6


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())


class Occurrence(NamedTuple):
    """A phrase pair where it was found. The keys are digests of its sentences and of their group.

    `place` is twice the number of the sentence pair, plus 1 if the phrases were turned round.
    """

    source: str
    target: str
    links: str
    turned_links: str
    source_key: int
    target_key: int
    group_key: int
    is_name: bool
    place: int


class WordLink(NamedTuple):
    word: str
    other: str
    n: int


class Example(NamedTuple):
    number: int
    source: str
    target: str


ROW_TYPES = {"phrases": Occurrence, "words": WordLink, "pairs": Example}


class _Found(NamedTuple):
    source: str
    target: str
    links: Sequence[Link] = ()
    is_name: bool = False


class _Side(NamedTuple):
    """A sentence's tokens as they are shown, and as they are counted."""

    tokens: list[str]
    words: list[str]
    key: int


def _side(text: Sequence[str]) -> _Side:
    tokens = [visible(token) or token for token in text]
    words = [normal_form(token).replace(" ", "\u00a0") or "_" for token in tokens]
    return _Side(tokens, words, _digest(sentence_key(tokens)))


class Tally:
    """Each phrase pair is kept once, its two phrases in order; counting adds the other way."""

    def __init__(self, least_score: float) -> None:
        self.phrases: list[Occurrence] = []
        self.pairs: list[Example] = []
        self.words: Counter[tuple[str, str]] = Counter()
        self.summary: Counter[str] = Counter()
        self._least_score = least_score

    def rows(self) -> dict[str, Iterable[Any]]:
        """The rows of each of the `ROW_TYPES`."""
        words = (WordLink(word, other, n) for (word, other), n in self.words.items())
        return {"phrases": self.phrases, "words": words, "pairs": self.pairs}

    def add(self, number: int, record: Record, rules: Iterable[tuple[str, str]]) -> None:
        self.summary["pairs"] += 1
        alignment = record.alignment or NO_LINKS
        if (alignment.score or 0) < self._least_score:
            self.summary[f"pairs with a score under {self._least_score:g}"] += 1
            return
        source, target = _side(record.source), _side(record.target)
        links = sorted(record.links)
        self._add_words(source.words, target.words, links)
        found = [_Found(*rule) for rule in rules]
        for box in alignment.boxes or ():
            if phrases := self._phrases(box, source, target, links):
                found.append(phrases)
        if found:
            self.pairs.append(Example(number, " ".join(source.tokens), " ".join(target.tokens)))
        group = min(source.key, target.key) if record.group is None else _digest(record.group)
        for first, second, inner, is_name in found:
            straight, turned = format_links(inner), format_links((j, i) for i, j in inner)
            if first <= second:
                sides = first, second, straight, turned, source.key, target.key
            else:
                sides = second, first, turned, straight, target.key, source.key
            place = 2 * number + (first > second)
            self.phrases.append(Occurrence(*sides, group, is_name, place))

    def _phrases(self, box: Box, source: _Side, target: _Side, links: list[Link]) -> _Found | None:
        s0, s1, t0, t1 = box
        first, second = source.words[s0:s1], target.words[t0:t1]
        if max(len(first), len(second)) > MAX_PHRASE:
            self.summary[f"phrase pairs of over {MAX_PHRASE} words"] += 1
        elif all(map(is_punctuation, first)) or all(map(is_punctuation, second)):
            self.summary["phrase pairs with only punctuation on a side"] += 1
        elif first != second:
            inner = [(i - s0, j - t0) for i, j in links if s0 <= i < s1 and t0 <= j < t1]
            is_name = _is_name(source.tokens, s0, s1) and _is_name(target.tokens, t0, t1)
            return _Found(" ".join(first), " ".join(second), inner, is_name)
        return None

    def _add_words(self, a: list[str], b: list[str], links: list[Link]) -> None:
        """Word links for the lexical weights. The empty string is the null word."""
        self.words.update([(a[i], b[j]) for i, j in links])
        for words, linked in ((a, {i for i, _ in links}), (b, {j for _, j in links})):
            self.words.update([(word, "") for k, word in enumerate(words) if k not in linked])


def _is_name(tokens: Sequence[str], start: int, end: int) -> bool:
    """Capitals, other than those of a sentence's start or of a headline."""
    capitals = sum(token[:1].isupper() for token in tokens)
    inside = start > 0 and (tokens[start - 1][-1:].isalnum() or tokens[start - 1] in ",(")
    return (
        tokens[end - 1][:1].isupper()
        and (inside or end - start > 1)
        and 2 * capitals < len(tokens) + 2
    )
