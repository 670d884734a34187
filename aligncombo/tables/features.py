"""An entry's evidence as the numbers that its score weighs."""

from collections.abc import Mapping, Sequence
from functools import partial
from os.path import commonprefix
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA, Indel

from aligncombo.core.arrays import Floats
from aligncombo.language.abbreviations import either_way
from aligncombo.language.languages import is_punctuation, language
from aligncombo.lexicon.trades import trades


class Evidence(NamedTuple):
    """A phrase pair, with its phrases in order. A fact that is absent is 0."""

    first: str
    second: str
    groups: int
    facts: dict[str, float]

    def note(self, more: Mapping[str, float]) -> None:
        """Add facts. All are rounded as they are stored, and zeros are left out."""
        rounded = {name: round(float(fact), 4) for name, fact in {**self.facts, **more}.items()}
        self.facts.clear()
        self.facts.update((name, fact) for name, fact in rounded.items() if fact)


def _fact(entries: Sequence[Evidence], name: str) -> Floats:
    return np.array([entry.facts.get(name, 0.0) for entry in entries])


def _log_odds(chances: Floats) -> Floats:
    chances = chances.clip(0.005, 0.995)
    return np.log(chances / (1 - chances)) / 3


def features(entries: Sequence[Evidence], lang: str) -> dict[str, Floats]:
    """Each is about 0 to 1, or -1 to 1."""
    fact = partial(_fact, entries)

    def both(name: str) -> Floats:
        return np.array([fact(f"first_{name}"), fact(f"second_{name}")])

    found = _shapes(entries, lang)
    groups = np.array([entry.groups for entry in entries], float)
    repeated = np.log(groups.clip(1, 6)) / np.log(6)
    exchanged = np.maximum(fact("exchanged"), groups)
    seen, stays = both("seen").clip(exchanged), both("stays")
    # Each is for the phrase that it is lower for, and then for the other.
    swaps = np.sort(exchanged / (exchanged + stays + 1), axis=0)
    focus = np.sort(exchanged / (np.maximum(seen - stays, exchanged) + 1), axis=0)
    loyalty = np.sort(groups / (both("reworded").clip(groups) + 1), axis=0)
    rarity = both("rarity")
    is_first_shorter = [len(entry.first) <= len(entry.second) for entry in entries]
    # After a number, `in` is a unit, however common a word it is elsewhere.
    word = 1 - fact("unit") * (found["letters"] > 0)
    short_rarity = 1 - word * (1 - np.where(is_first_shorter, rarity[0], rarity[1]))
    short_stays = word * np.where(is_first_shorter, stays[0], stays[1])
    found |= {
        "unit": 1 - word,
        "repeated": repeated,
        "aligned_share": groups / exchanged * repeated,
        "swapped_less": np.sqrt(swaps[0]),
        "swapped_more": swaps[1],
        "focus_less": np.sqrt(focus[0]),
        "focus_more": focus[1],
        "loyal_less": np.sqrt(loyalty[0]),
        "loyal_more": loyalty[1],
        "rare_and_repeated": rarity.max(0) ** 3 * repeated,
        "terms_repeated": rarity.min(0) ** 2 * repeated,
        "together": fact("together") / (fact("together") + exchanged + 1),
        "common": np.sqrt(seen.min(0) / (fact("corpus") + 200)) * 3,
        "rarity": rarity.min(0),
        "short_rarity": short_rarity,
        "short_common": np.sqrt(short_stays / (fact("corpus") + 200)) * 3,
        "unaligned": (fact("confidence") == 0) * (1 - found["initials"]),
        "short_is_a_word": (short_rarity < 0.9) * (fact("capitals") == 0),
        "proposed_again": fact("abbreviation") * repeated,
        "ordinary_words": fact("known") * (groups == 1),
        "everyday_ending": found["other_ending"] * (1 - rarity.min(0)),
        "variety": (fact("variety") - 1) * (groups > 1),
        "fragment": fact("fragment") ** 2,
        "grown": fact("grown"),
        "confidence": fact("confidence"),
        "framed": fact("framed"),
        "context": fact("context"),
        "names": fact("names"),
        "likeness": _log_odds(fact("likeness")),
        "cosine": np.where(fact("cosine") == 0, 0, fact("cosine") - 0.7),
        "listed": fact("listed"),
        "opposite": fact("opposite"),
        "sibling": fact("sibling"),
        "class": np.abs(fact("broader")),
        "proposed": fact("abbreviation"),
        "capitals": fact("capitals").clip(0, 1),
        "defined": (fact("abbreviation") >= 0.98).astype(float),
    }
    is_whole_term = (found["fragment"] < 0.5) * (found["rarity"] > 0.5)
    shortest = np.array([min(len(entry.first), len(entry.second)) for entry in entries])
    found |= {
        "often": np.log(groups.clip(1, 60)) / np.log(20),
        "frequent_term": np.where(groups >= 3, is_whole_term, 0.0),
        "two_letters": (groups == 1) * (shortest <= 2) * word,
        "kin": np.log1p(fact("kin").clip(0, 60)) / 3,
        # A table of an earlier release has only the pair's own groups to go by.
        "kin_aligned": np.log1p(fact("kin_aligned").clip(groups * fact("confidence"), 60)) / 3,
        "trade": fact("trade"),
        "trades": np.log1p(fact("trades")),
        "trade_inside": fact("trade_inside"),
        "trade_rivals": np.log1p(fact("trade_rivals")),
        "trade_partners": np.log1p(fact("trade_partners")) / 2,
        "loose": fact("loose"),
        "nearest_use": fact("nearest_use"),
        "is_encoded": fact("cosine") != 0,
        "is_examined": fact("examined"),
        "is_judged": np.sign(fact("first_stands")),
        "is_tried": np.sign(fact("trials")),
    }
    return {name: np.asarray(values, float) for name, values in found.items()}


