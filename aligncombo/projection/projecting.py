"""`project`: from rows to their projections, a batch at a time."""

import os
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from aligncombo.alignment.external import External
from aligncombo.alignment.pipeline import Pairs, Pipeline, load
from aligncombo.alignment.plan import language_for
from aligncombo.core.errors import AligncomboError, BadRow, warn
from aligncombo.core.records import Record
from aligncombo.formats.objects import as_records
from aligncombo.formats.reading import Reading, read_records
from aligncombo.projection.carrying import carried
from aligncombo.projection.evidence import Evidence, evidence_for
from aligncombo.projection.requests import Request, request_of
from aligncombo.projection.results import Projection
from aligncombo.runtime.batches import Notes, OnError, skips
from aligncombo.runtime.workers import Workers
from aligncombo.storage.files import PathLike


def project(
    pairs: PathLike | Pairs,
    model: PathLike | Pipeline | None = None,
    *,
    lang: str | None = None,
    tokenized: bool = False,
    on_error: OnError = "fail",
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Projection]:
    """Carry each source's labels or markup to its translation or paraphrase, lazily and in order.

    `pairs` is a file, a frame, or a list of (source, target) or of dicts. A dict may have
    `source_tags` or `source_spans`; markup is read from the source itself. `model` is a preset, a
    model's folder, or a pipeline from `load`, which may have plugins and a glossary. `lang` is like
    `"en,fr"`, and by default the text's. The other arguments are those of `Pipeline.align_all`.
    """
    records: Iterable[Record]
    if isinstance(pairs, str | os.PathLike):
        records = read_records([pairs], Reading(tokenized=tokenized))
    else:
        records = as_records(pairs, tokenized)
    if not isinstance(model, Pipeline):
        lang, records = language_for(model, lang, records, translations=True)
        model = load(model, lang)
    elif lang:
        raise AligncomboError("a pipeline has its own languages; pass lang to `load` instead")
    run = partial(_project_batch, model, skips(on_error))
    return _watched(Workers(jobs, scheduler).run(run, records))


def _project_batch(
    pipeline: Pipeline, skip: bool, records: list[Record]
) -> tuple[list[tuple[Projection, bool]], Notes]:
    """Each projection, with whether its row had anything to carry."""
    model, notes = pipeline._model, Notes()
    keep_tokens = any(isinstance(aligner, External) for aligner in model.members)
    requests: dict[int, Request] = {}
    for k, record in enumerate(records):
        try:
            requests[k] = request_of(record, model.langs, keep_tokens)
        except ValueError as error:
            if not skip:
                raise BadRow(f"{record.place}: {error}") from None
            notes.append(("skipped", f"{record.place}: skipped: {error}"))
    marked = [k for k, request in requests.items() if request.has_marks]
    sides = [(requests[k].source.words, requests[k].target.words) for k in marked]
    aligned = dict(
        zip(marked, evidence_for(model, sides, [records[k] for k in marked]), strict=True)
    )
    found = []
    for k, record in enumerate(records):
        if request := requests.get(k):
            projection = carried(record, request, aligned.get(k) or _unaligned(request))
        else:
            projection = Projection(record.id, record.source, record.target, row=record.as_row())
        found.append((projection, k in aligned))
    return found, notes


def _unaligned(request: Request) -> Evidence:
    source, target = request.source.words, request.target.words
    nothing = np.zeros((len(source), len(target)), np.float32)
    return Evidence(source, target, nothing, nothing)


def _watched(found: Iterable[tuple[Projection, bool]]) -> Iterator[Projection]:
    """Says at the end what a glance at the output would miss."""
    rows = marked = incomplete = 0
    first = ""
    for projection, had_marks in found:
        rows, marked = rows + 1, marked + had_marks
        if projection.unplaced:
            incomplete += 1
            first = first or projection.row.origin or f"pair {projection.id}"
        yield projection
    if rows and not marked:
        warn("no row has anything to carry: give source_tags or source_spans, or inline markup")
    if incomplete:
        warn(
            f"{first}: something found no place, and is listed in `unplaced` "
            f"({incomplete:,} of {rows:,} pairs)"
        )
