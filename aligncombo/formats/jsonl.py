"""JSON Lines: an object a pair or a group. `align` writes it, and every command reads it back."""

import json
import re
from collections.abc import Iterator
from itertools import filterfalse
from typing import Any

import orjson

from aligncombo.core.records import Record, unreadable
from aligncombo.formats.files import Input
from aligncombo.formats.objects import Objects

_EXAMPLE = 'write it as {"source": "She gave up.", "target": "She quit."}'
_UNSAFE = re.compile("[\u2028\u2029\x85\ud800-\udfff]")


def detect(source: Input) -> bool:
    """Remarks may come first, so that the error can name their line."""
    first = next(filterfalse(is_remark, source.sample), "")
    return bool(re.match(r'\s*(\{\s*["}]|\[\s*".*\]\s*$)', first))


def is_remark(line: str) -> bool:
    """A comment or Markdown's fence, as around JSON that was copied from a page."""
    return line.lstrip().startswith(("//", "#", "```"))


def read(source: Input, how: Objects) -> Iterator[Record]:
    for number, line in source.filled():
        origin, item = source.at(number), None
        try:
            item = json.loads(line)
            yield from how.records(item, origin, number)
        except RecursionError:
            yield unreadable(origin, f"the JSON is nested too deeply; {_EXAMPLE}")
        except ValueError as error:
            cause = f"not valid JSON ({error.msg})" if hasattr(error, "msg") else error
            yield unreadable(origin, f"{cause}; {_EXAMPLE}", item if isinstance(item, dict) else {})


def line_of(item: dict[str, Any], compact: bool = False) -> str:
    """JSON as one line, also for readers that take U+2028, U+2029 or U+0085 as a line's end."""
    separators = (",", ":") if compact else None
    return _whole(json.dumps(item, ensure_ascii=False, default=str, separators=separators))


def result_line(ours: dict[str, Any], theirs: dict[str, Any]) -> str:
    """A compact `line_of`. A result has hundreds of numbers, which orjson writes fast.

    It would refuse a user's very large integers and turn NaN into null, so it gets ours alone.
    """
    line = _whole(orjson.dumps(ours, default=list).decode())
    if not theirs:
        return line
    return line.removesuffix("}\n") + "," + line_of(theirs, compact=True).removeprefix("{")


def _whole(line: str) -> str:
    if line.isascii():
        return line + "\n"
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"
