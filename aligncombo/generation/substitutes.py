"""Judges a substitute in its context, by the encoder and the language model.

`training/everyday/swords.py` fits the weights to people's judgements.
"""

import json
import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from aligncombo.core.arrays import Floats, Floats32
from aligncombo.encoders.vectors import encoder
from aligncombo.generation.edits import Edit
from aligncombo.language.languages import language
from aligncombo.language.tokens import tokenize
from aligncombo.lexicon.ngrams import language_model

WEIGHTS = "substitutes.json"
FEATURES = ("drift", "distance", "share", "sense", "fit", "commonness")
WINDOW = 4
"""The words that are read on either side."""
_MOST_GAIN = 0.7
"""Of the logit. A context can speak against a rule more surely than for it."""


class Substitution(NamedTuple):
    before: str
    old: str
    new: str
    after: str

    @classmethod
    def of(cls, text: str, edit: Edit, window: int = WINDOW) -> "Substitution":
        before = " ".join(text[: edit.start].lower().split(" ")[-window - 1 :])
        after = " ".join(text[edit.end :].lower().split(" ")[: window + 1])
        return cls(before, text[edit.start : edit.end].lower(), edit.text.lower(), after)


def features(substitutions: Sequence[Substitution], lang: str) -> Floats:
    """A row for each, in the order of `FEATURES`."""
    texts = [f"{s.before}{middle}{s.after}" for s in substitutions for middle in (s.old, s.new)]
    vectors, model, rows = encoder(lang)(texts), language_model(lang), []
    for k, own in enumerate(substitutions):
        (was, now), old, new = vectors[2 * k : 2 * k + 2], *(_alone(p, lang) for p in own[1:3])
        (chance, alone), (new_chance, new_alone) = (
            model.score(tokenize(text, language(lang)).words) for text in texts[2 * k : 2 * k + 2]
        )
        drift, distance = (math.log(1.005 - float(a @ b)) for a, b in ((was, now), (old, new)))
        share = math.log((1 + len(own.old.split())) / (1 + len(texts[2 * k].split())))
        fit = (new_chance - new_alone) - (chance - alone)
        commonness = min(max(new_alone - alone, -8), 0)
        rows.append(
            [drift, distance, share, float((new - old) @ was), min(max(fit, -15), 4), commonness]
        )
    return np.array(rows)


@lru_cache(maxsize=1 << 13)
def _alone(phrase: str, lang: str) -> Floats32:
    vector: Floats32 = encoder(lang)([phrase])[0]
    return vector


class Judge:
    """Moves a rule's score by how its context differs from that of a usual good substitute."""

    def __init__(self, folder: Path, lang: str) -> None:
        stored, self._lang = json.loads((folder / WEIGHTS).read_text("utf-8")), lang
        self._weights, self._usual = (
            np.array([stored[part][name] for name in FEATURES]) for part in ("weights", "usual")
        )

    def __call__(self, text: str, edits: Sequence[Edit]) -> list[Edit]:
        if not edits:
            return []
        x = features([Substitution.of(text, edit) for edit in edits], self._lang)
        gains = ((x - self._usual) * self._weights).sum(1).clip(None, _MOST_GAIN)
        chances = expit(logit(np.clip([edit.confidence for edit in edits], 1e-6, 0.99)) + gains)
        return [e._replace(confidence=p) for e, p in zip(edits, chances.tolist(), strict=True)]
