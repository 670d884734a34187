"""Groups of wordings, expanded to all their pairs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, groupby

from aligncombo.core.errors import AligncomboError, warn
from aligncombo.core.records import Record, Text
from aligncombo.core.rows import Row
from aligncombo.formats.columns import rows_of, text_in
from aligncombo.formats.layout import Layout

MAX_WORDINGS = 1000


def expand(name: str, wordings: Sequence[tuple[Text, str]]) -> Iterator[Record]:
    """Every pair of the wordings, each given with its place."""
    if len(wordings) > MAX_WORDINGS:
        raise AligncomboError(
            f"{wordings[0][1]}: the group {name!r} has {len(wordings):,} wordings, past the limit "
            f"of {MAX_WORDINGS:,}; split it, or pass --columns 1,2 if each row is a pair"
        )
    for (i, (source, first)), (j, (target, second)) in combinations(enumerate(wordings, 1), 2):
        where = first if first == second else f"{first} and {second}"
        yield Record(f"{name}:{i}-{j}", source, target, Row(where), group=name)


def read(layouts: Iterable[Layout]) -> Iterator[Record]:
    """Join rows of an id and a wording on the id, within and across files, which may be huge."""
    from aligncombo.formats.database import database, load, stream

    with database("200MB") as db:
        columns = dict.fromkeys(("name", "text", "place"), "VARCHAR")
        load(db, "wordings", columns, chain.from_iterable(map(_wordings, layouts)))
        found = stream(db, "FROM wordings ORDER BY min(rowid) OVER (PARTITION BY name), rowid")
        groups, lonely, first_lonely = 0, 0, ""
        for name, members in groupby(found, lambda row: row[0]):
            wordings = [row[1:] for row in members]
            groups += 1
            if len(wordings) == 1:
                lonely, first_lonely = lonely + 1, first_lonely or wordings[0][1]
            yield from expand(name, wordings)
    if lonely and lonely == groups:
        raise AligncomboError(
            f"{first_lonely}: the rows look like an id and a sentence, but no id comes twice; "
            "give a second file with the same ids, or pass --columns 1,2 if each row is a pair"
        )
    if lonely:
        warn(f"{lonely:,} ids have one wording and so no pair; the first is at {first_lonely}")


def _wordings(layout: Layout) -> Iterator[tuple[str, str, str]]:
    for row in rows_of(layout):
        if row.problem or not text_in(row, "id"):
            problem = row.problem or "the id is empty; give each wording its group's id"
            raise AligncomboError(f"{row.origin}: {problem}")
        yield text_in(row, "id"), text_in(row, "text"), row.origin


def by_source(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Each source's pairs, wherever they stand. In a group, the first wording is the source."""
    found: dict[tuple[str | None, Text], list[Record]] = {}
    for record in records:
        name = re.fullmatch(r"(.*):(\d+)-\d+", record.id)
        if not (name and name[1] == record.group and name[2] != "1"):
            found.setdefault((record.group, record.source), []).append(record)
    return iter(found.values())
