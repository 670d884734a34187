"""Chooses an output format for alignments, and hands the records to its writer."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TextIO

from aligncombo.core.errors import AligncomboError, unknown, warn
from aligncombo.core.records import Record
from aligncombo.core.results import Result, as_record
from aligncombo.formats import bars, columns, giza, jacana, jsonl, multimwa, naacl, pharaoh, yawat
from aligncombo.storage.files import PathLike, open_output, suffix_of

_WRITERS: dict[str, Callable[[Iterable[Record], TextIO], None]] = {
    "jsonl": jsonl.write,
    "pharaoh": pharaoh.write,
    "giza": giza.write,
    "naacl": naacl.write,
    "jacana": jacana.write,
    "multimwa": multimwa.write,
    "tsv": partial(columns.write, separator="\t"),
    "csv": partial(columns.write, separator=","),
    "bars": bars.write,
}
OUTPUT_FORMATS = (*_WRITERS, "yawat")
_SUFFIXES = {f".{name}": name for name in OUTPUT_FORMATS} | {
    ".json": "jacana",
    ".links": "pharaoh",
    ".a3": "giza",
    ".wa": "naacl",
    ".aln": "yawat",
    ".crp": "yawat",
}


def output_format(name: str | None, path: PathLike | None) -> str | None:
    """The format that was asked for, or else the one that the file's suffix stands for."""
    if name and name.lower() not in OUTPUT_FORMATS:
        raise unknown("format", name, OUTPUT_FORMATS)
    return name.lower() if name else _SUFFIXES.get(suffix_of(path or ""))


def write_results(results: Iterable[Result], path: PathLike | None, name: str) -> None:
    """Only JSON Lines holds a result's phrases and score; the other formats take its links."""
    if name == "jsonl":
        with open_output(path) as out:
            out.writelines(jsonl.line_of(result.to_dict()) for result in results)
    else:
        write_records(map(as_record, results), path, name)


def write_records(records: Iterable[Record], path: PathLike | None, name: str) -> None:
    records = _fitting(records, name)
    if name == "yawat":
        yawat.write(records, path)
    else:
        with open_output(path) as out:
            _WRITERS[name](records, out)


def _fitting(records: Iterable[Record], name: str) -> Iterator[Record]:
    """Refuse what the format needs and the records lack, and report what it cannot hold."""
    lost = 0
    for record in records:
        if record.links is None and name not in ("jsonl", "tsv", "csv", "bars"):
            raise AligncomboError(
                f"{record.place}: no links to write as {name}; run `aligncombo align` first"
            )
        lost += len(record.links or ()) if name == "bars" else len(record.possible)
        yield record
    if lost and name == "bars":
        warn(f"the bars format holds sentences only: {lost:,} links were left out")
    elif lost and name in ("giza", "yawat"):
        warn(f"{name} has one kind of link: {lost:,} possible links were written as sure ones")
