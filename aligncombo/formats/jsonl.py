"""JSON Lines: an object a pair or a group. `align` writes it, and every command reads it back."""

import json
import re
from collections.abc import Iterator
from typing import Any

from aligncombo.core.records import Record, unreadable
from aligncombo.formats.files import Input
from aligncombo.formats.objects import Objects

_EXAMPLE = 'write it as {"source": "She gave up.", "target": "She quit."}'
encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str).encode
_UNSAFE = re.compile("[\u2028\u2029\x85\ud800-\udfff]")


def detect(source: Input) -> bool:
    """Comments or Markdown's fence may come first, so that the error can name their line."""
    first = next((line for line in source.sample if not line.startswith(("//", "#", "```"))), "")
    return bool(re.match(r'\s*(\{\s*["}]|\[\s*".*\]\s*$)', first))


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


def line_of(item: dict[str, Any]) -> str:
    return one_line(encode(item))


def one_line(line: str) -> str:
    """JSON as one line, also for readers that take U+2028, U+2029 or U+0085 as a line's end."""
    if not (line.isascii() or line.isprintable()):  # both are quicker than the search
        line = _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
    return line + "\n"
