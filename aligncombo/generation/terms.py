"""Words that belong together: the terms that a user keeps, and those that a dictionary lists."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from aligncombo.core.arrays import unpack_strings
from aligncombo.core.errors import AligncomboError
from aligncombo.core.spans import Span
from aligncombo.formats.files import read_lines
from aligncombo.language.languages import language
from aligncombo.language.stems import stemmer
from aligncombo.language.tokens import tokenize
from aligncombo.lexicon.lexicons import DATA
from aligncombo.storage.files import PathLike


class Terms:
    """They are found by their stems, and so in any case and in the plural."""

    def __init__(self, terms: Iterable[Sequence[str]], lang: str) -> None:
        self._stem = stemmer(lang)
        self._stems = {tuple(map(self._stem, words)) for words in terms}
        self._sizes = sorted(set(map(len, self._stems)) - {0})

    def find(self, words: Sequence[str]) -> Iterator[Span]:
        stems = tuple(map(self._stem, words))
        for size in self._sizes:
            for start in range(len(stems) - size + 1):
                if stems[start : start + size] in self._stems:
                    yield Span(start, start + size)


def read_terms(given: PathLike | Iterable[str], lang: str) -> list[tuple[str, ...]]:
    """From a list, or from a file with one on each line."""
    if isinstance(given, str | os.PathLike):
        if not os.path.exists(given):
            raise AligncomboError(
                f"{given}: no such file of terms to keep; write one term on each line of a file, "
                "or in Python give a list"
            )
        given = [line for _, line in read_lines(given)]
    terms = list(given) if isinstance(given, Iterable) else [given]
    for term in terms:
        if not isinstance(term, str):
            raise AligncomboError(f"a term to keep must be text, not {term!r:.100}")
    return [tokenize(term, language(lang)).words for term in terms]


@cache
def listed_terms(lang: str) -> Terms:
    """The entries of the shipped word list that have several content words, such as `hot dog`."""
    with np.load(DATA / f"vocabulary.{lang}.npz") as stored:
        entries = (entry.split(" ") for entry in unpack_strings(stored["words"]) if " " in entry)
    small = language(lang).function_words
    return Terms((own for own in entries if own[0] not in small and own[-1] not in small), lang)
