"""Chooses an output format for pairs and alignments, and hands them to its writer."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TextIO

from aligncombo.core.errors import AligncomboError, unknown, warn
from aligncombo.core.records import Record
from aligncombo.core.results import Result, as_record
from aligncombo.formats import yawat
from aligncombo.formats.common import both_lines, format_links
from aligncombo.formats.known import FORMATS
from aligncombo.formats.result_rows import PAIR_KEYS, json_line, own_keys, sheet_row, write_answers
from aligncombo.formats.sheet_writing import (
    SHEET_FORMATS,
    SheetRow,
    check_sheet_output,
    write_sheet,
)
from aligncombo.storage.files import PathLike, open_output, suffix_of

_WRITERS: dict[str, Callable[[Iterable[Record], TextIO], None]] = {
    "jsonl": lambda records, out: out.writelines(map(_json_line, records)),
    **{name: own.write for name, own in FORMATS.items() if own.write},
}
OUTPUT_FORMATS = (*_WRITERS, "yawat", *SHEET_FORMATS)
RESULT_FORMATS = ("jsonl", *SHEET_FORMATS)
"""The formats that hold more of a result than its links."""
_SUFFIXES = {f".{name}": name for name in OUTPUT_FORMATS}
_SUFFIXES |= {suffix: name for name, own in FORMATS.items() for suffix in own.suffixes}


def output_format(name: str | None, path: PathLike | None) -> str | None:
    """The format that was asked for, or else the one that the file's suffix stands for."""
    name = name.lower().removeprefix("rows-") if name else _SUFFIXES.get(suffix_of(path or ""))
    if name and name not in OUTPUT_FORMATS:
        raise unknown("format", name, OUTPUT_FORMATS)
    check_sheet_output(path, name or "")
    return name


def write_results(results: Iterable[Result], path: PathLike | None, name: str) -> None:
    """JSON Lines and sheets hold a result's phrases and score; the others take its links."""
    if name in ("csv", "tsv"):
        write_sheet((_linked_row(result, name) for result in results), path, name)
    elif name in RESULT_FORMATS:
        write_answers(results, path, name)
    else:
        write_records(map(as_record, results), path, name)


def _linked_row(result: Result, name: str) -> SheetRow:
    """CSV and TSV are formats of links too, so the tokens and their links come first."""
    row = result.row
    theirs = row.columns if row.header.is_named else row.others("id")
    ours = {key: value for key, value in own_keys(result).items() if key != "links"}
    return sheet_row(row, theirs, ours, name, _first_cells(as_record(result)))


def write_records(records: Iterable[Record], path: PathLike | None, name: str) -> None:
    records = _fitting(records, name)
    if name in SHEET_FORMATS:
        write_sheet(_sheet_rows(records, name), path, name, PAIR_KEYS)
    elif name == "yawat":
        yawat.write(records, path)
    else:
        with open_output(path) as out:
            _WRITERS[name](records, out)


def _first_cells(record: Record) -> dict[str, Any]:
    source, target = both_lines(record, breaks_allowed=True)
    cells = {"id": record.id, "source": source, "target": target}
    if record.alignment:
        cells["links"] = format_links(record.alignment.links, record.alignment.possible)
    return cells


def _other_columns(record: Record, ours: Iterable[str]) -> dict[str, Any]:
    """The user's columns, but for those that are written anew under our names."""
    theirs = record.row.others(*ours)
    for role in ("links", "possible") if record.alignment else ():
        theirs.pop(record.row.header.roles.get(role, role), None)
    return theirs


def _sheet_rows(records: Iterable[Record], name: str) -> Iterator[SheetRow]:
    has_links = None
    for record in records:
        if has_links not in (None, has_links := record.alignment is not None):
            raise AligncomboError(f"{record.place}: only some pairs have links; use --format jsonl")
        row = record.row
        if name in ("xlsx", "parquet") and row.columns and not has_links:
            yield sheet_row(row, row.columns, {}, name)
            continue
        ours = _first_cells(record) | ({} if record.label is None else {"label": record.label})
        theirs = _other_columns(record, ours)
        if record.alignment and record.alignment.phrases is not None and "score" in theirs:
            theirs["score"] = theirs.pop("score")  # or it would read as a sheet of raw text
        yield sheet_row(row, theirs, {}, name, ours)


def _json_line(record: Record) -> str:
    alignment = record.alignment
    known: dict[str, object] = {
        "id": record.id,
        "source": record.source,
        "target": record.target,
        "links": alignment and sorted(alignment.links),
        "possible": (alignment and sorted(alignment.possible)) or None,
        "group": record.group,
        "label": record.label,
        "score": alignment and alignment.score,
        "phrases": alignment and alignment.phrases and [p.keys for p in alignment.phrases],
    }
    if alignment and alignment.probabilities is not None:
        chances = alignment.probabilities
        known["link_probabilities"] = [chances.get(link) for link in sorted(alignment.links)]
    if alignment and alignment.offsets:
        known["source_offsets"], known["target_offsets"] = alignment.offsets
    ours = {key: value for key, value in known.items() if value is not None}
    return json_line(ours, _other_columns(record, ours))


def _fitting(records: Iterable[Record], name: str) -> Iterator[Record]:
    """Refuse what the format needs and the records lack, and report what it cannot hold."""
    lost = 0
    for record in records:
        if record.alignment:
            lost += len(record.links if name == "bars" else record.alignment.possible)
        elif name not in ("jsonl", "bars", *SHEET_FORMATS):
            raise AligncomboError(
                f"{record.place}: no links to write as {name}; run `aligncombo align` first"
            )
        yield record
    if lost and name == "bars":
        warn(f"the bars format holds sentences only: {lost:,} links were left out")
    elif lost and name in ("giza", "yawat"):
        warn(f"{name} has one kind of link: {lost:,} possible links were written as sure ones")
