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
        texts = [[" ".join(words[side])[:200] for words in batch.different("words")] for side in (0, 1)]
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
        names = ("whole", "first", "last", "before", "after")
        rows: list[tuple[str, ...]] = []
        same = iter(batch.identical.tolist())
        for pair, union in zip(batch.pairs, batch.unions, strict=True):
            # The mark at the end is also what index -1 finds before the first word.
            a, b = ([*map(self._shape, side.words), "#"] for side in (pair.source, pair.target))
            for proposal in union:
                s0, s1, t0, t1 = proposal.box
                if next(same):
                    rows.append((a[s0], "", "", "", ""))
                    continue
                rows.append(
                    (
                        unordered(" ".join(a[s0:s1]), " ".join(b[t0:t1])),
                        unordered(a[s0], b[t0]),
                        unordered(a[s1 - 1], b[t1 - 1]),
                        unordered(a[s0 - 1], b[t0 - 1]),
                        unordered(a[s1], b[t1]),
                    )
                )
        return dict(zip(names, np.array(rows, object).T, strict=True))
