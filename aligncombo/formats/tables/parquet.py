"""The native table: Parquet, sorted by source and target, with its version in the metadata."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError
from aligncombo.storage.files import PathLike, replacing

if TYPE_CHECKING:
    from aligncombo.formats.database import Connection

FORMAT_VERSION = 1
_TYPES = ["VARCHAR"] * 2 + ["DOUBLE"] * 4 + ["BIGINT"] * 4 + ["VARCHAR"] * 2
COLUMNS = dict(zip(Entry._fields, [*_TYPES, "DOUBLE", "VARCHAR[][]"], strict=True))
FIELDS = ", ".join(COLUMNS)


def detect(path: PathLike) -> bool:
    if not Path(path).is_file():
        return False
    with open(path, "rb") as file:
        return file.read(4) == b"PAR1"


def quoted(path: PathLike) -> str:
    """The path as an SQL string that DuckDB will not take for a pattern."""
    literal = "".join(f"[{c}]" if c in "*?[" else c for c in str(Path(path).resolve()))
    return "'" + literal.replace("'", "''") + "'"


def scan(path: PathLike) -> str:
    """SQL for the file's rows. By default DuckDB would make a column of a folder `source=news`."""
    return f"read_parquet({quoted(path)}, hive_partitioning = false)"


def check(db: "Connection", path: PathLike) -> str:
    """Refuse what is not a table that this release can read, and give the table's language."""
    import duckdb

    try:
        found = dict(
            db.sql(f"SELECT key, value FROM parquet_kv_metadata({quoted(path)})").fetchall()
        )
    except duckdb.Error:
        raise AligncomboError(f"{path}: the Parquet file is cut short or damaged") from None
    version = int(found.get(b"aligncombo_table", 0))
    if not version:
        raise AligncomboError(f"{path}: not an aligncombo table; export it as CSV and convert that")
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
        yield from map(Entry._make, stream(db, f"SELECT {FIELDS} FROM {scan(path)}"))


def write(db: "Connection", query: str, path: PathLike, lang: str) -> None:
    """Write the query's rows, which have `COLUMNS` and perhaps more."""
    # One thread gives the same bytes each time. Small row groups keep a look-up short.
    db.execute("SET threads = 1")
    with replacing(path) as fresh:
        db.execute(
            f"""COPY (FROM ({query}) ORDER BY source, target) TO '{str(fresh).replace("'", "''")}' (
                FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 16384,
                KV_METADATA {{aligncombo_table: '{FORMAT_VERSION}', lang: '{lang}'}})"""
        )
