"""Which column of a TSV or CSV file holds what: from its header, or else from its cells."""

import re
from collections import Counter
from dataclasses import dataclass

from aligncombo.core.errors import AligncomboError, excerpt
from aligncombo.core.labels import looks_like_label
from aligncombo.formats.common import looks_like_links
from aligncombo.formats.delimited import SEPARATORS, Row, guess_separator, head_rows
from aligncombo.formats.files import Input

_TEXT = "(?:sentence|sent|s|text|texte|phrase|question|string|ref|reference|wording|version)"
_ROLES = {
    role: re.compile(pattern)
    for role, pattern in {
        "id": "id|pairid|idx|index|key|group|groupid|groupe|cluster|identifiant",
        "source": f"(?:source|src|original|left|premise|complex){_TEXT}?|{_TEXT}[1a]|1string",
        "target": (
            f"(?:target|tgt|trg|cible|paraphrase|right|hypothesis|candidate|simple|rewrite){_TEXT}?"
            f"|{_TEXT}[2b]|2string"
        ),
        "text": f"{_TEXT}|verse",
        "links": "links|liens|alignments?|sure|surealign|surelinks|gold",
        "label": "label|labeltext|goldlabel|quality|class|entailment|isduplicate|isparaphrase",
        "possible": "possible|possiblealign|possiblelinks",
    }.items()
}
_MAX_TITLES = 10


@dataclass(frozen=True)
class Layout:
    """`roles` has source and target, or id and text for groups. Rows start after line `skip`."""

    separator: str
    roles: dict[str, int]
    width: int
    skip: int = 0
    titles: tuple[int, ...] = ()


def find_layout(
    source: Input, columns: str | None, separator: str | None = None, labelled: bool = False
) -> Layout | None:
    """None where the file has one column. If `labelled`, a third chosen column is the label."""
    chosen = _parse_columns(columns, "label" if labelled else "links")
    for mark in separator or SEPARATORS:
        rows = head_rows(source, mark)
        for k, (number, cells) in enumerate(rows[:_MAX_TITLES]):
            if roles := _header(cells, chosen):
                return Layout(mark, roles, len(cells), number, tuple(n for n, _ in rows[:k]))
    if not all(map(str.isdecimal, chosen.values())):
        raise AligncomboError(
            f"{source.name}: no header names the columns {columns!r}; "
            f"the first line is {excerpt(''.join(source.sample[:1]))}"
        )
    if not (separator := separator or guess_separator(source)):
        return None
    rows = head_rows(source, separator)
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    if not widths:
        return None
    width = widths.most_common(1)[0][0]
    titles = tuple(number for number, cells in rows[:1] if len(cells) == 1)
    first, names = rows[len(titles)]
    if not chosen and all(any(p.fullmatch(_plain(n)) for p in _ROLES.values()) for n in names):
        raise source.error(
            first,
            f"the header has {excerpt(', '.join(names))}, but not both a source and a target; "
            "add the missing column, or choose the two sentences, as in --columns 1,2",
        )
    usual = [row for row in rows if len(row[1]) == width]
    roles = _numbered(chosen) if chosen else _from_cells(usual, source)
    return Layout(separator, roles, width, max(titles, default=0), titles)


def _parse_columns(columns: str | None, third: str) -> dict[str, str]:
    chosen = [_plain(name) for name in columns.split(",")] if columns else []
    if chosen and (len(chosen) not in (2, 3) or "0" in chosen):
        raise AligncomboError(
            "--columns takes the source, the target and, for gold, the links or the label: "
            "names from the header, or numbers from 1, as in --columns 2,3"
        )
    return dict(zip(("source", "target", third), chosen, strict=False))


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:100].lower())


def _numbered(chosen: dict[str, str]) -> dict[str, int]:
    return {role: int(number) - 1 for role, number in chosen.items()}


def _header(cells: list[str], chosen: dict[str, str]) -> dict[str, int] | None:
    names = [_plain(cell) for cell in cells]
    roles: dict[str, int] = {}
    for k, name in enumerate(names):
        for role, pattern in _ROLES.items():
            if pattern.fullmatch(name):
                roles.setdefault(role, k)
    if "labeltext" in names:  # corpora number their classes in different ways
        roles["label"] = names.index("labeltext")
    if "text" in roles and ("source" in roles) != ("target" in roles):
        roles["target" if "source" in roles else "source"] = roles["text"]
    if not all(map(str.isdecimal, chosen.values())):
        if not set(chosen.values()) <= set(names):
            return None
        return roles | {role: names.index(name) for role, name in chosen.items()}
    if roles.keys() >= {"source", "target"} or roles.keys() >= {"id", "text"}:
        return roles | _numbered(chosen)
    return None


def _from_cells(rows: list[Row], source: Input) -> dict[str, int]:
    cells = [
        [cell.strip() for cell in column] for column in zip(*(r for _, r in rows), strict=True)
    ]
    filled = [k for k, column in enumerate(cells) if any(column)]
    if len(filled) <= 2 and max(filled) <= 1:
        return {"id": 0, "text": 1} if _are_wordings(*cells[:2]) else {"source": 0, "target": 1}
    links = [k for k in filled if k > 1 and all(map(looks_like_links, cells[k]))]
    codes = [k for k in filled if all(map(_is_code, cells[k]))]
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


def _is_code(cell: str) -> bool:
    return len(cell) < 100 and " " not in cell and any(map(str.isdigit, cell))


def _are_labels(first: list[str], second: list[str]) -> bool:
    return not any(" " in cell for cell in first) and all(" " in cell for cell in second)


def _are_wordings(first: list[str], second: list[str]) -> bool:
    repeated = len(set(first)) < len(first)
    if all(map(_is_code, first)):
        return repeated or 2 * sum(cell.count(" ") > 1 for cell in second) > len(second)
    return repeated and all(first) and _are_labels(first, second)
