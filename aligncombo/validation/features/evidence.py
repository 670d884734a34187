"""Features of what the aligners and the lexicons say."""

import numpy as np

from aligncombo.core.errors import AligncomboError
from aligncombo.core.keys import marks, span_keys
from aligncombo.lexicon.lexicons import lexicon
from aligncombo.plugin.base import FeatureGroup
from aligncombo.plugin.batch import Batch, Column
from aligncombo.validation.features.joined import of_founders


class Sources(FeatureGroup):
    """Which combination of aligners proposed the pair, and each one's score.

    `founders` confines the combination to so many aligners, for a validator that others joined.
    """

    name = "SRC"
    options = {"founders": 0}

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        scores = dict(zip(batch.aligners, batch.scores.T, strict=True))
        return {"combination": of_founders(batch, self.options["founders"]).proposers, **scores}


class Links(FeatureGroup):
    """How an aligner's link probabilities fill the box of the two spans, and leave it."""

    name = "LINK"

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        from aligncombo.validation.features.kernels import GRID_FEATURES, read_grid

        columns: dict[str, Column] = {}
        for name in batch.aligners:
            if not any(name in pair.grids for pair in batch.pairs):
                continue
            values = np.zeros((len(batch), len(GRID_FEATURES)))
            for pair, start, end in zip(batch.pairs, batch.bounds, batch.bounds[1:], strict=False):
                if name in pair.grids:
                    grid = np.ascontiguousarray(pair.grids[name], float)
                    if grid.shape != (len(pair.source), len(pair.target)):
                        raise AligncomboError(f"the grid of {name!r} is not source × target")
                    read_grid(grid, batch.boxes[start:end], values[start:end])
            columns |= {f"{name}.{k}": v for k, v in zip(GRID_FEATURES, values.T, strict=True)}
        return columns


class Corners(FeatureGroup):
    """How sure the last aligner that offers corners is that an atom starts and ends just there."""

    name = "CORNER"

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        starts, ends = np.zeros((2, len(batch)))
        for pair, first, last in zip(batch.pairs, batch.bounds, batch.bounds[1:], strict=False):
            if offered := [pair.corners[name] for name in batch.aligners if name in pair.corners]:
                s0, s1, t0, t1 = batch.boxes[first:last].T
                starts[first:last] = offered[-1][s0, t0, 0]
                ends[first:last] = offered[-1][s1 - 1, t1 - 1, 1]
        return {"start": starts, "end": ends, "weaker": np.minimum(starts, ends)}


class Neighbours(FeatureGroup):
    """The support that adjacent proposals give, and the strength of overlapping ones."""

    name = "NEAR"
    options = {"founders": 0}

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        from aligncombo.validation.features.kernels import NEAR_FEATURES, read_neighbours

        scores = of_founders(batch, self.options["founders"]).scores
        strengths = sum(scores.clip(0).T) / scores.shape[1]
        values = read_neighbours(
            batch.word_ids, batch.starts, batch.boxes, batch.bounds, strengths, batch.identical
        )
        return dict(zip(NEAR_FEATURES, values.T, strict=True))


class Lexicons(FeatureGroup):
    """The pair's scores as a pivot paraphrase, as synonyms and as one word family."""

    name = "LEX"
    layers = ("stems",)

    def prepare(self) -> None:
        self._indexes = {
            kind: lexicon(kind, self.lang) for kind in ("paraphrases", "synonyms", "derivations")
        }

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        from aligncombo.lexicon.phrase_index import scores_by_key

        columns: dict[str, Column] = {}
        layers = {index.layer for index in self._indexes.values()}
        keys = {name: span_keys(marks(batch.layer(name)), batch.different) for name in layers}
        for kind, index in self._indexes.items():
            scores = scores_by_key(index, keys[index.layer])
            column = np.full(len(batch), -12.0)
            column[~batch.identical] = np.log(scores.clip(1e-5)).mean(1)
            columns[kind] = column
        return columns
