"""Solr, Elasticsearch and OpenSearch synonyms: `gave up, quit`, or `gave up => gave up, quit`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product

from aligncombo.core.entries import Entry
from aligncombo.formats.tables.numbers import phrases

EXAMPLE = "gave up, quit"
_PART = re.compile(r"\\(.)|(=>|,)|(.)", re.S)


def detect(line: str) -> bool:
    return "\t" not in line and "|||" not in line and " => " in line


def parse(line: str, dropped: Counter[str]) -> Iterator[Entry]:
    if line.lstrip().startswith("#"):
        return
    sides = [[""]]
    for escaped, mark, plain in _PART.findall(line):
        if mark == "=>":
            sides.append([""])
        elif mark:
            sides[-1].append("")
        else:
            sides[-1][-1] += escaped or plain
    if len(sides) > 2:
        raise ValueError("expected phrases split by commas, and at most one =>")
    sides = [[term for term in side if term.strip()] for side in sides]
    if sum(map(len, sides)) < 2 or not all(sides):
        dropped["only one term"] += 1
    for source, target in (phrases(*both) for both in product(sides[0], sides[-1])):
        if source != target:
            yield Entry(source, target)


def is_searchable(word: str) -> bool:
    """Whether Lucene keeps any of it. Its Unicode is years old, and `⁶` is no digit to it."""
    known = (c for c in word if unicodedata.ucd_3_2_0.category(c) != "Cn" and c not in "〆ﾞﾟ")
    return any(c.isalpha() or c.isdecimal() for c in known)


def holds(source: str, target: str) -> bool:
    # The analyser removes a token with no letter or digit, and one gap fails the whole file.
    words = f"{source} {target}".split(" ")
    # It also splits at hyphens, so `high-risk, high risk` would say nothing.
    same = source.replace("-", " ").rstrip(".") == target.replace("-", " ").rstrip(".")
    return not same and all(map(is_searchable, words))


def rule(source: str, target: str, mutual: bool) -> str:
    source, target = (re.sub(r"\\|,|=>|^#", r"\\\g<0>", phrase) for phrase in (source, target))
    return f"{source}, {target}" if mutual else f"{source} => {source}, {target}"


def text(entry: Entry, mutual: bool, typed: Callable[[str], str]) -> str | None:
    """`typed` joins the tokens that a search engine's tokeniser leaves together."""
    source, target = typed(entry.source), typed(entry.target)
    if not holds(source, target):
        return None
    if mutual and entry.source > entry.target:
        return ""
    return rule(source, target, mutual) + "\n"
