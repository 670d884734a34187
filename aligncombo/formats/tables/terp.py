"""TERp: `0.5 <p>gave up</p> <p>quit</p>`, a line for each direction."""

import re
from collections.abc import Iterator

from aligncombo.core.entries import Entry
from aligncombo.formats.tables.beside import Beside
from aligncombo.formats.tables.numbers import chances, number, phrases

EXAMPLE = "0.5 <p>gave up</p> <p>quit</p>"
_LINE = re.compile(r"\s*([^\s<]+)(?:\s+([^\s<]+))?\s*<p>(.*?)</p>\s*<p>(.*?)</p>\s*")


def detect(line: str) -> bool:
    return bool(_LINE.fullmatch(line))


def parse(line: str, beside: Beside) -> Iterator[Entry]:
    if not (match := _LINE.fullmatch(line)):
        raise ValueError("expected a number and two phrases")
    source, target = phrases(match[3], match[4])
    there, back = (min(1.0, number(text or "0")) or None for text in match.groups()[:2])
    yield Entry(source, target, there, back)
    if match[2]:  # a second number is for the other direction
        yield Entry(target, source, back, there)


def text(entry: Entry, mutual: bool) -> str | None:
    source, target = entry[:2]
    if re.search("</?p>", f"{source} {target}"):
        return None
    forward, backward = (f"{p:.9f}".rstrip("0").rstrip(".") for p in chances(entry))
    line = f"{forward} <p>{source}</p> <p>{target}</p>\n"
    return line if mutual else f"{line}{backward} <p>{target}</p> <p>{source}</p>\n"
