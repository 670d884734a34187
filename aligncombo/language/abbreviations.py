"""Whether one phrase abbreviates another, as far as their letters tell, in any alphabet."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from aligncombo.core.sentences import Sentence
from aligncombo.core.spans import Span
from aligncombo.language.languages import function_words, is_punctuation
from aligncombo.language.stems import stemmer

MAX_LETTERS = 10
MAX_WORDS = 8
_VOWELS = frozenset("aeiouаеиоуыэюяαεηιουω")
_PARTS = re.compile(r"[^\W_]+")
_QUANTITY = re.compile(r"(\d+(?:[.,/]\d+)*)[- ]?([^\W\d_].*)")


class Abbreviation(NamedTuple):
    """`form` is initials, blend, clipping or contraction. Chance matches have a low `strength`."""

    form: str
    strength: float


@lru_cache(maxsize=1 << 16)
def letters_of(word: str) -> str:
    """Without accents and marks, so that `É.-U.` is `eu`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", word.lower())))


def abbreviation(short: str, long: Sequence[str], lang: str) -> Abbreviation | None:
    """How `short` abbreviates the words of `long`, if it can. Both are in lower case."""
    letters, spelt = letters_of(short), "".join(map(letters_of, long))
    if not (letters and spelt.isalpha()) or len(letters) > min(MAX_LETTERS, len(spelt) - 2):
        return None
    singular = letters[:-1] if len(letters) > 2 and letters[-1] == spelt[-1] == "s" else letters
    rest = iter(spelt)
    if letters[0] != spelt[0] or not all(letter in rest for letter in singular):
        return None
    parts = [part for word in long for part in _PARTS.findall(word)]
    is_spelt_out = "." in short.rstrip(".")  # as in `u.n.`, where each letter is an initial
    if len(parts) == 1:
        return None if is_spelt_out else _of_word(singular, spelt, lang)
    small = function_words(lang)
    optional = [(p in small or f"{p}'" in small) if small else len(p) <= 3 for p in parts]
    small_edges = optional[0] + optional[-1]
    optional[0] = optional[-1] = False
    words = tuple(zip(map(letters_of, parts), optional, strict=True))
    found = [own for each in {letters, singular} if (own := _of_words(each, words))]
    best = max(found, key=lambda own: own.strength, default=None)
    if not best or (is_spelt_out and best.form != "initials"):
        return None
    doubt = small_edges * (0.1 if len(letters) > 3 else 0.4)
    return best._replace(strength=max(0.1, best.strength - doubt))


def _of_word(short: str, long: str, lang: str) -> Abbreviation | None:
    stem, cut = stemmer(lang), len(long) - len(short)
    if len(short) > 0.72 * len(long) or (cut <= 3 and stem(short) == stem(long)):
        return None
    if long.startswith(short):
        is_clipped = cut >= 3 or len(short) <= 3
        return Abbreviation("clipping", 0.6 if 1 < len(short) <= 5 else 0.3) if is_clipped else None
    if len(short) > 6:
        return None
    if _VOWELS.isdisjoint(short[1:]):
        return Abbreviation("contraction", 0.5 if len(short) == 2 else 0.75)
    # As in `govt`: a clipping with the last letters put back.
    clipped = next(k for k, (a, b) in enumerate(zip(short, long, strict=False)) if a != b)
    if clipped >= 2 and short[-1] == long[-1] and _VOWELS.isdisjoint(short[clipped:]):
        return Abbreviation("contraction", 0.6)
    return Abbreviation("contraction", 0.2) if 5 * len(short) <= 2 * len(long) else None


def _of_words(short: str, words: tuple[tuple[str, bool], ...]) -> Abbreviation | None:
    """Each word gives its initial, and perhaps more of its letters. A small word may give none."""
    if (inner := _fewest_inner(short, words)) is None or len(short) < 2:
        return None
    if words[0][0][:-1] == short:  # `us` is short for `usa`, whatever word follows
        return None
    if not inner:
        skipped = len(words) - len(short)
        strength = min(0.95, 0.2 * len(short) + 0.2) - 0.1 * max(0, skipped - 1)
        return Abbreviation("initials", strength)
    if len(short) > 0.6 * sum(len(word) for word, _ in words) or short == words[0][0]:
        return None
    is_likely = inner == 1 and len(short) > 3 or _VOWELS.isdisjoint(short[1:])
    return Abbreviation("blend", 0.6 if is_likely or _is_clipped(short, words) else 0.2)


