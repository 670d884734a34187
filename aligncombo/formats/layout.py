"""Which column of a sheet holds what: from its header, or else from its cells."""

import shlex
from collections import Counter
from collections.abc import Sequence
from itertools import product
from statistics import fmean
from typing import NamedTuple

from aligncombo.core.errors import AligncomboError, excerpt, warn
from aligncombo.core.labels import looks_like_label
from aligncombo.formats.common import looks_like_links
from aligncombo.formats.delimited import SEPARATORS
from aligncombo.formats.headers import (
    Column,
    Headed,
    columns_of,
    find_header,
    guess_header,
    is_code,
    is_name,
    looks_like_header,
    stands_above_sentences,
)
from aligncombo.formats.names import CLASS, NUMBERED, WORDING, is_one_of, plain_name, role_of
from aligncombo.formats.opening import Opened, likeliest_sheet, possible_sheets
from aligncombo.formats.sheets import Sheet

_SIDES = ("source", "target")
_CHOOSE = "choose the two sentences, as in --columns 1,2"


class Layout(NamedTuple):
    """`roles` has the places of source and target, or of id and text for groups."""

    headed: Headed
    roles: dict[str, int]
    width: int


def find_layout(
    source: Opened, chosen: dict[str, str], separator: str | None = None, no_header: bool = False
) -> Layout | None:
    """None where the file has one column. `chosen` gives roles their columns' names or numbers."""
    sheets = possible_sheets(source, separator or SEPARATORS)
    if not no_header and (headed := find_header(sheets, lambda row: _named(row, chosen))):
        layout = Layout(headed, _named(headed, chosen), len(headed.names))
        if "source" not in chosen:
            _refuse_labels(layout)
        return layout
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


def chosen_columns(chosen: dict[str, str], header: Sequence[str]) -> dict[str, int] | None:
    """The chosen columns' places, or None if the header lacks one."""
    by_number = all(map(str.isdecimal, chosen.values()))
    names = [] if by_number else list(map(plain_name, header))
    found = {}
    for role, name in chosen.items():
        if plain_name(name) in names:
            found[role] = names.index(plain_name(name))
        elif name.isdecimal():
            found[role] = int(name) - 1
        else:
            return None
    return found


def mean_words(column: Column) -> float:
    return fmean([len(cell.split()) for cell in column if cell] or [0])


def _named(headed: Headed, chosen: dict[str, str]) -> dict[str, int]:
    """The roles, if the row is a header that names the sentences."""
    given = chosen_columns(chosen, headed.names)
    if given is None:
        return {}
    roles = named_roles(headed.names) | _sentences(headed)
    if "\nlinks\nscore\nphrases\n" in "\n".join(["", *headed.names, ""]):
        del roles["links"]  # our results beside raw text: they count tokens that it lacks
    by_name = not chosen.get("source", "1").isdecimal()
    known = roles.keys() | (given.keys() & {"id"})
    return roles | given if by_name or known >= set(_SIDES) or known >= {"id", "text"} else {}


def named_roles(names: Sequence[str]) -> dict[str, int]:
    """The first column of each role that a header names."""
    roles: dict[str, int] = {}
    for k, name in enumerate(names):
        if plain_name(name) == "labeltext":  # corpora number their classes in different ways
            roles["label"] = k
        elif role := role_of(name):
            roles.setdefault(role, k)
    return roles


def _sentences(headed: Headed) -> dict[str, int]:
    """`source` and `target` may hold where a row came from and its class, beside the sentences."""
    roles = list(map(role_of, headed.names))
    places = [[k for k, role in enumerate(roles) if role in (side, "text")] for side in _SIDES]
    rivals = [(a, b) for a, b in product(*places) if {roles[a], roles[b]} != {"text"}]
    if not rivals:
        return {}
    sizes = list(map(mean_words, columns_of(headed.sample, len(roles))))

    def are_mates(sides: tuple[int, int]) -> bool:
        first, second = (bool(NUMBERED.fullmatch(plain_name(headed.names[k]))) for k in sides)
        return first == second and "text" not in (roles[k] for k in sides)

    best, *others = sorted(rivals, key=are_mates, reverse=True)
    for sides in others:
        size, rival_size = (min(sizes[k] for k in own) for own in (best, sides))
        if 0 < size < 4 and rival_size >= 2 * size:
            best = sides
    return dict(zip(_SIDES, best, strict=True))


def _refuse_labels(layout: Layout) -> None:
    """A column that is named as a side and holds single words, beside one that holds sentences."""
    (sheet, line, names), roles, width = layout
    columns = columns_of(layout.headed.sample, width)
    if all(mean_words(own) < 3 for k, own in enumerate(columns) if k not in roles.values()):
        return
    for k in (roles[side] for side in _SIDES if side in roles):
        are_labels = _is_repetitive(columns[k]) or all(map(looks_like_label, columns[k]))
        if are_labels and mean_words(columns[k]) == 1:
            raise sheet.error(
                line,
                f"the column {excerpt(names[k])} seems to hold labels, not sentences; among "
                f"{excerpt(', '.join(names))}, {_CHOOSE}",
            )


def _is_repetitive(column: Column) -> bool:
    return len(column) > 3 and 2 * len(set(column)) <= len(column)


