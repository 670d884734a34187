"""Merging tables into one of them, which is allowed only where that one loses nothing."""

import json
import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError
from aligncombo.formats.database import Connection, load
from aligncombo.formats.opening import open_input
from aligncombo.formats.tables import parquet
from aligncombo.formats.tables.beside import Beside, Rule
from aligncombo.formats.tables.reading import read_table
from aligncombo.formats.tables.writing import write_table
from aligncombo.language.tokens import as_typed
from aligncombo.storage.files import PathLike, replacing


class Replaced:
    """An input table that the output is to replace."""

    def __init__(self, path: PathLike, name: str | None, encoding: str | None) -> None:
        self._path, self._name, self._encoding = path, name, encoding

    def write(
        self, db: Connection, query: str, name: str, lang: str, rules: Sequence[Sequence[Rule]]
    ) -> Counter[str]:
        """As `write_table`, but the new table is read back and compared with the old one first."""
        old = _load(db, "old_entries", self._path, self._name, self._encoding)
        if old.unread:
            raise self._refusal(old.unread[0])
        if old.left_out:
            raise self._refusal("the rows that are left out in reading it")
        with replacing(self._path) as fresh:
            unfit = write_table(db, query, fresh, name, lang, as_typed, rules)
            new = _load(db, "new_entries", fresh, name)
            self._compare(db)
            if _comments(old) - _comments(new):
                raise self._refusal("its comments")
            if _settings(old) - _settings(new):
                raise self._refusal("its rules' own ids or settings")
        return unfit

    def _compare(self, db: Connection) -> None:
        for field in Entry._fields[1:]:
            lost = db.sql(
                f"""SELECT source, target FROM old_entries WHERE {field} IS NOT NULL
                EXCEPT SELECT source, target FROM new_entries WHERE {field} IS NOT NULL"""
            )
            if count := lost.count("*").fetchall()[0][0]:
                part = "" if field == "target" else f"the field {field} of "
                raise self._refusal(f"{part}{count:,} of its entries to the filters or the format")

    def _refusal(self, what: str) -> AligncomboError:
        return AligncomboError(
            f"{self._path} is also an input, and would lose {what}; give the output another name"
        )


def _load(
    db: Connection, table: str, path: PathLike, name: str | None, encoding: str | None = None
) -> Beside:
    beside = Beside()
    with warnings.catch_warnings(action="ignore"):  # the user has seen them
        load(db, table, parquet.COLUMNS, read_table(open_input(path, encoding), name, beside))
    return beside


def _comments(beside: Beside) -> set[str]:
    return {rule.text for rule in chain(*beside.rules) if not rule.sources and rule.text.strip()}


def _settings(beside: Beside) -> set[str]:
    return {json.dumps(r.settings, sort_keys=True) for r in chain(*beside.rules) if r.settings}
