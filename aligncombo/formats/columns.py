"""A pair in each row of a sheet, with an id and links if there are any."""

from collections.abc import Iterator

from aligncombo.core.errors import excerpt, warn
from aligncombo.core.records import Record, Text, split_tokens
from aligncombo.core.rows import Header, Row
from aligncombo.formats.cells import cell_text, is_tokens, typed_text
from aligncombo.formats.common import parse_two_fields
from aligncombo.formats.layout import Layout

_OPTIONAL = ("possible", "label")
_PADDING = " \u00a0"


def rows_of(layout: Layout) -> Iterator[Row]:
    """Each row with all its columns, by name."""
    headed, sheet, names = layout.headed, layout.headed.sheet, _names(layout)
    for number in headed.titles:
        warn(f"{sheet.at(number)}: taken as a title, not as a pair")
    roles = {role: names[k] for role, k in layout.roles.items()}
    header = Header(roles, dict(zip(names, sheet.types, strict=False)), bool(headed.names))
    needed = 1 + max(k for role, k in layout.roles.items() if role not in _OPTIONAL)
    for number, cells in headed.rows():
        problem = _problem(cells, needed, layout) if sheet.separator else ""
        padding = ["" if sheet.separator else None] * (len(names) - len(cells))
        columns = dict(zip(names, cells + padding, strict=False))
        for k, cell in enumerate(cells[len(names) :], len(names) + 1):
            if cell_text(cell).strip():
                columns[f"column_{k}"] = cell
        yield Row(sheet.at(number), columns, header, problem)


def _names(layout: Layout) -> list[str]:
    """A name for each column, and none twice. Empty cells at the header's end name none."""
    header = layout.headed.names
    last = max([*layout.roles.values(), *(k for k, name in enumerate(header) if name)])
    given = dict(enumerate(header)) or {k: role for role, k in layout.roles.items()}
    names: list[str] = []
    for k in range(last + 1):
        name = given.get(k, "").strip() or f"column_{k + 1}"
        names.append(f"{name}_{k + 1}" if name in names else name)
    return names


def _problem(cells: list[str], needed: int, layout: Layout) -> str:
    """In text, a stray or a missing separator would shift the cells."""
    if len(cells) >= needed and not any(map(str.strip, cells[layout.width :])):
        return ""
    separator = layout.headed.sheet.separator
    fix = "add the missing cell" if len(cells) < needed else "quote a cell that holds one"
    wanted = f"expected {max(needed, layout.width)} cells split by {separator!r}"
    return f"{wanted}, found {len(cells)} in {excerpt(separator.join(cells))}; {fix}"


def text_in(row: Row, role: str) -> str:
    return typed_text(row.cell(role)).strip(_PADDING) if role in row.header.roles else ""


def _sentence(row: Row, side: str) -> Text:
    """Beside links, a no-break space may be a token that they count."""
    cell = row.cell(side)
    padding = " " if "links" in row.header.roles else _PADDING
    return tuple(cell) if is_tokens(cell) else cell_text(cell).strip(padding)


def read(layout: Layout, base: int) -> Iterator[Record]:
    roles = layout.roles
    for row in rows_of(layout):
        if row.problem:
            yield Record("", "", "", row)
            continue
        source, target = _sentence(row, "source"), _sentence(row, "target")
        record = Record(text_in(row, "id"), source, target, row)
        record.label = text_in(row, "label") if "label" in roles else None
        if "links" in roles:
            record.source, record.target = split_tokens(source), split_tokens(target)
            links = text_in(row, "links"), text_in(row, "possible")
            record.alignment = parse_two_fields(*links, row.origin, base)
        yield record
