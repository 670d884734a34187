"""Looks phrases up in a table."""

import tempfile
from pathlib import Path

import duckdb

from aligncombo.core.entries import Entry
from aligncombo.formats.files import Input, PathLike
from aligncombo.formats.tables import parquet
from aligncombo.formats.tables.reading import read_table
from aligncombo.language.languages import language
from aligncombo.language.tokens import tokenize


class Table:
    """A paraphrase table that is open for look-ups. `load_table` makes one."""

    def __init__(self, path: PathLike, lang: str | None = None) -> None:
        self._db = duckdb.connect(config={"threads": 1})
        self._db.execute("SET parquet_metadata_cache = true")
        stored = parquet.check(self._db, path)
        self.lang = language(lang or stored).code
        self._query = f"""SELECT {parquet.FIELDS} FROM read_parquet({parquet.quoted(path)})
            WHERE source = ? ORDER BY score DESC, forward DESC, target"""
        self._scratch: object = None

    def lookup(self, phrase: str) -> list[Entry]:
        """The phrase's paraphrases, best first. It is sought as typed, and then in lower case."""
        sentence = tokenize(phrase, language(self.lang))
        keys = phrase, " ".join(sentence.tokens), " ".join(sentence.words), " ".join(phrase.lower().split())
        with self._db.cursor() as cursor:
            for key in dict.fromkeys(keys):
                if rows := cursor.execute(self._query, [key]).fetchall():
                    return list(map(Entry._make, rows))
        return []


def load_table(
    path: PathLike, lang: str | None = None, *, format: str | None = None, encoding: str | None = None
) -> Table:
    """Open a table of any format. Only a Parquet table opens at once; others are converted first."""
    if parquet.detect(path):
        return Table(path, lang)
    from aligncombo.tables.building import table_from_tables
    from aligncombo.tables.exporting import Export
    from aligncombo.tables.filters import Filters

    scratch = tempfile.TemporaryDirectory(prefix="aligncombo-")
    native = Path(scratch.name, "table.parquet")
    entries = read_table(Input(path, encoding), format)
    table_from_tables(entries, False, language(lang or "en").code, Export(native, "parquet", Filters()))
    table = Table(native)
    table._scratch = scratch
    return table
