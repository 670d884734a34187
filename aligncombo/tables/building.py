"""The two ways to a table: from a corpus, and from other tables."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.core.results import Result
from aligncombo.formats.database import database
from aligncombo.runtime.batches import Notes, reporting
from aligncombo.runtime.workers import Workers
from aligncombo.tables.counting import count_shards
from aligncombo.tables.exporting import Export, Summary
from aligncombo.tables.merging import load_entries
from aligncombo.tables.scoring import score_entries
from aligncombo.tables.shards import Job, run_shard
from aligncombo.tables.work import WorkFolder

Watch = Callable[[Iterable[None], int], Iterable[None]]


def table_from_corpus(
    records: Iterable[Record],
    job: Job,
    export: Export,
    work: WorkFolder,
    workers: Workers,
    watch: Watch = lambda shards, total: shards,
) -> Summary:
    """With no pipeline, the records' own links are counted."""
    shards = work.cut(records if job.pipeline else _linked(records), job)
    waiting = [shard for shard in shards if not shard.out.exists()]
    if len(waiting) < len(shards):
        print(
            f"Going on from {len(shards) - len(waiting):,} finished shards in {work.name}",
            file=sys.stderr,
        )
    for _ in watch(workers.map(partial(run_shard, job), waiting), len(waiting)):
        pass
    summary = _summary([shard.out for shard in shards])
    with database("250MB") as db:
        count_shards(db, [shard.out for shard in shards])
        score_entries(db, job.lang)
        export.run(db, job.lang, summary)
    return summary


def _linked(records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        if record.alignment is None and not record.row.problem:
            raise AligncomboError(
                f"{record.place}: this pair has no links, though the first one had; "
                "to align all the pairs afresh, pass --preset"
            )
        yield record if record.row.problem else record.checked()


def _summary(folders: list[Path]) -> Summary:
    summary = Summary()

    def outcomes() -> Iterator[tuple[list[Result], Notes]]:
        for folder in folders:
            stored = json.loads((folder / "summary.json").read_text())
            summary.left_out.update(stored["counts"])
            yield [], stored["notes"]

    list(reporting(outcomes()))
    summary.pairs = summary.left_out.pop("pairs", 0)
    return summary


def table_from_tables(
    entries: Iterable[Entry], several: bool, lang: str, export: Export
) -> Summary:
    """Other tools' entries get a kind and a score only if a filter or a review needs them."""
    with database("500MB") as db:
        outdated = ["kind IS NOT NULL"] if load_entries(db, entries, several) else []
        outdated += ["kind IS NULL"] if export.filters.need_scores or export.review else []
        if outdated:
            score_entries(db, lang, " OR ".join(outdated))
        return export.run(db, lang, Summary())
