"""Records from JSON objects, and from the dicts, tuples and frames that Python callers give."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeVar

from aligncombo.core.alignments import Alignment, StoredPhrase
from aligncombo.core.errors import AligncomboError, excerpt
from aligncombo.core.records import Record, Text, split_tokens, unreadable
from aligncombo.core.results import DETAIL_KEYS
from aligncombo.core.rows import GOLD_KEY, Header, Row
from aligncombo.formats.cells import cell_text, is_link, is_missing, is_tokens
from aligncombo.formats.common import SURROGATE, format_links, parse_two_fields
from aligncombo.formats.frames import frame_rows, is_frame
from aligncombo.formats.groups import expand

T = TypeVar("T")
_Couples = list[tuple[str, str]]
GOLD_VERSION = 1
"""The format version of the editor's export."""

_SIDES = (
    ("source", "target"),
    ("sentence1", "sentence2"),
    ("text1", "text2"),
    ("src", "tgt"),
    ("left", "right"),
    ("premise", "hypothesis"),
    ("text", "hypothesis"),
    ("source", "candidate"),
    ("question1", "question2"),
)
_KEYS = {
    "id": ("id",),
    "links": ("links", "surealign"),
    "possible": ("possible", "possiblealign"),
    "label": ("label_text", "gold_label", "label", "quality"),
    "group": ("group",),
    "phrases": ("phrases",),
    "score": ("score",),
    "candidates": ("candidates",),
    "wordings": ("sentences", "wordings", "texts"),
}


@dataclass(frozen=True)
class Objects:
    """How to read objects. Links count from `base`; `chosen` names the keys of some roles."""

    base: int = 0
    chosen: Mapping[str, str] | None = None

    def records(self, item: Any, origin: str, number: int) -> list[Record]:
        """The pairs in one value. Raises ValueError where it holds none."""
        if isinstance(item, list):
            item = dict(zip(_SIDES[0], item, strict=True)) if len(item) == 2 else {"texts": item}
        if not isinstance(item, Mapping):
            raise ValueError("expected an object")
        columns = {str(key): value for key, value in item.items()}
        row = Row(origin, columns, Header(self._roles(columns)))
        name = _checked(cell_text(row.cell("id")))
        if "target" in row.header.roles:
            return [self._pair(name, row)]
        if "source" in row.header.roles and isinstance(row.cell("candidates"), list):
            source = _text(row.cell("source"))
            candidates = row.cell("candidates") or [source]
            return [Record(name, source, _text(text), Row(origin)) for text in candidates]
        wordings = row.cell("wordings")
        if not isinstance(wordings, list) or len(wordings) < 2:
            raise ValueError(f"no two sentences under the keys {excerpt(', '.join(columns))}")
        return list(expand(name or str(number), [(_text(text), origin) for text in wordings]))

    def _roles(self, columns: dict[str, Any]) -> dict[str, str]:
        names, named, found = _known_keys(tuple(columns))
        roles = {"source": names["source"]} if "source" in names else {}
        roles |= {role: key for role, key in named if not is_missing(columns[key])}
        # Beside other sentences, a `source` or `target` of one word is a label.
        if len(found) > 1 and "links" not in roles:
            found = found[any(" " not in str(columns[key]) for key in found[0]) :]
        if found:
            roles["source"], roles["target"] = found[0]
        for role, key in (self.chosen or {}).items():
            if key.lower() not in names:
                raise ValueError(f"no key {key!r} among {excerpt(', '.join(columns))}")
            roles[role] = names[key.lower()]
        return roles

    def _pair(self, name: str, row: Row) -> Record:
        source, target = _text(row.cell("source")), _text(row.cell("target"))
        roles, keys = row.header.roles, row.columns
        if keys.get(GOLD_KEY, GOLD_VERSION) != GOLD_VERSION:
            raise ValueError("a later release's editor wrote this; upgrade aligncombo")
        # `align` names a group's pairs GROUP:1-2, which keeps the group for `table` and `train`.
        member = re.fullmatch(r"(.+):\d+-\d+", name) if "phrases" in roles else None
        group = cell_text(row.cell("group")) if "group" in roles else member and member[1]
        label = str(row.cell("label")) if "label" in roles else None
        if "links" not in roles or keys.get("reviewed") is False:
            return Record(name, source, target, row, None, group, label)
        source, target = split_tokens(source), split_tokens(target)
        alignment = self._alignment(row, len(source), len(target))
        return Record(name, source, target, row, alignment, group)

    def _alignment(self, row: Row, source_size: int, target_size: int) -> Alignment:
        sure, possible = _links(row.cell("links")), _links(row.cell("possible") or "")
        found = parse_two_fields(sure, possible, row.origin, self.base)
        if "possible" in row.columns:  # ours, where `links` holds both kinds
            found.possible |= parse_two_fields(possible, "", row.origin, self.base).links
        if "phrases" in row.header.roles:
            found.phrases = _phrases(row.cell("phrases"), source_size, target_size)
            found.score = row.cell("score") if type(row.cell("score")) in (int, float) else None
            self._take_details(row, found, [source_size, target_size])
        return found

    def _take_details(self, row: Row, found: Alignment, sizes: list[int]) -> None:
        """They are dropped where they no longer fit, as when someone has edited the links."""
        chances, *offsets = (row.cell(key) for key in DETAIL_KEYS)
        row.columns = {key: cell for key, cell in row.columns.items() if key not in DETAIL_KEYS}
        links = row.cell("links")
        if isinstance(links, list) and _is_list_of(chances, len(links), _is_probability):
            in_order = [(i - self.base, j - self.base) for i, j in links]
            found.probabilities = dict(zip(in_order, chances, strict=True))
        if all(map(_is_list_of, offsets, sizes, [is_link, is_link])):
            found.offsets = list(map(tuple, offsets[0])), list(map(tuple, offsets[1]))


