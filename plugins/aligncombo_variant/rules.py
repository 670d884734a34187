"""Reads a rule file. `metarules/en.txt` explains the notation."""

import re
from collections.abc import Iterable
from itertools import chain, product
from math import prod
from typing import NamedTuple

from aligncombo.sdk import AligncomboError

TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
SAME, DERIVED, SYNONYM = ":~="
MAX_FORMS = 500
MAX_PHRASES = 100_000
"""Of tags and words, once each choice in a side is spelt out."""
_RULE = re.compile(r"\s*([\w-]+)\s*:\s(.+?)\s(<->|->)\s(.+)")
_ITEM = re.compile(r'((?:\w+|"[^"]+")(?:\|(?:\w+|"[^"]+"))*)(?:([:~=])(\d)|(\?)|\{(\d),(\d)\})?')
_EXAMPLE = 'permutation: NOUN:1 NOUN:2 <-> NOUN:2 "of" DET? NOUN:1'


class Item(NamedTuple):
    """One word: the tags or words that it may be, and the number that ties it to the other side."""

    accepts: frozenset[str]
    slot: int | None


Pattern = tuple[tuple[Item, ...], ...]
"""Every sequence of words that one side of a rule allows."""


class Rule(NamedTuple):
    kind: str
    term: Pattern
    variant: Pattern
    relations: dict[int, str]


def parse_rules(lines: Iterable[tuple[int, str]], name: str) -> list[Rule]:
    rules = []
    for number, line in lines:
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                rules += _parse(line)
            except ValueError as error:
                raise AligncomboError(
                    f"{name}, line {number}: {error}; a rule looks like {_EXAMPLE}"
                ) from None
    if not rules:
        raise AligncomboError(f"{name} has no rules; a rule looks like {_EXAMPLE}")
    return rules


def _parse(line: str) -> list[Rule]:
    if not (match := _RULE.fullmatch(line.replace("“", '"').replace("”", '"'))):
        raise ValueError("expected a name, a colon, and two patterns with -> or <-> between")
    (term, ours), (variant, theirs) = _side(match[2]), _side(match[4])
    if not ours or ours.keys() != theirs.keys():
        raise ValueError("both sides need the same numbered words, and at least one")
    relations = {slot: theirs[slot] if ours[slot] == SAME else ours[slot] for slot in ours}
    rule = Rule(match[1], term, variant, relations)
    return [rule] if match[3] == "->" else [rule, rule._replace(term=variant, variant=term)]


def _side(text: str) -> tuple[Pattern, dict[int, str]]:
    choices, relations = [], {}
    for written in text.split():
        if not (match := _ITEM.fullmatch(written)):
            raise ValueError(
                f"{written!r} is not a tag or a quoted word, with :1 ~1 =1 ? or {{1,2}}"
            )
        names, relation, slot, optional, least, most = match.groups()
        accepts = {n.lower()[1:-1] if n[0] == '"' else n.upper() for n in names.split("|")}
        for name in (n for n in names.split("|") if n[0] != '"' and n.upper() not in TAGS):
            raise ValueError(f"{name!r} is not one of the tags {' '.join(TAGS)}")
        if slot and int(slot) in relations:
            raise ValueError(f"the number {slot} comes twice on one side")
        if slot:
            relations[int(slot)] = relation
        item = Item(frozenset(accepts), int(slot) if slot else None)
        counts = range(2) if optional else range(int(least or 1), int(most or 1) + 1)
        choices.append([(item,) * count for count in counts])
    if not 0 < prod(map(len, choices)) <= MAX_FORMS:
        raise ValueError(f"a side must allow from 1 to {MAX_FORMS} sequences; check its counts")
    pattern = tuple(tuple(chain(*parts)) for parts in product(*choices))
    if sum(prod(len(item.accepts) for item in sequence) for sequence in pattern) > MAX_PHRASES:
        raise ValueError(f"a side allows over {MAX_PHRASES:,} phrases; lower its counts or choices")
    return pattern, relations
