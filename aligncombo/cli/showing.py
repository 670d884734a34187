"""What `view` and `annotate` share: reading the pairs, and aligning those that need it."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from aligncombo.cli.file_options import LinkFiles
from aligncombo.cli.model_options import Aligning
from aligncombo.cli.running import Running
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record

if TYPE_CHECKING:
    from aligncombo.alignment.inspection import Inspected

MAX_PAIRS = 20_000


def read_pairs(inputs: list[str], files: LinkFiles, aligning: Aligning) -> list[Record]:
    from aligncombo.formats.editor_rows import with_draft_links

    records = list(islice(files.records(inputs, aligning.spaced, drafts=True), MAX_PAIRS + 1))
    if len(records) > MAX_PAIRS:
        raise AligncomboError(f"a page holds up to {MAX_PAIRS:,} pairs; split the input")
    return list(map(with_draft_links, records))


def annotated(records: Sequence[Record]) -> dict[int, Record]:
    """The pairs that a person has worked on, by their places."""
    from aligncombo.formats.editor_rows import is_from_editor

    return {k: record for k, record in enumerate(records) if is_from_editor(record)}


def inspected(
    records: Sequence[Record],
    kept: Mapping[int, Record],
    aligning: Aligning,
    files: LinkFiles,
    running: Running,
    skip: bool,
) -> "list[Inspected]":
    """Given links stay unless a model is named. The pairs in `kept` stay even then."""
    from aligncombo.alignment.inspection import as_stored, inspect
    from aligncombo.report.progress import progress

    if not aligning.is_needed(all(record.alignment for record in records)):
        running.refuse("on given links")
    if not aligning.names_aligner:
        kept = {**{k: record for k, record in enumerate(records) if record.alignment}, **kept}
    pairs = {k: as_stored(record.checked()) for k, record in kept.items()}
    if places := [k for k in range(len(records)) if k not in kept]:
        with aligning.loaded(records, files.encoding, skip) as (pipeline, _):
            found = inspect(pipeline, [records[k] for k in places], running.workers, skip)
            pairs |= zip(places, progress(found, "Aligning", len(places)), strict=True)
    return [pairs[k] for k in range(len(records))]
