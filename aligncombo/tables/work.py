"""The work folder of a `table` run: the corpus in shards, of which the finished ones are kept."""

import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from itertools import islice
from pathlib import Path

from aligncombo.core.alignments import NO_LINKS
from aligncombo.core.records import Record, Spaced
from aligncombo.plugin.registry import Extra
from aligncombo.storage.models import remove_if_empty
from aligncombo.storage.spool import write_spooled
from aligncombo.storage.work import MARK, LockedFolder
from aligncombo.tables.shards import SHARD_FILES, Job, Shard

SHARD_VERSION = 3
SHARD_PAIRS = 1000
_SHARD = re.compile("[0-9]+-[0-9a-f]{20}")


class WorkFolder(LockedFolder):
    """A shard's name is a checksum of its pairs and settings, so a stale one is never reused."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, ("pairs", "done"))

    def __enter__(self) -> "WorkFolder":
        self.acquire()
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        """Finished shards outlive a failure."""
        try:
            if not (failure and self._shards("done")):
                self.remove()
        finally:
            self.release()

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
        digest = hashlib.sha256(repr((SHARD_VERSION, version("aligncombo"), job)).encode())
        if job.pipeline:
            for _, content in job.pipeline._packed.files:
                digest.update(content)
            for extra in job.pipeline._model.extras:
                digest.update(_code(extra))
        return digest.hexdigest()

    def _shards(self, part: str) -> list[Path]:
        return [path for path in self.path.glob(f"{part}/*") if _SHARD.fullmatch(path.name)]

    def remove(self) -> None:
        """Delete our own files, by their names. Whatever else the folder holds stays."""
        for path in self._shards("pairs"):
            path.unlink()
        for folder in self._shards("done"):
            for name in SHARD_FILES:
                (folder / name).unlink(missing_ok=True)
            remove_if_empty(folder)
        for unfinished in self.path.glob("done/.aligncombo-*"):
            shutil.rmtree(unfinished, ignore_errors=True)
        (self.path / MARK).unlink(missing_ok=True)


def _code(plugin: Extra) -> bytes:
    """A plugin's file; or an object's data, with the source of its class where that can be read."""
    if isinstance(plugin, str | os.PathLike):
        return Path(plugin).read_bytes()
    import cloudpickle

    module = sys.modules.get(plugin.__module__)
    file = Path(getattr(module, "__file__", None) or "")
    return bytes(cloudpickle.dumps(plugin)) + (file.read_bytes() if file.is_file() else b"")


def _content(record: Record) -> list[object]:
    alignment = record.alignment or NO_LINKS
    text = record.source, record.target, isinstance(record.source, Spaced)
    return [
        text,
        sorted(alignment.links),
        alignment.phrases,
        alignment.score,
        record.group,
        record.row.problem,
    ]


def _chunks(records: Iterator[Record]) -> Iterator[Sequence[Record]]:
    while chunk := list(islice(records, SHARD_PAIRS)):
        yield chunk
