"""`diff`: pairs two versions' sentences, then finds the edits in each pair that differs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from aligncombo.alignment.choosing import Chosen
from aligncombo.alignment.glossary import GlossarySource
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.sentence_matching.matching import Match
from aligncombo.core.edits import THRESHOLD
from aligncombo.core.records import Record
from aligncombo.core.rows import Row
from aligncombo.documents.comparing import (
    Comparison,
    Settings,
    check_threshold,
    checked_settings,
    encoder_for,
    match_texts,
)
from aligncombo.documents.diff_order import Places, reading_order
from aligncombo.documents.differences import Difference, Revision
from aligncombo.documents.placing import Placing, place_sentences
from aligncombo.documents.reading import Reader, Version, Versions
from aligncombo.documents.verdicts import Verdict, Verdicts
from aligncombo.plugin.registry import Extra
from aligncombo.runtime.batches import OnError, Progress, silently
from aligncombo.runtime.workers import Workers
from aligncombo.storage.files import PathLike

_HERE = Workers()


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
    threshold: float = THRESHOLD,
    encoding: str | None = None,
    on_error: OnError = "fail",
    jobs: int = 1,
    scheduler: str | None = None,
) -> list[Difference]:
    """Say which sentences were kept, reworded, changed in meaning, added, removed or moved.

    A version is a file, a folder, a text or a list of sentences. Each sentence of either is in
    exactly one `Difference`, and those come in the new version's order. A pair is `reworded` if
    its `same_meaning` is at least `threshold`. `model`, `plugins`, `glossary` and `trust` choose
    the aligner, as in `load`.
    """
    chosen = Chosen(model, plugins, glossary, trust)
    settings = checked_settings(lang, preset, split, encoding, on_error, None, chosen)
    revisions = revise(old, new, settings, Workers(jobs, scheduler), threshold=threshold)
    return [difference for revision in revisions for difference in revision.differences]


def revise(
    old: Version,
    new: Version,
    settings: Settings,
    workers: Workers,
    progress: Progress = silently,
    threshold: float = THRESHOLD,
    without: Path | None = None,
) -> list[Revision]:
    """`without` is a file of the folders that is not compared."""
    check_threshold(threshold)
    ids = map(str, count(1))
    revisions, verdicts = [], dict[str, Verdict]()
    for both, placing in _placed(old, new, settings, workers, progress, without):
        verdict_of, listed = Verdicts(both.old, both.new, placing), []
        for places in reading_order(Comparison(both.old, both.new, placing.matches)):
            listed.append(_difference(next(ids), both, placing, places))
            if places.source and places.target:
                verdicts[listed[-1].id] = verdict_of(Match(places.source, places.target, 1))
        revisions.append(Revision(both, placing, listed))
    _ask_the_judge(revisions, verdicts, settings, workers, progress)
    return [
        revision._replace(
            differences=[
                _judged(own, verdicts[own.id], threshold) if own.id in verdicts else own
                for own in revision.differences
            ]
        )
        for revision in revisions
    ]


def _placed(
    old: Version,
    new: Version,
    settings: Settings,
    workers: Workers,
    progress: Progress,
    without: Path | None,
) -> Iterator[tuple[Versions, Placing]]:
    reader = Reader(settings.lang, settings.split, settings.encoding)
    if folders := reader.folders(old, new):
        documents = reader.all_files(*folders, without, progress)
        yield from workers.map(partial(_place, settings), documents)
    else:
        yield _place(settings, reader.documents(old, new), workers, progress)


def _place(
    settings: Settings, both: Versions, workers: Workers = _HERE, progress: Progress = silently
) -> tuple[Versions, Placing]:
    lang = both.old.lang
    encode = encoder_for(settings, lang, workers, progress)
    match = partial(match_texts, settings, lang, encode, is_strict=True)
    encode_a_few = encoder_for(settings, lang, _HERE, silently)
    return both, place_sentences(both.old, both.new, match, encode_a_few)


def _difference(number: str, both: Versions, placing: Placing, places: Places) -> Difference:
    """A pair counts as changed until its verdict says otherwise."""
    source, target, score, moved = places
    old_outline, new_outline = placing.outlines
    is_displaced = bool(target) and source in placing.displaced
    before = None
    if is_displaced or not target:
        before = old_outline.where(both.old.sentences[source[0]].block)
    where = new_outline.where(both.new.sentences[target[0]].block) if target else before
    return Difference(
        id=number,
        source=both.old.passage(source) or None,
        target=both.new.passage(target) or None,
        score=score,
        source_places=tuple(source) or None,
        target_places=tuple(target) or None,
        document=both.name,
        source_chars=both.old.chars(source) if source else None,
        target_chars=both.new.chars(target) if target else None,
        status="changed" if source and target else "removed" if source else "added",
        moved=moved,
        where=where or "",
        where_before=before if is_displaced else None,
    )


def _ask_the_judge(
    revisions: Sequence[Revision],
    verdicts: Mapping[str, Verdict],
    settings: Settings,
    workers: Workers,
    progress: Progress,
) -> None:
    asked = defaultdict[str, list[Record]](list)
    for own in (difference for revision in revisions for difference in revision.differences):
        if (verdict := verdicts.get(own.id)) and verdict.question:
            origin = f"{own.document or 'the text'}, sentence {min(own.source_places or [0]) + 1}"
            asked[verdict.lang].append(Record(own.id, *verdict.question, Row(origin)))
    for lang, records in asked.items():
        results = settings.pipeline(lang).align_all(
            records,
            workers.jobs,
            scheduler=workers.scheduler,
            on_error="skip" if settings.skip else "fail",
            edits=True,
        )
        counted = progress(results, "Aligning", len(records), "pairs")
        edits = {result.id: result.edits or [] for result in counted if result.source}
        for record in records:
            verdicts[record.id].answer(edits.get(record.id))


def _judged(difference: Difference, verdict: Verdict, threshold: float) -> Difference:
    edits = verdict.final_edits()
    least = min((edit.same_meaning for edit in edits), default=1.0)
    if verdict.is_change or least < threshold:
        status = "changed"
    else:
        status = "same" if verdict.source == verdict.target and not verdict.notes else "reworded"
    return replace(
        difference,
        status=status,
        edits=edits,
        same_meaning=0.0 if verdict.is_change else least,
        note="; ".join(verdict.notes) or None,
        _threshold=threshold,
    )
