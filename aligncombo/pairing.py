"""`pair`: checks what was asked, and hands it to the documents' or the piles' search."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from aligncombo.core.errors import AligncomboError, unknown, warn
from aligncombo.core.records import Record
from aligncombo.core.rows import Header, Row
from aligncombo.documents.comparing import Settings, Version, pair_documents
from aligncombo.documents.matching import THRESHOLD
from aligncombo.documents.pairs import Pair
from aligncombo.documents.splitting import SPLITS
from aligncombo.formats.cells import cell_text
from aligncombo.formats.frames import frame_rows, is_frame
from aligncombo.formats.objects import each_of
from aligncombo.formats.reading import Reading
from aligncombo.formats.sentences import read_sentences
from aligncombo.language.languages import language
from aligncombo.runtime.batches import OnError, Progress, silently, skips
from aligncombo.runtime.workers import Workers

_PRESETS = ("best", "fast")


def pair(
    old: Any,
    new: Version | None = None,
    *,
    lang: str | None = None,
    preset: str | None = None,
    split: str | None = None,
    threshold: float | None = None,
    column: str | None = None,
    encoding: str | None = None,
    on_error: OnError = "fail",
    jobs: int = 1,
    scheduler: str | None = None,
) -> list[Pair]:
    """Find the sentence pairs in two versions of a document, or the paraphrases in one pile.

    A version is a file, a folder, a text or a list of sentences; its pairs come in order.
    A pile is a file, a list of texts, or a frame or dicts with the texts in `column`; its pairs
    come best first. `threshold` is the least `score` that is listed.
    """
    how, workers = Reading(encoding=encoding, columns=column), Workers(jobs, scheduler)
    return list(find_pairs(old, new, how, lang, preset, split, threshold, on_error, workers))


def find_pairs(
    old: Any,
    new: Version | None,
    how: Reading,
    lang: str | None,
    preset: str | None,
    split: str | None,
    threshold: float | None,
    on_error: str,
    workers: Workers,
    progress: Progress = silently,
) -> Iterator[Pair]:
    lang, preset, skip = lang and language(lang).code, (preset or "best").lower(), skips(on_error)
    if preset not in _PRESETS:
        raise unknown("preset for pairing", preset, _PRESETS)
    if split not in (None, *SPLITS):
        raise unknown("way to split", split, SPLITS)
    if threshold is not None and not 0 <= threshold <= 1:
        raise AligncomboError(f"the threshold must be from 0 to 1, not {threshold}")
    if new is not None:
        if how.columns:
            raise AligncomboError("a column has no effect on two documents")
        least = THRESHOLD if threshold is None else threshold
        settings = Settings(lang, preset, split or SPLITS[0], least, how.encoding)
        return pair_documents(old, new, settings, workers, progress, skip)
    if split:
        raise AligncomboError("--split has no effect on a pile, which has one text a line or row")
    from aligncombo.piles.pairing import pair_pile

    rows = _passing_over(_pile(old, how)) if skip else _pile(old, how)
    return pair_pile(
        rows, lang=lang, preset=preset, threshold=threshold, workers=workers, progress=progress
    )


def _pile(given: Any, how: Reading) -> Iterator[Record]:
    if isinstance(given, str | os.PathLike):
        if os.path.isdir(given):
            raise AligncomboError(f"{given} is a folder; give the other version's folder too")
        return read_sentences([given], how)
    items = frame_rows(given) if is_frame(given) else each_of(given, "texts")
    return (_record(str(number), item, how.columns) for number, item in enumerate(items, 1))


def _record(number: str, item: Any, column: str | None) -> Record:
    origin = f"text {number}"
    if column is not None and isinstance(item, dict):
        if column not in item:
            raise unknown("column", column, map(str, item))
        text = cell_text(item[column])
        return Record(number, text, text, Row(origin, item, Header({"source": column})))
    if column is not None or not isinstance(item, str | float | None):
        problem = f"expected a string, or a row and its `column`; found {item!r:.100}"
        return Record(number, "", "", Row(origin, problem=problem))
    return Record(number, cell_text(item), cell_text(item), Row(origin))


def _passing_over(records: Iterable[Record]) -> Iterator[Record]:
    """A bad row becomes an empty one, which keeps its place and gets no pair."""
    from aligncombo.piles.pairing import MAX_CHARACTERS

    for record in records:
        too_long = f"past the limit of {MAX_CHARACTERS:,} characters"
        if problem := record.row.problem or (len(record.source) > MAX_CHARACTERS and too_long):
            warn(f"{record.row.origin}: {problem}; skipped")
        yield Record(record.id, "", "") if problem else record
