"""Reads raw text for a table: a pile of queries or titles, or plain documents.

Each text is both sides of a record, as `read_sentences` gives them.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from aligncombo.core.errors import AligncomboError, warn
from aligncombo.core.records import Record
from aligncombo.core.rows import Row
from aligncombo.documents.folders import files_in
from aligncombo.evaluation.given import given_records, paths_or_items
from aligncombo.formats.documents import read_prose
from aligncombo.formats.reading import Reading, has_one_column, nothing_in
from aligncombo.formats.sentences import read_sentences
from aligncombo.formats.sheet_writing import sheet_format
from aligncombo.pairing import given_texts
from aligncombo.runtime.batches import Progress, silently
from aligncombo.storage.files import PathLike, suffix_of

_MARKED_UP = (".md", ".markdown", ".html", ".htm", ".xhtml", ".docx", ".pdf")
_PLAIN = ("", ".txt", ".text", ".rst", ".adoc")
_NARROWEST = 50
"""No text is wrapped at fewer characters."""


def is_raw(paths: Sequence[PathLike], how: Reading, label: str | None) -> bool:
    """Whether the inputs hold single texts, and no pairs. Two plain files are line-aligned."""
    if label or how.columns:
        return bool(label) or "," not in str(how.columns)
    if how.format:
        return how.format == "lines" and len(paths) == 1
    if any(os.path.isdir(path) or suffix_of(path) in _MARKED_UP[-2:] for path in paths):
        return True
    if not all(map(os.path.isfile, paths)):  # a pipe can be read only once
        return False
    if all(suffix_of(path) in _MARKED_UP for path in paths):
        return True
    return len(paths) == 1 and has_one_column(paths[0], how)


def pairs_or_texts(
    given: Any, column: str | None, label: str | None, tokenized: bool, skip: bool
) -> tuple[Iterator[Record], bool]:
    """What a Python caller gave, and whether it is raw text."""
    paths, items = paths_or_items(given)
    how = Reading(columns=column)
    first = list(islice(items, 100))
    are_texts = not isinstance(given, str) and any(map(_is_wording, paths or first))
    if paths and not are_texts and is_raw(paths, how, label):
        texts = read_raw(paths, how, label, skip)
    elif are_texts or column or label:
        texts = given_texts(paths or chain(first, items), column, label)
    else:
        return given_records(paths or chain(first, items), tokenized), False
    if tokenized:
        raise AligncomboError("tokenized has no effect on raw text")
    return texts, True


def _is_wording(item: Any) -> bool:
    """Whether it is words, and no file's name."""
    has_words = isinstance(item, str) and " " in item
    return has_words and not re.search(r"\.\w{2,8}$", item) and not os.path.exists(item)


def documents_in(folder: Path) -> list[Path]:
    return [path for path in files_in(folder).values() if suffix_of(path) in _MARKED_UP + _PLAIN]


def read_raw(
    paths: Sequence[PathLike],
    how: Reading,
    label: str | None,
    skip: bool,
    progress: Progress = silently,
) -> Iterator[Record]:
    """The rows of sheets, or the paragraphs of documents."""
    if label or how.columns or how.format or all(map(sheet_format, paths)):
        if folder := next(filter(os.path.isdir, paths), None):
            raise AligncomboError(
                f"{folder} is a folder of documents, which have no columns; name the sheets in it"
            )
        return read_sentences(paths, how, label)
    files = [file for path in paths for file in _files(Path(path))]
    return _documents(progress(files, "Reading", len(files), "documents"), paths, how, skip)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    documents = documents_in(path)
    if others := sorted({*files_in(path).values()} - {*documents}):
        warn(
            f"{others[0]} is left out, as its suffix is not that of plain text, Markdown, HTML, "
            f".docx or PDF ({len(others):,} such files in all)"
        )
    return documents


def _documents(
    files: Iterable[Path], given: Sequence[PathLike], how: Reading, skip: bool
) -> Iterator[Record]:
    number = 0
    for file in files:
        try:
            paragraphs = _paragraphs(file, how.encoding)
        except AligncomboError as error:
            if not skip:
                raise AligncomboError(f"{error}; or pass --on-error skip") from None
            warn(f"{error}; skipped")
            continue
        for text in paragraphs:
            number += 1
            yield Record(str(number), text, text, Row(str(file)))
    if not number:
        raise nothing_in(given, "texts")


def _paragraphs(file: Path, encoding: str | None) -> list[str]:
    """Queries in small letters, one a line, would read as one long paragraph."""
    prose = read_prose(file, encoding, wording_only=True)
    lines = [line for line in prose.text.split("\n") if line.strip()]
    if suffix_of(file) not in _MARKED_UP and not _are_wrapped(lines):
        return lines
    return [prose.text_of(block) for block in prose.blocks if block.kind != "code"]


def _are_wrapped(lines: Sequence[str]) -> bool:
    """Whether the lines that end no sentence are mostly of one length."""
    lengths = [len(line) for line in lines if not line.rstrip().endswith((".", "?", "!", ":"))]
    if len(lengths) < 2:
        return bool(lengths)
    return median(lengths) >= max(_NARROWEST, 0.85 * quantiles(lengths, method="inclusive")[-1])
