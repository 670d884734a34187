"""One shard of a corpus: its pairs in, and what counting needs out. Any process can run one."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

from aligncombo.alignment.model import no_collection
from aligncombo.alignment.outcome import results_of
from aligncombo.alignment.phrasing import rephrase
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.plan import load_model, offering
from aligncombo.alignment.proposing import as_arrays, propose
from aligncombo.alignment.union import unite
from aligncombo.core.alignments import NO_LINKS
from aligncombo.core.candidates import candidates_from_links
from aligncombo.core.records import Record
from aligncombo.core.results import Result, as_record
from aligncombo.core.sentences import Pair
from aligncombo.language.annotator import Annotator
from aligncombo.language.sides import refuse_translations
from aligncombo.plugin.base import Aligner
from aligncombo.runtime.batches import Notes, batches
from aligncombo.storage.files import replacing
from aligncombo.storage.spool import read_spooled
from aligncombo.tables.rewordings import is_borne_out
from aligncombo.tables.slots import slotted_rules
from aligncombo.tables.tally import ROW_TYPES, Aligned, Tally
from aligncombo.tables.translations import TranslationTally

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
    least_score: float | None
    slots: bool
    pipeline: Pipeline | None = None
    target_lang: str | None = None
    loose: bool = False
    """Whether the pairs are only neighbours in raw text, and may well say different things."""

    def __post_init__(self) -> None:
        if self.slots and self.target_lang:
            refuse_translations("--slots", f"{self.lang},{self.target_lang}")


def run_shard(job: Job, shard: Shard) -> None:
    if shard.out.exists():
        return
    notes: Notes = []
    counts = (TranslationTally if job.target_lang else Tally)(job.lang, job.least_score)
    records = read_spooled(shard.pairs)
    aligned = (pair for batch in batches(records) for pair in _aligned(job, batch, notes))
    for number, pair in enumerate(aligned, shard.first):
        counts.add(number, pair)
    with replacing(shard.out) as fresh:
        fresh.mkdir()
        for name, rows in counts.rows().items():
            with (fresh / f"{name}.jsonl").open("w") as file:
                file.writelines(json.dumps(row._asdict()) + "\n" for row in rows)
        summary = {"notes": notes, "counts": counts.summary, "aligners": sorted(counts.aligners)}
        (fresh / "summary.json").write_text(json.dumps(summary))


def _aligned(job: Job, records: list[Record], notes: Notes) -> Iterator[Aligned]:
    model = job.pipeline._model if job.pipeline else None
    annotator = model.annotator if model else Annotator(job.lang, target_lang=job.target_lang)
    with no_collection():
        pairs, new_notes = annotator.annotate(records, job.skip, hide_markup=bool(job.target_lang))
        results = model.decide(pairs).results if model else _given(records, pairs, job)
        if model:
            rephrase(pairs, results, job.lang, model.glossary)
        beside = () if job.target_lang else _abbreviation_aligners(job.lang)
        proposed = [propose(aligner, pairs) for aligner in beside]
    notes += new_notes
    for record, pair, result, *found in zip(records, pairs, results, *proposed, strict=True):
        alignment, stored = as_record(result).alignment or NO_LINKS, record.alignment or NO_LINKS
        is_ours = bool(model) or stored.phrases is not None
        if not model and result.links and is_ours:
            alignment.phrases = stored.phrases
            alignment.score = alignment.score if stored.score is None else stored.score
        rules: Iterable[tuple[str, str]] = ()
        if job.slots:
            sides = Annotator(job.lang, ["tags"]).sentences([result.source, result.target])
            rules = slotted_rules(Pair(sides[0], sides[1]), result.links)
        abbreviations = list(chain(*found)) if is_ours else None
        if job.loose and abbreviations and record.source != record.target:
            abbreviations = [own for own in abbreviations if is_borne_out(own, result.links)]
        yield Aligned(pair, record.group, alignment, abbreviations, rules)


def _given(records: list[Record], pairs: list[Pair], job: Job) -> list[Result]:
    own = [r.links if len(p.source) else () for r, p in zip(records, pairs, strict=True)]
    given = [as_arrays(candidates_from_links(links)) for links in own]
    return results_of(unite(pairs, {"given": given}), job.lang, target_lang=job.target_lang)


@cache
def _abbreviation_aligners(lang: str) -> Sequence[Aligner]:
    """They run beside any model, whose validator was not trained on what they propose."""
    names = offering("abbreviations")
    return load_model(None, lang, names, validate=False).aligners if names else ()