def _unnamed(sheet: Sheet, chosen: dict[str, str], no_header: bool) -> Layout | None:
    """The layout of a file with no header, or with one whose names we don't know."""
    widths = Counter(len(cells) for _, cells in sheet.head if len(cells) > 1)
    if not widths:
        return None
    # A workbook's rows end at their last filled cell.
    width = widths.most_common(1)[0][0] if sheet.separator else max(widths)
    if sheet.types:
        headed = Headed(sheet, *sheet.head[0])
    else:
        headed = Headed(sheet) if no_header else guess_header(sheet, looks_like_header)
    names = headed.names
    rows = [row for row in headed.sample if len(row[1]) == width or not sheet.separator]
    columns = columns_of(rows or sheet.head[-1:], width)
    if (given := chosen_columns(chosen, names)) is None:
        raise no_such_columns(sheet, [chosen["id"]])
    roles = given if "source" in given else _from_cells(headed, columns) | given
    is_named_as_pair = width == 2 and named_roles(names).keys() & set(_SIDES)
    if rows and not chosen and "target" in roles and not is_named_as_pair:
        _refuse_classes(headed, columns, roles["source"], roles["target"])
    if names and "source" not in chosen and all(map(role_of, filter(str.strip, names))):
        raise sheet.error(
            headed.line,
            f"the header has {excerpt(', '.join(names))}, but not both a source and a target; "
            f"add the missing column, or {_CHOOSE}",
        )
    first = [column[0] for column in columns]
    if names and not sheet.types:
        warn(f"{sheet.at(headed.line)}: taken as a header; if it is a pair, pass --no-header")
    elif not names and not no_header and _may_be_header(first, [own[1:] for own in columns]):
        warn(
            f"{sheet.at(rows[0][0])}: taken as a pair; if it is a header, name its columns, "
            f"as in --columns {shlex.quote(','.join(first[:2]))}"
        )
    return Layout(headed, roles, width)


def _may_be_header(first: list[str], columns: list[Column]) -> bool:
    are_words = all(is_name(cell) and " " not in cell for cell in first)
    return are_words and mean_words(columns[0]) >= 4 and stands_above_sentences(first, columns)


def _refuse_classes(headed: Headed, columns: list[Column], source: int, target: int) -> None:
    """A text and its class are no pair. A class that comes first may be a group's id."""
    names = {k: name.strip() for k, name in enumerate(headed.names)}
    for classes, texts in ((target, source), (source, target)):
        cells = columns[classes]
        are_codes = 2 * sum("_" in cell and " " not in cell for cell in cells) > len(cells)
        size, text_size = mean_words(cells), mean_words(columns[texts])
        are_short = 0 < size <= 3 <= text_size and 2 * size <= text_size
        is_named = is_one_of(CLASS, names.get(classes, ""))
        if is_named or (are_short and (are_codes or _is_repetitive(cells))):
            both = [names.get(k) or str(k + 1) for k in (classes, texts)]
            raise headed.sheet.error(
                headed.sample[0][0],
                f"the column {excerpt(both[0])} holds labels, such as {excerpt(cells[0])}, "
                "and not paraphrases; to learn their synonyms, run `aligncombo table` with "
                f"--columns {shlex.quote(both[1])} --label {shlex.quote(both[0])}; "
                "if the texts under one label mean the same, pass "
                f"--input-format groups --columns {shlex.quote(','.join(both))}; or run "
                "`aligncombo pair` on the texts; or, if each row is a pair, pass "
                f"--columns {source + 1},{target + 1}",
            )


def _from_cells(headed: Headed, columns: list[Column]) -> dict[str, int]:
    filled = [k for k, column in enumerate(columns) if any(column)]
    if max(filled, default=0) <= 1:
        return {"id": 0, "text": 1} if _are_wordings(*columns[:2]) else {"source": 0, "target": 1}
    height = len(columns[0])
    links = [k for k in filled if k > 1 and all(map(looks_like_links, columns[k]))]
    codes = [k for k in filled if all(map(is_code, columns[k]))]
    labels = [k for k in filled if 2 * sum(map(looks_like_label, columns[k])) >= height]
    # The numbers of the first rows look like labels too.
    labels = [k for k in labels if k or len(labels) == 1]
    codes = [k for k in codes if k not in labels or len(set(columns[k])) == height]
    texts = [k for k in filled if k not in links + codes + labels]
    if len(texts) == 3 and texts[0] == 0 and _are_keys(*columns[:2]):
        texts, codes = texts[1:], [0]
    if len(texts) > 2:  # as in `Abbreviation,Meaning,Remarks`
        texts = [
            k for k, name in enumerate(headed.names) if k in texts and is_one_of(WORDING, name)
        ]
    if len(texts) != 2:
        raise headed.sheet.error(
            headed.sample[0][0] if headed.sample else headed.line,
            f"{len(columns)} columns and no header that names two of them source and target; "
            f"add one, or {_CHOOSE}",
        )
    roles = dict(zip(("source", "target", "links", "possible"), texts + links, strict=False))
    roles |= {"label": labels[0]} if len(labels) == 1 else {}
    return roles | ({"id": 0} if 0 in codes else {})


def _are_keys(first: Column, second: Column) -> bool:
    return not any(" " in cell for cell in first) and all(" " in cell for cell in second)


def _are_wordings(first: Column, second: Column) -> bool:
    """Whether the rows are an id and a wording, and no pairs."""
    repeated = len(set(first)) < len(first)
    if all(map(is_code, first)):
        return repeated or 2 * sum(cell.count(" ") > 1 for cell in second) > len(second)
    return repeated and all(first) and _are_keys(first, second)
