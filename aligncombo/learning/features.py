"""Features by name: a column for each, with a value for each example."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any]
Columns = Mapping[str, Column]


def as_table(columns: Columns, names: Iterable[str] | None = None) -> Column:
    """A row for each example. One number stands for a column of it."""
    picked = [columns[name] for name in (columns if names is None else names)]
    return np.column_stack(np.broadcast_arrays(*picked))


def take(columns: Columns, rows: Column | slice) -> dict[str, Column]:
    return {name: column[rows] for name, column in columns.items()}


def concatenate(parts: Iterable[Columns]) -> dict[str, Column]:
    """The examples of all the parts, which have the same features."""
    listed = list(parts)
    return {name: np.concatenate([part[name] for part in listed]) for name in listed[0]}
