"""JSON Lines: an object a pair or a group. `align` writes it, and every command reads it back."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from aligncombo.core.errors import excerpt
from aligncombo.core.records import Record, Text, split_tokens
from aligncombo.core.spans import Link
from aligncombo.formats.common import SURROGATE, format_links, parse_two_fields
from aligncombo.formats.files import Input
from aligncombo.formats.groups import expand

_SIDES = (
    ("source", "target"),
    ("sentence1", "sentence2"),
    ("text1", "text2"),
    ("src", "tgt"),
    ("left", "right"),
    ("premise", "hypothesis"),
    ("text", "hypothesis"),
    ("source", "candidate"),
)
GOLD_VERSION = 1
"""The format version of the editor's export."""
_LABELS = ("label_text", "gold_label", "label", "quality")
_GROUPS = ("sentences", "wordings", "texts")
_EXAMPLE = 'write it as {"source": "She gave up.", "target": "She quit."}'
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def detect(source: Input) -> bool:
    return bool(re.match(r'\s*(\{\s*["}]|\[\s*".*\]\s*$)', source.sample[0]))


def read(source: Input, base: int) -> Iterator[Record]:
    for number, line in source.filled():
        where = source.at(number)
        try:
            yield from from_object(json.loads(line), where, base, str(number))
        except (ValueError, RecursionError) as error:
            cause = f"not valid JSON ({error.msg})" if hasattr(error, "msg") else error
            cause = "the JSON is nested too deeply" if isinstance(error, RecursionError) else cause
            yield Record("", "", "", where=where, problem=f"{cause}; {_EXAMPLE}")


def from_object(item: Any, where: str, base: int, group: str) -> list[Record]:
    """The pairs in one JSON value. Raises ValueError where it holds none."""
    if isinstance(item, list):
        item = dict(zip(_SIDES[0], item, strict=True)) if len(item) == 2 else {"sentences": item}
    if not isinstance(item, dict):
        raise ValueError("expected an object")
    item = {key.lower(): value for key, value in item.items()}
    name = "" if item.get("id") is None else str(_text(str(item["id"])))
    sides = _sides(item)
    if sides is None and "source" in item and isinstance(item.get("candidates"), list):
        source = _text(item["source"])
        return [Record(name, source, _text(c), where=where) for c in item["candidates"] or [source]]
    if sides is None:
        wordings = next((item[key] for key in _GROUPS if key in item), None)
        if not isinstance(wordings, list) or len(wordings) < 2:
            raise ValueError(f"no two sentences under the keys {excerpt(', '.join(item))}")
        return list(expand(name or group, [(_text(text), where) for text in wordings]))
    source, target = (_text(item[key]) for key in sides)
    sure = item.get("links", item.get("surealign"))
    # `align` names a group's pairs GROUP:1-2, which keeps the group for `table` and `train`.
    member = re.fullmatch(r"(.+):\d+-\d+", name) if "phrases" in item else None
    group_name = (
        (member[1] if member else None) if item.get("group") is None else str(item["group"])
    )
    if item.get("aligncombo_gold", GOLD_VERSION) != GOLD_VERSION:
        raise ValueError("a later release's editor wrote this; upgrade aligncombo")
    if sure is None or item.get("reviewed") is False:
        label = next((str(item[key]) for key in _LABELS if item.get(key) is not None), None)
        return [Record(name, source, target, where=where, group=group_name, label=label)]
    possible = item.get("possible", item.get("possiblealign")) or ""
    links, only_possible = parse_two_fields(_links(sure), _links(possible), where, base)
    tokens = split_tokens(source), split_tokens(target)
    if "possible" in item:  # ours, where `links` holds both kinds
        only_possible |= parse_two_fields(_links(possible), "", where, base)[0]
    score = item["score"] if "phrases" in item and type(item.get("score")) in (int, float) else None
    phrases = _phrases(item.get("phrases"), *map(len, tokens))
    verdicts = tuple(map(_verdict, item.get("phrases") or ()))
    return [
        Record(name, *tokens, links, only_possible, where, group_name, phrases, score, verdicts)
    ]


def _sides(item: dict[str, Any]) -> tuple[str, str] | None:
    """The sentences' keys. Beside longer ones, `source` and `target` are labels."""

    def words(keys: tuple[str, str]) -> int:
        return min(len(str(item[key]).split()) for key in keys)

    found = [keys for keys in _SIDES if all(key in item for key in keys)]
    if len(found) > 1 and "links" not in item and words(found[0]) == 1:
        return found[1]
    return found[0] if found else None


def _text(value: Any) -> Text:
    if value is None:
        return ""
    tokens = value if isinstance(value, list) else [value]
    if not all(isinstance(token, str) for token in tokens):
        raise ValueError(f"{excerpt(json.dumps(value))} is neither a string nor a list of strings")
    if SURROGATE.search("".join(tokens)):
        raise ValueError("the text holds half of a \\u surrogate pair")
    return tuple(value) if isinstance(value, list) else tokens[0]


def _links(value: Any) -> str:
    if isinstance(value, str):
        return value
    if not isinstance(value, list) or not all(map(_is_two_indices, value)):
        raise ValueError('links must be like [[0, 0], [1, 2]] or "0-0 1-2"')
    return format_links(map(tuple, value))


def _is_two_indices(value: Any) -> bool:
    return isinstance(value, list) and [type(v) is int and v >= 0 for v in value] == [True, True]


def _phrases(value: Any, n: int, m: int) -> tuple[tuple[int, int, int, int], ...] | None:
    if value is None:
        return None
    try:
        spans: list[tuple[Link, Link]] = [(p["source_span"], p["target_span"]) for p in value]
        if all(0 <= a < b <= n and 0 <= c < d <= m for (a, b), (c, d) in spans):
            return tuple((int(a), int(b), int(c), int(d)) for (a, b), (c, d) in spans)
    except (TypeError, KeyError):
        pass
    raise ValueError("each phrase needs a source_span and a target_span inside the sentences")


def _verdict(phrase: dict[str, Any]) -> tuple[float | None, str]:
    chance, names = phrase.get("probability"), phrase.get("aligners")
    chance = chance if isinstance(chance, int | float) and 0 <= chance <= 1 else None
    return chance, "+".join(map(str, names)) if isinstance(names, list) else ""


def line_of(item: dict[str, Any]) -> str:
    """One line, also for readers that take U+2028, U+2029 or U+0085 as a line's end."""
    line = _encode(item)
    if not line.isascii():
        for mark in "\u2028\u2029\x85":
            line = line.replace(mark, f"\\u{ord(mark):04x}")
    return line + "\n"


def write(records: Iterable[Record], out: TextIO) -> None:
    for record in records:
        item: dict[str, Any] = {"id": record.id, "source": record.source, "target": record.target}
        if record.links is not None:
            item["links"] = sorted(record.links)
        if record.possible:
            item["possible"] = sorted(record.possible)
        if record.group is not None:
            item["group"] = record.group
        if record.label is not None:
            item["label"] = record.label
        if record.score is not None:
            item["score"] = record.score
        if record.phrases is not None:
            item["phrases"] = [{"source_span": b[:2], "target_span": b[2:]} for b in record.phrases]
        out.write(line_of(item))
