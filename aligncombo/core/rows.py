"""What the user gave: a row's own columns, and where it came from."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

GOLD_KEY = "aligncombo_gold"
"""Marks a row that the editor saved, and holds the format's version."""


@dataclass(frozen=True, slots=True)
class Header:
    """What the rows of one file share.

    `roles` names the column that was read as the `source`, the `id` and so on. `types` are those
    that a Parquet file declares. Unless `is_named`, the file had no header, and the names are ours.
    """

    roles: Mapping[str, str] = field(default_factory=dict)
    types: Mapping[str, str] = field(default_factory=dict)
    is_named: bool = True


UNNAMED = Header({role: role for role in ("id", "source", "target")}, is_named=False)


@dataclass(slots=True)
class Row:
    """`origin` is the file and line, and `columns` has the cells as they were given.

    A row that could not be read has a `problem`, so that it can be skipped and keep its place.
    """

    origin: str = ""
    columns: Mapping[str, Any] = field(default_factory=dict)
    header: Header = UNNAMED
    problem: str = ""

    def cell(self, role: str) -> Any:
        return self.columns.get(self.header.roles.get(role, role))

    def others(self, *roles: str) -> dict[str, Any]:
        """The columns, but for those that both have one of the roles and bear its name.

        The editor's mark is left out too, as what is made from gold is not the editor's file.
        """
        names = self.header.roles
        read = {names[role] for role in roles if str(names.get(role)).lower() == role}
        read.add(GOLD_KEY)
        return {name: cell for name, cell in self.columns.items() if name not in read}


def beside(theirs: Collection[Any], ours: Iterable[str]) -> dict[Any, Any]:
    """The name that each of the user's columns gets beside ours: on a clash, `input_NAME`."""
    # Excel's formulas and SQL ignore letter case, so `Score` would clash with `score` there.
    reserved = {name.lower() for name in ours}
    taken = reserved | {str(name).lower() for name in theirs}
    names = {}
    for name in theirs:
        new = name
        if str(name).lower() in reserved:
            while str(new).lower() in taken:
                new = f"input_{new}"
            taken.add(new.lower())
        names[name] = new
    return names
