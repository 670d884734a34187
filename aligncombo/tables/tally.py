"""What counting needs from aligned pairs: phrase pairs, word links and the sentences."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple

from aligncombo.core.alignments import Alignment
from aligncombo.core.records import sentence_key
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.core.spans import Candidate, Link
from aligncombo.formats.common import format_links
from aligncombo.language.invisible import visible
from aligncombo.language.languages import is_punctuation
from aligncombo.lexicon.trades import trades
from aligncombo.tables.rewordings import (
    DEFINED,
    Added,
    Rewording,
    Surroundings,
    defined,
    rewordings,
    without_number,
)

MAX_PHRASE = 6
LEAST_PAIR_SCORE = 0.3
_LEAST_PARTIAL_SCORE, _SURE = 0.1, 0.7
"""A pair that shares only part of its content gives the phrases that are at least so sure."""


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())


class Occurrence(NamedTuple):
    """A phrase pair where it was found. The keys are digests of its sentences and of their group.

    `place` is twice the number of the sentence pair, plus 1 if the phrases were turned round.
    `neighbours` are the words on either side, and `framed` is the share of them that the two
    sentences agree on. `capitals` counts the phrases that are typed all in capitals.
    """

    source: str
    target: str
    source_key: int
    target_key: int
    group_key: int
    place: int
    links: str = ""
    turned_links: str = ""
    is_name: bool = False
    capitals: int = 0
    confidence: float = 1.0
    abbreviation: float = 0.0
    neighbours: str = ""
    framed: float = 0.0
    is_unit: bool = False
    before: Sequence[Added] = ()
    after: Sequence[Added] = ()

    def turned(self) -> "Occurrence":
        return self._replace(
            source=self.target,
            target=self.source,
            source_key=self.target_key,
            target_key=self.source_key,
            place=self.place + 1,
            links=self.turned_links,
            turned_links=self.links,
            before=[added[::-1] for added in self.before],
            after=[added[::-1] for added in self.after],
        )


class WordLink(NamedTuple):
    word: str
    other: str
    n: int


class Example(NamedTuple):
    """A pair's tokens as they are shown, and its words as they are counted."""

    number: int
    group_key: int
    source: str
    target: str
    source_words: str
    target_words: str


ROW_TYPES = {"phrases": Occurrence, "words": WordLink, "pairs": Example}


class Aligned(NamedTuple):
    pair: Pair
    group: str | None
    alignment: Alignment
    abbreviations: Sequence[Candidate] | None = None
    """None where given links are counted as they are."""
    rules: Iterable[tuple[str, str]] = ()


class _Side(NamedTuple):
    tokens: list[str]
    words: list[str]
    key: int


def _side(sentence: Sentence) -> _Side:
    tokens = [visible(token) or token for token in sentence.tokens]
    words = [word.replace(" ", "\u00a0") or "_" for word in sentence.words]
    return _Side(tokens, words, _digest(sentence_key(tokens)))


class Tally:
    """Each phrase pair is kept once, its two phrases in order; counting adds the other way.

    Without a `least_score`, pairs under the usual one still give their surest phrases.
    """

    def __init__(self, lang: str, least_score: float | None) -> None:
        self.phrases: list[Occurrence] = []
        self.pairs: list[Example] = []
        self.words: Counter[tuple[str, str]] = Counter()
        self.summary: Counter[str] = Counter()
        self.aligners: set[str] = set()
        self._lang, self._takes_parts = lang, least_score is None
        self._least_score = LEAST_PAIR_SCORE if least_score is None else least_score

    def rows(self) -> dict[str, Iterable[Any]]:
        """The rows of each of the `ROW_TYPES`."""
        words = (WordLink(word, other, n) for (word, other), n in self.words.items())
        return {"phrases": self.phrases, "words": words, "pairs": self.pairs}

    def add(self, number: int, aligned: Aligned) -> None:
        self.summary["pairs"] += 1
        pair, alignment = aligned.pair, aligned.alignment
        self.aligners.update(phrase.aligners for phrase in alignment.phrases or ())
        is_given = aligned.abbreviations is None
        terms = (
            () if is_given else trades(self._lang).exchanges(pair.source.words, pair.target.words)
        )
        found, rules = rewordings(alignment, aligned.abbreviations or (), terms), aligned.rules
        if (score := alignment.score or 0) < self._least_score:
            takes_part = self._takes_parts and not is_given
            found, rules = [own for own in found if takes_part and _is_sure(own, score)], ()
            if not found:
                self.summary[f"pairs with a score under {self._least_score:g}"] += 1
                return
        if differing := sum(bool(phrase.differs) for phrase in alignment.phrases or ()):
            self.summary["phrase pairs that are opposites or different values"] += differing
        source, target, links, blank = self._noted(number, aligned)
        kept = [blank._replace(source=first, target=second) for first, second in rules]
        around = Surroundings(pair, links, self._lang)
        for own in found:
            if self._fits(own, source, target):
                occurrence = _occurrence(blank, own, source, target, links)
                kept.append(
                    occurrence._replace(before=around.before(own.box), after=around.after(own.box))
                )
        if not is_given:
            made = [
                _occurrence(blank, own, side, side, [])
                for sentence, side in ((pair.source, source), (pair.target, target))
                for own in defined(sentence, self._lang)
            ]
            kept = _with_definitions(kept, made)
        self.phrases += [own if own.source <= own.target else own.turned() for own in kept]

    def _noted(self, number: int, aligned: Aligned) -> tuple[_Side, _Side, list[Link], Occurrence]:
        """Keep a pair and its word links. The occurrence has all but its phrases."""
        source, target = _side(aligned.pair.source), _side(aligned.pair.target)
        links = sorted(aligned.alignment.links)
        group = min(source.key, target.key) if aligned.group is None else _digest(aligned.group)
        texts = source.tokens, target.tokens, source.words, target.words
        self.pairs.append(Example(number, group, *map(" ".join, texts)))
        self._add_words(source.words, target.words, links)
        return source, target, links, Occurrence("", "", source.key, target.key, group, 2 * number)

    def _fits(self, rewording: Rewording, source: _Side, target: _Side) -> bool:
        s0, s1, t0, t1 = rewording.box
        first, second = source.words[s0:s1], target.words[t0:t1]
        if max(len(first), len(second)) > MAX_PHRASE and not rewording.abbreviation:
            self.summary[f"phrase pairs of over {MAX_PHRASE} words"] += 1
        elif all(map(is_punctuation, first)) or all(map(is_punctuation, second)):
            self.summary["phrase pairs with only punctuation on a side"] += 1
        else:
            return first != second
        return False

    def _add_words(self, a: list[str], b: list[str], links: list[Link]) -> None:
        """Word links for the lexical weights. The empty string is the null word."""
        self.words.update([(a[i], b[j]) for i, j in links])
        sources, targets = {i for i, _ in links}, {j for _, j in links}
        self.words.update([(word, "") for i, word in enumerate(a) if i not in sources])
        self.words.update([("", word) for j, word in enumerate(b) if j not in targets])


