"""Which column of a TSV or CSV file holds what: from its header, or else from its cells."""

from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from aligncombo.core.errors import AligncomboError, excerpt, warn
from aligncombo.core.labels import looks_like_label
from aligncombo.formats.common import looks_like_links
from aligncombo.formats.delimited import SEPARATORS, Row, guess_separator, head_rows
from aligncombo.formats.files import Input
from aligncombo.formats.headers import (
    holds_labels,
    is_code,
    is_known_name,
    looks_like_header,
    mean_words,
    named_roles,
    plain_name,
)

_MAX_TITLES = 10


@dataclass(frozen=True)
class Layout:
    """`roles` has source and target, or id and text for groups. Rows start after line `skip`."""

    separator: str
    roles: dict[str, int]
    width: int
    skip: int = 0
    titles: tuple[int, ...] = ()
    header: tuple[str, ...] = ()


def find_layout(
    source: Input,
    columns: str | None,
    separator: str | None = None,
    labelled: bool = False,
    no_header: bool = False,
) -> Layout | None:
    """None where the file has one column. If `labelled`, a third chosen column is the label."""
    chosen = _parse_columns(columns, "label" if labelled else "links")
    for mark in () if no_header else separator or SEPARATORS:
        rows = head_rows(source, mark)
        for k, (number, cells) in enumerate(rows[:_MAX_TITLES]):
            body = [row for _, row in rows[k + 1 :]]
            if roles := _named(cells, body, chosen):
                if not chosen:
                    _refuse_labels(source, rows[k], body, roles)
                titles = tuple(line for line, _ in rows[:k])
                return Layout(mark, roles, len(cells), number, titles, tuple(cells))
    if not all(map(str.isdecimal, chosen.values())):
        raise AligncomboError(
            f"{source.name}: no header names the columns {columns!r}; "
            f"the first line is {excerpt(''.join(source.sample[:1]))}"
        )
    separator = separator or guess_separator(source)
    return _unnamed(source, separator, chosen, no_header) if separator else None


def _unnamed(
    source: Input, separator: str, chosen: dict[str, str], no_header: bool
) -> Layout | None:
    """The layout of a file with no header, or with one whose names we don't know."""
    rows = head_rows(source, separator)
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    if not widths:
        return None
    width = widths.most_common(1)[0][0]
    titles, header = ([], None) if no_header else _above_the_pairs(rows)
    skip = header[0] if header else max(titles, default=0)
    body = [row for row in rows if row[0] > skip and len(row[1]) == width]
    if header:
        line, names = header
        if not chosen and all(map(is_known_name, names)):
            raise source.error(
                line,
                f"the header has {excerpt(', '.join(names))}, but not both a source and a target; "
                "add the missing column, or choose the two sentences, as in --columns 1,2",
            )
        warn(f"{source.at(line)}: taken as a header; if it is a pair, pass --no-header")
        body = [row for row in body if row[1] != names] or [header]
    roles = _numbered(chosen) if chosen else _from_cells(body or rows[-1:], source)
    return Layout(separator, roles, width, skip, tuple(titles), tuple(header[1] if header else ()))


def _above_the_pairs(rows: list[Row]) -> tuple[list[int], Row | None]:
    """The lines of the titles, and the header."""
    lonely = list(takewhile(lambda row: not "".join(row[1][1:]).strip(), rows[:_MAX_TITLES]))
    if len(lonely) < len(rows):
        first, *body = rows[len(lonely) :]
        names = first[1]
        if all(map(is_known_name, names)) or looks_like_header(names, [row for _, row in body]):
            return [line for line, _ in lonely], first
    return [line for line, _ in takewhile(_is_title, lonely[: len(rows) - 1])], None


def _is_title(row: Row) -> bool:
    """A spreadsheet pads a title with empty cells, so that it looks like a pair with no target."""
    text, *padding = row[1]
    return not padding or (text[:1].isupper() and not text.strip().endswith((".", "?", "!")))


def _parse_columns(columns: str | None, third: str) -> dict[str, str]:
    chosen = [plain_name(name) for name in columns.split(",")] if columns else []
    if chosen and (len(chosen) not in (2, 3) or "0" in chosen):
        raise AligncomboError(
            "--columns takes the source, the target and, for gold, the links or the label: "
            "names from the header, or numbers from 1, as in --columns 2,3"
        )
    return dict(zip(("source", "target", third), chosen, strict=False))


def _numbered(chosen: dict[str, str]) -> dict[str, int]:
    return {role: int(number) - 1 for role, number in chosen.items()}


def _named(cells: list[str], body: list[list[str]], chosen: dict[str, str]) -> dict[str, int]:
    """The roles, if the row is a header that names the sentences."""
    roles, names = named_roles(cells, body), [plain_name(cell) for cell in cells]
    if not all(map(str.isdecimal, chosen.values())):
        if not set(chosen.values()) <= set(names):
            return {}
        return roles | {role: names.index(name) for role, name in chosen.items()}
    if roles.keys() >= {"source", "target"} or roles.keys() >= {"id", "text"}:
        return roles | _numbered(chosen)
    return {}


def _refuse_labels(
    source: Input, header: Row, body: list[list[str]], roles: dict[str, int]
) -> None:
    line, names = header
    others = [k for k in range(len(names)) if k not in roles.values()]
    for column in (roles[side] for side in ("source", "target") if side in roles):
        if holds_labels(body, column) and any(mean_words(body, k) >= 3 for k in others):
            raise source.error(
                line,
                f"the column {excerpt(names[column])} seems to hold labels, not sentences; choose "
                f"two of {excerpt(', '.join(names))}, as in --columns 1,2",
            )


def _from_cells(rows: list[Row], source: Input) -> dict[str, int]:
    cells = [
        [cell.strip() for cell in column] for column in zip(*(r for _, r in rows), strict=True)
    ]
    filled = [k for k, column in enumerate(cells) if any(column)]
    if max(filled) <= 1:
        return {"id": 0, "text": 1} if _are_wordings(*cells[:2]) else {"source": 0, "target": 1}
    links = [k for k in filled if k > 1 and all(map(looks_like_links, cells[k]))]
    codes = [k for k in filled if all(map(is_code, cells[k]))]
    labels = [k for k in filled if 2 * sum(map(looks_like_label, cells[k])) >= len(rows)]
    # The numbers of the first rows look like labels too.
    labels = [k for k in labels if k or len(labels) == 1]
    codes = [k for k in codes if k not in labels or len(set(cells[k])) == len(rows)]
    texts = [k for k in filled if k not in links + codes + labels]
    if len(texts) == 3 and texts[0] == 0 and _are_labels(cells[0], cells[1]):
        texts, codes = texts[1:], [0]
    if len(texts) != 2:
        raise source.error(
            rows[0][0],
            f"{len(cells)} columns and no header that names two of them source and target; "
            "add one, or choose the two sentences, as in --columns 1,2",
        )
    roles = dict(zip(("source", "target", "links", "possible"), texts + links, strict=False))
    roles |= {"label": labels[0]} if len(labels) == 1 else {}
    return roles | ({"id": 0} if 0 in codes else {})


def _are_labels(first: list[str], second: list[str]) -> bool:
    return not any(" " in cell for cell in first) and all(" " in cell for cell in second)


def _are_wordings(first: list[str], second: list[str]) -> bool:
    repeated = len(set(first)) < len(first)
    if all(map(is_code, first)):
        return repeated or 2 * sum(cell.count(" ") > 1 for cell in second) > len(second)
    return repeated and all(first) and _are_labels(first, second)
