"""A review sheet's marks and keys, and the sheet read as a table."""

import hashlib
from collections.abc import Iterator, Sequence

from aligncombo.core.entries import ACCEPTED, ADDS, REPLACES, Entry
from aligncombo.core.errors import excerpt
from aligncombo.formats.cells import cell_text
from aligncombo.formats.headers import Headed
from aligncombo.formats.sheets import REVIEW_KEY, plain_cell
from aligncombo.formats.tables.beside import Beside
from aligncombo.formats.tables.numbers import count, phrases, probability

KEY = REVIEW_KEY
KEY_SQL = "'k' || md5(least(source, target) || chr(9) || greatest(source, target))[:16]"
GONE = "no longer in the corpus"
OWN_GROUP, OWN_ONE_WAY, OWN_REPLACEMENT = "your rule", "your one-way rule", "your replacement"
"""What the column `status` says of a user's own rule, after `kept: `."""
DOUBTED = "the text speaks against it"
"""May follow that, after `; `."""
_ACCEPT = "accept accepted a yes y ok keep true 1 oui vrai ja wahr sí si verdadero"
_REJECT = "reject rejected r no n drop false 0 non faux nein falsch falso"
_MARKS = dict.fromkeys(_ACCEPT.split(), "accept") | dict.fromkeys(_REJECT.split(), "reject")
_TURNED = {"narrower": "broader", "broader": "narrower", "one way": "ambiguous"}


def meaning(mark: str) -> str:
    """`accept` or `reject`."""
    if mark.lower() not in _MARKS:
        raise ValueError(f"the mark {excerpt(mark)} is unclear; write accept or reject")
    return _MARKS[mark.lower()]


def key_of(source: str, target: str) -> str:
    """As `KEY_SQL`."""
    both = "\t".join(sorted((source, target)))
    return "k" + hashlib.md5(both.encode(), usedforsecurity=False).hexdigest()[:16]


def is_review(names: Sequence[str]) -> bool:
    """By its header. One who sends back a sheet may have deleted either column."""
    return plain_cell(KEY) in names or {"mark", "status"} <= set(names)


def read(headed: Headed, beside: Beside) -> Iterator[Entry]:
    """A row stands for both directions. All rows are read first, as a pair may stand twice."""
    beside.unread.append("its marks")
    sheet, names = headed.sheet, headed.names
    marks: dict[str, str] = {}
    rows = []
    for at, values in headed.rows():
        cells = list(zip(names, (cell_text(value).strip() for value in values), strict=False))
        row = dict.fromkeys(("source", "target"), "") | dict(cells)
        key = row.get(plain_cell(KEY), "").lower() or key_of(row["source"], row["target"])
        rows.append((at, key, row))
        try:
            for mark in (meaning(text) for name, text in cells if name == "mark" and text):
                if marks.setdefault(key, mark) != mark:
                    raise ValueError(
                        "an earlier row or column gives this entry another mark; remove one"
                    )
        except ValueError as error:
            raise sheet.error(at, str(error)) from None
    for at, key, row in rows:
        if marks.get(key) == "reject":
            beside.rejected.add(key)
            beside.left_out["rejected in review"] += 1
        elif key in marks or row.get("status") != GONE:
            try:
                yield from _entries(row, key, accepted=key in marks)
            except ValueError as error:
                raise sheet.error(at, str(error)) from None


def _entries(row: dict[str, str], key: str, accepted: bool) -> Iterator[Entry]:
    source, target = phrases(row["source"], row["target"])
    if key != key_of(source, target):
        raise ValueError(
            f"{excerpt(source)} and {excerpt(target)} are not the phrases that were written here, "
            "as when a spreadsheet makes a date of one; convert the table, with this sheet as "
            "--review, or clear the row's key to take them as they stand"
        )
    own = row.get("status", "").removeprefix("kept: ").removesuffix(f"; {DOUBTED}")
    rules = {OWN_GROUP: ADDS, OWN_ONE_WAY: ADDS, OWN_REPLACEMENT: REPLACES}
    entry = Entry(
        source,
        target,
        count=count(row["count"]) if row.get("count") else None,
        groups=count(row["groups"]) if row.get("groups") else None,
        kind=row.get("kind") or None,
        score=probability(row["score"]) if row.get("score") else None,
        rule=rules.get(own, ACCEPTED if accepted else None),
    )
    yield entry
    if own not in (OWN_ONE_WAY, OWN_REPLACEMENT):
        kind = _TURNED.get(entry.kind or "", entry.kind)
        yield entry._replace(source=target, target=source, kind=kind)
