"""Judged candidates, for training a ranker: in our own columns, or as ParaBank has them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from aligncombo.core.errors import AligncomboError, excerpt
from aligncombo.core.records import Record
from aligncombo.core.rows import Row
from aligncombo.formats.columns import rows_of, text_in
from aligncombo.formats.layout import Layout
from aligncombo.formats.opening import Opened, named_header, open_input
from aligncombo.formats.tables.numbers import number
from aligncombo.storage.files import PathLike

_OURS = ("source", "candidate", "grammaticality", "meaning")
_PARABANK = ("ref_id", "candidate", "gm", "human_score")


@dataclass(frozen=True)
class Judged:
    """A source and a candidate, with the judges' mean marks from 0 to 1."""

    record: Record
    grammaticality: float
    meaning: float


def read_judgements(
    paths: Sequence[PathLike], encoding: str | None = None, sheet: str | None = None
) -> list[Judged]:
    marks: defaultdict[tuple[str, str], list[tuple[str, float, float]]] = defaultdict(list)
    for path in paths:
        file = Path(path, "candidates.tsv") if Path(path).is_dir() else path
        for row in _marks(open_input(file, encoding, sheet), encoding):
            marks[row[:2]].append(row[2:])
    if not marks:
        raise AligncomboError("the gold has no candidates")
    return [
        Judged(
            Record(str(k), *both, row=Row(own[0][0]), group=both[0]),
            fmean(mark[1] for mark in own),
            fmean(mark[2] for mark in own),
        )
        for k, (both, own) in enumerate(marks.items(), 1)
    ]


def _marks(source: Opened, encoding: str | None) -> Iterator[tuple[str, str, str, float, float]]:
    if not named_header(source, _PARABANK):
        for at, (first, second, grammar, meaning) in _cells(source, _OURS):
            found = _mark(at, grammar, 1), _mark(at, meaning, 1)
            yield first, second, at, *found
        return
    references = open_input(Path(source.path).with_name("ref.tsv"), encoding)
    sentences = {name: text for _, (name, text) in _cells(references, ("ref_id", "ref_sent"))}
    for at, (name, candidate, grammar, meaning) in _cells(source, _PARABANK):
        if name not in sentences:
            raise AligncomboError(f"{at}: the ref_id {excerpt(name)} is not in {references.name}")
        # ParaBank's judges gave nonsense 0 for grammar, and no mark for meaning.
        meaning = meaning or ("0" if grammar == "0" else "")
        found = _mark(at, grammar, 2), _mark(at, meaning, 100)
        yield sentences[name], candidate, at, *found


def _cells(source: Opened, wanted: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    if not (header := named_header(source, wanted)):
        raise AligncomboError(f"{source.name}: add a header with the columns {', '.join(wanted)}")
    roles = {name: header.names.index(name) for name in wanted}
    for row in rows_of(Layout(header, roles, len(header.names))):
        if row.problem:
            raise AligncomboError(f"{row.origin}: {row.problem}")
        yield row.origin, [text_in(row, name) for name in wanted]


def _mark(at: str, text: str, top: int) -> float:
    try:
        if (value := number(text)) <= top:
            return value / top
    except ValueError:
        pass
    raise AligncomboError(f"{at}: {excerpt(text)} is not a mark; give a number from 0 to {top}")
