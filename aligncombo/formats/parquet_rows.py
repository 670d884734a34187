"""Rows in Parquet, streamed through DuckDB. A column keeps its type from input to output."""

import datetime
import json
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from aligncombo.core.errors import AligncomboError
from aligncombo.formats.cells import cell_text
from aligncombo.formats.database import database, literal, quoted, scan, stream
from aligncombo.formats.sheets import Cells, Sheet
from aligncombo.storage.files import PathLike, replacing

_AS_TEXT = re.compile(r"TIME ZONE|_NS\b|INTERVAL|BLOB|MAP\(")
"""Types that Python or JSON would change, and that so travel as DuckDB's own text for them."""
_JSON = re.compile(r"\bJSON(?=$|[\[,)])")
"""The type, and not a field of that name. DuckDB hands its values over as text."""
_TYPES = {
    bool: "BOOLEAN",
    float: "DOUBLE",
    datetime.datetime: "TIMESTAMP",
    datetime.date: "DATE",
    list: "JSON",
    tuple: "JSON",
    dict: "JSON",
}


def open_parquet(path: PathLike) -> Sheet:
    import duckdb

    with database() as db:
        try:
            described = db.sql(f"DESCRIBE FROM {scan(path)}").fetchall()
        except duckdb.Error:
            raise AligncomboError(f"{path}: the Parquet file is cut short or damaged") from None
    columns = {name: kind for name, kind, *_ in described}
    return Sheet(path, str(path), _rows(path, columns), list(columns.values()))


def _rows(path: PathLike, columns: Mapping[str, str]) -> Iterator[Cells]:
    yield 0, list(columns)
    picked = [
        f"#{k}::VARCHAR" if _AS_TEXT.search(kind) else f"#{k}"
        for k, kind in enumerate(columns.values(), 1)
    ]
    with database("200MB") as db:
        db.execute("SET threads = 1")
        rows = stream(db, f"SELECT {', '.join(picked)} FROM {scan(path)}")
        yield from enumerate(map(list, rows), 1)


def type_of(value: Any) -> str:
    if type(value) is int and abs(value) < 1 << 63:
        return "BIGINT"
    return _TYPES.get(type(value), "VARCHAR")


def common_type(kinds: set[str]) -> str:
    if len(kinds) == 1:
        return min(kinds)
    return "DOUBLE" if kinds == {"BIGINT", "DOUBLE"} else "VARCHAR"


def write_parquet(
    path: PathLike, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]
) -> None:
    """`columns` has each one's name and type."""
    read_as = list(map(_travels_as, columns.values()))
    keys = [f"c{k}" for k in range(len(columns))]
    declared = ", ".join(f"{key}: {literal(kind)}" for key, kind in zip(keys, read_as, strict=True))
    picked = ", ".join(
        f'{key}::{kind} AS "{name.replace(chr(34), chr(34) * 2)}"'
        for key, (name, kind) in zip(keys, columns.items(), strict=True)
    )
    with tempfile.TemporaryDirectory(prefix="aligncombo-") as folder:
        lines = Path(folder, "rows.jsonl")
        with lines.open("w") as out:
            for row in rows:
                values = map(_for_json, row, read_as)
                out.write(json.dumps(dict(zip(keys, values, strict=True)), default=str) + "\n")
        with database("200MB") as db, replacing(path) as fresh:
            db.execute("SET threads = 1")
            db.execute(
                f"""COPY (SELECT {picked} FROM read_json({quoted(lines)}, format = 'nd',
                    columns = {{{declared}}}, hive_partitioning = false))
                TO {literal(str(fresh))} (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 8192)"""
            )


def _travels_as(kind: str) -> str:
    return "VARCHAR" if _AS_TEXT.search(kind) else _JSON.sub("VARCHAR", kind)


def _for_json(value: Any, kind: str) -> Any:
    return cell_text(value) if kind == "VARCHAR" and value is not None else value
