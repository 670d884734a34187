"""The work folder of a `table` run: the corpus in shards, of which the finished ones are kept."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout

from aligncombo.core.alignments import NO_LINKS
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record, Spaced
from aligncombo.storage.files import open_output
from aligncombo.storage.models import is_model, remove_if_empty, remove_model
from aligncombo.storage.outputs import same_file
from aligncombo.storage.spool import write_spooled
from aligncombo.tables.shards import Job, Shard

FORMAT_VERSION = 1
SHARD_PAIRS = 1000
_MARK = "aligncombo-work.json"
_LOCK = "aligncombo-work.lock"
_RELEASED_MODEL = "model"
_FOLDERS = ("pairs", "done", ".")
_SHARD = re.compile("[0-9]+-[0-9a-f]{20}")
_SHARD_FILES = ("phrases.jsonl", "words.jsonl", "pairs.jsonl", "summary.json")


class WorkFolder:
    """One run at a time holds the folder, in a `with` block. It may hold the user's files too.

    A shard's name is a checksum of its pairs and settings, so a stale one is never reused.
    """

    def __init__(self, path: Path) -> None:
        self.name, self.path = path, path.resolve()
        self._lock = FileLock(self.path / _LOCK, blocking=False)
        self._made: list[str] = []
        """The folders that are ours to remove once they are empty."""

    def __enter__(self) -> "WorkFolder":
        missing = [name for name in _FOLDERS if not (self.path / name).exists()]
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            self._made = sorted({*missing, *self._made_earlier()}, reverse=True)
            with open_output(self.path / _MARK) as out:
                json.dump({"format_version": FORMAT_VERSION, "made": self._made}, out)
            (self.path / "pairs").mkdir(exist_ok=True)
        except Timeout:
            raise AligncomboError(
                f"another run is using the work folder {self.name}; "
                "wait for it to end, or choose another with --work"
            ) from None
        except OSError as error:
            self._unlock()
            raise AligncomboError(
                f"{self.name} cannot be a work folder: {error.strerror}; choose another with --work"
            ) from None
        return self

    def _made_earlier(self) -> list[str]:
        try:
            mark = json.loads((self.path / _MARK).read_bytes())
        except (FileNotFoundError, ValueError):
            return []
        # A mark with no list is from a release that used only folders of its own.
        ours = [*_FOLDERS, _RELEASED_MODEL] if is_model(self.path / _RELEASED_MODEL) else _FOLDERS
        return [name for name in ours if name in mark.get("made", ours)]

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        """Finished shards outlive a failure."""
        try:
            if not (failure and self._shards("done")):
                self.remove()
        finally:
            self._unlock()
        remove_if_empty(*(self.path / name for name in self._made))

    def _unlock(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):  # Windows deletes no open file
                (self.path / _LOCK).unlink()
            self._lock.release()

    def cut(self, records: Iterable[Record], job: Job) -> list[Shard]:
        shards, settings = [], self._checksum(job)
        for number, chunk in enumerate(_chunks(iter(records))):
            digest = hashlib.sha256(json.dumps([settings, *map(_content, chunk)]).encode())
            name = f"{number}-{digest.hexdigest()[:20]}"
            shard = Shard(
                self.path / "pairs" / name, self.path / "done" / name, number * SHARD_PAIRS
            )
            if not shard.out.exists():
                write_spooled(chunk, shard.pairs)
            shards.append(shard)
        return shards

    def _checksum(self, job: Job) -> str:
        digest = hashlib.sha256(repr((FORMAT_VERSION, version("aligncombo"), job)).encode())
        if job.pipeline:
            model = job.pipeline._model
            if same_file(model.name, self.path / _RELEASED_MODEL):
                self._made = [name for name in self._made if name != _RELEASED_MODEL]
            for _, content in job.pipeline._packed.files:
                digest.update(content)
            for extra in model.extras:
                digest.update(
                    Path(extra).read_bytes() if isinstance(extra, str | os.PathLike) else b""
                )
        return digest.hexdigest()

    def _shards(self, part: str) -> list[Path]:
        return [path for path in self.path.glob(f"{part}/*") if _SHARD.fullmatch(path.name)]

    def remove(self) -> None:
        """Delete our own files, by their names. Whatever else the folder holds stays."""
        for path in self._shards("pairs"):
            path.unlink()
        for folder in self._shards("done"):
            for name in _SHARD_FILES:
                (folder / name).unlink(missing_ok=True)
            remove_if_empty(folder)
        for unfinished in self.path.glob("done/.aligncombo-*"):
            shutil.rmtree(unfinished, ignore_errors=True)
        if _RELEASED_MODEL in self._made:
            remove_model(self.path / _RELEASED_MODEL)
        (self.path / _MARK).unlink(missing_ok=True)


def work_paths(folder: Path) -> list[Path]:
    """What a run replaces in a work folder, beside the shards."""
    return [folder / name for name in (_MARK, _LOCK)]


def _content(record: Record) -> list[object]:
    alignment = record.alignment or NO_LINKS
    text = record.source, record.target, isinstance(record.source, Spaced)
    return [
        text,
        sorted(alignment.links),
        alignment.boxes,
        alignment.score,
        record.group,
        record.row.problem,
    ]


def _chunks(records: Iterator[Record]) -> Iterator[Sequence[Record]]:
    while chunk := list(islice(records, SHARD_PAIRS)):
        yield chunk
