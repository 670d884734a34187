"""What becomes of a pair that both the gold and an input have work on."""

from collections.abc import Iterable
from typing import Any

from aligncombo.core.records import Record
from aligncombo.formats.editor_rows import (
    REPLACES_KEY,
    Work,
    annotators,
    as_annotators,
    file_of,
    is_open_dispute,
    other_keys,
    replaced,
    revision,
    with_work,
    work_on,
)


def merged(saved: Record, brought: Record) -> Record | None:
    """The later of the two, or None where neither is known to come from the other."""
    if revision(brought) in replaced(saved):
        return saved
    if is_open_dispute(brought) and annotators(brought) == annotators(saved):
        return saved
    ours, theirs = work_on(saved), work_on(brought)
    is_only_reviewed = ours | {"reviewed": True} == theirs != ours
    if revision(saved) in replaced(brought) or is_only_reviewed:
        keys = other_keys(brought) | other_keys(saved)
        return replacing(with_work(saved, theirs, **keys), [revision(saved), revision(brought)])
    is_same = ours | {"reviewed": theirs["reviewed"]} == theirs
    return saved if is_same and not is_open_dispute(brought) else None


def replacing(record: Record, revisions: Iterable[str]) -> Record:
    every = list(dict.fromkeys([*replaced(record), *revisions]))
    return with_work(record, work_on(record), **{REPLACES_KEY: every}) if every else record


def as_dispute(saved: Record, name: str, rivals: Iterable[Record]) -> Record:
    """A draft of the saved links that lists each version, so that saving it loses none."""
    versions: dict[str, Work] = annotators(saved)
    named = [(name, work_on(saved))]
    for rival in rivals:
        if is_open_dispute(rival):
            named += annotators(rival).items()
        else:
            named.append((file_of(rival), work_on(rival)))
    for own_name, work in named:
        while own_name in versions:
            own_name += "′"
        versions[own_name] = work
    keys: dict[str, Any] = {"annotators": as_annotators(versions)}
    return with_work(saved, work_on(saved) | {"reviewed": False}, **keys)
