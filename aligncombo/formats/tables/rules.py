"""Rules as people type them: `a lot of NN1 = plenty of NN1`, `buy -> purchase`, and a score."""

import re
from collections.abc import Iterator

from aligncombo.core.entries import OWN_RULES, Entry
from aligncombo.formats.tables.beside import Beside, Rule, is_remark
from aligncombo.formats.tables.numbers import chances, phrases, probability, respaced

EXAMPLE = "a lot of NN1 = plenty of NN1"
_ARROW = re.compile(r"(<->|↔|->|→|=(?!>))")


def detect(line: str) -> bool:
    phrase = line.partition("\t")[0]
    is_other = line.startswith("#") or line.strip() in ("sep=,", "sep=;")  # a hint for Excel
    return not is_other and len(_ARROW.findall(phrase)) == 1 and "=>" not in line


def parse(line: str, beside: Beside) -> Iterator[Entry]:
    if is_remark(line):
        beside.keep(Rule(text=line))
        return
    rule, _, number = respaced(line).partition("\t")
    if len(parts := _ARROW.split(rule)) != 3:
        raise ValueError("expected two phrases around one = or ->")
    source, target = phrases(parts[0], parts[2])
    terms = source, target
    sources = terms[:1] if parts[1] in ("->", "→") else terms
    if not number:
        yield from beside.keep(Rule(sources, terms, rule, "rules"))
        return
    yield Entry(source, target, score=probability(number))
    if sources == terms:
        yield Entry(target, source, score=probability(number))


def lines(rule: Rule) -> str | None:
    if rule.syntax == "rules" or not rule.sources:
        return rule.text + "\n"
    texts = [text(entry, False) for entry in rule.entries()]
    return None if None in texts else "".join(filter(None, texts))


def text(entry: Entry, mutual: bool) -> str | None:
    both = f"{entry.source} {entry.target}"
    if _ARROW.search(both) or any(mark in both for mark in ("\t", "=>", "#")):
        return None
    if entry.rule in OWN_RULES:
        return f"{entry.source} -> {entry.target}\n"
    score = chances(entry)[0] if entry.score is None else entry.score
    return f"{entry.source} -> {entry.target}\t{score:.4g}\n"
