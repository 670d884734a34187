"""An input kept on disk, so that it can be walked more than once."""

import marshal
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from aligncombo.alignment.model import batches
from aligncombo.core.records import Record
from aligncombo.core.sentences import Pair
from aligncombo.language.annotator import Annotator


class Spool:
    def __init__(self, records: Iterable[Record]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="aligncombo-")
        self._path, self._batches, self._size = Path(self._folder.name, "pairs"), 0, 0
        with self._path.open("wb") as file:
            for batch in batches(records):
                rows = [(r.id, r.source, r.target, r.where, r.group, r.problem) for r in batch]
                marshal.dump(marshal.dumps(rows), file)
                self._batches += 1
                self._size += len(batch)

    def __enter__(self) -> "Spool":
        return self

    def __exit__(self, *error: object) -> None:
        self._folder.cleanup()

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Record]:
        with self._path.open("rb") as file:
            for _ in range(self._batches):
                for *pair, where, group, problem in marshal.loads(marshal.load(file)):
                    yield Record(
                        pair[0], pair[1], pair[2], where=where, group=group, problem=problem
                    )


class Annotated:
    """Records that can be walked more than once, as pairs with no empty side."""

    def __init__(
        self, records: Iterable[Record], annotator: Annotator, tokenized: bool, skip: bool
    ) -> None:
        self._records, self._annotator, self._how = records, annotator, (tokenized, skip)

    def __iter__(self) -> Iterator[Pair]:
        for batch in batches(self._records):
            pairs, _ = self._annotator.annotate(batch, *self._how)
            yield from (pair for pair in pairs if pair.source.tokens and pair.target.tokens)
