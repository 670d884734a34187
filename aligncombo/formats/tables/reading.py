"""Tells a table's format from its content, and hands it to that format's reader."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import filterfalse

from aligncombo.core.entries import Entry
from aligncombo.core.errors import excerpt, unknown, warn
from aligncombo.formats import jsonl
from aligncombo.formats.files import Input, Line
from aligncombo.formats.opening import Opened, open_input
from aligncombo.formats.sheet_writing import SHEET_FORMATS
from aligncombo.formats.sheets import Sheet
from aligncombo.formats.tables import (
    engine_reading,
    meteor,
    moses,
    parquet,
    plain,
    ppdb,
    rules,
    solr,
    term_lists,
    terp,
)
from aligncombo.formats.tables.beside import Beside, is_remark
from aligncombo.storage.files import PathLike, suffix_of

# A new format of lines is a module with `EXAMPLE`, `detect`, `parse` and `text`, and a line here.
# Those that a first line tells are tried in this order.
_TOLD_BY_FIRST_LINE = {"ppdb": ppdb, "terp": terp, "moses": moses, "meteor": meteor}
LINE_FORMATS = {**_TOLD_BY_FIRST_LINE, "solr": solr, "rules": rules, "jsonl": plain}
TABLE_FORMATS = (*SHEET_FORMATS, *LINE_FORMATS, *engine_reading.ENGINES)
_JSON_START = re.compile(r'\s*[{\[]\s*(["{\[]|$)')
ALIASES = {"synonyms": "solr", "elasticsearch": "solr", "opensearch": "solr"}


def format_of_name(path: PathLike) -> str | None:
    if str(path).lower().removesuffix(".gz").endswith("synonyms.txt"):
        return "solr"
    suffix = engine_reading.format_of_name(path) or suffix_of(path)[1:]
    return ALIASES.get(suffix, suffix if suffix in TABLE_FORMATS else None)


def certain_format(source: Opened) -> str | None:
    """The format, where the file can be nothing but a table."""
    if isinstance(source, Sheet):
        header = plain.find_header(source)
        return "xlsx" if header and plain.MEASURED & set(header.names) else None
    if engine := engine_reading.detect(source):
        return engine
    first = source.sample[0] if source.sample else ""
    if first.lstrip().startswith('{"'):
        with suppress(ValueError, RecursionError):
            return "jsonl" if plain.MEASURED & json.loads(first).keys() else None
    if header := plain.find_header(source):
        return "tsv" if plain.MEASURED & set(header.names) else None
    if found := next(
        (name for name, own in _TOLD_BY_FIRST_LINE.items() if own.detect(first)), None
    ):
        return found
    if (named := format_of_name(source.path)) in ("solr", "rules"):
        return named
    lines = list(filterfalse(jsonl.is_remark, source.sample))
    if lines and _JSON_START.match(lines[0]):
        return None
    return "solr" if 2 * sum(map(solr.detect, lines)) > len(lines) else None


def text_format(source: Input) -> str:
    """The format of a text file that is known to be a table."""
    return certain_format(source) or _likely_format(source)


def _likely_format(source: Input) -> str:
    first = next(filterfalse(jsonl.is_remark, source.sample), "")
    if _JSON_START.match(first):  # or its commas would make rules of it
        return "meilisearch" if engine_reading.may_be_meilisearch(source) else "jsonl"
    if any(map(rules.detect, source.sample[:5])) and not plain.find_header(source):
        return "rules"
    tabs = any("\t" in line for line in source.sample)
    return (
        "tsv" if tabs or suffix_of(source.path) == ".csv" or plain.find_header(source) else "solr"
    )


def read_table(
    source: PathLike | Opened, name: str | None = None, beside: Beside | None = None
) -> Iterator[Entry]:
    """The entries, with a warning for each kind of row that is no paraphrase.

    After the last entry, `beside` also has what else the file holds.
    """
    if name and name not in TABLE_FORMATS:
        raise unknown("table format", name, TABLE_FORMATS)
    path = source.path if isinstance(source, Input | Sheet) else source
    if name == "parquet" or parquet.detect(path):
        return parquet.read(path)
    source = source if isinstance(source, Input | Sheet) else open_input(path)
    return _read(source, name, beside or Beside())


def _read(source: Opened, name: str | None, beside: Beside) -> Iterator[Entry]:
    found = Beside()
    if isinstance(source, Sheet):
        yield from plain.read_columns(source, found)
    else:
        yield from _read_text(source, name, found)
    for reason, count in found.left_out.items():
        warn(f"{source.name}: {count:,} rows were left out: {reason}")
    beside.add(found)


def _read_text(source: Input, given: str | None, beside: Beside) -> Iterator[Entry]:
    name = given or text_format(source)
    if name == "meteor":
        yield from meteor.read(source, beside)
    elif name in engine_reading.ENGINES:
        yield from engine_reading.read(source, name, beside)
    elif name in ("tsv", "csv", "xlsx"):
        yield from plain.read_columns(source, beside)
    else:
        lines = iter(source) if name in ("solr", "rules") else source.filled()
        if name == "solr" and not given:
            lines = _with_header_as_comment(source)
        for number, line in lines:
            try:
                yield from LINE_FORMATS[name].parse(line, beside)
            except (ValueError, RecursionError) as error:
                cause = "too deep a nesting" if isinstance(error, RecursionError) else error
                fix = f"a {name} row looks like {LINE_FORMATS[name].EXAMPLE}"
                raise source.error(number, f"{cause} in {excerpt(line)}; {fix}") from None


def _with_header_as_comment(source: Input) -> Iterator[Line]:
    """A list that was saved from a sheet may begin with the names of its columns."""
    first = next((number for number, line in source.head if not is_remark(line)), 0)
    for number, line in source:
        if number == first and "=>" not in line and term_lists.is_header(line.split(",")):
            warn(f"{source.at(number)}: taken as a header; if it is a rule, name the format solr")
            yield number, f"# {line}"
        else:
            yield number, line
