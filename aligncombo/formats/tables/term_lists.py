"""Lists of terms as people keep them in a sheet, with a header of their own or with none."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from aligncombo.core.entries import Entry
from aligncombo.core.errors import excerpt, warn
from aligncombo.formats.cells import cell_text
from aligncombo.formats.sheets import Sheet
from aligncombo.formats.tables.beside import Beside, Rule
from aligncombo.formats.tables.numbers import phrases, probability, respaced

# Terms are as short as names, so only its words can tell a header.
_TERM = re.compile(
    r"\b(?:term|word|phrase|keyword|query|source|original|abbreviation|abbrev|abbr|acronym|short"
    r"|misspelling|typo|terme|mot|abréviation|sigle|begriff|wort|abkürzung|término|palabra"
    r"|abreviatura)s?\b"
)
_LISTED = re.compile(
    r"\b(?:synonyme?|sinónimo|variante?|alternative|alias|aliase|equivalent|paraphrase)s?\b"
)
_MEANING = re.compile(
    r"\b(?:meaning|definition|description|expansion|expanded|long|full|stands for|replacement"
    r"|correction|preferred|canonical|target|cible|signification|sens|définition|bedeutung"
    r"|significado)s?\b"
)
_PAIRED = re.compile(
    r"from\|to|old\|new|input\|output|before\|after|avant\|après|entrée\|sortie|wrong\|right"
    r"|(?:find|search)\|replace|src\|tgt|(\w{3,}) [1a]\|\1 [2b]|\w+ (term|text|wording)\|\w+ \2"
)
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:e[-+]?\d+)?", re.I)
_PROBABILITY = re.compile(r"prob|score|weight|conf|^p\b")
_COMMA = re.compile(r"\s*,(?!\d)\s*")
_CONJUNCTION = re.compile(r"\s(?:and|or|&|et|ou|und|oder|y)\s")
_MOST_ABOVE_HEADER = 12


class _Columns(NamedTuple):
    """`listed` says that a target's cell may hold several terms."""

    source: int = 0
    targets: Sequence[int] = (1,)
    listed: bool = False
    probability: int | None = None


def is_header(cells: Sequence[str]) -> bool:
    return len(cells) == 2 and _named_columns(cells) is not None


def _named_columns(cells: Sequence[str]) -> _Columns | None:
    """If the cells name a column of terms, and one of what they stand for."""
    names = [" ".join(re.findall(r"[^\W\d_]+|\d+", cell.lower())) for cell in cells]

    def places(pattern: re.Pattern[str]) -> list[int]:
        return [k for k, name in enumerate(names) if name.count(" ") < 3 and pattern.search(name)]

    listed, meanings = places(_LISTED), places(_MEANING)
    terms = [k for k in places(_TERM) if k not in listed + meanings]
    chance = next(iter(places(_PROBABILITY)), None)
    if listed and (sources := [k for k in terms + meanings if k not in listed]):
        return _Columns(sources[0], listed, True, chance)
    if terms and meanings:
        return _Columns(terms[0], meanings[:1], False, chance)
    return _Columns(probability=chance) if _PAIRED.fullmatch("|".join(names[:2])) else None


def read(sheet: Sheet, beside: Beside) -> Iterator[Entry]:
    """A title may stand above the list."""
    rows = [(at, list(map(respaced, cells))) for at, cells in sheet.head]
    filled = (k for k, row in enumerate(rows[:_MOST_ABOVE_HEADER]) if sum(map(bool, row[1])) > 1)
    if titles := next(filled, 0):
        beside.left_out["only one term, above the list"] += titles
    if not rows:
        return iter(())
    (at, first), *below = rows[titles:]
    thirds = [cells[2] for _, cells in below if len(cells) > 2 and cells[2]]
    numbered = any(map(_NUMBER.fullmatch, thirds))
    word_third = len(first) > 2 and bool(first[2]) and not _NUMBER.fullmatch(first[2])
    columns = _named_columns(first)
    if not columns and word_third and thirds and all(map(_NUMBER.fullmatch, thirds)):
        columns = _Columns(probability=2 if _PROBABILITY.search(first[2].lower()) else None)
    if columns:
        warn(f"{sheet.at(at)}: taken as a header; if it is an entry, put source,target above")
        beside.unread.append(f"its column {first[columns.source]!r}")
        return _rows(sheet, at, first, lambda cells: _named(cells, columns, len(first), beside))
    if (thirds or word_third) and not numbered and (word_third or not any(first[2:])):
        warn(
            f"{sheet.name}: each row is taken as a group of synonyms; if only two columns hold "
            "terms, name them source and target in a first row"
        )
        return _rows(sheet, at - 1, (), lambda cells: _group(cells, beside))
    for number, cells in rows[titles:]:
        if len(cells) > 1 and not any(cells[2:]) and len(_terms(cells[1])) > 1:
            warn(
                f"{sheet.at(number)}: {excerpt(cells[1])} is taken as a list of terms; if such a "
                "cell is one phrase, put source,target above"
            )
            return _rows(sheet, at - 1, (), lambda cells: _unnamed(cells, True, beside))
    return _rows(sheet, at - 1, (), lambda cells: _unnamed(cells, False, beside))


def _rows(
    sheet: Sheet, skip: int, header: Sequence[str], parse: Callable[[list[str]], Iterable[Entry]]
) -> Iterator[Entry]:
    names = header or Entry._fields[:3]
    for at, values in sheet.body(skip, header):
        cells = [respaced(cell_text(value)) for value in values]
        try:
            yield from parse(cells + [""] * (len(names) - len(cells)))
        except ValueError as error:
            raise sheet.error(at, f"{error}; the columns are {', '.join(names)}") from None


def _named(cells: list[str], columns: _Columns, width: int, beside: Beside) -> Iterable[Entry]:
    targets = [cells[k] for k in columns.targets]
    if columns.listed:
        parts = re.split("[;\n]", "\n".join(targets + cells[width:]))
        targets = [term for part in parts for term in _terms(part.strip())]
    elif any(cells[width:]):
        raise ValueError(f"found {len(cells)} cells")
    chance = "" if columns.probability is None else cells[columns.probability]
    return _one_way(cells[columns.source], targets, chance, beside)


def _unnamed(cells: list[str], listed: bool, beside: Beside) -> Iterable[Entry]:
    source, target, chance, *others = cells
    if any(others):
        raise ValueError(f"found {len(cells)} cells")
    return _one_way(source, _terms(target) if listed and not chance else [target], chance, beside)


def _terms(cell: str) -> list[str]:
    """`couch, settee` is two terms, and `ear, nose and throat` is one."""
    terms = [term for term in _COMMA.split(cell) if term]
    return [cell] if terms and "," in cell and _CONJUNCTION.search(terms[-1]) else terms


def _one_way(source: str, targets: Sequence[str], chance: str, beside: Beside) -> Iterable[Entry]:
    checked = [phrases(source, target)[1] for target in targets or [""]]
    if chance:
        return [Entry(source, target, probability(chance)) for target in checked]
    return beside.keep(Rule((source,), tuple(dict.fromkeys([source, *checked]))))


def _group(cells: Sequence[str], beside: Beside) -> Iterator[Entry]:
    terms = tuple(dict.fromkeys(term for cell in cells for term in _terms(cell)))
    if len(terms) < 2:
        beside.left_out["only one term"] += 1
        return iter(())
    return beside.keep(Rule(terms, terms))