def directed(entries: Sequence[Evidence], turned: bool) -> dict[str, Floats]:
    """Those that tell the source from the target. The source is the first phrase, unless turned."""
    fact = partial(_fact, entries)
    source, target = ("second", "first") if turned else ("first", "second")
    compounds = [_is_compound(e.first, e.second) - _is_compound(e.second, e.first) for e in entries]
    upward = (fact("broader") + compounds).clip(-1, 1) * (-1 if turned else 1)
    found = {"upward": upward.clip(0), "downward": (-upward).clip(0)}
    groups = np.array([entry.groups for entry in entries], float)
    for role, side in (("source", source), ("target", target)):
        seen, senses = fact(f"{side}_seen").clip(1), fact(f"{side}_senses")
        phrases = [getattr(entry, side) for entry in entries]
        own = {
            "frequency": np.log(seen.clip(1, 400)) / 5,
            "stays": fact(f"{side}_stays") / (seen + 1),
            "loyal": groups / (fact(f"{side}_reworded").clip(groups) + 1),
            "rarity": fact(f"{side}_rarity"),
            "words": np.array([min(phrase.count(" "), 3) / 2 for phrase in phrases]),
            "class": np.log1p(fact(f"{side}_class")),
            "senses": np.log1p(senses),
            "main_sense": fact("trades") / (senses + 0.1),
            "matched": fact(f"{side}_matched"),
            "neighbours": fact(f"{side}_neighbours"),
            "stands": _log_odds(fact(f"{side}_stands")) * (fact("first_stands") > 0),
            "holds": _log_odds(fact(f"{side}_holds")) * (fact("trials") > 0),
        }
        found |= {f"{role}_{name}": values for name, values in own.items()}
    return found


def _is_compound(long: str, short: str) -> bool:
    """A compound is a kind of its last part, as a `thunderstorm` is of `storm`."""
    return long.endswith(short) and len(long) >= len(short) + 2 and len(short) > 2


