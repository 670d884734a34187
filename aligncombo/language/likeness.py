"""How alike two phrases are in meaning, with no corpus to go by."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats, Mask
from aligncombo.language.lexicons import lexicon
from aligncombo.language.stems import stemmer
from aligncombo.language.vectors import encoder


class Likenesses(NamedTuple):
    likeness: Floats
    cosine: Floats
    listed: Floats
    known: Mask
    opposite: Floats
    sibling: Floats
    broader: Floats


class Likeness:
    def __init__(self, lang: str, use_encoder: bool = True, use_lists: bool = True) -> None:
        self._lang, self._use_encoder, self._use_lists = lang, use_encoder, use_lists

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> Likenesses:
        lang, stem = self._lang if self._use_lists else "xx", stemmer(self._lang)
        stems = [(" ".join(map(stem, a.split())), " ".join(map(stem, b.split()))) for a, b in pairs]
        synonyms = lexicon("synonyms", lang)
        pivot = 1 + np.log10(lexicon("paraphrases", lang).scores(pairs).clip(1e-4)).mean(1) / 4
        listed = np.maximum(pivot, np.sqrt(synonyms.scores(stems).mean(1)))
        known = np.array([a in synonyms._ids and b in synonyms._ids for a, b in stems], bool)
        opposite = lexicon("antonyms", lang).scores(stems).max(1)
        cosine = np.full(len(pairs), np.nan)
        if self._use_encoder:
            rows = encoder()([phrase for both in pairs for phrase in both])
            cosine = (rows[::2] * rows[1::2]).sum(1).astype(float)
        logits = 6 * np.nan_to_num(cosine, nan=0.6) + 2.5 * listed - 3 * opposite - 5.5
        none = np.zeros(len(pairs))
        return Likenesses(1 / (1 + np.exp(-logits)), cosine, listed, known, opposite, none, none)