def _fewest_inner(short: str, words: tuple[tuple[str, bool], ...]) -> int | None:
    """The fewest letters of `short` that are no initials, or None if it does not fit."""
    if not words or not short:
        return None if words or short else 0
    (word, is_optional), rest = words[0], words[1:]
    ways = [_fewest_inner(short, rest)] if is_optional else []
    if word[:1] == short[0]:
        unused = iter(word)
        for taken, letter in enumerate(short, 1):
            if letter not in unused:
                break
            if (inner := _fewest_inner(short[taken:], rest)) is not None:
                ways.append(inner + taken - 1)
    return min((way for way in ways if way is not None), default=None)


def _is_clipped(short: str, words: tuple[tuple[str, bool], ...]) -> bool:
    """As in `hi-res`: two letters or more from the start of each of two words."""
    first, last = words[0][0], words[-1][0]
    cuts = range(2, len(short) - 1) if len(words) == 2 else ()
    return any(first.startswith(short[:k]) and last.startswith(short[k:]) for k in cuts)


def either_way(first: Sequence[str], second: Sequence[str], lang: str) -> Abbreviation | None:
    short, long = sorted((first, second), key=lambda words: len(letters_of("".join(words))))
    if len(short) > 1 and not {*short}.isdisjoint(long):
        return None
    return abbreviation("".join(short), long, lang)


def units(first: str, second: str) -> tuple[str, str] | None:
    """What is left of two quantities with the same number, such as `27in` and `27 inch`."""
    one, other = _QUANTITY.fullmatch(first), _QUANTITY.fullmatch(second)
    return (one[2], other[2]) if one and other and one[1] == other[1] else None


def definitions(sentence: Sentence, lang: str) -> Iterator[tuple[Span, Span]]:
    """Each short form and its long one, where one follows the other in brackets."""
    words = sentence.words
    for opening in (k for k, word in enumerate(words) if word == "(" and k):
        inside = words[opening + 1 : opening + MAX_WORDS + 2]
        size = next((k for k, word in enumerate(inside) if word in (")", ",", ";")), 0)
        ways = [(Span(opening - 1, opening), Span(opening + 1, opening + 1 + size))] if size else []
        if size == 1:
            starts = reversed(range(max(0, opening - MAX_WORDS), opening))
            ways += [(Span(opening + 1, opening + 2), Span(start, opening)) for start in starts]
        strengths = [_fit(sentence, short, long, lang) for short, long in ways]
        if any(strengths):
            yield ways[strengths.index(max(strengths))]
        elif size == 1 and (long := _spelling_out(sentence, opening, lang)):
            yield Span(opening + 1, opening + 2), long


def _spelling_out(sentence: Sentence, opening: int, lang: str) -> Span | None:
    """The fewest words before the bracket that hold a short form's letters, as in `IL-6`.

    After Schwartz & Hearst (2003). So loose a match counts only for a form typed in capitals.
    """
    token, letters = sentence.tokens[opening + 1], letters_of(sentence.words[opening + 1])
    if not 2 <= len(letters) <= MAX_LETTERS or token[1:] == token[1:].lower():
        return None
    most = min(len(letters) + 5, 2 * len(letters), MAX_WORDS)
    for start in reversed(range(max(0, opening - most), opening)):
        words = sentence.words[start:opening]
        if words[0] == token.lower() or (is_punctuation(words[0]) and words[0] not in "-&/"):
            return None
        parts = [letters_of(part) for word in words for part in _PARTS.findall(word)]
        for first in range(len(_PARTS.findall(words[0]))):
            spelt = "".join(parts[first:])
            rest = iter(spelt)
            if spelt[:1] == letters[0] and all(letter in rest for letter in letters):
                is_term = words[0] not in function_words(lang) and len(spelt) > len(letters) + 2
                return Span(start, opening) if is_term else None
    return None


def _fit(sentence: Sentence, short: Span, long: Span, lang: str) -> float:
    words, token = sentence.words[long.start : long.end], sentence.tokens[short.start]
    if len(token) < 2 or any(is_punctuation(word) and word != "-" for word in words):
        return 0
    found = abbreviation(sentence.words[short.start], words, lang)
    has_capitals = not token[1:].islower()
    return found.strength if found and (has_capitals or found.strength >= 0.5) else 0
