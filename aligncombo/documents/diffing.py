"""`diff`: pairs two versions' sentences, then finds the edits in each pair that differs."""

import os
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from aligncombo.alignment.pipeline import Pipeline, load
from aligncombo.core.edits import Edit
from aligncombo.core.errors import AligncomboError, AligncomboWarning, unknown, warn
from aligncombo.core.records import Record
from aligncombo.core.rows import Row
from aligncombo.documents.comparing import Comparison, Settings, Version, compare_versions
from aligncombo.documents.diff_order import Places, reading_order
from aligncombo.documents.differences import Difference, Revision, changes_meaning
from aligncombo.documents.folders import files_in, partners
from aligncombo.documents.splitting import SPLITS, Document, split_document
from aligncombo.formats.documents import read_prose
from aligncombo.language.languages import language
from aligncombo.language.telling import one_language_of
from aligncombo.runtime.batches import OnError, Progress, silently, skips
from aligncombo.runtime.workers import Workers

_PRESETS = ("best", "fast")


def diff(
    old: Version,
    new: Version,
    *,
    lang: str | None = None,
    preset: str | None = None,
    split: str | None = None,
    encoding: str | None = None,
    on_error: OnError = "fail",
    jobs: int = 1,
    scheduler: str | None = None,
) -> list[Difference]:
    """Say which sentences were kept, reworded, changed in meaning, added, removed or moved.

    A version is a file, a folder, a text or a list of sentences. Each sentence of either is in
    exactly one `Difference`, and those come in the new version's order.
    """
    workers = Workers(jobs, scheduler)
    revisions = revise(old, new, lang, preset, split, encoding, on_error, workers)
    return [difference for revision in revisions for difference in revision.differences]


def revise(
    old: Version,
    new: Version,
    lang: str | None,
    preset: str | None,
    split: str | None,
    encoding: str | None,
    on_error: str,
    workers: Workers,
    progress: Progress = silently,
) -> list[Revision]:
    lang, preset, skip = lang and language(lang).code, (preset or "best").lower(), skips(on_error)
    if preset not in _PRESETS:
        raise unknown("preset for a diff", preset, _PRESETS)
    if split not in (None, *SPLITS):
        raise unknown("way to split", split, SPLITS)
    settings = Settings(lang, preset, split or SPLITS[0], encoding=encoding)
    comparisons = list(compare_versions(old, new, settings, workers, progress, skip))
    if isinstance(old, str | os.PathLike) and isinstance(new, str | os.PathLike):
        comparisons += _without_partner(Path(old), Path(new), settings, skip)
    ids = map(str, count(1))
    revisions, records = [], defaultdict[str, list[Record]](list)
    for name, both in sorted(comparisons, key=lambda named: named[0]):
        listed = [_difference(next(ids), name, both, places) for places in reading_order(both)]
        revisions.append(Revision(name, both.old, both.new, listed))
        for own in listed:
            if own.status == "changed":
                records[both.old.lang].append(_record(own))
    edits: dict[str, list[Edit]] = {}
    for code, changed in records.items():
        edits |= _edits_by_id(changed, load(preset, code), skip, workers, progress)
    return [
        revision._replace(
            differences=[_judged(own, edits.get(own.id)) for own in revision.differences]
        )
        for revision in revisions
    ]


def _without_partner(
    old: Path, new: Path, settings: Settings, skip: bool
) -> Iterator[tuple[str, Comparison]]:
    """A file that only one of two folders has was removed or added whole."""
    if not (os.path.isdir(old) and os.path.isdir(new)):
        return
    with warnings.catch_warnings(action="ignore", category=AligncomboWarning):  # given already
        paired = {path for _, *both in partners(old, new) for path in both}
    for folder in (old, new):
        for name, path in files_in(folder).items():
            if path in paired:
                continue
            try:
                prose = read_prose(path, settings.encoding)
            except AligncomboError as error:
                if not skip:
                    raise AligncomboError(f"{error}; or pass --on-error skip") from None
                warn(f"{error}; skipped")
                continue
            lang = settings.lang or one_language_of([prose.text])
            document, nothing = split_document(prose, settings.split, lang), Document("", (), lang)
            sides = (document, nothing) if folder is old else (nothing, document)
            yield name, Comparison(*sides, ())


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
