"""Tells an input's format from its content, and hands it to that format's reader."""

import os
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from aligncombo.core.errors import AligncomboError, unknown, warn
from aligncombo.core.records import Record
from aligncombo.formats import columns, conll, giza, groups, naacl, parallel, yawat
from aligncombo.formats.editor_rows import is_draft
from aligncombo.formats.files import Input, name_of
from aligncombo.formats.headers import Headed
from aligncombo.formats.known import FORMATS
from aligncombo.formats.layout import Layout, find_layout
from aligncombo.formats.objects import Objects
from aligncombo.formats.opening import Opened, open_input, possible_sheets
from aligncombo.formats.sheets import Sheet
from aligncombo.storage.files import PathLike

_JSON = [name for name, own in FORMATS.items() if own.holds == "JSON"]
_WITH_NAMES = [name for name, own in FORMATS.items() if own.holds in ("JSON", "languages")]
_LINKS_ONLY = [name for name, own in FORMATS.items() if own.holds == "links"]
_SHEETS = ("tsv", "csv", "xlsx", "rows-parquet")
INPUT_FORMATS = (*_SHEETS, "groups", "lines", "conll", *FORMATS)


@dataclass(frozen=True)
class Reading:
    """How to read inputs. `sentences` are the pairs that a file of bare links belongs to.

    The editor's unreviewed rows are left out, unless `drafts`.
    """

    format: str | None = None
    encoding: str | None = None
    columns: str | None = None
    one_based: bool = False
    sentences: Sequence[Record] | None = None
    labelled: bool = False
    no_header: bool = False
    sheet: str | None = None
    id_column: str | None = None
    tokenized: bool = False
    drafts: bool = False

    @property
    def chosen(self) -> dict[str, str]:
        """The column that the user gave each role. A third is the label, if `labelled`."""
        names = [name.strip() for name in self.columns.split(",")] if self.columns else []
        if (names and len(names) not in (2, 3)) or "0" in (*names, self.id_column):
            raise AligncomboError(
                "--columns takes the source, the target and, for gold, the links or the label: "
                "names from the header, or numbers from 1, as in --columns 2,3"
            )
        roles = "source", "target", "label" if self.labelled else "links"
        ids = {"id": self.id_column} if self.id_column else {}
        return dict(zip(roles, names, strict=False)) | ids


def read_records(paths: Sequence[PathLike | Opened], how: Reading) -> Iterator[Record]:
    """The pairs of all the files. One that has no id gets its number, from 1.

    Files with no pair at all are an error, so that no empty output replaces a good one.
    """
    left_out, number = [], 0
    for number, record in enumerate(map(naacl.untagged, _records(paths, how)), 1):
        record.id = record.id or str(number)
        if is_draft(record) and not how.drafts:
            left_out.append(record.place)
        else:
            yield record.spaced() if how.tokenized else record
    if left_out:
        warn(f"{left_out[0]}: pairs that are not reviewed are left out ({len(left_out):,} in all)")
    if not number:
        raise nothing_in(paths, "pairs")
    if number == len(left_out):
        raise AligncomboError(
            f"{left_out[0]}: the gold has no pairs that are reviewed, so nothing is written; "
            "review some with `aligncombo annotate`"
        )


def has_one_column(path: PathLike, how: Reading) -> bool:
    """Whether a file has text, and is in none of the formats of pairs."""
    with warnings.catch_warnings(action="ignore"):  # its reader will give them
        source = open_input(path, how.encoding, how.sheet)
        if isinstance(source, Sheet):
            return {len(cells) for _, cells in source.head} == {1}
        return _identify(source, how)[0] == "lines"


def nothing_in(inputs: Sequence[PathLike | Opened], what: str) -> AligncomboError:
    names = ", ".join(p.name if isinstance(p, Opened) else name_of(p) for p in inputs)
    return AligncomboError(
        f"no {what} in {names}, so nothing is written; check the input, or the command that made it"
    )


