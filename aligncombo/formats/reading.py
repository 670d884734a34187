"""Tells an input's format from its content, and hands it to that format's reader."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from aligncombo.core.errors import AligncomboError, unknown, warn
from aligncombo.core.records import Record
from aligncombo.formats import (
    bars,
    columns,
    giza,
    groups,
    jacana,
    jsonl,
    multimwa,
    naacl,
    parallel,
    pharaoh,
    rte,
    yawat,
)
from aligncombo.formats.files import Input
from aligncombo.formats.layout import Layout, find_layout
from aligncombo.storage.files import PathLike

# In the order in which they are tried; what is left is columns, or plain lines.
_DETECTED = {
    "yawat": yawat.detect,
    "giza": giza.detect,
    "rte": rte.detect,
    "jacana": jacana.detect,
    "jsonl": jsonl.detect,
    "multimwa": multimwa.detect,
    "naacl": naacl.detect,
    "pharaoh": pharaoh.detect,
    "bars": bars.detect,
}
_WHOLE = {
    "yawat": yawat.read,
    "jacana": jacana.read,
    "jsonl": jsonl.read,
    "multimwa": multimwa.read,
    "bars": bars.read,
    "rte": rte.read,
}
_LINKS_ONLY = {"naacl": naacl.read, "pharaoh": pharaoh.read}
INPUT_FORMATS = ("tsv", "csv", "groups", "lines", *_DETECTED)


@dataclass(frozen=True)
class Reading:
    """How to read inputs. `sentences` are the pairs that a file of bare links belongs to."""

    format: str | None = None
    encoding: str | None = None
    columns: str | None = None
    one_based: bool = False
    sentences: Sequence[Record] | None = None
    labelled: bool = False
    no_header: bool = False


def read_records(paths: Sequence[PathLike | Input], how: Reading) -> Iterator[Record]:
    """The pairs of all the files. One that has no id gets its number, from 1."""
    for number, record in enumerate(_records(paths, how), 1):
        record = naacl.untagged(record)
        yield record if record.id else replace(record, id=str(number))


def _records(paths: Sequence[PathLike | Input], how: Reading) -> Iterator[Record]:
    if how.format and how.format not in INPUT_FORMATS:
        raise unknown("input format", how.format, INPUT_FORMATS)
    sources = [path if isinstance(path, Input) else Input(path, how.encoding) for path in paths]
    found = [(source, *_identify(source, how)) for source in sources]
    kinds = {kind for _, kind, _ in found}
    if "lines" in kinds and kinds - {"lines", "empty"} and len(sources) > 1:
        told = ", ".join(f"{source.name} as {kind}" for source, kind, _ in found)
        raise AligncomboError(
            f"the inputs read as different formats ({told}); "
            "if each has one sentence a line, pass --input-format lines"
        )
    if "lines" in kinds:
        yield from parallel.read(sources)
        return
    done: set[object] = set()
    for source, kind, layout in found:
        # Groups join across files, as do GIZA's parts and YAWAT's two halves.
        key = yawat.sibling(source.path, ".crp") if kind == "yawat" else kind
        if kind in ("groups", "giza", "yawat") and key in done:
            continue
        done.add(key)
        if kind == "groups":
            yield from groups.read((s, lay) for s, k, lay in found if k == kind and lay)
        elif kind == "giza":
            yield from giza.read_parts([s for s, k, _ in found if k == kind])
        else:
            yield from _read_one(source, kind, layout, how)


def _identify(source: Input, how: Reading) -> tuple[str, Layout | None]:
    kind = how.format
    if not source.sample and kind != "lines":
        blank_links = "pharaoh" if source.head else "naacl"
        return kind if kind in _LINKS_ONLY else blank_links if how.sentences else "empty", None
    if not kind and not how.columns:
        kind = next((name for name, detect in _DETECTED.items() if detect(source)), None)
    if kind == "groups":
        layout = find_layout(source, None)
        return kind, replace(layout or Layout("\t", {}, 2), roles={"id": 0, "text": 1})
    if kind and kind not in ("tsv", "csv"):
        if how.columns:
            raise AligncomboError(f"--columns is for TSV and CSV files, not for {kind}")
        return kind, None
    layout = find_layout(
        source, how.columns, "\t" if kind == "tsv" else None, how.labelled, how.no_header
    )
    if not layout and kind == "csv":
        layout = find_layout(source, how.columns, ",", how.labelled, how.no_header)
    return "lines" if not layout else "columns" if "target" in layout.roles else "groups", layout


def _read_one(source: Input, kind: str, layout: Layout | None, how: Reading) -> Iterator[Record]:
    base = int(how.one_based)
    if layout:
        yield from columns.read(source, layout, base)
    elif kind in _WHOLE:
        yield from _WHOLE[kind](source, base)
    elif kind == "empty":
        warn(f"{source.name} is empty")
    elif how.sentences is None:
        raise AligncomboError(
            f"{source.name} holds {kind} links and no sentences; give them with --sentences FILE"
        )
    else:
        yield from _LINKS_ONLY[kind](source, how.sentences, base)
