"""The work folder of a `table` run: the corpus in shards, of which the finished ones are kept."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import islice
from pathlib import Path

from aligncombo.alignment import store
from aligncombo.alignment.model import Model
from aligncombo.alignment.spool import write_spooled
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.tables.shards import Job

FORMAT_VERSION = 1
SHARD_PAIRS = 1000
_MARK = "aligncombo-work.json"


@dataclass(frozen=True)
class Shard:
    pairs: Path
    out: Path
    first: int


class WorkFolder:
    """A shard's name is a checksum of its pairs and settings, so a stale one is never reused."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        if self.path.exists() and any(self.path.iterdir()) and not (self.path / _MARK).exists():
            raise AligncomboError(
                f"{path} exists and is not a work folder; choose another with --work"
            )
        (self.path / "pairs").mkdir(parents=True, exist_ok=True)
        (self.path / _MARK).write_text(json.dumps({"format_version": FORMAT_VERSION}))

    def with_model(self, job: Job, model: Model | None) -> Job:
        """The job, with the model where workers can read it and the checksum of all settings."""
        settings = FORMAT_VERSION, version("aligncombo"), job
        digest = hashlib.sha256(repr(settings).encode())
        if model is None:
            return replace(job, digest=digest.hexdigest())
        store.save(model, self.path / "model")
        files = [Path(e).resolve() for e in model.extras if isinstance(e, str | os.PathLike)]
        for path in [*sorted((self.path / "model").rglob("*.*")), *files]:
            digest.update(path.read_bytes() if path.is_file() else b"")
        objects = [e for e in model.extras if not isinstance(e, str | os.PathLike)]
        return replace(
            job, model=self.path / "model", extras=[*files, *objects], digest=digest.hexdigest()
        )

    def cut(self, records: Iterable[Record], job: Job) -> list[Shard]:
        shards = []
        for number, chunk in enumerate(_chunks(iter(records))):
            content = [
                (r.source, r.target, sorted(r.links or ()), r.phrases, r.score, r.group, r.problem)
                for r in chunk
            ]
            digest = hashlib.sha256(json.dumps([job.digest, content]).encode())
            name = f"{number}-{digest.hexdigest()[:20]}"
            shard = Shard(
                self.path / "pairs" / name, self.path / "done" / name, number * SHARD_PAIRS
            )
            if not shard.out.exists():
                write_spooled(chunk, shard.pairs)
            shards.append(shard)
        return shards

    def remove(self, unless_useful: bool = False) -> None:
        if not (unless_useful and any(self.path.glob("done/[0-9]*"))):
            shutil.rmtree(self.path)


def _chunks(records: Iterator[Record]) -> Iterator[Sequence[Record]]:
    while chunk := list(islice(records, SHARD_PAIRS)):
        yield chunk
