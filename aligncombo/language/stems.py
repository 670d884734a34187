"""Snowball stems, for any language that Snowball has."""

from collections.abc import Callable
from functools import cache

import snowballstemmer

from aligncombo.core.memo import memo


@cache
def stemmer(lang: str) -> Callable[[str], str]:
    """A function from a word to its stem. Without a stemmer, the first five letters serve."""
    try:
        snowball = snowballstemmer.stemmer(lang)  # PyStemmer's, which knows the ISO codes
    except KeyError:
        return lambda word: word[:5] if word.isalpha() else word
    snowball.maxCacheSize = 0  # its own cache is slower than this one
    return memo(snowball.stemWord)
