"""Puts a domain's terms into real sentence pairs, where the same word stands on both sides."""

import random
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from aligncombo.core.records import Record
from aligncombo.core.spans import Box, Link
from aligncombo.evaluation.gold import gold_records
from aligncombo.language.languages import function_words

Words = tuple[str, ...]
Entry = tuple[Words, Words]


class Grafted(NamedTuple):
    record: Record
    terms: list[Box]
    defined: list[Box]
    """Terms whose partner stands beside them on both sides, so that they were not reworded."""


def grafted(record: Record, entries: Sequence[Entry], rng: random.Random) -> Grafted:
    """One word becomes a list of one to four terms, which the target has in any order.

    A third of the lists also hold a term beside its partner on both sides, as a definition does.
    """
    places = _lone_links(record)
    if not places:
        return Grafted(record, [], [])
    i, j = rng.choice(places)
    *items, spare = rng.sample(list(entries), rng.randint(2, 5))
    if rng.random() < 1 / 3:
        items += [(words, words) for words in spare]
    ours, our_starts = _listed([a for a, _ in items], range(len(items)))
    theirs, their_starts = _listed([b for _, b in items], rng.sample(range(len(items)), len(items)))
    links = [
        (a + (len(ours) - 1) * (a > i), b + (len(theirs) - 1) * (b > j))
        for a, b in record.links - {(i, j)}
    ]
    terms, kept = list[Box](), list[Box]()
    for k, (a, b) in enumerate(items):
        rows = range(i + our_starts[k], i + our_starts[k] + len(a))
        columns = range(j + their_starts[k], j + their_starts[k] + len(b))
        links += zip(rows, columns, strict=True) if a == b else product(rows, columns)
        (kept if a == b else terms).append((rows.start, rows.stop, columns.start, columns.stop))
    source = [*record.source[:i], *ours, *record.source[i + 1 :]]
    target = [*record.target[:j], *theirs, *record.target[j + 1 :]]
    crossed = [(*kept[0][:2], *kept[1][2:])] if kept else []
    return Grafted(gold_records([(source, target, links)])[0], terms, crossed)


def _lone_links(record: Record) -> list[Link]:
    rows, columns = [i for i, _ in record.links], [j for _, j in record.links]
    return [
        (i, j)
        for i, j in sorted(record.links)
        if (word := record.source[i]) == record.target[j]
        and word.isalpha()
        and word.lower() not in function_words("en")
        and rows.count(i) == columns.count(j) == 1
    ]


def _listed(terms: Sequence[Words], order: Sequence[int]) -> tuple[list[str], dict[int, int]]:
    """The terms as `a , b and c`, and where each starts."""
    words, starts = list[str](), {}
    for k in order:
        if words:
            words.append("and" if k == order[-1] else ",")
        starts[k] = len(words)
        words += terms[k]
    return words, starts
