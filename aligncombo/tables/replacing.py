"""Merging tables into one of them, which is allowed only where that one loses nothing."""

import warnings
from collections import Counter

from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError
from aligncombo.formats.database import Connection, load
from aligncombo.formats.files import Input
from aligncombo.formats.opening import open_input
from aligncombo.formats.tables import engine_reading, parquet, plain
from aligncombo.formats.tables.reading import read_table
from aligncombo.formats.tables.writing import write_table
from aligncombo.language.tokens import as_typed
from aligncombo.storage.files import PathLike, replacing


class Replaced:
    """An input table that the output is to replace."""

    def __init__(self, path: PathLike, name: str | None, encoding: str | None) -> None:
        self._path, self._name, self._encoding = path, name, encoding
        if not parquet.detect(path):
            self._check_text()

    def _check_text(self) -> None:
        source = open_input(self._path, self._encoding)
        if not isinstance(source, Input):
            raise self._refusal("its other sheets and its formatting")
        if engine := engine_reading.detect(source):
            if engine_reading.has_own_fields(source, engine):
                raise self._refusal("its rules' own ids or settings")
        elif header := plain.find_header(source):
            if others := set(header[2]) - {*Entry._fields, "probability"}:
                raise self._refusal(f"its column {min(others)!r}")
        elif any(line.startswith("#") and "|||" not in line for _, line in source):
            raise self._refusal("its comments")

    def write(self, db: Connection, query: str, name: str, lang: str) -> Counter[str]:
        """As `write_table`, but the new table is read back and compared with the old one first."""
        source = open_input(self._path, self._encoding)
        with warnings.catch_warnings(record=True, action="always") as caught:
            load(db, "old_entries", parquet.COLUMNS, read_table(source, self._name))
        if any("left out" in str(warning.message) for warning in caught or ()):
            raise self._refusal("the rows that are left out in reading it")
        with replacing(self._path) as fresh:
            unfit = write_table(db, query, fresh, name, lang, as_typed)
            with warnings.catch_warnings(action="ignore"):
                load(db, "new_entries", parquet.COLUMNS, read_table(fresh, name))
            self._compare(db)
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
