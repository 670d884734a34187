"""`pair`: checks what was asked, and hands it to the documents' or the piles' search."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from aligncombo.alignment.choosing import Chosen
from aligncombo.alignment.glossary import GlossarySource
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.core.errors import AligncomboError, unknown
from aligncombo.core.records import Record
from aligncombo.core.rows import Header, Row
from aligncombo.documents.comparing import Settings, checked_settings, pair_documents
from aligncombo.documents.pairs import Pair
from aligncombo.documents.reading import Version
from aligncombo.formats.cells import cell_text
from aligncombo.formats.frames import frame_rows, is_frame
from aligncombo.formats.objects import each_of
from aligncombo.formats.reading import Reading
from aligncombo.formats.sentences import read_sentences
from aligncombo.plugin.registry import Extra
from aligncombo.runtime.batches import OnError, Progress, silently
from aligncombo.runtime.workers import Workers
from aligncombo.storage.files import PathLike


def pair(
    old: Any,
    new: Version | None = None,
    *,
    lang: str | None = None,
    preset: str | None = None,
    model: PathLike | Pipeline | None = None,
    plugins: Sequence[Extra] = (),
    glossary: GlossarySource | None = None,
    trust: Mapping[str, float] | None = None,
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
    The second may be a translation of the first: `lang` is then told, or is like `"en,fr"`.
    A pile is a file, a list of texts, or a frame or dicts with the texts in `column`; its pairs
    come best first. `threshold` is the least `score` that is listed. The terms of a `glossary`,
    and the phrases that `plugins` find, count as shared words; a `model` brings its own.
    """
    how, workers = Reading(encoding=encoding, columns=column), Workers(jobs, scheduler)
    chosen = Chosen(model, plugins, glossary, trust)
    settings = checked_settings(
        lang, preset, split, encoding, on_error, threshold, chosen, translations=new is not None
    )
    return list(find_pairs(old, new, how, settings, workers))


def find_pairs(
    old: Any,
    new: Version | None,
    how: Reading,
    settings: Settings,
    workers: Workers,
    progress: Progress = silently,
) -> Iterator[Pair]:
    if new is not None:
        if how.columns:
            raise AligncomboError("a column has no effect on two documents")
        return pair_documents(old, new, settings, workers, progress)
    if settings.split:
        raise AligncomboError("--split has no effect on a pile, which has one text a line or row")
    from aligncombo.piles.pairing import pair_pile

    return pair_pile(_pile(old, how), settings, workers, progress)


def _pile(given: Any, how: Reading) -> Iterator[Record]:
    if isinstance(given, str | os.PathLike):
        if os.path.isdir(given):
            raise AligncomboError(f"{given} is a folder; give the other version's folder too")
        return read_sentences([given], how)
    return given_texts(given, how.columns)


def given_texts(given: Any, column: str | None, label: str | None = None) -> Iterator[Record]:
    """From strings, or from a frame or dicts with the texts in `column`."""
    items = frame_rows(given) if is_frame(given) else each_of(given, "texts")
    return (_record(str(number), item, column, label) for number, item in enumerate(items, 1))


def _record(number: str, item: Any, column: str | None, label: str | None) -> Record:
    origin = f"text {number}"
    if column is not None and isinstance(item, dict):
        for name in (column, label):
            if name is not None and name not in item:
                raise unknown("column", name, map(str, item))
        text, row = cell_text(item[column]), Row(origin, item, Header({"source": column}))
        return Record(number, text, text, row, label=label and cell_text(item[label]))
    if column is not None or label is not None or not isinstance(item, str | float | None):
        problem = f"expected a string, or a row and its `column`; found {item!r:.100}"
        return Record(number, "", "", Row(origin, problem=problem))
    return Record(number, cell_text(item), cell_text(item), Row(origin))
