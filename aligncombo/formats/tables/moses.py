"""Moses: `s ||| t ||| p(s|t) lex(s|t) p(t|s) lex(t|s) ||| links ||| target source joint`."""

import re
from collections.abc import Iterator

from aligncombo.core.entries import Entry
from aligncombo.formats.tables.beside import Beside
from aligncombo.formats.tables.numbers import chances, links_in, number, phrases, probability

EXAMPLE = "gave up ||| quit ||| 0.25 0.1 0.5 0.2 ||| 0-0 1-0 ||| 8 4 2"
_ESCAPES = {"&": "&amp;", "|": "&#124;", "<": "&lt;", ">": "&gt;", "'": "&apos;", '"': "&quot;"}
_ESCAPES |= {"[": "&#91;", "]": "&#93;"}
_ESCAPE = str.maketrans(_ESCAPES)
_PLAIN = {escaped: plain for plain, escaped in _ESCAPES.items()}
_ESCAPED = re.compile("|".join(_PLAIN))


def detect(line: str) -> bool:
    return line.count("|||") > 1


def parse(line: str, beside: Beside) -> Iterator[Entry]:
    source, target, scores, links, counts, *_ = [*line.split("|||"), "", "", "", ""]
    if len(values := scores.split()) < 4:
        raise ValueError(f"expected four scores in the third field, found {len(values)}")
    backward, lex_backward, forward, lex_forward = map(probability, values[:4])
    sizes: list[int | None] = [round(number(count)) for count in counts.split()]
    target_count, source_count, joint = [*sizes, None, None, None][:3]
    if joint is None and source_count:
        joint = max(1, round(forward * source_count))
    plain = (_ESCAPED.sub(lambda match: _PLAIN[match[0]], text) for text in (source, target))
    scored = forward, backward, lex_forward, lex_backward, joint, source_count, target_count
    source, target = phrases(*plain)
    yield Entry(source, target, *scored, links=links_in(links))


def text(entry: Entry, mutual: bool) -> str | None:
    forward, backward = chances(entry)
    scores = backward, entry.lex_backward or backward, forward, entry.lex_forward or forward
    counts = entry.target_count, entry.source_count, entry.count
    fields = [
        entry.source.translate(_ESCAPE),
        entry.target.translate(_ESCAPE),
        " ".join(f"{score:.6g}" for score in scores),
        entry.links or "",
        "" if None in counts else " ".join(map(str, counts)),
    ]
    return " ||| ".join(fields).rstrip() + "\n"
