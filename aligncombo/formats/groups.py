"""Groups of wordings, expanded to all their pairs."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import combinations, groupby

from aligncombo.core.errors import AligncomboError, warn
from aligncombo.core.records import Record, Text
from aligncombo.formats.columns import fields
from aligncombo.formats.files import Input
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
        yield Record(f"{name}:{i}-{j}", source, target, where=where, group=name)


def read(sources: Iterable[tuple[Input, Layout]]) -> Iterator[Record]:
    """Join rows of an id and a wording on the id, within and across files."""
    # A nameless SQLite database spills to disk, so the files may outgrow memory.
    with closing(sqlite3.connect("")) as db:
        db.execute("CREATE TABLE wordings (name, text, place)")
        for source, layout in sources:
            db.executemany("INSERT INTO wordings VALUES (?, ?, ?)", _wordings(source, layout))
        found = db.execute(
            "SELECT name, text, place FROM wordings "
            "ORDER BY min(rowid) OVER (PARTITION BY name), rowid"
        )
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


def _wordings(source: Input, layout: Layout) -> Iterator[tuple[str, str, str]]:
    for number, row, problem in fields(source, layout):
        if problem or not row["id"]:
            raise source.error(
                number, problem or "the id is empty; give each wording its group's id"
            )
        yield row["id"], row["text"], source.at(number)


def by_source(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Each source's pairs, wherever they stand. In a group, the first wording is the source."""
    found: dict[tuple[str | None, Text], list[Record]] = {}
    for record in records:
        name = re.fullmatch(r"(.*):(\d+)-\d+", record.id)
        if not (name and name[1] == record.group and name[2] != "1"):
            found.setdefault((record.group, record.source), []).append(record)
    return iter(found.values())
