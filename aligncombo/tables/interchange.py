"""How likely one phrase can take another's place out of context, and what else the two may be.

A small network weighs `features.py` for each direction. An entry with no corpus behind it is
scored as people rate such words.
"""

import json
import math
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats, unpack_strings
from aligncombo.learning.features import Columns, as_table, take
from aligncombo.learning.linear import Linear
from aligncombo.learning.network import Network
from aligncombo.meaning.phrase_kinds import Kinds
from aligncombo.storage.models import SHIPPED
from aligncombo.tables.features import Evidence, directed, features, of_words
from aligncombo.tables.filters import SEARCH_SCORE
from aligncombo.tables.rewordings import DEFINED

NETWORK, WORDS_ALONE = SHIPPED / "interchange.npz", SHIPPED / "interchange.json"
SYNONYM = 0.5
"""Different wordings are of the kind `synonym` from this score up."""
CERTAIN = 0.9
"""The score of the same letters, and of an abbreviation that the text defines."""
_SELDOM_SYNONYMS = "inflection", "derivation", "added word", "function word", "pronoun", "number"
_CLEAR_CLASS, _CLEAR_FACT, _NAMES = 0.55, 0.6, 1 / 3
_CLEAR_GAP = 1.0
"""Between the two directions' logits. A smaller one is chance, and both get their mean."""


class Judged(NamedTuple):
    """The kind and score from the first phrase to the second, and the other way."""

    kind: str
    score: float
    turned_kind: str
    turned_score: float


class Weights(NamedTuple):
    """`usual` has each of the network's features, in its order, with its mean in training."""

    network: Network
    usual: dict[str, float]
    words_alone: dict[str, Linear]


@cache
def shipped() -> Weights:
    linear = {name: Linear(own) for name, own in json.loads(WORDS_ALONE.read_text()).items()}
    with np.load(NETWORK) as arrays:
        usual = dict(zip(unpack_strings(arrays["features"]), arrays["means"].tolist(), strict=True))
        return Weights(Network.from_arrays(arrays), usual, linear)


def logits(columns: Columns) -> Floats:
    network, usual, words_alone = shipped()
    has_corpus = columns["has_corpus"] > 0
    found = np.zeros(len(has_corpus))
    if not has_corpus.all():
        by_words = (words_alone[name].logits(columns) for name in ("encoder", "no encoder"))
        found = np.where(columns["is_encoded"], *by_words)
    found[has_corpus] = network.logits(as_table(take(columns, has_corpus), usual))
    return found


def is_certain(entry: Evidence, kind: str | None) -> bool:
    return kind in ("spelling", "model number") or entry.facts.get("abbreviation") == DEFINED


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
        is_name = may_be_chance and facts.get("names", 0) > _NAMES
        may_abbreviate = not may_be_chance or facts.get("abbreviation", 0) >= 0.75
        capitals = facts.get("capitals", 0)
        return self._kinds.of(entry.first, entry.second, is_name, capitals, may_abbreviate)

    def columns(self, entries: Sequence[Evidence]) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """The features from the first phrase to the second, and the other way."""
        return self._columns(entries, list(map(self.kind_by_words, entries)))

    def _columns(
        self, entries: Sequence[Evidence], kinds: Sequence[str | None]
    ) -> tuple[dict[str, Floats], dict[str, Floats]]:
        found = features(entries, self.lang)
        for kind in _SELDOM_SYNONYMS:
            found[kind.replace(" ", "_")] = np.array([own == kind for own in kinds], float)
        found["has_corpus"] = np.array(["corpus" in entry.facts for entry in entries], float)
        if not found["has_corpus"].all():
            found |= of_words(entries, found, self.lang)
        return found | directed(entries, turned=False), found | directed(entries, turned=True)

    def judge(self, entries: Sequence[Evidence]) -> Iterator[Judged]:
        kinds = list(map(self.kind_by_words, entries))
        columns, turned = self._columns(entries, kinds)
        there, back = logits(columns), logits(turned)
        floors = shipped().words_alone["letters"].logits(columns)
        classes = np.sign(columns["target_class"] - columns["source_class"])
        upward = np.where(classes, classes, columns["upward"] - columns["downward"])
        for k, entry in enumerate(entries):
            kind, mean = kinds[k], (there[k] + back[k]) / 2
            if kind == "abbreviation" and "corpus" not in entry.facts:
                mean = max(mean, floors[k])
            score = CERTAIN if is_certain(entry, kind) else _score(mean)
            if kind == "derivation" and score >= SEARCH_SCORE and entry.facts.get("trade"):
                kind = None  # as `identity` and `identification` may be
            if not kind and score < SEARCH_SCORE and entry.facts.get("names", 0) > _NAMES:
                kind = "name"
            kind = kind or ("opposite" if entry.facts.get("opposite", 0) >= _CLEAR_FACT else None)
            has_ways = not kind or (kind == "abbreviation" and not is_certain(entry, kind))
            if has_ways and (one_way := _one_way(there[k], back[k], upward[k])):
                yield one_way._replace(kind=kind, turned_kind=kind) if kind else one_way
                continue
            if score < SYNONYM and kind != "opposite":
                kind = self.kind_by_words(entry, may_be_chance=True)
            kind = kind or _kind_by_score(entry, score)
            yield Judged(kind, score, kind, score)


def _score(logit: float) -> float:
    return round(1 / (1 + math.exp(-max(logit, -30))), 4)


def _one_way(there: float, back: float, upward: float) -> Judged | None:
    """A search for a class should find its member, and one for a plain word an ambiguous one."""
    scores = _score(there), _score(back)
    if abs(there - back) < _CLEAR_GAP or min(scores) >= SEARCH_SCORE or max(scores) < SYNONYM:
        return None
    is_class = upward * np.sign(back - there) >= _CLEAR_CLASS
    better, worse = ("narrower", "broader") if is_class else ("one way", "ambiguous")
    kinds = (better, worse) if there > back else (worse, better)
    return Judged(kinds[0], scores[0], kinds[1], scores[1])


def _kind_by_score(entry: Evidence, score: float) -> str:
    if score >= SYNONYM:
        return "synonym"
    if entry.facts.get("fragment", 0) >= _CLEAR_FACT:
        return "fragment"
    is_sibling = entry.facts.get("sibling", 0) >= _CLEAR_FACT or entry.facts.get("trade_rivals")
    return "sibling" if is_sibling else "contextual"
