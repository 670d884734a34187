"""How firmly a word holds the small word beside it, from the language model's counts."""

import hashlib
import json
from collections import Counter
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from aligncombo.language.languages import language
from aligncombo.lexicon.lexicons import DATA
from aligncombo.lexicon.ngrams import language_model
from aligncombo.storage.cache import cached_file

_VERSION = 1
"""Of the way that the lists in the cache are made."""
_LEAST_COUNT = 8


class Bond(IntEnum):
    NONE = 0
    LOOSE = 1
    """They meet more often than by chance: `has to`."""
    USUAL = 2
    """The small word often comes with the word, or is seldom seen elsewhere: `gave up`."""
    FIXED = 3
    """The word seldom comes without it: `due to`, `in spite`."""


Bonds = dict[str, dict[str, int]]
"""For each small word, the words that hold it, with their `Bond`."""


class Collocations(NamedTuple):
    openers: Bonds
    closers: Bonds


@cache
def collocations(lang: str) -> Collocations:
    """Empty for a language that lists no small words, or has no language model."""
    own, path = language(lang), DATA / f"ngrams.{lang}.npz"
    if not path.exists():
        return Collocations({}, {})

    def write(fresh: Path) -> None:
        found = _bonds(lang, own.openers, False), _bonds(lang, own.closers, True)
        fresh.write_text(json.dumps(found))

    digest = hashlib.sha256(f"{own.openers}|{own.closers}".encode() + path.read_bytes())
    name = f"lexicons/collocations.{lang}-{_VERSION}-{digest.hexdigest()[:32]}.json"
    return Collocations(*json.loads(cached_file(name, write).read_text()))


def _bonds(lang: str, small_words: str, follow: bool) -> Bonds:
    model = language_model(lang)
    found: Bonds = {}
    for forms in (entry.split("/") for entry in small_words.split()):
        together: Counter[str] = Counter()
        for form in forms:
            together.update(model.before(form) if follow else model.after(form))
        by_chance = sum(map(model.share, forms))
        bonds = {
            word: bond
            for word, count in together.items()
            if count >= _LEAST_COUNT
            and word.replace("'", "").isalpha()
            and (bond := _bond(count / model.count([word]), by_chance))
        }
        found |= dict.fromkeys(forms, bonds)
    return found


def _bond(share: float, by_chance: float) -> int:
    """`share` is of the word's occurrences that have the small word; `by_chance`, of any word's."""
    lift = share / by_chance
    if share >= 0.45 and lift >= 3:
        return Bond.FIXED
    if (share >= 0.1 and lift >= 3) or (share >= 0.03 and lift >= 15):
        return Bond.USUAL
    return Bond.LOOSE if share >= 0.03 and lift >= 1.2 else Bond.NONE
