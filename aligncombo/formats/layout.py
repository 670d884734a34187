"""Which column of a sheet holds what: from its header, or else from its cells."""

import shlex
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from aligncombo.core.errors import AligncomboError, excerpt, warn
from aligncombo.core.labels import looks_like_label
from aligncombo.formats.common import looks_like_links
from aligncombo.formats.delimited import SEPARATORS
from aligncombo.formats.headers import (
    classifies,
    holds_labels,
    holds_results,
    is_code,
    is_known_name,
    looks_like_header,
    mean_words,
    named_roles,
    names_wordings,
    plain_name,
    stands_out,
)
from aligncombo.formats.opening import Opened, likeliest_sheet, possible_sheets
from aligncombo.formats.sheets import Cells, Sheet

_MAX_TITLES = 10


@dataclass(frozen=True)
class Layout:
    """`roles` has source and target, or id and text for groups. Rows start after line `skip`."""

    sheet: Sheet
    roles: dict[str, int]
    width: int
    skip: int = 0
    titles: tuple[int, ...] = ()
    header: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        """A name for each column, and none twice. Empty cells at the header's end name none."""
        last = max([*self.roles.values(), *(k for k, name in enumerate(self.header) if name)])
        given = dict(enumerate(self.header)) or {k: role for role, k in self.roles.items()}
        names: list[str] = []
        for k in range(last + 1):
            name = given.get(k, "").strip() or f"column_{k + 1}"
            names.append(f"{name}_{k + 1}" if name in names else name)
        return names


def find_layout(
    source: Opened, chosen: dict[str, str], separator: str | None = None, no_header: bool = False
) -> Layout | None:
    """None where the file has one column. `chosen` gives roles their columns' names or numbers."""
    chosen = {role: plain_name(name) for role, name in chosen.items()}
    sheets = possible_sheets(source, separator or SEPARATORS)
    for sheet in [] if no_header else sheets:
        rows = sheet.head
        for k, (number, cells) in enumerate(rows[: 1 if sheet.types else _MAX_TITLES]):
            body = [row for _, row in rows[k + 1 :]]
            if roles := _named(cells, body, chosen):
                if "source" not in chosen:
                    _refuse_labels(sheet, rows[k], body, roles)
                titles = tuple(line for line, _ in rows[:k])
                return Layout(sheet, roles, len(cells), number, titles, tuple(cells))
    if named := [name for role, name in chosen.items() if role != "id" and not name.isdecimal()]:
        raise no_such_columns(sheets[0], named)
    likeliest = sheets[0] if separator else likeliest_sheet(source)
    return _unnamed(likeliest, chosen, no_header) if likeliest else None


def no_such_columns(sheet: Sheet, names: list[str]) -> AligncomboError:
    first = (sheet.separator or ", ").join(sheet.head[0][1]) if sheet.head else ""
    return AligncomboError(
        f"{sheet.name}: no header names the columns {','.join(names)!r}; "
        f"the first {sheet.unit} is {excerpt(first, 200)}"
    )


def _unnamed(sheet: Sheet, chosen: dict[str, str], no_header: bool) -> Layout | None:
    """The layout of a file with no header, or with one whose names we don't know."""
    rows = sheet.head
    if not sheet.separator:  # a workbook's rows end at their last filled cell
        widest = max(len(cells) for _, cells in rows)
        rows = [(number, cells + [""] * (widest - len(cells))) for number, cells in rows]
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    if not widths:
        return None
    width = widths.most_common(1)[0][0]
    titles: list[int] = []
    header = rows[0] if sheet.types else None
    if not no_header and not header:
        titles, header = _above_the_pairs(rows)
    skip, names = header or (max(titles, default=0), [])
    body = [row for row in rows if row[0] > skip and len(row[1]) == width and row[1] != names]
    if width == 2 and not chosen and not named_roles(names, []).keys() & {"source", "target"}:
        _refuse_classes(sheet, names, body)
    if names and "source" not in chosen and all(map(is_known_name, names)):
        raise sheet.error(
            skip,
            f"the header has {excerpt(', '.join(names))}, but not both a source and a target; "
            "add the missing column, or choose the two sentences, as in --columns 1,2",
        )
    if names and not sheet.types:
        warn(f"{sheet.at(skip)}: taken as a header; if it is a pair, pass --no-header")
    elif not names and not no_header and body and _may_be_header(body):
        warn(
            f"{sheet.at(body[0][0])}: taken as a pair; if it is a header, name its columns, "
            f"as in --columns {shlex.quote(','.join(body[0][1][:2]))}"
        )
    if (given := chosen_columns(chosen, names)) is None:
        raise no_such_columns(sheet, [chosen["id"]])
    roles = given if "source" in given else _from_cells(body or rows[-1:], sheet, names) | given
    if width > 2 and not chosen and roles.keys() >= {"source", "target"}:
        _refuse_classes(sheet, names, body, (roles["source"], roles["target"]))
    return Layout(sheet, roles, width, skip, tuple(titles), tuple(names))


