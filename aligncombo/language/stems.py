"""Snowball stems, for any language that Snowball has."""

import re
from collections.abc import Callable
from functools import cache

import snowballstemmer

from aligncombo.core.memo import memo
from aligncombo.language.languages import Language


@cache
def stemmer(lang: str) -> Callable[[str], str]:
    """A function from a word to its stem. Without a stemmer, the first five letters serve."""
    try:
        snowball = snowballstemmer.stemmer(lang)  # PyStemmer's, which knows the ISO codes
    except KeyError:
        return lambda word: word[:5] if word.isalpha() else word
    snowball.maxCacheSize = 0  # its own cache is slower than this one
    return memo(snowball.stemWord)


def roots(word: str, language: Language) -> set[str]:
    """The word without each ending that it could have, and without a doubled last letter.

    Two forms of one word share a root.
    """
    ending = re.compile(f"(?:{language.inflections})?$")
    cuts = (word[:k] for k in range(2, len(word) + 1) if ending.match(word, k))
    return {root[:-1] if root[-1] == root[-2] else root for root in cuts}