def of_words(
    entries: Sequence[Evidence], columns: Mapping[str, Floats], lang: str
) -> dict[str, Floats]:
    """What else people's ratings of two phrases go by. The likeness was fitted on content words."""
    rows = [_wording(entry.first, entry.second, lang) for entry in entries]
    found = dict(zip(_Wording._fields, np.array(rows, float).T, strict=True))
    for name in ("likeness", "cosine", "listed"):
        found[f"phrase_{name}"] = found["phrase"] * columns[name]
    return found


class _Wording(NamedTuple):
    phrase: bool
    shared_letters: float
    uneven: float
    """The share of the content words that one has over the other."""
    own_content: float
    """How many content words stand on one side only."""
    one_negated: bool
    other_digits: bool


def _wording(first: str, second: str, lang: str) -> _Wording:
    own = language(lang)
    words = {*first.split(" ")}, {*second.split(" ")}
    a, b = ({w[:5] for w in side - own.function_words if not is_punctuation(w)} for side in words)
    digits = [[*filter(str.isdigit, phrase)] for phrase in (first, second)]
    is_phrase = " " in first + second
    return _Wording(
        phrase=is_phrase,
        shared_letters=Indel.normalized_similarity(first, second) * is_phrase,
        uneven=abs(len(a) - len(b)) / max(len(a), len(b), 1),
        own_content=min(len(a ^ b), 4) / 4 * is_phrase,
        one_negated=own.negations.isdisjoint(words[0]) != own.negations.isdisjoint(words[1]),
        other_digits=all(digits) and digits[0] != digits[1],
    )


def _shapes(entries: Sequence[Evidence], lang: str) -> dict[str, Floats]:
    """What the two phrases' letters show."""
    rows = [_shape(entry.first, entry.second, lang) for entry in entries]
    return dict(zip(_Shape._fields, np.array(rows, float).T, strict=True))


class _Shape(NamedTuple):
    letters: float
    """The strength of one as an abbreviation of the other."""
    initials: bool
    clipping: bool
    other_form: bool
    other_ending: bool
    misspelt: bool
    long: bool
    shared_word: bool
    loose_edge: bool
    short: bool
    digits: bool
    one_letter: bool
    """One letter is put for another, as in `v-series` and `w-series`."""
    unlike_forms: bool
    """By the listed words of which they are forms, so that `bought` is past."""


def _shape(first: str, second: str, lang: str) -> _Shape:
    own, a, b = language(lang), first.split(" "), second.split(" ")
    letters = either_way(a, b, lang)
    forms = {*map(own.form_of, a)} - {""}, {*map(own.form_of, b)} - {""}
    edges = [[w in own.function_words or is_punctuation(w) for w in (x[0], x[-1])] for x in (a, b)]
    shorter, shared = min(len(first), len(second)), len(commonprefix([first, second]))
    has_digits = any(map(str.isdigit, first + second))
    is_close = shorter > 3 and OSA.normalized_distance(first, second) <= 0.25
    is_ending = len(a) == len(b) == 1 and max(2, shorter - 3) <= shared < shorter
    return _Shape(
        letters=letters.strength if letters else 0,
        initials=bool(letters and letters.form == "initials"),
        clipping=bool(letters and letters.form == "clipping"),
        other_form=forms[0] != forms[1] and not forms[0] & forms[1],
        other_ending=is_ending,
        misspelt=is_close and first[-1] == second[-1] and not has_digits,
        long=len(a) + len(b) > 5,
        shared_word=not {*a}.isdisjoint(b),
        loose_edge=edges[0] != edges[1],
        short=shorter <= 3,
        digits=has_digits,
        one_letter=len(first) == len(second) and OSA.distance(first, second) == 1,
        unlike_forms=trades(lang).forms(a) != trades(lang).forms(b),
    )
