"""The words for values, and for naming edits, from `meaning/data/meaning.LANG.toml`."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import regex

from aligncombo.core.sentences import Sentence
from aligncombo.language.languages import NEUTRAL, language
from aligncombo.language.parts import PART
from aligncombo.language.stems import stemmer
from aligncombo.language.tokens import tokenize
from aligncombo.lexicon.phrases import Phrases

DATA = Path(__file__).parent / "data"
_DATE_TIME_OR_FRACTION = r"\d{4}-\d\d-\d\d|\d+(?:[.,:/\u00a0\u202f]\d+)+"
_PIECE = regex.compile(f"{_DATE_TIME_OR_FRACTION}|{PART.pattern}", regex.V1)
_SILENT = re.compile("[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")  # an emoji's style and skin tone


class Piece(NamedTuple):
    """A number, a word or a sign: `10mg` has two, and so has `twenty-one`."""

    word: str
    typed: str
    token: int
    glued: bool
    """Whether no space comes before it."""


def pieces_of(sentence: Sentence) -> list[Piece]:
    found, end = [], -1
    for k, (word, token) in enumerate(zip(sentence.words, sentence.tokens, strict=True)):
        typed = token if len(token) == len(word) else word
        for match in _PIECE.finditer(word):
            is_inner = match.start() > 0
            if not (is_inner and match[0] == "-" or _SILENT.match(match[0])):
                glued = is_inner or sentence.offsets[k][0] == end
                found.append(Piece(match[0], typed[match.start() : match.end()], k, glued))
        end = sentence.offsets[k][1]
    return found


def layers_of(pieces: Sequence[Piece]) -> tuple[list[str], list[str]]:
    """What the wordings are looked for in: the pieces as typed, and in lower case."""
    return [piece.typed for piece in pieces], [piece.word for piece in pieces]


class Vocabulary:
    """The neutral file, with a language's own laid over it.

    `units` and `currencies` are named by a dimension, a size, and `rough` if people round in
    converting them. `amounts` are numbers by themselves, `scales` multiply the number before them
    and `parts` divide it. The first word of a name in `date` is its sort. `in_full` spells out
    contractions. `bound`, `modality`, `quantifier`, `negation`, `passive` and `agent`
    only name edits.
    """

    def __init__(self, lang: str) -> None:
        self.language, self.stem = language(lang), stemmer(lang)
        paths = (DATA / f"meaning.{code}.toml" for code in dict.fromkeys((NEUTRAL, lang)))
        self._files = [tomllib.loads(path.read_text("utf-8")) for path in paths if path.exists()]
        self.wordings, self.words = cache(self._wordings), cache(self._words)
        self.groups = cache(self._groups)

    def setting(self, key: str) -> Any:
        return next((file[key] for file in reversed(self._files) if key in file), None)

    def _groups(self, key: str) -> list[list[str]]:
        return [phrase.split() for _, phrase in self._entries(key)]

    def _words(self, key: str) -> frozenset[str]:
        return frozenset(phrase for _, phrase in self._entries(key))

    def _wordings(self, *keys: str) -> Phrases[str]:
        """Phrases, each with the names of what it may mean. One with a capital matches only so.

        With several keys, each name begins with its key.
        """
        found = Phrases[str]()
        for key in keys:
            for name, phrase in self._entries(key):
                pieces = pieces_of(tokenize(phrase, self.language))
                typed = [piece.typed for piece in pieces]
                found.add(typed, f"{key}:{name}" if len(keys) > 1 else name)
        return found

    def _entries(self, key: str) -> Iterator[tuple[str, str]]:
        for table in (file[key] for file in self._files if key in file):
            for name, phrases in table.items() if isinstance(table, dict) else [(key, table)]:
                yield from ((name, phrase.strip()) for phrase in phrases.split(","))


vocabulary = cache(Vocabulary)
