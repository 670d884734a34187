"""Looks phrases up in a table."""

import weakref
from contextlib import ExitStack

from aligncombo.core.entries import Entry
from aligncombo.formats.database import database, load
from aligncombo.formats.files import Input
from aligncombo.formats.tables import parquet
from aligncombo.formats.tables.reading import read_table
from aligncombo.language.languages import language
from aligncombo.language.tokens import tokenize
from aligncombo.storage.files import PathLike


class Table:
    """A paraphrase table that is open for look-ups. `load_table` makes one."""

    lang: str

    def __init__(
        self,
        path: PathLike,
        lang: str | None,
        name: str | None,
        encoding: str | None,
        once: bool = False,
    ) -> None:
        stack = ExitStack()
        self._db = db = stack.enter_context(database())
        weakref.finalize(self, stack.close)
        if parquet.detect(path):
            stored = parquet.check(db, path)
            # A sorted copy in DuckDB answers ten times as fast; for one look-up it does not pay.
            kind = "VIEW" if once else "TABLE"
            db.execute(f"CREATE {kind} entries AS FROM read_parquet({parquet.quoted(path)})")
        else:
            stored = "en"
            load(db, "entries", parquet.COLUMNS, read_table(Input(path, encoding), name))
            db.execute("CREATE OR REPLACE TABLE entries AS FROM entries ORDER BY source")
        self.lang = language(lang or stored).code

    def lookup(self, phrase: str) -> list[Entry]:
        """The phrase's paraphrases, best first. It is sought as typed, and then in lower case."""
        sentence = tokenize(phrase, language(self.lang))
        keys = phrase, *map(" ".join, (sentence.tokens, sentence.words, phrase.lower().split()))
        query = f"SELECT {parquet.FIELDS} FROM entries WHERE source = ? "
        query += "ORDER BY score DESC, forward DESC, target"
        with self._db.cursor() as cursor:
            for key in dict.fromkeys(keys):
                if rows := cursor.execute(query, [key]).fetchall():
                    return list(map(Entry._make, rows))
        return []


def load_table(
    path: PathLike,
    lang: str | None = None,
    *,
    format: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Open a table of any format, for many look-ups. Parquet opens fastest."""
    return Table(path, lang, format, encoding)
