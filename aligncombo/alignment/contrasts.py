"""Finds the phrases that correspond, yet plainly differ: `hired` and `fired`, `three` and `five`.

This asks only the lexicon and the reader of values, so it is quick and misses subtler changes.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache

from aligncombo.core.memo import memo
from aligncombo.core.results import Contrast, Phrase
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.core.spans import Span
from aligncombo.language.languages import language
from aligncombo.language.stems import stemmer
from aligncombo.language.tokens import tokenize
from aligncombo.lexicon.lexicons import lexicon
from aligncombo.lexicon.phrase_index import related_pairs
from aligncombo.meaning.values import Stated, may_agree, stated_in
from aligncombo.meaning.vocabulary import vocabulary

Words = tuple[str, ...]
_BETWEEN_DIGITS = re.compile(r"(?<=\d)\D{1,4}(?=\d)")
_NEGATION_REACH = 3


class Contrasts:
    def __init__(self, lang: str) -> None:
        self._lang, self._language, self._stem = lang, language(lang), stemmer(lang)
        self._small = self._language.function_words
        small = (both.split("/") for both in self._language.opposites.split())
        listed = [(self._stem(a), self._stem(b)) for a, b in small]
        listed += related_pairs(lexicon("antonyms", lang))
        self._antonyms = defaultdict[str, set[str]](set)
        for a, b in listed:
            self._antonyms[a].add(b)
            self._antonyms[b].add(a)
        self._antonyms_of = memo(self._listed_antonyms)
        months = (name for names in vocabulary(lang).groups("months") for name in names)
        vague = vocabulary(lang).words("vague_numbers")
        self._value_words = self._language.number_words.union(months, vague)
        self.is_numeric, self._are_opposed = memo(self._numeric), memo(self._opposed)

    def of(self, pair: Pair, phrase: Phrase) -> Contrast | None:
        """How the phrase's sides differ, if they are known to."""
        (s0, s1), (t0, t1) = phrase.source_span, phrase.target_span
        source, target = pair.source.words, pair.target.words
        first, second = source[s0:s1], target[t0:t1]
        # The word before counts too, since `mg` differs from `g` after a number.
        ours = source[s0 - 1 : s1] if s0 and source[s0 - 1] not in self._small else first
        if any(map(self.is_numeric, ours)):
            theirs = target[t0 - 1 : t1] if t0 and target[t0 - 1] not in self._small else second
            if any(map(self.is_numeric, theirs)) and _values_differ(pair, phrase, self._lang):
                return "value"
        is_opposed = self._may_be_opposed(first, second) and self._are_opposed((first, second))
        return "opposite" if is_opposed and not _one_is_negated(pair, phrase, self._lang) else None

    def _may_be_opposed(self, ours: Words, theirs: Words) -> bool:
        """A quick test, which nearly every phrase fails."""
        for word in ours:
            if (found := self._antonyms_of(word)) and not found.isdisjoint(map(self._stem, theirs)):
                return True
        return False

    def _listed_antonyms(self, word: str) -> set[str] | None:
        return self._antonyms.get(self._stem(word))

    def _numeric(self, word: str) -> bool:
        return word[:1].isdecimal() or not self._value_words.isdisjoint(word.split("-"))

    def _opposed(self, sides: tuple[Words, Words]) -> bool:
        """One word is put for its antonym. With more, as in `less easy`, nothing is sure."""
        ours, theirs = sides
        if len(ours) > 1 or len(theirs) > 1:
            ours, theirs = self._own_words(ours, theirs), self._own_words(theirs, ours)
            if len(ours) != 1 or len(theirs) != 1:
                return False
        stems = self._stem(ours[0]), self._stem(theirs[0])
        is_listed = stems[1] in self._antonyms.get(stems[0], ())
        # Some words are opposites in one sense and synonyms in another.
        return is_listed and not lexicon("synonyms", self._lang).scores([stems]).any()

    def _own_words(self, words: Words, others: Words) -> Words:
        """The content words that the others lack; failing those, the function words."""
        own = tuple(word for word in words if word not in others)
        return tuple(word for word in own if word not in self._small) or own


contrasts = cache(Contrasts)


def _one_is_negated(pair: Pair, phrase: Phrase, lang: str) -> bool:
    """`not easy` may well mean `difficult`."""
    negations = language(lang).negations
    ours, theirs = (
        negations.isdisjoint(sentence.words[max(0, start - _NEGATION_REACH) : end + 1])
        for sentence, (start, end) in _sides(pair, phrase)
    )
    return ours != theirs


def _sides(pair: Pair, phrase: Phrase) -> tuple[tuple[Sentence, Span], ...]:
    return (pair.source, phrase.source_span), (pair.target, phrase.target_span)


def _values_differ(pair: Pair, phrase: Phrase, lang: str) -> bool:
    """Both by themselves and in their sentences: `2 hours` are `120 minutes`."""
    if _BETWEEN_DIGITS.split(phrase.source_text) == _BETWEEN_DIGITS.split(phrase.target_text):
        return False  # `14h20` and `14:20`
    if not _clash_alone(phrase.source_text, phrase.target_text, lang):
        return False
    return _clash(*(_read_in_place(*side, lang) for side in _sides(pair, phrase)))


@lru_cache(maxsize=1 << 14)
def _clash_alone(first: str, second: str, lang: str) -> bool:
    has_value = any(map(contrasts(lang).is_numeric, f"{first} {second}".lower().split()))
    if has_value and (ours := _read(first, lang)) and (theirs := _read(second, lang)):
        return _clash(ours, theirs)
    # A unit or a month is read only beside a number.
    ours = _read(f"2 {first}", lang)
    return any(own.span.end > 1 for own in ours[:1]) and _clash(ours, _read(f"2 {second}", lang))


def _clash(ours: Sequence[Stated], theirs: Sequence[Stated]) -> bool:
    """Whether each side has a value that the other lacks."""
    agreed = [[may_agree(a, b) or _lacks_century(a, b) for b in theirs] for a in ours]
    return not all(map(any, agreed)) and not all(map(any, zip(*agreed, strict=True)))


def _lacks_century(a: Stated, b: Stated) -> bool:
    low, high = sorted((a.number or 0, b.number or 0))
    return low >= 10 and low + 1900 == high < 2000


@lru_cache(maxsize=1 << 14)
def _read(text: str, lang: str) -> list[Stated]:
    return _quantities(tokenize(text, language(lang)), lang)


def _read_in_place(sentence: Sentence, span: Span, lang: str) -> list[Stated]:
    """The values that the span is a part of."""
    # Reading is slow, so it begins two words before the nearest number: a currency, or `au moins`.
    first, is_numeric = span.start, contrasts(lang).is_numeric
    while any(map(is_numeric, sentence.words[max(0, first - 2) : first])):
        first -= 1
    found = _quantities(sentence, lang, Span(first - 2, span.end))
    return [own for own in found if own.span.end > span.start]


def _quantities(sentence: Sentence, lang: str, starts: Span | None = None) -> list[Stated]:
    return [own for own in stated_in(sentence, lang, starts) if own.kind in ("number", "date")]