def _with_definitions(aligned: list[Occurrence], made: list[Occurrence]) -> list[Occurrence]:
    """A pair that is both aligned and defined counts once."""
    known, definitions = ({frozenset(own[:2]) for own in each} for each in (aligned, made))
    marked = [
        own._replace(abbreviation=DEFINED) if frozenset(own[:2]) in definitions else own
        for own in aligned
    ]
    return marked + [own for own in made if frozenset(own[:2]) not in known]


def _is_sure(rewording: Rewording, pair_score: float) -> bool:
    is_aligned = pair_score >= _LEAST_PARTIAL_SCORE and rewording.confidence >= _SURE
    return is_aligned or rewording.is_listed or rewording.abbreviation >= _SURE


def _occurrence(
    blank: Occurrence, rewording: Rewording, source: _Side, target: _Side, links: list[Link]
) -> Occurrence:
    s0, s1, t0, t1 = rewording.box
    phrases = " ".join(source.words[s0:s1]), " ".join(target.words[t0:t1])
    inner = [(i - s0, j - t0) for i, j in links if s0 <= i < s1 and t0 <= j < t1]
    if rewording.abbreviation:
        phrases = without_number(*phrases)
        rows, columns = (range(phrase.count(" ") + 1) for phrase in phrases)
        inner = list(product(rows, columns))
    before = source.words[s0 - 1 : s0], target.words[t0 - 1 : t0]
    lost_number = source.words[s0][0].isdigit() and not phrases[0][0].isdigit()
    follows_number = all(words and words[0][0].isdigit() for words in before)
    after = source.words[s1 : s1 + 1], target.words[t1 : t1 + 1]
    return blank._replace(
        source=phrases[0],
        target=phrases[1],
        links=format_links(inner),
        turned_links=format_links((j, i) for i, j in inner),
        is_name=_is_name(source.tokens, s0, s1) and _is_name(target.tokens, t0, t1),
        capitals=_is_shouted(source.tokens, s0, s1) + _is_shouted(target.tokens, t0, t1),
        confidence=rewording.confidence,
        abbreviation=rewording.abbreviation,
        neighbours=" ".join([*min(before), "|", *min(after)]),
        is_unit=lost_number or follows_number,
        framed=((before[0] == before[1]) + (after[0] == after[1])) / 2,
    )


def _is_name(tokens: Sequence[str], start: int, end: int) -> bool:
    """Capitals, other than those of a sentence's start or of a headline."""
    if not tokens[end - 1][:1].isupper():
        return False
    capitals = sum(token[:1].isupper() for token in tokens)
    inside = start > 0 and (tokens[start - 1][-1:].isalnum() or tokens[start - 1] in ",(")
    return (inside or end - start > 1) and 2 * capitals < len(tokens) + 2


def _is_shouted(tokens: Sequence[str], start: int, end: int) -> bool:
    """One word in capitals, in a sentence that is not."""
    word = tokens[start]
    return end - start == 1 and len(word) > 1 and word.isupper() and not "".join(tokens).isupper()
