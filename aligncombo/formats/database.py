"""A DuckDB database with a memory cap, which spills to a temporary folder."""

import json
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import duckdb

from aligncombo.core.errors import AligncomboError
from aligncombo.storage.files import PathLike

Connection = duckdb.DuckDBPyConnection


@contextmanager
def database(memory: str = "400MB") -> Iterator[Connection]:
    memory = os.environ.get("ALIGNCOMBO_MEMORY") or memory
    if not re.fullmatch(r"(?i)\d+(\.\d+)? ?[kmgt]i?b", memory):
        raise AligncomboError(f"ALIGNCOMBO_MEMORY={memory}: give a size, such as 4GB")
    with tempfile.TemporaryDirectory(prefix="aligncombo-") as folder:
        # More threads need more memory than the cap allows.
        settings: dict[str, Any] = {"memory_limit": memory, "threads": 2}
        settings["autoinstall_known_extensions"] = False
        try:
            with duckdb.connect(Path(folder, "work.duckdb"), config=settings) as db:
                db.execute("SET enable_progress_bar = false")
                yield db
        except duckdb.OutOfMemoryException:
            raise AligncomboError(
                f"counting ran out of memory, of which it may use {memory}; set "
                "ALIGNCOMBO_MEMORY to more, as in ALIGNCOMBO_MEMORY=4GB"
            ) from None
        except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
            raise AligncomboError(f"counting failed: {error}") from None


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def quoted(path: PathLike) -> str:
    """The path as an SQL string that DuckDB will not take for a pattern."""
    return literal("".join(f"[{c}]" if c in "*?[" else c for c in str(Path(path).resolve())))


def scan(path: PathLike) -> str:
    """SQL for a Parquet file. By default DuckDB would make a column of a folder `source=news`."""
    return f"read_parquet({quoted(path)}, hive_partitioning = false)"


def schema(columns: Mapping[str, str]) -> str:
    return ", ".join(f"{name} {kind}" for name, kind in columns.items())


def load(
    db: Connection, table: str, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]
) -> None:
    """Make a table of the rows. JSON is the fastest way in that needs no data frame library."""
    db.execute(f"CREATE TABLE {table} ({schema(columns)})")
    lists = ", ".join(f"unnest(from_json(?, '[\"{kind}\"]'))" for kind in columns.values())
    rows = iter(rows)
    while chunk := list(islice(rows, 50_000)):
        values = [json.dumps(column) for column in zip(*chunk, strict=True)]
        db.execute(f"INSERT INTO {table} SELECT {lists}", values)


def stream(db: Connection, query: str, values: Sequence[Any] = ()) -> Iterator[tuple[Any, ...]]:
    with db.cursor() as cursor:
        cursor.execute(query, values)
        while rows := cursor.fetchmany(10_000):
            yield from rows
