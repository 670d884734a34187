"""Looks phrases up in a table."""

import weakref
from contextlib import ExitStack

from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError
from aligncombo.formats.common import SURROGATE
from aligncombo.formats.database import database, load, scan
from aligncombo.formats.opening import open_input
from aligncombo.formats.tables import parquet
from aligncombo.formats.tables.reading import read_table
from aligncombo.language.languages import language
from aligncombo.language.tokens import normal_form, tokenize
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
            db.execute(f"CREATE {kind} entries AS FROM {scan(path)}")
        else:
            stored = "en"
            load(db, "entries", parquet.COLUMNS, read_table(open_input(path, encoding), name))
            db.execute("CREATE OR REPLACE TABLE entries AS FROM entries ORDER BY source")
        # Few phrases have capitals, so these are searched apart, by their normal form.
        plain = "nfc_normalize(lower(replace(source, '’', '''')))"
        db.execute(
            f"CREATE {'VIEW' if once else 'TABLE'} capitalised AS "
            f"SELECT *, {plain} AS plain FROM entries WHERE plain <> source"
        )
        self.lang = language(lang or stored).code

    def lookup(self, phrase: str) -> list[Entry]:
        """The phrase's paraphrases, best first. It is sought as typed, and then in any case."""
        if not isinstance(phrase, str) or SURROGATE.search(phrase):
            raise AligncomboError(f"expected a phrase as text, found {phrase!r:.100}")
        sentence = tokenize(phrase, language(self.lang))
        spaced = " ".join(phrase.split())
        keys = phrase, " ".join(sentence.tokens), " ".join(sentence.words), normal_form(spaced)
        with self._db.cursor() as cursor:
            for place in ("entries WHERE source", "capitalised WHERE plain"):
                query = f"SELECT {parquet.FIELDS} FROM {place} = ? "
                query += "ORDER BY score DESC, forward DESC, target"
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
