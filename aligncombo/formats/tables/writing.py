"""Chooses a table's format, and writes the rows of a query in it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError, unknown
from aligncombo.formats.database import Connection, load, stream
from aligncombo.formats.tables import (
    engine_writing,
    meteor,
    moses,
    parquet,
    plain,
    ppdb,
    rules,
    solr,
    terp,
)
from aligncombo.formats.tables.engine_reading import ENGINES
from aligncombo.formats.tables.reading import ALIASES, TABLE_FORMATS, format_of_name
from aligncombo.formats.workbooks import write_workbook
from aligncombo.storage.files import PathLike, open_output

Writer = Callable[[Entry, bool], str | None]
_WRITERS: dict[str, Writer] = {
    "moses": moses.text,
    "ppdb": ppdb.text,
    "meteor": meteor.text,
    "terp": terp.text,
    "rules": rules.text,
    "jsonl": plain.text,
    "tsv": partial(plain.columns_text, separator="\t"),
    "csv": partial(plain.columns_text, separator=","),
}
_BREAK = re.compile("[\r\n]")


def is_for_tables(name: str | None, path: PathLike) -> bool:
    """Whether the output's format is one that only tables have."""
    name = (name or format_of_name(path) or "").lower()
    return name in ALIASES or name in set(TABLE_FORMATS) - {"tsv", "csv", "xlsx", "jsonl"}


def table_format(name: str | None, path: PathLike) -> str | None:
    """The format that was asked for, or else the one that the file's name stands for."""
    if name:
        name = ALIASES.get(name.lower(), name.lower())
        if name not in TABLE_FORMATS:
            raise unknown("table format", name, TABLE_FORMATS)
    else:
        name = format_of_name(path)
    if name in ("parquet", "meteor", "xlsx") and str(path) == "-":
        raise AligncomboError(f"a {name} table is binary; give a file to write it to")
    return name


def write_table(
    db: Connection,
    query: str,
    path: PathLike,
    name: str,
    lang: str,
    as_typed: Callable[[str, str], str],
) -> Counter[str]:
    """Write the query's entries. Gives the number that the format could not hold, by reason.

    The search engines' formats need `language.tokens.as_typed`, which lies in a higher layer.
    """
    dropped: Counter[str] = Counter()
    if name in ENGINES:
        return engine_writing.write(db, query, path, name, lambda phrase: as_typed(phrase, lang))
    if name == "parquet":
        parquet.write(db, query, path, lang)
        return dropped
    if name == "xlsx":
        rows = stream(db, f"SELECT {parquet.FIELDS} FROM ({query}) ORDER BY source, target")
        write_workbook(path, Entry._fields, map(plain.cells_of, map(parquet.entry_of, rows)))
        return dropped
    writers = _WRITERS | {"solr": partial(solr.text, typed=lambda phrase: as_typed(phrase, lang))}
    texts = _texts(db, query, name, writers[name], dropped)
    if name == "moses":  # its tools need the finished lines in the order of their bytes
        load(db, "lines", {"line": "VARCHAR"}, ((text,) for text in texts))
        texts = (line for (line,) in stream(db, "SELECT line FROM lines ORDER BY line"))
    with open_output(path, compress=name == "meteor") as out:
        if name in ("tsv", "csv"):
            out.write(plain.row_text(Entry._fields, "\t" if name == "tsv" else ","))
        out.writelines(texts)
    return dropped


def _texts(
    db: Connection, query: str, name: str, write: Writer, dropped: Counter[str]
) -> Iterator[str]:
    reverse = f"(target, source) IN (SELECT (source, target) FROM ({query}))"
    mutual = reverse if name in ("solr", "terp") else "false"
    read = parquet.FIELDS
    if name not in ("jsonl", "tsv", "csv"):  # these two take most of the time
        read = read.replace("examples, evidence", "NULL, NULL")
    rows = stream(db, f"SELECT {read}, {mutual} FROM ({query}) ORDER BY source, target")
    for *fields, is_mutual in rows:
        entry = parquet.entry_of(fields)
        broken = name != "jsonl" and _BREAK.search(entry.source + entry.target)
        text = None if broken else write(entry, is_mutual)
        if text is None:
            dropped[f"{name} cannot hold the phrase"] += 1
        elif text:
            yield text
