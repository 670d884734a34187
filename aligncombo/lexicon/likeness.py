"""How alike two phrases are in meaning, with no corpus to go by.

A linear model for each kind of evidence that may be at hand, fitted by `training/likeness.py`.
"""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from scipy.special import expit

from aligncombo.core.arrays import Floats, Mask
from aligncombo.encoders.vectors import encoder
from aligncombo.language.languages import language
from aligncombo.lexicon.lexicons import DATA
from aligncombo.lexicon.relations import Pairs, Relations, relations

WEIGHTS = "likeness.json"
_TOGETHER = 10_000


class Likenesses(NamedTuple):
    """An array for each, with a value for each pair."""

    likeness: Floats
    """About the chance that people rate the two as near synonyms."""
    cosine: Floats
    """The encoder's; NaN without it."""
    listed: Floats
    """How strongly the lists, rules and pivot tables vouch for the pair; 0 if they are silent."""
    known: Mask
    """Whether the lists have both phrases."""
    opposite: Floats
    sibling: Floats
    """Different members of one class, such as two colours."""
    broader: Floats
    """Up to 1 where the second is a class of the first, and down to -1 for the reverse."""


class Likeness:
    """Call it on pairs of phrases: lower-case tokens, split by spaces."""

    def __init__(
        self, lang: str, use_encoder: bool = True, use_lists: bool = True, folder: Path = DATA
    ) -> None:
        self._lang, self._use_encoder, self._folder = language(lang).code, use_encoder, folder
        self._use_lists = use_lists and (folder / f"vocabulary.{self._lang}.npz").exists()
        models = json.loads((folder / WEIGHTS).read_text("utf-8"))
        self._models = models["with encoder" if use_encoder else "without encoder"]

    def __call__(self, pairs: Pairs) -> Likenesses:
        starts = range(0, max(1, len(pairs)), _TOGETHER)
        parts = [self._judged(pairs[start : start + _TOGETHER]) for start in starts]
        return Likenesses(*map(np.concatenate, zip(*parts, strict=True)))

    def _judged(self, pairs: Pairs) -> Likenesses:
        cosine = np.full(len(pairs), np.nan)
        if self._use_encoder and pairs:
            cosine = cosines(pairs, self._lang)
        plain = plain_features(pairs, cosine if self._use_encoder else None)
        unlisted = weighed(self._models["no lists"], plain)
        if not (self._use_lists and pairs):
            listed, opposite, sibling, broader = np.zeros((4, len(pairs)))
            known = np.zeros(len(pairs), bool)
            return Likenesses(expit(unlisted), cosine, listed, known, opposite, sibling, broader)
        found = relations(pairs, self._lang, self._folder)
        logits = weighed(self._models[self._lang], plain | list_features(found))
        rivals = 1 - np.maximum(found.same_sense, found.written)
        return Likenesses(
            likeness=expit(blended(logits, unlisted, found)),
            cosine=cosine,
            listed=_listed(found),
            known=found.known,
            opposite=np.sqrt(found.antonyms) * rivals,
            sibling=_sibling(found),
            broader=(np.sqrt(found.upward) - np.sqrt(found.downward)) * rivals,
        )


def cosines(pairs: Pairs, lang: str) -> Floats:
    rows = encoder(lang)([phrase for both in pairs for phrase in both])
    return (rows[::2] * rows[1::2]).sum(1, float)


def plain_features(pairs: Pairs, cosine: Floats | None) -> dict[str, Floats]:
    """Those that any language has."""
    found = {"bias": np.ones(len(pairs))}
    if cosine is None:
        return found | {"spelling": np.array([Indel.normalized_similarity(*p) for p in pairs])}
    return found | {"cosine": cosine, "high_cosine": cosine.clip(0) ** 4}


def list_features(found: Relations) -> dict[str, Floats]:
    # An idiom is not the sum of its words, so the lists' word on it goes first.
    floor = np.where(~found.known & (_listed(found) > 0), 0.8 * _listed(found), -1)
    vectors = np.maximum(found.vectors, floor)
    return {
        "vectors": vectors,
        "close_vectors": vectors.clip(0) ** 2,
        "same_sense": np.sqrt(found.same_sense),
        "class": np.sqrt(np.maximum(found.upward, found.downward)),
        "shared_classes": found.shared_classes,
        "close_siblings": _sibling(found) * vectors.clip(0),
        "same_cluster": np.sqrt(found.same_cluster),
        "antonyms": np.sqrt(found.antonyms),
        "thesaurus": found.thesaurus,
        "pivot": found.pivot,
        "written": found.written,
    }


def weighed(weights: dict[str, float], features: dict[str, Floats]) -> Floats:
    return np.sum([weights[name] * values for name, values in features.items()], axis=0)


def blended(logits: Floats, unlisted: Floats, found: Relations) -> Floats:
    """The lists count against a pair only as far as they know it, and for it if they name it."""
    against = np.select([found.known, found.covered], [1, 0.5], 0)
    in_favour = found.covered | (_listed(found) > 0)
    return unlisted + (logits - unlisted) * np.where(logits < unlisted, against, in_favour)


def _sibling(found: Relations) -> Floats:
    """Synonyms share their class too, and so do a class and its member."""
    related = np.max([found.same_sense, found.upward, found.downward], axis=0)
    return np.sqrt(found.same_class) * (1 - np.maximum(np.sqrt(related), _listed(found)))


def _listed(found: Relations) -> Floats:
    """A pivot table also holds words that only go together, so its weak entries say little."""
    return np.max([found.thesaurus, found.pivot**2, found.written], axis=0)
