"""Features of the two phrases' words. Like all the others, they ignore which side is the source."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein, Prefix
from rapidfuzz.process import cpdist

from aligncombo.language.languages import function_words, is_punctuation
from aligncombo.plugin.base import FeatureGroup
from aligncombo.plugin.batch import Batch, Column, Words


def spread(batch: Batch, values: Sequence[Any] | Column, identical: float | str) -> Column:
    """A column from the values of the proposals that differ, and one value for the others."""
    column = np.full(len(batch), identical, object if isinstance(identical, str) else float)
    column[~batch.identical] = values
    return column


def unordered(first: str, second: str) -> str:
    return f"{first}|{second}" if first < second else f"{second}|{first}"


def _overlaps(sides: list[tuple[Words, Words]]) -> list[float]:
    return [len({*a} & {*b}) / len({*a, *b}) for a, b in sides]


class Characters(FeatureGroup):
    name = "CAR"

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        texts = [
            [" ".join(words[side])[:200] for words in batch.different("words")] for side in (0, 1)
        ]
        distances = cpdist(*texts, scorer=Levenshtein.normalized_distance)
        prefixes = cpdist(*texts, scorer=Prefix.similarity).clip(0, 7)
        return {"distance": spread(batch, distances, 0), "prefix": spread(batch, prefixes, 0)}


class Stems(FeatureGroup):
    name = "STEM"
    layers = ("stems",)

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        stems = batch.different("stems")
        return {
            "same": spread(batch, [a == b for a, b in stems], 1),
            "overlap": spread(batch, _overlaps(stems), 1),
        }


class Tokens(FeatureGroup):
    name = "BOW"

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        return {"overlap": spread(batch, _overlaps(batch.different("words")), 1)}


class Shapes(FeatureGroup):
    """The function words and punctuation in the phrases and next to them."""

    name = "WORD"

    def prepare(self) -> None:
        listed = function_words(self.lang)

        @lru_cache(maxsize=1 << 16)
        def shape(word: str) -> str:
            if word in listed or is_punctuation(word):
                return word
            return "9" if word[0].isdigit() else "W" if listed or len(word) > 3 else "w"

        self._shape = shape

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        shapes = list(map(self._shape, batch.words))
        flat = np.array([*shapes, "#"], object)
        rows = np.flatnonzero(~batch.identical)
        origins, limits = batch.origins[rows], batch.starts[1:].reshape(-1, 2)[batch.owners[rows]]
        starts, ends = origins + batch.boxes[rows, ::2], origins + batch.boxes[rows, 1::2]
        places = {
            "first": starts,
            "last": ends - 1,
            "before": np.where(starts > origins, starts - 1, -1),
            "after": np.where(ends < limits, ends, -1),
        }
        columns = {
            k: spread(batch, list(map(unordered, *flat[at.T])), "") for k, at in places.items()
        }
        columns["whole"] = whole = flat[batch.origins[:, 0] + batch.boxes[:, 0]]
        whole[rows] = [
            unordered(" ".join(shapes[s0:s1]), " ".join(shapes[t0:t1]))
            for s0, t0, s1, t1 in np.hstack([starts, ends]).tolist()
        ]
        return columns
