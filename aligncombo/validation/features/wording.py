"""Features of the two phrases' words. Like all the others, they ignore which side is the source."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein, Prefix
from rapidfuzz.process import cpdist

from aligncombo.core.arrays import Ints
from aligncombo.core.keys import marks, span_keys
from aligncombo.core.memo import memo
from aligncombo.language.languages import function_words, is_punctuation
from aligncombo.plugin.base import FeatureGroup
from aligncombo.plugin.batch import Batch, Column

_MOST_CHARACTERS = 200


def spread(batch: Batch, values: Sequence[Any] | Column, identical: float | str) -> Column:
    """A column from the values of the proposals that differ, and one value for the others."""
    column = np.full(len(batch), identical, object if isinstance(identical, str) else float)
    column[~batch.identical] = values
    return column


def unordered(first: str, second: str) -> str:
    return f"{first}|{second}" if first < second else f"{second}|{first}"


class Characters(FeatureGroup):
    name = "CAR"

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        text, sizes = " ".join(batch.words), np.fromiter(map(len, batch.words), np.int64)
        starts, ends = np.append(0, np.cumsum(sizes + 1))[batch.different.T]
        ends = np.minimum(ends - 1, starts + _MOST_CHARACTERS)
        texts = [text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]
        distances = cpdist(texts[::2], texts[1::2], scorer=Levenshtein.normalized_distance)
        prefixes = cpdist(texts[::2], texts[1::2], scorer=Prefix.similarity).clip(0, 7)
        return {"distance": spread(batch, distances, 0), "prefix": spread(batch, prefixes, 0)}


class Stems(FeatureGroup):
    name = "STEM"
    layers = ("stems",)

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        from aligncombo.validation.features.kernels import compare_phrases

        ids = np.fromiter(map(hash, batch.layer("stems")), np.int64)
        same, overlap = compare_phrases(ids, batch.different)
        return {"same": spread(batch, same, 1), "overlap": spread(batch, overlap, 1)}


class Tokens(FeatureGroup):
    name = "BOW"

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        from aligncombo.validation.features.kernels import compare_phrases

        return {"overlap": spread(batch, compare_phrases(batch.word_ids, batch.different)[1], 1)}


class Shapes(FeatureGroup):
    """The function words and punctuation in the phrases and next to them."""

    name = "WORD"

    def prepare(self) -> None:
        listed = function_words(self.lang)

        @memo
        def shape(word: str) -> str:
            if word in listed or is_punctuation(word):
                return word
            return "9" if word[0].isdigit() else "W" if listed or len(word) > 3 else "w"

        self._shape = shape

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        shapes = [*map(self._shape, batch.words), "#"]
        names = list(dict.fromkeys(shapes))
        number_of = dict(zip(names, range(len(names)), strict=True))
        numbers = np.fromiter(map(number_of.get, shapes), np.int64, len(shapes))
        starts, ends = batch.different.T
        places = {
            "first": starts,
            "last": ends - 1,
            "before": np.where(np.isin(starts, batch.starts), -1, starts - 1),
            "after": np.where(np.isin(ends, batch.starts), -1, ends),
        }
        columns = {k: spread(batch, _couples(names, numbers[at]), "") for k, at in places.items()}
        keys = span_keys(marks(shapes), batch.different)
        _, firsts, rows = np.unique(keys, return_index=True, return_inverse=True)
        phrases = [" ".join(shapes[start:end]) for start, end in batch.different[firsts].tolist()]
        whole = np.array(names, object)[numbers[batch.origins[:, 0] + batch.boxes[:, 0]]]
        whole[~batch.identical] = _couples(phrases, rows)
        return columns | {"whole": whole}


def _couples(names: list[str], numbers: Ints) -> Column:
    """`unordered` for the names of each two numbers. Most couples come many times."""
    a, b = numbers[::2], numbers[1::2]
    codes = np.minimum(a, b) * len(names) + np.maximum(a, b)
    distinct, rows = np.unique(codes, return_inverse=True)
    both = np.array(names, object)[np.array(np.divmod(distinct, max(1, len(names))))]
    return np.fromiter(map(unordered, *both), object, len(distinct))[rows]
