"""Builds a table from a corpus, shard by shard."""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.core.results import Result
from aligncombo.runtime.batches import Notes, reporting
from aligncombo.runtime.workers import Workers
from aligncombo.tables.counting import count_shards
from aligncombo.tables.scoring import score_corpus
from aligncombo.tables.shards import Job, run_shard
from aligncombo.tables.store import Store
from aligncombo.tables.work import WorkFolder

Watch = Callable[[Iterable[None], int], Iterable[None]]
_TWO_LANGUAGES = re.compile("([a-z]{2,3}),([a-z]{2,3})")


def table_from_corpus(
    records: Iterable[Record],
    job: Job,
    work: WorkFolder,
    workers: Workers,
    watch: Watch = lambda shards, total: shards,
) -> Store:
    """With no pipeline, the records' own links are counted."""
    records = map(_in_one_language, records)
    shards = work.cut(records if job.pipeline else _linked(records), job)
    waiting = [shard for shard in shards if not shard.out.exists()]
    if len(waiting) < len(shards):
        print(
            f"Going on from {len(shards) - len(waiting):,} finished shards in {work.name}",
            file=sys.stderr,
        )
    for _ in watch(workers.map(partial(run_shard, job), waiting), len(waiting)):
        pass
    folders = [shard.out for shard in shards]
    store = Store(job.lang, "250MB")
    store.left_out = _summary(folders)
    store.pairs = store.left_out.pop("pairs", 0)
    with store.opened() as db:
        count_shards(db, folders)
        score_corpus(db, job.lang, _were_encoded(folders))
    return store


def _were_encoded(folders: list[Path]) -> bool:
    """Whoever aligned without the encoder, as with `fast`, does not want to wait for it now."""
    summaries = (json.loads((folder / "summary.json").read_text()) for folder in folders)
    return any("neural" in names.split("+") for own in summaries for names in own["aligners"])


def _in_one_language(record: Record) -> Record:
    """`align` writes the `languages` of a translation."""
    languages = record.languages or str(record.row.columns.get("languages"))
    if (both := _TWO_LANGUAGES.fullmatch(languages)) and both[1] != both[2]:
        raise AligncomboError(
            f"{record.place}: this pair is a translation ({languages}), and a table holds "
            "paraphrases in one language; to find them through translations, run "
            f"`aligncombo pivot` with --lang {both[1]} --pivot-lang {both[2]}"
        )
    return record


def _linked(records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        if record.alignment is None and not record.row.problem:
            raise AligncomboError(
                f"{record.place}: this pair has no links, though the first one had; "
                "to align all the pairs afresh, pass --preset"
            )
        yield record if record.row.problem else record.checked()


def _summary(folders: list[Path]) -> Counter[str]:
    """The shards' counts. Their warnings are given here."""
    summary: Counter[str] = Counter()

    def outcomes() -> Iterator[tuple[list[Result], Notes]]:
        for folder in folders:
            stored = json.loads((folder / "summary.json").read_text())
            summary.update(stored["counts"])
            yield [], stored["notes"]

    list(reporting(outcomes()))
    return summary
