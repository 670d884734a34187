"""What kind of rewording an entry is, as far as its words tell."""

import re
import unicodedata
from functools import lru_cache
from os.path import commonprefix

from aligncombo.core.slots import SLOT
from aligncombo.language.abbreviations import either_way
from aligncombo.language.languages import is_punctuation, language
from aligncombo.language.stems import roots, stemmer
from aligncombo.lexicon.lexicons import lexicon
from aligncombo.lexicon.ngrams import rarities

PARENTS = {
    "abbreviation": ("synonym",),
    "narrower": ("synonym",),
    "one way": ("synonym",),
    "ambiguous": ("contextual",),
    "broader": ("contextual",),
    "fragment": ("contextual",),
    "opposite": ("contextual",),
    "sibling": ("contextual",),
    "model number": ("spelling", "number"),
}
"""Filtering by a kind also covers those that are split off from it."""
TRANSLATION, TRANSLATED_PHRASE = "translation", "translated phrase"
"""The kinds in a table of two languages: a term, and any other run of words."""
KINDS = (
    "synonym",
    "inflection",
    "derivation",
    "spelling",
    "number",
    "name",
    "function word",
    "added word",
    "pronoun",
    "contextual",
    "slotted",
    TRANSLATION,
    TRANSLATED_PHRASE,
    *PARENTS,
)
_SEPARATORS = re.compile(r"[- ]|/(?!\d)|(?<!\d)/")
_NO_VOWEL = re.compile("[bcdfghj-np-tv-xz]+")


class Kinds:
    def __init__(self, lang: str) -> None:
        self._language, self._stem = language(lang), stemmer(lang)
        self._irregular, self._families = lexicon("inflections", lang), lexicon("derivations", lang)
        self._spelling = lru_cache(maxsize=1 << 16)(self._plain_spelling)
        self._of_words = lru_cache(maxsize=1 << 16)(self._relation)

    def of(
        self,
        source: str,
        target: str,
        is_name: bool,
        capitals: float = 0,
        may_abbreviate: bool = True,
    ) -> str | None:
        """None for two different wordings, whose score says what they are.

        `capitals` is how many of the two are typed all in capitals, as `US` is and `us` is not.
        """
        a, b = source.split(" "), target.split(" ")
        if SLOT.search(source):
            return "slotted"
        has_digits = any(map(str.isdigit, source))
        if has_digits and _SEPARATORS.sub("", source) == _SEPARATORS.sub("", target):
            return "model number"
        if self._spelling(source) == self._spelling(target) and "'" not in source + target:
            return self._of_small_words(a, b, capitals) or "spelling"
        related = self._of_phrases(a, b, capitals)
        letters = may_abbreviate and either_way(a, b, self._language.code)
        if letters and related in (None, "prefix") and not self._are_small(a + b):
            is_small = any(map(self._are_small, (a, b))) and capitals < 0.5
            # `us` is written for `united states` in lower case too, and `in` for `inch`.
            if not is_small or letters.form in ("initials", "clipping"):
                return "abbreviation"
        if small := self._of_small_words(a, b, capitals):
            return small
        if {*a} < {*b} or {*b} < {*a} or ({*a} == {*b} and len(a) != len(b)):
            return "added word"
        parts = [{part for word in words for part in word.split("-")} for words in (a, b)]
        if parts[0] < parts[1] or parts[1] < parts[0]:
            return "added word"
        if is_name:
            return "name"
        ours, theirs = self._content(a), self._content(b)
        if ours == theirs:
            return "function word"
        if related:
            return "inflection" if related == "inflection" else "derivation"
        stems = [set(map(self._stem, words)) for words in (ours, theirs)]
        return "added word" if all(stems) and (stems[0] < stems[1] or stems[1] < stems[0]) else None

    def _are_small(self, words: list[str]) -> bool:
        return not self._content(words)

    def _of_small_words(self, a: list[str], b: list[str], capitals: float) -> str | None:
        own = self._language
        if any(word in own.number_words or word[:1].isdigit() for word in a + b):
            return "number"
        if capitals >= 0.5:
            return None
        if {*a} <= own.pronouns or {*b} <= own.pronouns:
            return "pronoun"
        return "function word" if self._are_small(a) or self._are_small(b) else None

    def _of_phrases(self, a: list[str], b: list[str], capitals: float) -> str | None:
        """How the content words are related, one by one: inflection, derivation or prefix."""
        ours, theirs = self._content(a), self._content(b)
        if len(ours) != len(theirs) or not ours or capitals >= 1.5:
            return None
        found = set(map(self._of_words, ours, theirs))
        return next((own for own in (None, "prefix", "derivation") if own in found), "inflection")

    def _content(self, words: list[str]) -> list[str]:
        return [
            w for w in words if w not in self._language.function_words and not is_punctuation(w)
        ]

    def _plain_spelling(self, phrase: str) -> str:
        for pattern, plain in self._language.spellings:
            phrase = re.sub(pattern, plain, phrase)
        # A last accent, as in `marche` and `marché`, marks a form and not a spelling.
        return re.sub(r"[-. ]|[\u0300-\u036f](?!e?s?$)", "", unicodedata.normalize("NFD", phrase))

    def _relation(self, a: str, b: str) -> str | None:
        short, long = sorted((a, b), key=len)
        # An acronym takes no ending but a plural's; and `https` is no plural.
        if a != b and _NO_VOWEL.fullmatch(short):
            return "inflection" if long == f"{short}s" and len(short) <= 3 else None
        stems = self._stem(a), self._stem(b)
        if a == b or self._irregular.scores([stems]).any():
            return "inflection"
        has_one_more = len(short) <= 3 and len(long) == len(short) + 1 and long[-1] != "s"
        if has_one_more and (long[-1] == short[-1] or short not in rarities(self._language.code)):
            return None
        if roots(a, self._language) & roots(b, self._language):
            return "inflection"
        shared = len(commonprefix([a, b]))
        if stems[0] == stems[1]:
            # A language with no file of its own has only its stemmer to go by.
            is_near = not self._language.function_words and len(long) - shared <= 3
            return "inflection" if is_near else "derivation"
        if self._families.scores([stems]).any():
            return "derivation"
        return "prefix" if shared >= max(5, len(short) - 2) else None