def _may_be_header(rows: list[Cells]) -> bool:
    first, *body = (cells for _, cells in rows)
    is_words = all(len(cell.split()) == 1 for cell in first)
    return is_words and mean_words(body, 0) >= 4 and stands_out(first, body)


def _refuse_classes(
    sheet: Sheet, names: list[str], rows: list[Cells], sides: tuple[int, int] = (0, 1)
) -> None:
    """A text and its class are no pair. A class that comes first may be a group's id."""
    body = [cells for _, cells in rows]
    if not body or _are_wordings(*([row[k].strip() for row in body] for k in sides)):
        return
    header = names if len(names) > max(sides) else []
    for classes, texts in (sides[::-1], sides):
        if classifies(header, body, classes, texts):
            both = [(header and header[k].strip()) or str(k + 1) for k in (classes, texts)]
            raise sheet.error(
                rows[0][0],
                f"the column {excerpt(both[0])} holds labels, such as {excerpt(body[0][classes])}, "
                "and not paraphrases; if the texts under one label mean the same, pass "
                f"--input-format groups --columns {shlex.quote(','.join(both))}; or run "
                "`aligncombo pair` on the texts; or, if each row is a pair, pass "
                f"--columns {sides[0] + 1},{sides[1] + 1}",
            )


def _above_the_pairs(rows: list[Cells]) -> tuple[list[int], Cells | None]:
    """The lines of the titles, and the header."""
    lonely = list(takewhile(lambda row: not "".join(row[1][1:]).strip(), rows[:_MAX_TITLES]))
    if len(lonely) < len(rows):
        first, *body = rows[len(lonely) :]
        names = first[1]
        if all(map(is_known_name, names)) or looks_like_header(names, [row for _, row in body]):
            return [line for line, _ in lonely], first
    return [line for line, _ in takewhile(_is_title, lonely[: len(rows) - 1])], None


def _is_title(row: Cells) -> bool:
    """A spreadsheet pads a title with empty cells, so that it looks like a pair with no target."""
    text, *padding = row[1]
    return not padding or (text[:1].isupper() and not text.strip().endswith((".", "?", "!")))


def chosen_columns(chosen: dict[str, str], header: list[str]) -> dict[str, int] | None:
    """The chosen columns' places, or None if the header lacks one."""
    names = [plain_name(cell) for cell in header]
    if all(map(str.isdecimal, chosen.values())):
        return {role: int(number) - 1 for role, number in chosen.items()}
    found = {}
    for role, name in chosen.items():
        if name not in names and not name.isdecimal():
            return None
        found[role] = names.index(name) if name in names else int(name) - 1
    return found


def _named(cells: list[str], body: list[list[str]], chosen: dict[str, str]) -> dict[str, int]:
    """The roles, if the row is a header that names the sentences."""
    roles, given = named_roles(cells, body), chosen_columns(chosen, cells)
    if given is None:
        return {}
    if holds_results(cells):
        roles.pop("links", None)
    by_name = not chosen.get("source", "1").isdecimal()
    known = roles.keys() | given.keys() & {"id"}
    return (
        roles | given if by_name or known >= {"source", "target"} or known >= {"id", "text"} else {}
    )


def _refuse_labels(
    sheet: Sheet, header: Cells, body: list[list[str]], roles: dict[str, int]
) -> None:
    line, names = header
    others = [k for k in range(len(names)) if k not in roles.values()]
    for column in (roles[side] for side in ("source", "target") if side in roles):
        if holds_labels(body, column) and any(mean_words(body, k) >= 3 for k in others):
            raise sheet.error(
                line,
                f"the column {excerpt(names[column])} seems to hold labels, not sentences; choose "
                f"two of {excerpt(', '.join(names))}, as in --columns 1,2",
            )


def _from_cells(rows: list[Cells], sheet: Sheet, names: list[str]) -> dict[str, int]:
    cells = [
        [cell.strip() for cell in column] for column in zip(*(r for _, r in rows), strict=True)
    ]
    filled = [k for k, column in enumerate(cells) if any(column)]
    if max(filled, default=0) <= 1:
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
    if len(texts) > 2:  # as in `Abbreviation,Meaning,Remarks`
        texts = [k for k in texts if k < len(names) and names_wordings(names[k])]
    if len(texts) != 2:
        raise sheet.error(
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
