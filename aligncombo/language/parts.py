"""Splits words into parts, so that `16GB` meets `16 GB`, and `full-time` meets `full time`."""

import unicodedata

import regex

from aligncombo.language.languages import language
from aligncombo.language.tokens import tokenize

_UNSPACED = r"[\p{Han}\p{Hiragana}]"
_LETTER = rf"[[\p{{L}}\p{{M}}]--{_UNSPACED}]"
PART = regex.compile(rf"\d+(?:[.,]\d+)*|'?{_LETTER}+(?:'{_LETTER}*|#)?|\S", regex.V1)
"""A number, a run of letters, or one other character, as those of Chinese and Japanese are."""
_TELLING = regex.compile(r"[\p{L}\p{N}\p{S}%]")
_MINUS = regex.compile(r"(?<!\S)-(?=\d)")


def plain_words(text: str, lang: str) -> list[str]:
    """The parts of a text's words, without case and punctuation.

    Signs that tell are kept: `C++` is not `C`, nor `-5` `5`, nor `1.5` `15`.
    """
    plain = _MINUS.sub("−", unicodedata.normalize("NFKC", text).replace("’", "'"))
    words = tokenize(plain, language(lang)).words
    return list(filter(_TELLING.search, PART.findall(" ".join(words))))
