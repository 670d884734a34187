"""The file that `annotate` saves into. One editor holds it at a time, and writes it whole."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.formats.editor_rows import VERSION_KEY, with_draft_links
from aligncombo.formats.objects import GOLD_VERSION
from aligncombo.formats.reading import Reading, read_records
from aligncombo.storage.files import replacing


class GoldFile:
    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".jsonl":
            raise AligncomboError(
                f"{path}: the editor saves JSON Lines, so end the name in .jsonl; "
                "`aligncombo convert` gives other formats from it"
            )
        self.path = path
        self._known: tuple[int, int, int] | None = None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system lets go of the lock if the process dies."""
        real = self.path.resolve()
        try:
            lock = FileLock(real.with_name(f".{real.name}.lock"), blocking=False).acquire()
        except Timeout:
            raise AligncomboError(
                f"another `annotate` is saving into {self.path}; "
                "use the address that it printed, or stop it first"
            ) from None
        with lock:
            yield

    def has_changed(self) -> bool:
        """Whether something else has written it. A file that is gone is written anew."""
        return self._stamp() not in (None, self._known)

    def read(self) -> list[Record]:
        stamp, records = self._stamp(), []
        if stamp and self.path.read_bytes().strip():
            found = read_records([self.path], Reading("jsonl", drafts=True))
            records = list(map(_as_saved, found))
        self._known = stamp
        return records

    def write(self, lines: Iterable[str]) -> None:
        with replacing(self.path) as fresh, fresh.open("w", encoding="utf-8", newline="") as out:
            out.writelines(lines)
            out.flush()
            os.fsync(out.fileno())
        self._known = self._stamp()

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns


def _as_saved(record: Record) -> Record:
    """Any row of gold will do, and counts as reviewed. Other files must not be written over."""
    columns = record.row.columns
    if not {"source", "target", "links"} <= columns.keys() or "phrases" in columns:
        problem = record.row.problem or "this is not a row of gold"
        raise AligncomboError(
            f"{record.place}: {problem}; the editor will not save into this file: "
            "mend it, or give -o another name"
        )
    record = with_draft_links(record).checked()
    record.row.columns = {**columns, VERSION_KEY: GOLD_VERSION}
    return record
