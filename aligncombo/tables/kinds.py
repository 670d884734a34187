"""What kind of rewording an entry is, as far as its words tell."""

import re
import unicodedata
from os.path import commonprefix

from aligncombo.core.slots import SLOT
from aligncombo.language.languages import is_punctuation, language
from aligncombo.language.lexicons import lexicon
from aligncombo.language.stems import stemmer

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
)


class Kinds:
    def __init__(self, lang: str) -> None:
        self._language, self._stem = language(lang), stemmer(lang)
        self._irregular, self._families = lexicon("inflections", lang), lexicon("derivations", lang)
        self._ending = re.compile(f"(?:{self._language.inflections})$")

    def of(self, source: str, target: str, is_name: bool) -> str | None:
        """None for two different wordings: their score says whether they are synonyms."""
        entry, a, b = self._language, source.split(" "), target.split(" ")
        if SLOT.search(source):
            return "slotted"
        if any(word in entry.number_words or word[:1].isdigit() for word in a + b):
            return "number"
        if {*a} <= entry.pronouns or {*b} <= entry.pronouns:
            return "pronoun"
        ours, theirs = self._content(a), self._content(b)
        if not ours or not theirs:
            return "function word"
        if self._spelling(source) == self._spelling(target) and "'" not in source + target:
            return "spelling"
        if {*a} < {*b} or {*b} < {*a}:
            return "added word"
        if is_name:
            return "name"
        if ours == theirs:
            return "function word"
        if len(ours) == len(theirs):
            kinds = {self._of_words(x, y) for x, y in zip(ours, theirs, strict=True)}
            if None not in kinds:
                return "derivation" if "derivation" in kinds else "inflection"
        stems = [set(map(self._stem, words)) for words in (ours, theirs)]
        return "added word" if stems[0] < stems[1] or stems[1] < stems[0] else None

    def _content(self, words: list[str]) -> list[str]:
        return [
            w for w in words if w not in self._language.function_words and not is_punctuation(w)
        ]

    def _spelling(self, phrase: str) -> str:
        for pattern, plain in self._language.spellings:
            phrase = re.sub(pattern, plain, phrase)
        # A last accent, as in `marche` and `marché`, marks a form and not a spelling.
        return re.sub(r"[-. ]|[\u0300-\u036f](?!e?s?$)", "", unicodedata.normalize("NFD", phrase))

    def _bases(self, word: str) -> set[str]:
        """The word without each ending that it could have, and without a doubled last letter."""
        cuts = (
            word[:k]
            for k in range(2, len(word) + 1)
            if k == len(word) or self._ending.match(word, k)
        )
        return {base[:-1] if base[-1] == base[-2] else base for base in cuts}

    def _of_words(self, a: str, b: str) -> str | None:
        stems = self._stem(a), self._stem(b)
        if a == b or self._bases(a) & self._bases(b) or self._irregular.scores([stems]).any():
            return "inflection"
        shared = len(commonprefix([a, b]))
        if (
            stems[0] == stems[1]
            or self._families.scores([stems]).any()
            or shared >= max(5, min(len(a), len(b)) - 2)
        ):
            return "derivation"
        return None
