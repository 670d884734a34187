"""Lists of terms as people keep them in a sheet, with a header of their own or with none."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from aligncombo.core.entries import Entry
from aligncombo.core.errors import excerpt, warn
from aligncombo.formats.headers import Headed, columns_of, guess_header
from aligncombo.formats.names import MEANING, SYNONYMS, TERM, are_paired, mentions
from aligncombo.formats.sheets import Sheet
from aligncombo.formats.tables.beside import Beside, Rule
from aligncombo.formats.tables.numbers import phrases, probability, respaced

_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:e[-+]?\d+)?", re.I)
_PROBABILITY = r"\w*(?:prob|score|weight|conf)\w*|^p"
_COMMA = re.compile(r"\s*,(?!\d)\s*")
_CONJUNCTION = re.compile(r"\s(?:and|or|&|et|ou|und|oder|y)\s")


class _Columns(NamedTuple):
    """`listed` says that a target's cell may hold several terms."""

    source: int = 0
    targets: Sequence[int] = (1,)
    listed: bool = False
    probability: int | None = None


def is_header(cells: Sequence[str]) -> bool:
    return len(cells) == 2 and _named_columns(cells) is not None


def _named_columns(cells: Sequence[str]) -> _Columns | None:
    """If the cells name a column of terms, and one of what they stand for.

    Terms are as short as names, so a row's shape cannot tell that it is a header.
    """

    def places(usual: str) -> list[int]:
        return [k for k, name in enumerate(cells) if mentions(usual, name)]

    listed, meanings = places(SYNONYMS), places(f"{MEANING}|long|full")
    terms = [k for k in places(f"{TERM}|short") if k not in listed + meanings]
    chance = next(iter(places(_PROBABILITY)), None)
    if listed and (sources := [k for k in terms + meanings if k not in listed]):
        return _Columns(sources[0], listed, True, chance)
    if terms and meanings:
        return _Columns(terms[0], meanings[:1], False, chance)
    return _Columns(probability=chance) if are_paired(cells[:2]) else None


def _header_columns(row: Headed) -> _Columns | None:
    """Also if a word stands above a third column of numbers."""
    if named := _named_columns(row.names):
        return named
    name = "".join(row.names[2:3]).strip()
    thirds = list(filter(None, columns_of(row.sample, 3)[2]))
    if name and thirds and not _NUMBER.fullmatch(name) and all(map(_NUMBER.fullmatch, thirds)):
        return _Columns(probability=2 if mentions(_PROBABILITY, name) else None)
    return None


def read(sheet: Sheet, beside: Beside) -> Iterator[Entry]:
    """A title may stand above the list."""
    headed = guess_header(sheet, _header_columns, empty_targets=False)
    if headed.titles:
        beside.left_out["only one term, above the list"] += len(headed.titles)
    if columns := _header_columns(headed):
        where = sheet.at(headed.line)
        warn(f"{where}: taken as a header; if it is an entry, put source,target above")
        beside.unread.append(f"its column {headed.names[columns.source]!r}")
        return headed.parsed(lambda cells: _entries(cells, columns, len(headed.names), beside))
    _, seconds, thirds = columns_of(headed.sample, 3)
    if any(thirds) and not any(map(_NUMBER.fullmatch, thirds)):
        warn(
            f"{sheet.name}: each row is taken as a group of synonyms; if only two columns hold "
            "terms, name them source and target in a first row"
        )
        return headed.parsed(lambda cells: _group(cells, beside))
    lists = [cell for cell in seconds if len(_terms(cell)) > 1 and not any(thirds)]
    if lists:
        warn(
            f"{sheet.name}: {excerpt(lists[0])} is taken as a list of terms; if such a "
            "cell is one phrase, put source,target above"
        )
    unnamed = _Columns(listed=bool(lists), probability=2)
    hint = "source, target and, optionally, a probability"
    return headed.parsed(lambda cells: _entries(cells, unnamed, 3, beside), hint)


def _entries(cells: list[str], columns: _Columns, width: int, beside: Beside) -> Iterable[Entry]:
    cells = [*map(respaced, cells), *[""] * (width - len(cells))]
    targets = [cells[k] for k in columns.targets]
    if columns.listed:
        parts = re.split("[;\n]", "\n".join(targets + cells[width:]))
        targets = [term for part in parts for term in _terms(part.strip())]
    elif any(cells[width:]):
        raise ValueError(f"found {len(cells)} cells")
    chance = "" if columns.probability is None else cells[columns.probability]
    source = cells[columns.source]
    if not targets:  # a term that has no synonyms yet
        beside.left_out["only one term"] += 1
        return []
    targets = [phrases(source, target)[1] for target in targets]
    if chance:
        return [Entry(source, target, probability(chance)) for target in targets]
    return beside.keep(Rule((source,), tuple(dict.fromkeys([source, *targets]))))


def _terms(cell: str) -> list[str]:
    """`couch, settee` is two terms, and `ear, nose and throat` is one."""
    terms = [term for term in _COMMA.split(cell) if term]
    return [cell] if terms and "," in cell and _CONJUNCTION.search(terms[-1]) else terms


def _group(cells: Sequence[str], beside: Beside) -> Iterator[Entry]:
    terms = tuple(dict.fromkeys(term for cell in cells for term in _terms(respaced(cell))))
    if len(terms) < 2:
        beside.left_out["only one term"] += 1
        return iter(())
    return beside.keep(Rule(terms, terms))
