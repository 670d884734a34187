"""Which language a text is in, where the user has not said."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any

from aligncombo.core.errors import AligncomboError, warn
from aligncombo.core.records import Record, as_line
from aligncombo.language.languages import DEFAULT, function_words, known_languages
from aligncombo.language.sides import ADVICE, Sides
from aligncombo.language.unmarking import Unmarked

_SAMPLED_ROWS = 200
_SAMPLED_CHARACTERS = 20_000
_WORD = re.compile(r"\b[^\W\d_]+\b")
_SURE = 0.8
"""Titles and fragments look like any language, so a language must be this likely."""
_ODDS = 50
"""A language that has a file here need only be the likeliest, and this much above the default."""


def language_of(sources: Iterable[str], targets: Iterable[str] = ()) -> Sides:
    """A text that says too little is taken to be in the other side's language, or the default."""
    samples = [_sample(sources), _sample(targets)]
    source, target = map(_told, samples)
    if source and target and source != target:
        return Sides(source, target)
    return Sides(source or target or _told([*samples[0], *samples[1]]) or DEFAULT)


def announced(lang: str) -> str:
    if lang != DEFAULT:
        warn(f"the text reads as '{lang}', so --lang {lang} is taken; pass --lang to choose")
    return lang


def one_language_of(sources: Iterable[str], targets: Iterable[str] = ()) -> str:
    """For a job that takes no translations."""
    found = language_of(sources, targets)
    if found.target_lang:
        raise AligncomboError(
            f"one side is in '{found.lang}' and the other in '{found.target_lang}', and this job "
            f"works within one language; if both are in one, name it, as in --lang {found.lang}; "
            f"{ADVICE}"
        )
    return found.lang


def language_of_pairs(
    records: Iterable[Record], given: str | None, translations: bool = False
) -> tuple[str, Iterable[Record]]:
    """The language that was `given`, or else that of the first pairs; and all the pairs."""
    if given:
        return given, records
    first = list(islice(records, _SAMPLED_ROWS))
    if isinstance(records, Iterator):
        records = chain(first, records)
    declared = {record.languages for record in first}
    if translations and len(declared) == 1 and (both := declared.pop()):
        return both, records
    sources, targets = [as_line(r.source) for r in first], [as_line(r.target) for r in first]
    tell = language_of if translations else one_language_of
    return announced(str(tell(sources, targets))), records


def _sample(texts: Iterable[str]) -> list[str]:
    """The first words, without codes and numbers."""
    words: list[str] = []
    room = _SAMPLED_CHARACTERS
    for text in texts:
        words += _WORD.findall(Unmarked(text[:room]).text.lower())
        room -= len(text)
        if room <= 0:
            break
    return words


def _told(words: Sequence[str]) -> str | None:
    distinct = list(dict.fromkeys(words))  # a repeated word is no more evidence
    if len(distinct) < 3:
        return None
    if _is_plainly_default(words):
        return DEFAULT
    chances = dict(_identifier().rank(" ".join(distinct)))
    best = max(chances, key=chances.__getitem__)
    is_known = any(best == entry.code for entry in known_languages())
    if is_known and chances[best] > _ODDS * chances[DEFAULT]:
        return str(best)
    is_language = best != "zxx"  # the code for "no linguistic content"
    return str(best) if is_language and chances[best] >= _SURE else None


def _is_plainly_default(words: Sequence[str]) -> bool:
    """Spares most runs the identifier, which takes a second to load.

    Function words of one or two letters do not count, since many languages share them.
    """
    small = function_words(DEFAULT)
    count = sum(len(word) > 2 and word in small for word in words)
    return count > 0.12 * len(words)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
