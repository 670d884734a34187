"""Opens a table's file, and looks phrases up."""

from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError
from aligncombo.formats.common import SURROGATE
from aligncombo.formats.opening import open_input
from aligncombo.formats.tables import parquet
from aligncombo.formats.tables.beside import Beside
from aligncombo.formats.tables.reading import read_table
from aligncombo.language.languages import language
from aligncombo.language.tokens import normal_form, tokenize
from aligncombo.storage.files import PathLike
from aligncombo.tables.store import Store

_PLAIN = "nfc_normalize(lower(replace(source, '’', '''')))"


def open_table(
    path: PathLike,
    lang: str | None,
    name: str | None,
    encoding: str | None,
    sheet: str | None,
    once: bool = False,
) -> Store:
    """A copy in DuckDB answers ten times as fast as Parquet; to look up `once`, it does not pay."""
    if sheet or not parquet.detect(path):
        beside = Beside()
        entries = read_table(open_input(path, encoding, sheet), name, beside)
        store = Store.of(entries, language(lang or "en").code, beside)
        with store.opened() as db:  # sorted, so that a look-up reads few blocks
            db.execute("CREATE OR REPLACE TABLE entries AS FROM entries ORDER BY source, rowid")
        return store
    store = Store("")
    with store.opened() as db:
        stored = parquet.check(db, path)
        db.execute(
            f"CREATE {'VIEW' if once else 'TABLE'} entries AS {parquet.entries_in(db, path)}"
        )
    store.lang = language(lang or stored).code
    return store


def look_up(store: Store, phrase: str, where: str = "true", once: bool = False) -> list[Entry]:
    if not isinstance(phrase, str) or SURROGATE.search(phrase):
        raise AligncomboError(f"expected a phrase as text, found {phrase!r:.100}")
    sentence = tokenize(phrase, language(store.lang))
    spaced = " ".join(phrase.split())
    keys = phrase, " ".join(sentence.tokens), " ".join(sentence.words), normal_form(spaced)
    with store.opened() as db:
        for place in ("entries WHERE source", "capitalised WHERE plain"):
            if place.startswith("capitalised"):
                # Few phrases have capitals, so these are searched apart, by their normal form.
                db.execute(
                    f"CREATE {'VIEW' if once else 'TABLE'} IF NOT EXISTS capitalised AS "
                    f"SELECT *, {_PLAIN} AS plain FROM entries WHERE plain <> source"
                )
            query = f"SELECT {parquet.FIELDS} FROM {place} = ? AND {where} "
            query += "ORDER BY score DESC, forward DESC, target"
            for key in dict.fromkeys(keys):
                if rows := db.execute(query, [key]).fetchall():
                    return list(map(parquet.entry_of, rows))
    return []
