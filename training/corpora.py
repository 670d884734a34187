"""Where the training data is, and the unlabelled corpora in it."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from aligncombo.core.records import Record
from aligncombo.formats.reading import Reading, read_records

ROOT = Path(__file__).parent.parent


def data(relative: str = "") -> Path:
    if "ALIGNCOMBO_DATA" not in os.environ:
        sys.exit("set ALIGNCOMBO_DATA to the data folder; docs/models.md describes it")
    return Path(os.environ["ALIGNCOMBO_DATA"], relative)


def _line_aligned(folder: str) -> Iterator[Record]:
    """The files of a folder, taken two by two in the order of their names."""
    files = sorted(data(folder).iterdir())
    for both in zip(files[::2], files[1::2], strict=True):
        yield from read_records(both, Reading(format="lines", encoding="utf-8"))


def wmt_references() -> Iterator[Record]:
    return _line_aligned("parallel/wmt-english-references")


def bibles(lang: str) -> Iterator[Record]:
    files = sorted(data("parallel/bibles").glob("*.tsv.gz"))
    own = [path for path in files if path.name.startswith("Fre") == (lang == "fr")]
    return read_records(own, Reading())


def europarl() -> Iterator[Record]:
    return read_records(sorted(data("bitext/europarl").glob("*.gz")), Reading())


def news() -> Iterator[Record]:
    return _line_aligned("bitext/wmt-news")


def tatoeba() -> Iterator[Record]:
    return read_records([data("bitext/tatoeba/fra.txt.gz")], Reading())


def bitext() -> Iterator[Record]:
    """Every English-French pair."""
    yield from news()
    yield from tatoeba()
    yield from europarl()
