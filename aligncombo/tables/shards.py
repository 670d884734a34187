"""One shard of a corpus: its pairs in, and what counting needs out. Any process can run one."""

import json
import threading
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from aligncombo.alignment.model import Model
from aligncombo.alignment.outcome import results_of
from aligncombo.alignment.plan import build, plan
from aligncombo.alignment.proposing import as_arrays
from aligncombo.alignment.spool import read_spooled
from aligncombo.alignment.union import unite
from aligncombo.core.batches import batches
from aligncombo.core.candidates import candidates_from_links
from aligncombo.core.errors import AligncomboWarning
from aligncombo.core.records import Record
from aligncombo.core.results import as_record
from aligncombo.core.sentences import Pair
from aligncombo.language.annotator import Annotator
from aligncombo.plugin.registry import Extra
from aligncombo.storage.files import replacing
from aligncombo.tables.slots import slotted_rules
from aligncombo.tables.tally import Tally

_LOCK = threading.Lock()
_models: dict[str, Model] = {}


@dataclass(frozen=True)
class Job:
    """What all shards share. `model` is a folder; without one, the pairs' own links are used."""

    lang: str
    tokenized: bool
    skip: bool
    least_score: float
    slots: bool
    model: Path | None = None
    extras: Sequence[Extra] = ()
    digest: str = ""


def run_shard(job: Job, pairs: Path, out: Path, first: int, model: Model | None = None) -> None:
    """`first` numbers the shard's first pair. The folder `out` appears only when it is whole."""
    # A Dask worker may run several threads, and a model serves one at a time.
    with _LOCK:
        if out.exists():
            return
        model = model or _model(job)
        notes: list[tuple[str, str]] = []
        counts = Tally(job.least_score)
        aligned = (
            r for batch in batches(read_spooled(pairs)) for r in _aligned(job, model, batch, notes)
        )
        for number, (record, rules) in enumerate(aligned, first):
            counts.add(number, record, rules)
        with replacing(out) as fresh:
            fresh.mkdir()
            words = ((*both, count) for both, count in counts.words.items())
            for name, rows in (
                ("phrases", counts.phrases),
                ("words", words),
                ("pairs", counts.pairs),
            ):
                _write(fresh / f"{name}.jsonl", rows)
            (fresh / "summary.json").write_text(
                json.dumps({"notes": notes, "counts": counts.summary})
            )


def _write(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    with path.open("w") as file:
        file.writelines(
            json.dumps(dict(zip("abcdefghi", row, strict=False))) + "\n" for row in rows
        )


def _model(job: Job) -> Model | None:
    if job.model and job.digest not in _models:
        _models.clear()
        with warnings.catch_warnings(action="ignore", category=AligncomboWarning):
            _models[job.digest] = build(plan(job.model, None, plugins=job.extras), validate=True)
    return _models.get(job.digest)


def _aligned(
    job: Job, model: Model | None, records: list[Record], notes: list[tuple[str, str]]
) -> Iterator[tuple[Record, Iterable[tuple[str, str]]]]:
    """Each record with its phrases and score, and its rules with slots if those are wanted."""
    if model:
        results, new_notes = model.run(records, job.tokenized, job.skip)
    else:
        pairs, new_notes = Annotator(job.lang).annotate(records, job.tokenized, job.skip)
        own = [
            (r.links or ()) if len(p.source) else () for r, p in zip(records, pairs, strict=True)
        ]
        results = results_of(
            unite(pairs, {"given": [as_arrays(candidates_from_links(x)) for x in own]}), job.lang
        )
    notes += new_notes
    for record, result in zip(records, results, strict=True):
        found = replace(as_record(result), group=record.group)
        if not model and result.links:
            phrases = found.phrases if record.phrases is None else record.phrases
            found = replace(
                found, phrases=phrases, score=found.score if record.score is None else record.score
            )
        if not job.slots:
            yield found, ()
            continue
        sides = Annotator(job.lang, ["tags"]).sentences([result.source, result.target])
        yield found, slotted_rules(Pair(sides[0], sides[1]), result.links)
