"""An input kept on disk, so that it can be walked more than once."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Generic, TypeVar

T = TypeVar("T")
_TOGETHER = 200


def write_spooled(items: Iterable[Any], path: Path) -> int:
    """Write the items for this same run to read back, and give their number."""
    size, items = 0, iter(items)
    with path.open("wb") as file:
        while chunk := list(islice(items, _TOGETHER)):
            pickle.dump(chunk, file)
            size += len(chunk)
    return size


def read_spooled(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        while file.peek(1):
            yield from pickle.load(file)


class Spool(Generic[T]):
    def __init__(self, items: Iterable[T]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="aligncombo-")
        self._path = Path(self._folder.name, "items")
        self._size = write_spooled(items, self._path)

    def __enter__(self) -> "Spool[T]":
        return self

    def __exit__(self, *error: object) -> None:
        self._folder.cleanup()

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[T]:
        return read_spooled(self._path)
