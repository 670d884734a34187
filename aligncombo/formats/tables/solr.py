"""Solr, Elasticsearch and OpenSearch synonyms: `gave up, quit`, or `gave up => gave up, quit`."""

import re
import unicodedata
from collections.abc import Callable, Iterator

import regex

from aligncombo.core.entries import OWN_RULES, REPLACES, Entry
from aligncombo.formats.tables.beside import Beside, Rule, is_remark
from aligncombo.formats.tables.numbers import phrases, respaced

EXAMPLE = "gave up, quit"
_PART = re.compile(r"\\(.)|(=>|,)|(.)", re.S)
# What a spreadsheet puts around a cell. To Lucene, the commas inside still divide terms.
_QUOTED = re.compile(r'(^|(?<!\\),) *"([^"]+)" *(?=,|$)')
# A stop, comma or apostrophe after a letter is punctuation, and so are brackets.
_EDGE_SYMBOL = regex.compile(r"(?<!\S)[^\w\s(]|[^\w\s)](?<![\pL\pM][.,'])(?!\S)")


def detect(line: str) -> bool:
    return "\t" not in line and "|||" not in line and " => " in line


def parse(line: str, beside: Beside) -> Iterator[Entry]:
    rule = Rule(text=line) if is_remark(line) else rule_in(line)
    if rule is None:
        beside.left_out["only one term"] += 1
        return iter(())
    return beside.keep(rule)


def rule_in(line: str) -> Rule | None:
    """None for a line with one term."""
    line = _QUOTED.sub(r"\1\2", respaced(line))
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
        return None
    sources, targets = (tuple(phrases(term, term)[0] for term in sides[k]) for k in (0, -1))
    return Rule(sources, targets, line, "solr")


def is_searchable(word: str) -> bool:
    """Whether Lucene keeps any of it. Its Unicode is years old, and `⁶` is no digit to it."""
    known = (c for c in word if unicodedata.ucd_3_2_0.category(c) != "Cn" and c not in "〆ﾞﾟ")
    return any(c.isalpha() or c.isdecimal() for c in known)


def loses_symbols(phrase: str) -> bool:
    """An analyser drops those at a word's edge, so a rule for `c#` would rewrite `vitamin c`."""
    return bool(_EDGE_SYMBOL.search(phrase))


def holds(source: str, target: str) -> bool:
    # The analyser removes a token with no letter or digit, and one gap fails the whole file.
    both = f"{source} {target}"
    # It also splits at hyphens, so `high-risk, high risk` would say nothing.
    same = source.replace("-", " ").rstrip(".") == target.replace("-", " ").rstrip(".")
    return not (same or loses_symbols(both)) and all(map(is_searchable, both.split(" ")))


def line_of(rule: Rule) -> str:
    if rule.syntax == "solr" or not rule.sources:
        return rule.text
    sources, targets = (", ".join(map(_escaped, terms)) for terms in rule[:2])
    return sources if rule.is_group else f"{sources} => {targets}"


def _escaped(term: str) -> str:
    return re.sub(r'\\|,|=>|^[#"]', r"\\\g<0>", term)


def rule_of(source: str, target: str, mutual: bool, replaces: bool) -> Rule:
    both = source, target
    return Rule(both if mutual else (source,), (target,) if replaces else both)


def text(entry: Entry, mutual: bool, typed: Callable[[str], str]) -> str | None:
    """`typed` joins the tokens that a search engine's tokeniser leaves together.

    A user's own rule is already as typed, and is meant for an analyser of their choice.
    """
    source, target = entry[:2]
    if entry.rule not in OWN_RULES:
        source, target = typed(source), typed(target)
        if not holds(source, target):
            return None
    if mutual and entry.source > entry.target:
        return ""
    return line_of(rule_of(source, target, mutual, entry.rule == REPLACES)) + "\n"
