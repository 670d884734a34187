"""Reads a number, in digits or in words."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from text_to_num import alpha2digit

from aligncombo.meaning.vocabulary import Piece, Vocabulary

_MOST_DIGITS = 12
"""A longer number is compared digit by digit, as a code."""
_MOST_WORDS = 12
_SPELLED = re.compile(r"(\d+(?:[.,]\d+)?)([^\W\d]*)")
_GROUP = re.compile(r"\d{3}(?:[.,]\d+)?")


class Numeral(NamedTuple):
    end: int
    value: float
    ordinal: bool = False


def word_at(pieces: Sequence[Piece], k: int) -> str:
    return pieces[k].word if 0 <= k < len(pieces) else ""


def numeral(pieces: Sequence[Piece], start: int, own: Vocabulary) -> Numeral | None:
    word = word_at(pieces, start)
    if word[:1].isdecimal():
        return _in_digits(pieces, start, own)
    return _in_words(pieces, start, own) if word and own.setting("spelled") else None


def _in_digits(pieces: Sequence[Piece], start: int, own: Vocabulary) -> Numeral | None:
    text, end = pieces[start].word, start + 1
    if len(text) <= 3 and text.isdecimal():
        while text.isdecimal() and _GROUP.fullmatch(word_at(pieces, end)) and not pieces[end].glued:
            text, end = text + pieces[end].word, end + 1
    value = _value(re.sub(r"\s", "", text), own.setting("decimal"))
    if value is None:
        return None
    ordinal = word_at(pieces, end) in own.words("ordinal_endings") and pieces[end].glued
    return Numeral(end + ordinal, value, ordinal)


def _value(text: str, decimal: str) -> float | None:
    if sum(map(str.isdecimal, text)) > _MOST_DIGITS + text.count("000") * 3 or len(text) > 30:
        return None
    if fraction := re.fullmatch(r"(\d{1,2})/([1-9]\d?)", text):
        return int(fraction[1]) / int(fraction[2])
    thousands = "," if decimal == "." else "."
    if re.fullmatch(rf"[1-9]\d{{0,2}}(?:[{thousands}]\d{{3}})+(?:[{decimal}]\d+)?", text):
        text = text.replace(thousands, "")
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+(?:[.,]\d+)?", text) else None


def _in_words(pieces: Sequence[Piece], start: int, own: Vocabulary) -> Numeral | None:
    lang, joints = own.language.code, own.words("number_joints")
    if not _spelled(pieces[start].word, lang):
        return None
    words = []
    for piece in pieces[start : start + _MOST_WORDS]:
        if not (piece.word.isalpha() and (piece.word in joints or _spelled(piece.word, lang))):
            break
        words.append(piece.word)
    for size in range(len(words), 0, -1):
        if found := _spelled(" ".join(words[:size]), lang):
            return Numeral(start + size, *found)
    return None


@lru_cache(maxsize=1 << 16)
def _spelled(phrase: str, lang: str) -> tuple[float, bool] | None:
    """The value, and whether it is an ordinal."""
    match = _SPELLED.fullmatch(alpha2digit(phrase, lang, 0))
    return (float(match[1].replace(",", ".")), bool(match[2])) if match else None
