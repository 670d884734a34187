"""Opens inputs that may be either paraphrase tables or sentence pairs."""

from collections.abc import Iterator, Sequence
from itertools import chain

from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.evaluation.datasets import locate
from aligncombo.formats.database import database
from aligncombo.formats.opening import open_input
from aligncombo.formats.reading import INPUT_FORMATS, Reading, read_records
from aligncombo.formats.tables import parquet
from aligncombo.formats.tables.beside import Beside
from aligncombo.formats.tables.reading import TABLE_FORMATS, certain_format, read_table
from aligncombo.language.languages import language
from aligncombo.storage.files import PathLike


def language_of(paths: Sequence[PathLike], lang: str | None) -> str:
    """The language that was given, or that the native tables record, or else English."""
    with database() as db:
        stored = {parquet.check(db, path) for path in paths if parquet.detect(path)}
    if not lang and len(stored) > 1:
        raise AligncomboError(
            f"the tables are in {' and '.join(sorted(stored))}; to merge them, pass --lang"
        )
    return language(lang or min(stored, default="en")).code


def open_inputs(
    paths: Sequence[PathLike],
    how: Reading,
    tables_expected: bool = False,
    beside: Beside | None = None,
) -> tuple[Iterator[Entry] | None, Iterator[Record]]:
    """The entries if the inputs are tables; or else None, and their pairs."""
    sources = [open_input(locate(path), how.encoding, how.sheet) for path in paths]
    told = [parquet.is_table(s.path) or bool(certain_format(s)) for s in sources]
    if how.format:
        tables_expected |= how.format not in INPUT_FORMATS
        told = told if how.format in TABLE_FORMATS else []
    if tables_expected or any(told):
        if not tables_expected and not all(told):
            raise AligncomboError(
                f"{paths[told.index(True)]} is a table and {paths[told.index(False)]} seems not "
                "to be; give one kind of input, or name its format with --input-format"
            )
        return chain.from_iterable(read_table(s, how.format, beside) for s in sources), iter(())
    return None, read_records(sources, how)
