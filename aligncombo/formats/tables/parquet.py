"""The native table: Parquet, sorted by source and target, with its version in the metadata."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError
from aligncombo.formats.opening import first_bytes
from aligncombo.storage.files import PathLike, replacing

if TYPE_CHECKING:
    from aligncombo.formats.database import Connection

FORMAT_VERSION = 3
_TYPES = ["VARCHAR"] * 2 + ["DOUBLE"] * 4 + ["BIGINT"] * 4 + ["VARCHAR"] * 2
_TYPES += ["DOUBLE", "VARCHAR[][]", "VARCHAR", "VARCHAR"]
COLUMNS = dict(zip(Entry._fields, _TYPES, strict=True))
FIELDS = ", ".join(COLUMNS)


def entry_of(row: Sequence[Any]) -> Entry:
    """From a row of `FIELDS`, in which the evidence is JSON."""
    *fields, evidence, rule = row
    return Entry._make([*fields, evidence and json.loads(evidence), rule])


def entries_in(db: "Connection", path: PathLike) -> str:
    """SQL for a table's entries. Version 1 has no `evidence`, and version 2 no `rule`."""
    from aligncombo.formats.database import scan

    stored = db.sql(f"FROM {scan(path)}").columns
    later = [f"NULL::VARCHAR AS {name}" for name in ("evidence", "rule") if name not in stored]
    return f"SELECT {', '.join(['*', *later])} FROM {scan(path)}"


def detect(path: PathLike) -> bool:
    return first_bytes(path) == b"PAR1"


def _metadata(db: "Connection", path: PathLike) -> dict[bytes, bytes]:
    import duckdb

    from aligncombo.formats.database import quoted

    try:
        query = f"SELECT key, value FROM parquet_kv_metadata({quoted(path)})"
        return dict(db.sql(query).fetchall())
    except duckdb.Error:
        raise AligncomboError(f"{path}: the Parquet file is cut short or damaged") from None


def is_table(path: PathLike) -> bool:
    """Whether it is one of our tables, and not Parquet that holds other rows."""
    if not detect(path):
        return False
    from aligncombo.formats.database import database

    with database() as db:
        return b"aligncombo_table" in _metadata(db, path)


def check(db: "Connection", path: PathLike) -> str:
    """Refuse what is not a table that this release can read, and give the table's language."""
    found = _metadata(db, path)
    version = int(found.get(b"aligncombo_table", 0))
    if not version:
        raise AligncomboError(
            f"{path}: not an aligncombo table; to write pairs as Parquet, pass --format "
            "rows-parquet; for a table of your own, convert it to CSV first"
        )
    if version > FORMAT_VERSION:
        raise AligncomboError(
            f"{path}: the table has format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}; upgrade aligncombo"
        )
    return str(found[b"lang"].decode())


def read(path: PathLike) -> Iterator[Entry]:
    from aligncombo.formats.database import database, stream

    with database() as db:
        check(db, path)
        yield from map(entry_of, stream(db, entries_in(db, path)))


def write(db: "Connection", query: str, path: PathLike, lang: str) -> None:
    """Write the query's rows, which have `COLUMNS` and perhaps more."""
    from aligncombo.formats.database import literal

    # One thread gives the same bytes each time. Small row groups keep a look-up short.
    db.execute("SET threads = 1")
    with replacing(path) as fresh:
        db.execute(
            f"""COPY (FROM ({query}) ORDER BY source, target) TO {literal(str(fresh))} (
                FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 16384,
                KV_METADATA {{aligncombo_table: '{FORMAT_VERSION}', lang: '{lang}'}})"""
        )
