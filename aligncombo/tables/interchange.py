"""How likely one phrase can take another's place out of context, and what else the two may be.

The score is a logistic regression over `features.py`, in two stages. The first was fitted on many
domains and languages. The second corrects it for each direction, by the counts and the trials.
An entry with no corpus behind it is scored as people rate such words.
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
from aligncombo.tables.features import Evidence, directed, features, of_words
from aligncombo.tables.filters import SEARCH_SCORE
from aligncombo.tables.rewordings import DEFINED

WEIGHTS = SHIPPED / "interchange.json"
FIRST_STAGE = "first_stage"
"""The second stage's feature that holds the first one's logit."""
SYNONYM = 0.5
"""Different wordings are of the kind `synonym` from this score up."""
CERTAIN = 0.9
"""The score of the same letters, and of an abbreviation that the text defines."""
WORDINGS = None, "abbreviation", "slotted"
"""The kinds, as the words tell them, that may be synonyms."""
_LEAST_LETTERS, _CLEAR_CLASS, _CLEAR_FACT = 0.3, 0.55, 0.6
_CLEAR_GAP = 0.5
"""Between the two directions' logits. A smaller one is chance, and both get their mean."""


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


def is_certain(entry: Evidence, kind: str | None) -> bool:
    return kind in ("spelling", "model number") or entry.facts.get("abbreviation") == DEFINED


def first_variants(columns: Mapping[str, Floats]) -> list[str]:
    """Each has its own weights in the first stage."""
    return ["abbreviation" if own > _LEAST_LETTERS else "wording" for own in columns["letters"]]


@cache
def shipped() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_text())
    return weights


def _weights(variant: str) -> dict[str, float]:
    """Both stages are linear, so `wording, tried` is one set of weights."""
    weights = dict(shipped()[variant])
    if share := weights.pop(FIRST_STAGE, 0):
        for name, weight in shipped()[variant.partition(",")[0]].items():
            weights[name] = weights.get(name, 0) + share * weight
    return weights


class Interchange:
    def __init__(self, lang: str) -> None:
        self.lang = lang

    @cached_property
    def _kinds(self) -> Kinds:
        return Kinds(self.lang)

    def kind_by_words(self, entry: Evidence, may_be_chance: bool = False) -> str | None:
        """None for different wordings. Letters that fit `may_be_chance`, and so may capitals."""
        facts = entry.facts
        if facts.get("abbreviation") == DEFINED:
            return "abbreviation"
        is_name = may_be_chance and facts.get("names", 0) > 1 / 3
        may_abbreviate = not may_be_chance or facts.get("abbreviation", 0) >= 0.75
        capitals = facts.get("capitals", 0)
        return self._kinds.of(entry.first, entry.second, is_name, capitals, may_abbreviate)

    def columns(self, entries: Sequence[Evidence]) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """The features from the first phrase to the second, and the other way."""
        found = features(entries, self.lang)
        kinds = list(map(self.kind_by_words, entries))
        found["other_kind"] = np.array([kind not in WORDINGS for kind in kinds], float)
        if not all("corpus" in entry.facts for entry in entries):
            found |= of_words(entries, kinds, found, self.lang)
        return found | directed(entries, turned=False), found | directed(entries, turned=True)

    def weighed(self, entries: Sequence[Evidence]) -> list[dict[str, Weighed]]:
        """For each direction."""
        both = self.columns(entries)
        variants = list(map(_variant, entries, first_variants(both[0])))
        distinct, inverse = np.unique(variants, return_inverse=True)
        sets = list(map(_weights, distinct))
        weights = {name: np.array([own.get(name, 0.0) for own in sets]) for name in both[0]}
        return [
            {name: Weighed(values, weights[name][inverse]) for name, values in columns.items()}
            for columns in both
        ]

    def judge(self, entries: Sequence[Evidence]) -> Iterator[Judged]:
        weighed = self.weighed(entries)
        there, back = map(logits, weighed)
        columns = {name: own.values for name, own in weighed[0].items()}
        by_letters = shipped()["letters alone"]
        floors = by_letters["bias"] + by_letters["letters"] * columns["letters"]
        for k, entry in enumerate(entries):
            kind, mean = self.kind_by_words(entry), (there[k] + back[k]) / 2
            if kind == "abbreviation" and "corpus" not in entry.facts:
                mean = max(mean, floors[k])
            score = CERTAIN if is_certain(entry, kind) else _score(mean)
            upward = columns["upward"][k] - columns["downward"][k]
            kind = kind or ("opposite" if entry.facts.get("opposite", 0) >= _CLEAR_FACT else None)
            is_wording = not kind and "corpus" in entry.facts
            if is_wording and (one_way := _one_way(there[k], back[k], upward)):
                yield one_way
                continue
            if score < SYNONYM and kind != "opposite":
                kind = self.kind_by_words(entry, may_be_chance=True)
            kind = kind or _kind_by_score(entry, score)
            yield Judged(kind, score, kind, score)


def _variant(entry: Evidence, first_variant: str) -> str:
    if "corpus" not in entry.facts:
        return "words alone" if "cosine" in entry.facts else "words alone, no encoder"
    return f"{first_variant}, {'tried' if 'trials' in entry.facts else 'untried'}"


def _score(logit: float) -> float:
    return round(1 / (1 + math.exp(-max(logit, -30))), 4)


def _one_way(there: float, back: float, upward: float) -> Judged | None:
    """A search for a class should find its member, and one for a plain word an ambiguous one."""
    scores = _score(there), _score(back)
    if abs(upward) >= _CLEAR_CLASS and max(scores) >= SYNONYM:
        kinds = ("broader", "narrower") if upward > 0 else ("narrower", "broader")
    elif abs(there - back) >= _CLEAR_GAP and min(scores) < SEARCH_SCORE <= max(scores):
        kinds = ("one way", "ambiguous") if there > back else ("ambiguous", "one way")
    else:
        return None
    return Judged(kinds[0], scores[0], kinds[1], scores[1])


def _kind_by_score(entry: Evidence, score: float) -> str:
    if score >= SYNONYM:
        return "synonym"
    found = (kind for kind in ("fragment", "sibling") if entry.facts.get(kind, 0) >= _CLEAR_FACT)
    return next(found, "contextual")
