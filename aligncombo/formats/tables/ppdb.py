"""PPDB 1.0 and 2.0: `[X] ||| gave up ||| quit ||| features ||| links [||| relation]`."""

import math
import re
from collections.abc import Iterator

from aligncombo.core.entries import Entry
from aligncombo.formats.tables.beside import Beside
from aligncombo.formats.tables.numbers import chances, links_in, number, phrases

EXAMPLE = "[VP] ||| gave up ||| quit ||| p(e|f)=0.69315 p(f|e)=1.38629 ||| 0-0 1-0"
_NAMES = {"(": "-lrb-", ")": "-rrb-", "[": "-lsb-", "]": "-rsb-", "{": "-lcb-", "}": "-rcb-"}
_ESCAPE = str.maketrans(_NAMES)
_PLAIN = {name: bracket for bracket, name in _NAMES.items()}
_ESCAPED = re.compile("|".join(_PLAIN))
_SLOT = re.compile(r"\[[^\s\]]+,\d\]")
_WAYS = [
    re.compile(r"(?<!\S)(?:p\(e\|f\)|-logp\(e2\|e1\))=(\S+)"),
    re.compile(r"(?<!\S)(?:p\(f\|e\)|-logp\(e1\|e2\))=(\S+)"),
]


def detect(line: str) -> bool:
    return bool(re.match(r"\[\S+\]\s+\|\|\|\s.*=", line))


def parse(line: str, beside: Beside) -> Iterator[Entry]:
    fields = line.split("|||")
    if len(fields) < 4:
        raise ValueError(f"expected at least four fields split by |||, found {len(fields)}")
    _, source, target, features, links, relation, *_ = [*fields, "", ""]
    if relation.strip() in ("Exclusion", "Independent"):
        beside.left_out["labelled Exclusion or Independent"] += 1
    elif _SLOT.search(source) or _SLOT.search(target):
        beside.left_out["rules with slots"] += 1
    else:
        # The values are negative natural logarithms.
        logs = [match[1] if (match := way.search(features)) else "NA" for way in _WAYS]
        there, back = (None if x == "NA" else math.exp(-number(x.lstrip("-"))) for x in logs)
        plain = (_ESCAPED.sub(lambda match: _PLAIN[match[0]], text) for text in (source, target))
        yield Entry(*phrases(*plain), there, back, links=links_in(links))


def text(entry: Entry, mutual: bool) -> str | None:
    if "|||" in entry.source or "|||" in entry.target:
        return None
    there, back = (abs(math.log(p)) for p in chances(entry))
    both = " ||| ".join(phrase.translate(_ESCAPE) for phrase in entry[:2])
    return f"[X] ||| {both} ||| p(e|f)={there:.5f} p(f|e)={back:.5f} ||| {entry.links or ''}\n"