def _records(paths: Sequence[PathLike | Opened], how: Reading) -> Iterator[Record]:
    if how.format and how.format not in INPUT_FORMATS:
        raise unknown("input format", how.format, INPUT_FORMATS)
    sources = [
        p if isinstance(p, Opened) else open_input(p, how.encoding, how.sheet) for p in paths
    ]
    texts = [source for source in sources if isinstance(source, Input)]
    is_open = not (how.format or how.chosen or how.labelled or how.sentences)
    if how.format == "conll" or (is_open and texts and conll.detect(texts[0])):
        yield from conll.read(texts)
        return
    found = [(source, *_identify(source, how)) for source in sources]
    kinds = {kind for _, kind, _ in found}
    if "lines" in kinds and kinds - {"lines", "empty"} and len(sources) > 1:
        told = ", ".join(f"{source.name} as {kind}" for source, kind, _ in found)
        raise AligncomboError(
            f"the inputs read as different formats ({told}); "
            "if each has one sentence a line, pass --input-format lines"
        )
    if kinds == {"lines"} and how.sentences and len(texts) == 1 and not how.format:
        yield from _read_text(texts[0], "pharaoh", how)  # which says what is wrong with the links
        return
    if "lines" in kinds:
        yield from parallel.read(texts)
        return
    done: set[object] = set()
    for source, kind, layout in found:
        # Groups join across files, as do GIZA's parts and YAWAT's two halves.
        key = yawat.sibling(source.path, ".crp") if kind == "yawat" else kind
        if kind in ("groups", "giza", "yawat") and key in done:
            continue
        done.add(key)
        alike = [(own, own_layout) for own, own_kind, own_layout in found if own_kind == kind]
        if kind == "groups":
            yield from groups.read(own for _, own in alike if own)
        elif kind == "giza":
            yield from giza.read_parts([own for own, _ in alike if isinstance(own, Input)])
        elif layout:
            yield from columns.read(layout, int(how.one_based))
        elif kind == "empty":
            if not os.path.isfile(source.path):  # a pipe, whose first command has failed
                raise nothing_in([source], "pairs")
            if len(sources) > 1:
                warn(f"{source.name} is empty")
        elif isinstance(source, Input):
            yield from _read_text(source, kind, how)


def _identify(source: Opened, how: Reading) -> tuple[str, Layout | None]:
    kind = how.format
    if isinstance(source, Sheet):
        if kind not in (None, "groups", *_SHEETS):
            raise AligncomboError(
                f"{source.name} is a workbook or Parquet; leave out --input-format"
            )
        if not source.head:
            return "empty", None
    elif not source.sample and kind != "lines":
        blank_links = "pharaoh" if source.head else "naacl"
        return kind if kind in _LINKS_ONLY else blank_links if how.sentences else "empty", None
    elif not kind:
        possible = _WITH_NAMES if how.columns else FORMATS
        kind = next((name for name in possible if FORMATS[name].detect(source)), None)
    if kind and kind not in ("groups", *_SHEETS):
        if how.chosen and kind not in _WITH_NAMES:
            raise AligncomboError(
                f"--columns and --id-column are for sheets and JSON, not for {kind}"
            )
        return kind, None
    return _columns_of(source, kind, how)


def _columns_of(source: Opened, kind: str | None, how: Reading) -> tuple[str, Layout | None]:
    if kind == "groups":
        return kind, _groups_layout(source, how)
    layout = find_layout(source, how.chosen, "\t" if kind == "tsv" else None, how.no_header)
    if not layout and kind == "csv":
        layout = find_layout(source, how.chosen, ",", how.no_header)
    if not layout and isinstance(source, Sheet):
        raise AligncomboError(f"{source.name}: found one column; a row needs two sentences")
    return "lines" if not layout else "columns" if "target" in layout.roles else "groups", layout


def _groups_layout(source: Opened, how: Reading) -> Layout:
    """--columns names the id's column, and then the wording's."""
    if how.columns and (how.id_column or how.columns.count(",") != 1):
        raise AligncomboError(
            "for groups, --columns takes the id and then the wording, as in --columns category,text"
        )
    chosen = {"source": "1", "target": "2"} | how.chosen
    layout = find_layout(source, chosen, None, how.no_header)
    found = layout.roles if layout else {}
    if how.columns and layout:
        roles = {"id": found["source"], "text": found["target"]}
    else:
        key = found.get("id", 0)
        text = found.get("text", key)
        roles = {"id": key, "text": text if text != key else 0 if key else 1}
    layout = layout or Layout(Headed(possible_sheets(source, "\t")[0]), {}, 2)
    return layout._replace(roles=roles)


def _read_text(source: Input, kind: str, how: Reading) -> Iterator[Record]:
    read, base = FORMATS[kind].read, int(how.one_based)
    if kind in _JSON:
        return read(source, Objects(base, how.chosen))
    if kind in _WITH_NAMES:
        return read(source, how.chosen)
    if kind not in _LINKS_ONLY:
        return read(source, base)
    if how.sentences is None:
        raise AligncomboError(
            f"{source.name} holds {kind} links and no sentences; give them with --sentences FILE"
        )
    return read(source, how.sentences, base)
