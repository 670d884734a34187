"""How likely two phrases are to be interchangeable out of context, and what else they may be.

The score is a logistic regression over `features.py`, fitted by `training/interchange.py`.
"""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats
from aligncombo.meaning.phrase_kinds import Kinds
from aligncombo.storage.models import SHIPPED
from aligncombo.tables.features import Evidence, features

WEIGHTS = SHIPPED / "interchange.json"
SHIFT = 1.0
"""Added to each fitted logit, so that a score of 0.8 stands for a probability of 0.6."""
SYNONYM = 0.5
"""Different wordings are of the kind `synonym` from this score up."""
_LEAST_LETTERS = 0.3
WEIGHED_KINDS = (
    "synonym",
    "abbreviation",
    "narrower",
    "broader",
    "contextual",
    "fragment",
    "opposite",
    "sibling",
)
"""The kinds whose score is the model's alone."""
SAME_LETTERS = {"spelling": 0.9, "model number": 0.9}
_OTHER_KINDS = 0.25
"""The model knows different wordings only. Other kinds get this share of its score."""
_CLEAR_CLASS, _ONE_WAY_GAIN = 0.55, 1.8
"""Being a class counts against a two-way rule; for a one-way rule, this much is given back."""
_PROVEN = 0.9
"""From this score, the corpus outweighs what capitals and the lists' classes say."""
_PROVEN_TERM = 0.8
"""A grown term that scores so well apart from the lists' classes is not held to them."""
_PROVEN_NAME = 3
"""From so many groups, two names may be one thing's, and not a mistake in one sentence."""


class Judged(NamedTuple):
    """The kind and score from the first phrase to the second, and the other way."""

    kind: str
    score: float
    turned_kind: str
    turned_score: float


class Weighed(NamedTuple):
    """One feature, for each entry."""

    values: Floats
    weights: Floats


def logits(weighed: Mapping[str, Weighed]) -> Floats:
    return np.sum([values * weights for values, weights in weighed.values()], axis=0)


def log_odds(score: float) -> float:
    return math.log(score / (1 - score))


def variants(entries: Sequence[Evidence], columns: Mapping[str, Floats]) -> list[str]:
    """Each variant has its own weights. `columns` are the entries' features."""
    return [
        ("abbreviation" if letters > _LEAST_LETTERS else "wording")
        + ("" if "corpus" in entry.facts else ", no corpus")
        for entry, letters in zip(entries, columns["letters"], strict=True)
    ]


@cache
def _shipped() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_text())
    return weights


class Interchange:
    """`changes` are added to the shipped weights, as a review's marks ask."""

    def __init__(self, lang: str, changes: Mapping[str, float] | None = None) -> None:
        self.lang, self._changes = lang, changes or {}

    @cached_property
    def _kinds(self) -> Kinds:
        return Kinds(self.lang)

    def weighed(self, entries: Sequence[Evidence]) -> dict[str, Weighed]:
        columns, found = features(entries, self.lang), {}
        distinct, inverse = np.unique(variants(entries, columns), return_inverse=True)
        for name, values in columns.items():
            weights = np.array([_shipped()[variant].get(name, 0.0) for variant in distinct])
            found[name] = Weighed(values, weights[inverse] + self._changes.get(name, 0.0))
        found |= _set_by_rule(entries, columns)
        classless = logits({name: own for name, own in found.items() if name != "class"})
        is_proven = (columns["grown"] > 0) & (classless >= log_odds(_PROVEN_TERM))
        found["class"].values[is_proven] = 0
        return found

    def judge(self, entries: Sequence[Evidence]) -> Iterator[Judged]:
        for entry, logit in zip(entries, logits(self.weighed(entries)).tolist(), strict=True):
            score = _score(logit)
            if kind := self._kind_by_words(entry, score):
                if kind not in ("abbreviation", "slotted"):
                    score = SAME_LETTERS.get(kind, round(score * _OTHER_KINDS, 4))
            elif one_way := _one_way(entry, logit):
                yield one_way
                continue
            kind = kind or _kind_by_score(entry, score)
            yield Judged(kind, score, kind, score)

    def _kind_by_words(self, entry: Evidence, score: float) -> str | None:
        facts = entry.facts
        is_proven = entry.groups >= _PROVEN_NAME and score >= _PROVEN
        is_name = 3 * facts.get("names", 0) > 1 and not is_proven
        may_abbreviate = score >= SYNONYM or facts.get("abbreviation", 0) >= 0.75
        capitals = facts.get("capitals", 0)
        return self._kinds.of(entry.first, entry.second, is_name, capitals, may_abbreviate)


def _set_by_rule(entries: Sequence[Evidence], columns: Mapping[str, Floats]) -> dict[str, Weighed]:
    """Two cases that the labels are too few to weigh."""
    groups = np.array([entry.groups for entry in entries])
    shortest = np.array([min(len(entry.first), len(entry.second)) for entry in entries])
    has_corpus = np.array(["corpus" in entry.facts for entry in entries])
    is_whole = (columns["fragment"] < 0.5) & (columns["grown"] == 0)
    is_close = (columns["cosine"] != 0) & (columns["cosine"] > -0.1)
    is_term = (groups >= 3) & is_whole & is_close & (columns["rarity"] > 0.5)
    # Two letters stand for many things, and one sighting does not show that they stand for one.
    is_ambiguous = has_corpus & (groups == 1) & (shortest <= 2) & (columns["unit"] == 0)
    return {
        "frequent_term": Weighed(is_term * 1.0, np.full(len(entries), 0.8)),
        "two_letters": Weighed(is_ambiguous * 1.0, np.full(len(entries), -3.5)),
    }


def _score(logit: float) -> float:
    return round(1 / (1 + math.exp(-max(logit, -30))), 4)


def _kind_by_score(entry: Evidence, score: float) -> str:
    if score >= SYNONYM:
        return "synonym"
    found = (
        kind for kind in ("fragment", "opposite", "sibling") if entry.facts.get(kind, 0) >= 0.6
    )
    return next(found, "contextual")


def _one_way(entry: Evidence, logit: float) -> Judged | None:
    """A search for the broader phrase should find the narrower, and not the reverse."""
    if "corpus" not in entry.facts or entry.facts.get("opposite", 0) > 0.3:
        return None
    upward = entry.facts.get("broader", 0)
    proven = _PROVEN_TERM if entry.facts.get("grown") else _PROVEN
    if abs(upward) >= _CLEAR_CLASS and entry.groups > 1 and _score(logit) < proven:
        downward = _score(logit + _ONE_WAY_GAIN * abs(upward))
    else:
        # A compound is a kind of its last part, as a `thunderstorm` is of `storm`.
        upward = _is_compound(entry.first, entry.second) - _is_compound(entry.second, entry.first)
        downward = _score(logit)
    if not upward or downward < SYNONYM:
        return None
    up, down = ("broader", _score(logit)), ("narrower", downward)
    return Judged(*up, *down) if upward > 0 else Judged(*down, *up)


def _is_compound(long: str, short: str) -> bool:
    return long.endswith(short) and len(long) >= len(short) + 2 and len(short) > 1