def _is_list_of(value: Any, size: int, fits: Callable[[Any], bool]) -> bool:
    return isinstance(value, list) and len(value) == size and all(map(fits, value))


def _is_probability(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= 1


@lru_cache(maxsize=64)
def _known_keys(keys: tuple[str, ...]) -> tuple[dict[str, str], _Couples, _Couples]:
    """The keys by their lower case; those with a role, the preferred last; and those of sides."""
    names = {key.lower(): key for key in keys}
    named = [(role, names[k]) for role, own in _KEYS.items() for k in own[::-1] if k in names]
    return names, named, [(names[a], names[b]) for a, b in _SIDES if a in names and b in names]


def _checked(text: str) -> str:
    if not text.isascii() and (half := SURROGATE.search(text)):
        raise ValueError(
            f"the text holds the lone surrogate U+{ord(half[0]):04X}, which is half a character; "
            "decode the text again from its source, or remove it"
        )
    return text


def _text(value: Any) -> Text:
    value = value.tolist() if hasattr(value, "tolist") else value
    if is_missing(value):
        return ""
    if isinstance(value, str):
        return _checked(value)
    if not is_tokens(value):
        raise ValueError(f"{excerpt(cell_text(value))} is neither a string nor a list of strings")
    return tuple(map(_checked, value))


def _links(value: Any) -> str:
    if isinstance(value, str):
        return value
    if not isinstance(value, list | tuple | set | frozenset) or not all(map(is_link, value)):
        raise ValueError('links must be like [[0, 0], [1, 2]] or "0-0 1-2"')
    return format_links(map(tuple, value))


def _phrases(listed: Any, source_size: int, target_size: int) -> tuple[StoredPhrase, ...]:
    phrases = []
    try:
        for keys in listed:
            (s0, s1), (t0, t1) = keys["source_span"], keys["target_span"]
            if not (0 <= s0 < s1 <= source_size and 0 <= t0 < t1 <= target_size):
                raise ValueError
            phrases.append(StoredPhrase((int(s0), int(s1), int(t0), int(t1)), keys))
    except (TypeError, KeyError, ValueError):
        raise ValueError(
            "each phrase needs a source_span and a target_span inside the sentences"
        ) from None
    return tuple(phrases)


def each_of(items: Iterable[T], what: str) -> Iterator[T]:
    """An iterator over what a caller gave as a list."""
    try:
        return iter(items)
    except TypeError:
        raise AligncomboError(f"expected a list of {what}, found {items!r:.100}") from None


def as_records(pairs: Iterable[Any], tokenized: bool = False) -> Iterator[Record]:
    """From a frame, or from dicts, AlignedSents or (source, target[, links]); numbered from 1."""
    items = frame_rows(pairs) if is_frame(pairs) else each_of(pairs, "pairs")
    for number, item in enumerate(items, 1):
        try:
            found = _given(item, number)
        except ValueError as error:
            found = [unreadable("", str(error), item if isinstance(item, dict) else {})]
        for record in found:
            record = record if record.id else replace(record, id=str(number))
            yield record.spaced() if tokenized else record


def _aligned_sent(item: Any) -> tuple[Any, ...]:
    """From nltk's `AlignedSent`, where None is the null word, and no links mean not aligned yet."""
    links = [link[:2] for link in item.alignment if None not in link[:2]]
    return item.words, item.mots, links if item.alignment else None


def _given(item: Any, number: int) -> list[Record]:
    if isinstance(item, Record):
        return [item]
    if hasattr(item, "as_object"):  # a `Pair`
        item = item.as_object()
    if hasattr(item, "mots"):
        item = _aligned_sent(item)
    if isinstance(item, Mapping):
        return Objects().records(item, f"pair {number}", number)
    try:
        source, target, *rest = [] if isinstance(item, str) else item
        (links,) = rest or [None]
        sides = [str(side) if isinstance(side, str) else tuple(side) for side in (source, target)]
        if not all(isinstance(side, str) or is_tokens(side) for side in sides):
            raise TypeError
        given = None if links is None else Alignment(frozenset((int(i), int(j)) for i, j in links))
    except (TypeError, ValueError):
        raise ValueError(
            f"expected two strings or two lists of tokens, found {item!r:.100}"
        ) from None
    return [Record("", _text(sides[0]), _text(sides[1]), alignment=given)]
