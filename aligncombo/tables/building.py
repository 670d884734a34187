"""Builds a table from a corpus, shard by shard."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from functools import partial

from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.plan import offering
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.language.sides import Sides
from aligncombo.runtime.batches import Progress, reporting, silently
from aligncombo.runtime.workers import Workers
from aligncombo.tables.counting import count_shards
from aligncombo.tables.scoring import score_corpus
from aligncombo.tables.shards import Job, run_shard
from aligncombo.tables.store import Store
from aligncombo.tables.translations import mark_terms
from aligncombo.tables.work import WorkFolder

_TWO_LANGUAGES = re.compile("([a-z]{2,3}),([a-z]{2,3})")


def table_from_corpus(
    records: Iterable[Record],
    job: Job,
    work: WorkFolder,
    workers: Workers,
    progress: Progress = silently,
) -> Store:
    """With no pipeline, the records' own links are counted."""
    records = map(partial(_in_its_languages, job), records)
    shards = work.cut(records if job.pipeline else _linked(records), job)
    waiting = [shard for shard in shards if not shard.out.exists()]
    if len(waiting) < len(shards):
        print(
            f"Going on from {len(shards) - len(waiting):,} finished shards in {work.name}",
            file=sys.stderr,
        )
    finished = workers.map(partial(run_shard, job), waiting)
    for _ in progress(finished, "Aligning" if job.pipeline else "Counting", len(waiting), "shards"):
        pass
    folders = [shard.out for shard in shards]
    summaries = [json.loads((folder / "summary.json").read_text()) for folder in folders]
    list(reporting(([], summary["notes"]) for summary in summaries))  # gives the shards' warnings
    store = Store(job.lang, "250MB")
    for summary in summaries:
        store.left_out.update(summary["counts"])
    store.pairs = store.left_out.pop("pairs", 0)
    proposers = {names for summary in summaries for names in summary["aligners"]}
    with store.opened() as db:
        count_shards(db, folders, one_way=bool(job.target_lang))
        if job.target_lang:
            mark_terms(db, job.lang, job.target_lang)
            return store
        score_corpus(db, job.lang, _were_encoded(job, proposers), job.loose, progress)
    return store


def has_encoder(pipeline: Pipeline) -> bool:
    return any("vectors" in aligner.offers for aligner in pipeline._model.aligners)


def _were_encoded(job: Job, proposers: Iterable[str]) -> bool:
    """Whoever aligned without an encoder, as with `fast`, does not want to wait for one now."""
    if job.pipeline:
        return has_encoder(job.pipeline)
    used = {name for names in proposers for name in names.split("+")}
    return not used.isdisjoint(offering("vectors"))


def _in_its_languages(job: Job, record: Record) -> Record:
    """`align` writes the `languages` of a translation."""
    languages = record.languages or str(record.row.columns.get("languages"))
    both, own = _TWO_LANGUAGES.fullmatch(languages), Sides(job.lang, job.target_lang)
    if both and both[1] != both[2] and both.groups() != own:
        raise AligncomboError(
            f"{record.place}: this pair is a translation ({languages}), and the table is in {own}; "
            f"for a glossary, give such pairs alone, with --lang {languages}; "
            "to find paraphrases through translations, run "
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
