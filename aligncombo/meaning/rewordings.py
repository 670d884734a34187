"""Judges the words of an edit that no rule has spoken for."""

from collections.abc import Sequence
from functools import cache

from aligncombo.language.languages import is_punctuation, language
from aligncombo.lexicon.likeness import Likeness
from aligncombo.meaning.phrase_kinds import Kinds
from aligncombo.meaning.vocabulary import vocabulary

_BY_KIND = {"spelling": 0.97, "abbreviation": 0.9, "inflection": 0.85, "derivation": 0.8}
_PUNCTUATION, _FUNCTION_WORD, _PRONOUN, _NAME = 0.97, 0.85, 0.6, 0.12
_ONE_DETAIL = 0.42
"""For one content word added or removed; each further one lowers it."""
_LONGEST_PHRASE = 4
"""Likeness is fitted on short phrases. With more content words, the links alone decide."""
_UNRELATED, _OTHER_THING = 0.1, 0.4
_kinds, _likeness = cache(Kinds), cache(Likeness)


def are_forms(a: str, b: str, lang: str) -> bool:
    return _kinds(lang).of(a, b, is_name=False) in ("inflection", "derivation")


def content(words: Sequence[str], lang: str) -> list[str]:
    small, asides = language(lang).function_words, vocabulary(lang).words("asides")
    return [w for w in words if not (w in small or w in asides or is_punctuation(w))]


def reworded(
    source: Sequence[str],
    target: Sequence[str],
    is_name: bool,
    aligned: float,
    lang: str,
    use_encoder: bool,
) -> tuple[str, float]:
    """The kind, and the chance of the same meaning. `aligned` is the aligner's probability."""
    own = language(lang)
    a, b = ([word for word in side if not is_punctuation(word)] for side in (source, target))
    if a == b:
        return ("spelling" if a and len(source) == len(target) else "punctuation"), _PUNCTUATION
    ours, theirs = content(a, lang), content(b, lang)
    if ours == theirs:
        is_pronoun = all(not own.pronouns.isdisjoint(side) for side in (a, b))
        return ("pronoun", _PRONOUN) if is_pronoun else ("function word", _FUNCTION_WORD)
    if not (ours and theirs):
        if not own.pronouns.isdisjoint(b if ours else a):
            return "pronoun", _PRONOUN
        kind, chance = _detail(ours, theirs)
        return ("rewording", 0.8 * aligned) if 0.8 * aligned > chance else (kind, chance)
    texts = " ".join(ours), " ".join(theirs)
    related = _kinds(lang).of(*texts, is_name=False) or ""
    if related in _BY_KIND and not (is_name and related in ("inflection", "derivation")):
        return related, _BY_KIND[related]
    if related == "added word":
        return _detail([w for w in ours if w not in theirs], [w for w in theirs if w not in ours])
    if is_name:
        return "name", _NAME
    if max(len(ours), len(theirs)) > _LONGEST_PHRASE:
        return "rewording", max(_NAME, 0.8 * aligned * _evenness(ours, theirs))
    found = _likeness(lang, use_encoder)([texts, (" ".join(a), " ".join(b))])
    likeness, listed = float(found.likeness.max()), float(found.listed.max())
    if found.opposite[0] > 0.5:
        return "opposite", 0.08
    # The aligner also links words that only fill the same place: two colours, `rent` and `deposit`.
    linked = (0.5 * likeness**0.5 + 0.6 * aligned**0.5) * (1 - 1.5 * float(found.sibling[0]))
    if len(ours) == len(theirs) == 1 and max(likeness, listed) < _UNRELATED:
        linked = min(linked, _OTHER_THING)
    chance = min(0.95, max(likeness, 0.75 * listed, linked)) * _evenness(ours, theirs)
    return ("synonym" if max(likeness, listed) >= 0.5 and chance >= 0.5 else "rewording"), chance


def _evenness(ours: Sequence[str], theirs: Sequence[str]) -> float:
    return 0.9 ** max(0, abs(len(ours) - len(theirs)) - 1)


def _detail(removed: Sequence[str], added: Sequence[str]) -> tuple[str, float]:
    kind = "removed detail" if len(removed) > len(added) else "added detail"
    return kind, max(0.12, _ONE_DETAIL * 0.8 ** max(0, len(removed) + len(added) - 1))
