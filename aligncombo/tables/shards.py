"""One shard of a corpus: its pairs in, and what counting needs out. Any process can run one."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from aligncombo.alignment.outcome import results_of
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.proposing import as_arrays
from aligncombo.alignment.union import unite
from aligncombo.core.candidates import candidates_from_links
from aligncombo.core.records import Record
from aligncombo.core.results import as_record
from aligncombo.core.sentences import Pair
from aligncombo.language.annotator import Annotator
from aligncombo.runtime.batches import Notes, batches
from aligncombo.storage.files import replacing
from aligncombo.storage.spool import read_spooled
from aligncombo.tables.slots import slotted_rules
from aligncombo.tables.tally import ROW_TYPES, Tally

SHARD_FILES = (*(f"{name}.jsonl" for name in ROW_TYPES), "summary.json")


@dataclass(frozen=True)
class Shard:
    """`first` numbers its first pair. The folder `out` appears only when it is whole."""

    pairs: Path
    out: Path
    first: int


@dataclass(frozen=True)
class Job:
    """What all shards share. Without a pipeline, the pairs' own links are used."""

    lang: str
    skip: bool
    least_score: float
    slots: bool
    pipeline: Pipeline | None = None


def run_shard(job: Job, shard: Shard) -> None:
    if shard.out.exists():
        return
    notes: Notes = []
    counts = Tally(job.least_score)
    aligned = (
        r for batch in batches(read_spooled(shard.pairs)) for r in _aligned(job, batch, notes)
    )
    for number, (record, rules) in enumerate(aligned, shard.first):
        counts.add(number, record, rules)
    with replacing(shard.out) as fresh:
        fresh.mkdir()
        for name, rows in counts.rows().items():
            with (fresh / f"{name}.jsonl").open("w") as file:
                file.writelines(json.dumps(row._asdict()) + "\n" for row in rows)
        (fresh / "summary.json").write_text(json.dumps({"notes": notes, "counts": counts.summary}))


def _aligned(
    job: Job, records: list[Record], notes: Notes
) -> Iterator[tuple[Record, Iterable[tuple[str, str]]]]:
    """Each record with its phrases and score, and its rules with slots if those are wanted."""
    if job.pipeline:
        results, new_notes = job.pipeline._run(records, job.skip)
    else:
        pairs, new_notes = Annotator(job.lang).annotate(records, job.skip)
        own = [r.links if len(p.source) else () for r, p in zip(records, pairs, strict=True)]
        given = [as_arrays(candidates_from_links(links)) for links in own]
        results = results_of(unite(pairs, {"given": given}), job.lang)
    notes += new_notes
    for record, result in zip(records, results, strict=True):
        found = replace(as_record(result), group=record.group)
        stored, made = record.alignment, found.alignment
        if not job.pipeline and result.links and stored and made and stored.phrases is not None:
            made.phrases = stored.phrases
            made.score = made.score if stored.score is None else stored.score
        if not job.slots:
            yield found, ()
            continue
        sides = Annotator(job.lang, ["tags"]).sentences([result.source, result.target])
        yield found, slotted_rules(Pair(sides[0], sides[1]), result.links)
