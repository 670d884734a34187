"""An input kept on disk, so that it can be walked more than once."""

import marshal
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import starmap
from operator import attrgetter
from pathlib import Path

from aligncombo.core.batches import batches
from aligncombo.core.records import Record

_fields = attrgetter(*(field.name for field in fields(Record)))


def write_spooled(records: Iterable[Record], path: Path) -> int:
    """Write the records for this same installation to read back, and give their number."""
    size = 0
    with path.open("wb") as file:
        for batch in batches(records):
            # Bytes inside bytes, since marshal reads a file in tiny steps.
            marshal.dump(marshal.dumps(list(map(_fields, batch))), file)
            size += len(batch)
    return size


def read_spooled(path: Path) -> Iterator[Record]:
    with path.open("rb") as file:
        while file.peek(1):
            yield from starmap(Record, marshal.loads(marshal.load(file)))


class Spool:
    def __init__(self, records: Iterable[Record]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="aligncombo-")
        self._path = Path(self._folder.name, "pairs")
        self._size = write_spooled(records, self._path)

    def __enter__(self) -> "Spool":
        return self

    def __exit__(self, *error: object) -> None:
        self._folder.cleanup()

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Record]:
        return read_spooled(self._path)
