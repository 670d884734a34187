"""`diff`: pairs two versions' sentences, then finds the edits in each pair that differs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from aligncombo.alignment.choosing import Chosen
from aligncombo.alignment.glossary import GlossarySource
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.core.edits import Edit
from aligncombo.core.records import Record
from aligncombo.core.rows import Row
from aligncombo.documents.comparing import (
    Comparison,
    Settings,
    Version,
    checked_settings,
    compare_versions,
)
from aligncombo.documents.diff_order import Places, reading_order
from aligncombo.documents.differences import Difference, Revision, changes_meaning
from aligncombo.plugin.registry import Extra
from aligncombo.runtime.batches import OnError, Progress, silently
from aligncombo.runtime.workers import Workers
from aligncombo.storage.files import PathLike


def diff(
    old: Version,
    new: Version,
    *,
    lang: str | None = None,
    preset: str | None = None,
    model: PathLike | Pipeline | None = None,
    plugins: Sequence[Extra] = (),
    glossary: GlossarySource | None = None,
    trust: Mapping[str, float] | None = None,
    split: str | None = None,
    encoding: str | None = None,
    on_error: OnError = "fail",
    jobs: int = 1,
    scheduler: str | None = None,
) -> list[Difference]:
    """Say which sentences were kept, reworded, changed in meaning, added, removed or moved.

    A version is a file, a folder, a text or a list of sentences. Each sentence of either is in
    exactly one `Difference`, and those come in the new version's order. `model`, `plugins`,
    `glossary` and `trust` choose the aligner, as in `load`.
    """
    chosen = Chosen(model, plugins, glossary, trust)
    settings = checked_settings(lang, preset, split, encoding, on_error, None, chosen)
    revisions = revise(old, new, settings, Workers(jobs, scheduler))
    return [difference for revision in revisions for difference in revision.differences]


def revise(
    old: Version, new: Version, settings: Settings, workers: Workers, progress: Progress = silently
) -> list[Revision]:
    comparisons = compare_versions(old, new, settings, workers, progress, with_lone_files=True)
    ids = map(str, count(1))
    revisions, records = [], defaultdict[str, list[Record]](list)
    for name, both in comparisons:
        listed = [_difference(next(ids), name, both, places) for places in reading_order(both)]
        revisions.append(Revision(name, both.old, both.new, listed))
        for own in listed:
            if own.status == "changed":
                records[both.old.lang].append(_record(own))
    edits: dict[str, list[Edit]] = {}
    for code, changed in records.items():
        pipeline = settings.pipeline(code)
        edits |= _edits_by_id(changed, pipeline, settings.skip, workers, progress)
    return [
        revision._replace(
            differences=[_judged(own, edits.get(own.id)) for own in revision.differences]
        )
        for revision in revisions
    ]


def _difference(number: str, name: str, both: Comparison, places: Places) -> Difference:
    """Two texts that differ count as changed until their edits say otherwise."""
    source, target = both.old.passage(places.source), both.new.passage(places.target)
    if source and target:
        status = "same" if source == target else "changed"
    else:
        status = "removed" if source else "added"
    return Difference(
        id=number,
        source=source or None,
        target=target or None,
        score=places.score,
        source_places=tuple(places.source) or None,
        target_places=tuple(places.target) or None,
        document=name,
        source_chars=both.old.chars(places.source) if source else None,
        target_chars=both.new.chars(places.target) if target else None,
        status=status,
        moved=places.moved,
    )


def _record(difference: Difference) -> Record:
    first = min(difference.source_places or (0,))
    origin = f"{difference.document or 'the text'}, sentence {first + 1}"
    return Record(difference.id, difference.source or "", difference.target or "", Row(origin))


def _edits_by_id(
    records: list[Record], pipeline: Pipeline, skip: bool, workers: Workers, progress: Progress
) -> dict[str, list[Edit]]:
    """Without the pairs that were skipped."""
    results = pipeline.align_all(
        records,
        workers.jobs,
        scheduler=workers.scheduler,
        on_error="skip" if skip else "fail",
        edits=True,
    )
    counted = progress(results, "Aligning", len(records), "pairs")
    return {result.id: result.edits or [] for result in counted if result.source}


def _judged(difference: Difference, edits: list[Edit] | None) -> Difference:
    if edits is None:
        return difference
    status = "changed" if any(map(changes_meaning, edits)) else "reworded"
    return replace(difference, status=status, edits=tuple(edits))
