"""Words that belong together: the terms that a user keeps, and those that a dictionary lists."""

import os
from collections.abc import Iterable, Sequence
from functools import cache

from aligncombo.core.errors import AligncomboError
from aligncombo.core.spans import Span
from aligncombo.formats.files import read_lines
from aligncombo.language.languages import language
from aligncombo.language.stems import stemmer
from aligncombo.language.tokens import tokenize
from aligncombo.lexicon.phrases import Phrases
from aligncombo.lexicon.vocabulary import vocabulary
from aligncombo.storage.files import PathLike


def find_terms(terms: Phrases[None], words: Sequence[str], lang: str) -> list[Span]:
    """By their stems, and so in any case and in the plural."""
    return [span for span, _ in terms.find(list(map(stemmer(lang), words)))]


def _by_stems(terms: Iterable[Sequence[str]], lang: str) -> Phrases[None]:
    return Phrases((list(map(stemmer(lang), words)), None) for words in terms)


def read_terms(given: PathLike | Iterable[str], lang: str) -> Phrases[None]:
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
    return _by_stems((tokenize(term, language(lang)).words for term in terms), lang)


@cache
def listed_terms(lang: str) -> Phrases[None]:
    """The phrases of the shipped word list, such as `hot dog` and `as well`.

    One that ends in a small word, such as `work in`, is too often there by chance.
    """
    entries = (entry.split(" ") for entry in vocabulary(lang).words if " " in entry)
    small = language(lang).function_words
    return _by_stems((own for own in entries if own[-1] not in small), lang)
