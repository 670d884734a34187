"""Tatoeba, parted into what rules are learned from and what they are measured on."""

import zlib
from collections import defaultdict
from functools import cache
from itertools import combinations

from aligncombo.core.records import sentence_key
from aligncombo.language.languages import language
from aligncombo.language.stems import stemmer
from aligncombo.language.tokens import tokenize
from training import corpora
from training.overlap import without_test_text

LANGUAGES = ("en", "fr")
_ONE_IN = 100
_PERSONS = (
    "i me my je j' moi m' mon ma mes",
    "you your tu te t' toi ton ta tes",
    "vous votre vos",
    "we us our nous notre nos",
    "he him his il",
    "she her elle",
    "they them their ils elles",
)


@cache
def _rows() -> list[tuple[str, str]]:
    return [(str(r.source), str(r.target)) for r in without_test_text(corpora.tatoeba())]


def _is_held(text: str) -> bool:
    return zlib.crc32(sentence_key(text).encode()) % _ONE_IN == 0


def held_out(lang: str) -> list[str]:
    own = (row[LANGUAGES.index(lang)] for row in _rows())
    return sorted(set(filter(_is_held, own)))


@cache
def translations() -> list[tuple[str, str]]:
    """Without the held-out sentences, their translations, and the other wordings of those."""
    held = {text for row in _rows() if any(map(_is_held, row)) for text in row}
    return [row for row in _rows() if held.isdisjoint(row)]


def sentences(lang: str) -> list[str]:
    """One wording of each."""
    side = LANGUAGES.index(lang)
    return sorted(set({row[1 - side]: row[side] for row in translations()}.values()))


def persons(words: tuple[str, ...]) -> set[str]:
    """Who is spoken of, and how politely."""
    return {own for own in _PERSONS if not set(words).isdisjoint(own.split())}


def sharing_a_translation(lang: str) -> list[tuple[str, str]]:
    """Pairs about the same people. Of wordings that differ only in endings, one stands for all."""
    side, own, stem = LANGUAGES.index(lang), language(lang), stemmer(lang)
    wordings = defaultdict(list)
    for row in translations():
        wordings[row[1 - side]].append(row[side])
    groups: defaultdict[object, dict[tuple[str, ...], str]] = defaultdict(dict)
    for translation, texts in wordings.items():
        for text in texts if len(texts) > 1 else ():
            words = tokenize(text, own).words
            key = tuple(stem(word)[:3] for word in words)
            groups[translation, *sorted(persons(words))].setdefault(key, text)
    return sorted({both for group in groups.values() for both in combinations(group.values(), 2)})
