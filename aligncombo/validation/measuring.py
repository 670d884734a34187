"""Calls the feature groups and gathers their columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.errors import AligncomboError
from aligncombo.plugin.base import FeatureGroup
from aligncombo.plugin.batch import Batch
from aligncombo.plugin.building import blame

IDENTICAL, WORD, PHRASE = KINDS = range(3)
"""Identical pairs, pairs of single words and longer pairs each get their own weights."""


@dataclass(frozen=True)
class Features:
    """Columns named `GROUP.feature`: numbers, or categories in an array of objects."""

    kinds: NDArray[np.int64]
    columns: dict[str, NDArray[np.generic]]

    def take(self, rows: NDArray[np.bool_ | np.intp]) -> "Features":
        return Features(self.kinds[rows], {k: column[rows] for k, column in self.columns.items()})

    def followed_by(self, other: "Features") -> "Features":
        """The rows of both. A column that one of them lacks is 0 there, or no category."""
        columns = {}
        for name, example in (other.columns | self.columns).items():
            blank = "" if example.dtype == object else 0.0
            parts = [
                own.columns.get(name, np.full(len(own.kinds), blank, example.dtype))
                for own in (self, other)
            ]
            columns[name] = np.concatenate(parts)
        return Features(np.append(self.kinds, other.kinds), columns)

    def without(self, group: str) -> "Features":
        kept = {k: column for k, column in self.columns.items() if not k.startswith(f"{group}.")}
        return Features(self.kinds, kept)


def measure(groups: Sequence[FeatureGroup], batch: Batch) -> Features:
    boxes = batch.boxes
    longer = (boxes[:, 1] - boxes[:, 0] > 1) | (boxes[:, 3] - boxes[:, 2] > 1)
    columns = {}
    for group in groups if len(batch) else ():
        with blame(group, f"on the pairs from {batch.pairs[0].where}"):
            for name, values in group.features_batch(batch).items():
                text = len(values) and isinstance(values[0], str)
                column = np.asarray(values, object if text else float)
                if column.shape != (len(batch),) or not (text or np.isfinite(column).all()):
                    raise AligncomboError(f"{name!r} needs one finite value for each proposal")
                columns[f"{group.name}.{name}"] = column
    return Features(np.where(batch.identical, IDENTICAL, np.where(longer, PHRASE, WORD)), columns)
