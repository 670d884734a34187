"""The rows that the editor writes. A row whose `reviewed` is false is a draft, and not gold."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, TypedDict

from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.core.spans import Link
from aligncombo.formats.objects import GOLD_VERSION, Objects

VERSION_KEY = "aligncombo_gold"
REPLACES_KEY = "aligncombo_replaces"
_OWN_KEYS = "id", "source", "target", "links", "possible", "reviewed", VERSION_KEY


class Work(TypedDict):
    """What an annotator decides of a pair. `links` holds the sure and the possible ones."""

    links: list[Link]
    possible: list[Link]
    reviewed: bool


def is_from_editor(record: Record) -> bool:
    return VERSION_KEY in record.row.columns and not record.row.problem


def is_draft(record: Record) -> bool:
    return is_from_editor(record) and record.row.columns.get("reviewed") is False


def work_on(record: Record) -> Work:
    reviewed = is_from_editor(record) and not is_draft(record)
    return Work(links=sorted(record.links), possible=sorted(record.possible), reviewed=reviewed)


def other_keys(record: Record) -> dict[str, Any]:
    """What goes back into the pair's row unchanged, beside the work."""
    if is_from_editor(record):
        return {key: cell for key, cell in record.row.columns.items() if key not in _OWN_KEYS}
    return {"group": record.group} if record.group else {}


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def revision(record: Record) -> str:
    """Names one state of a row's work, so that a later row can say that it replaces that one."""
    return digest([work_on(record), replaced(record)])


def replaced(record: Record) -> list[str]:
    """The revisions, in other files, that this row was made from or chosen over."""
    given = other_keys(record).get(REPLACES_KEY)
    return list(map(str, given)) if isinstance(given, list) else []


def file_of(record: Record) -> str:
    return record.place.rpartition(", ")[0]


def with_work(record: Record, work: Work, **more: Any) -> Record:
    """The pair as the editor would save it: its `row.columns` are the line to write."""
    pair = {"id": record.id, "source": list(record.source), "target": list(record.target)}
    row = {**pair, **work, VERSION_KEY: GOLD_VERSION, **other_keys(record), **more}
    return _linked(record, row)


def with_draft_links(record: Record) -> Record:
    """Readers give a draft no links, so that it cannot pass as gold. The editor needs them."""
    return _linked(record, record.row.columns) if is_draft(record) else record


def annotators(record: Record) -> dict[str, Work]:
    """Each annotator's links by name, in a row that `agreement --settle` found them to dispute."""
    given = other_keys(record).get("annotators")
    if not isinstance(given, dict) or not all(isinstance(own, dict) for own in given.values()):
        return {}
    pair = {"source": record.source, "target": record.target}
    return {name: work_on(_linked(record, own | pair)) for name, own in given.items()}


def is_open_dispute(record: Record) -> bool:
    return is_draft(record) and bool(annotators(record))


def as_annotators(by_name: Mapping[str, Work]) -> dict[str, Any]:
    """The cell that `annotators` reads."""
    return {
        name: {"links": work["links"], "possible": work["possible"]}
        for name, work in by_name.items()
    }


def _linked(record: Record, row: Mapping[str, Any]) -> Record:
    try:
        (found,) = Objects().records({**row, "reviewed": True}, record.place, 0)
    except ValueError as error:
        raise AligncomboError(f"{record.place}: {error}") from None
    found.id, found.row.columns = record.id, row
    return found.checked()
