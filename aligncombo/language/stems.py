"""Snowball stems, for any language that Snowball has."""

from collections.abc import Callable
from functools import cache, lru_cache

import Stemmer


@cache
def stemmer(lang: str) -> Callable[[str], str]:
    """A function from a word to its stem. Without a stemmer, the first five letters serve."""
    try:
        return lru_cache(maxsize=1 << 16)(Stemmer.Stemmer(lang, 0).stemWord)
    except KeyError:
        return lambda word: word[:5] if word.isalpha() else word
