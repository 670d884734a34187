"""TERp: `0.5 <p>gave up</p> <p>quit</p>`, a line for each direction."""

import re
from collections import Counter
from collections.abc import Iterator

from aligncombo.core.entries import Entry
from aligncombo.formats.tables.numbers import chances, number, phrases

EXAMPLE = "0.5 <p>gave up</p> <p>quit</p>"
_LINE = re.compile(r"\s*([^\s<]+)(?:\s+[^\s<]+)?\s*<p>(.*?)</p>\s*<p>(.*?)</p>\s*")


def detect(line: str) -> bool:
    return bool(_LINE.fullmatch(line))


def parse(line: str, dropped: Counter[str]) -> Iterator[Entry]:
    if not (match := _LINE.fullmatch(line)):
        raise ValueError("expected a number and two phrases")
    yield Entry(*phrases(match[2], match[3]), min(1.0, number(match[1])) or None)


def text(entry: Entry, mutual: bool) -> str | None:
    source, target = entry[:2]
    if re.search("</?p>", f"{source} {target}"):
        return None
    forward, backward = (f"{p:.9f}".rstrip("0").rstrip(".") for p in chances(entry))
    line = f"{forward} <p>{source}</p> <p>{target}</p>\n"
    return line if mutual else f"{line}{backward} <p>{target}</p> <p>{source}</p>\n"
