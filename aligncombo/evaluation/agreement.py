"""How far two annotators agree (Bouamor, Max & Vilnat 2012, section 3), and where they do not."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from aligncombo.core.errors import AligncomboError, warn
from aligncombo.core.records import Record
from aligncombo.evaluation.given import given_gold
from aligncombo.evaluation.gold import Gold
from aligncombo.evaluation.matching import matches
from aligncombo.evaluation.measures import FOUND, MEASURES, PROPOSED, RIGHT, WANTED, Counts, Judge
from aligncombo.evaluation.scores import Measure, Score, score
from aligncombo.formats.editor_rows import Work, as_annotators, with_work, work_on

FULL = Measure(100.0, 100.0, 100.0, (100.0, 100.0))


def agreement(first: Gold, second: Gold, *, sure_only: bool = False) -> Score:
    """On the pairs that both have. The order of the two makes no difference.

    F is the same whichever is taken as the gold. For P, R and AER it is the one with more links.
    """
    shared = _shared(given_gold(first), given_gold(second))
    other, gold = sorted(zip(*shared, strict=True), key=_by_size)
    # The interval resamples the rows, so they too need an order of their own.
    rows = sorted(zip(gold, other, strict=True), key=lambda both: list(map(_content, both)))
    gold, other = zip(*rows, strict=True)
    counts = Judge(gold, sure_only).counts([r.sure_only() if sure_only else r for r in other])
    signature = f"links:{'sure' if sure_only else 'sure+possible'}|unit:links"
    # Where neither marked anything, they agree; a system that finds nothing scores 0.
    full: dict[str, Any] = {name: FULL for name in MEASURES if _is_full(counts, name)}
    return replace(score("agreement", signature, counts), **full)


def _shared(first: Sequence[Record], second: Sequence[Record]) -> list[tuple[Record, Record]]:
    shared = [(first[a], second[b]) for a, b in matches(first, second).items()]
    if not shared:
        raise AligncomboError(
            "the two files share no pair; both annotators must mark the same sentences"
        )
    if len(shared) < max(len(first), len(second)):
        warn(
            f"the files have {len(first):,} and {len(second):,} pairs; "
            f"the {len(shared):,} in both are compared"
        )
    return shared


def _content(record: Record) -> tuple[Any, ...]:
    return record.source, record.target, sorted(record.links), sorted(record.possible)


def _by_size(records: Sequence[Record]) -> tuple[Any, ...]:
    return sum(len(record.links) for record in records), sorted(map(_content, records))


def _is_full(counts: Counts, measure: str) -> bool:
    totals = counts.sum(0)[4 * MEASURES.index(measure) :]
    return bool(totals[RIGHT] == totals[PROPOSED] and totals[FOUND] == totals[WANTED])


def merged(by_name: Mapping[str, Sequence[Record]]) -> list[Record]:
    """Two annotators' pairs, as rows for the editor.

    A pair that they dispute is a draft of the links that both set, which lists each one's own.
    """
    (first_name, first), (second_name, second) = sorted(by_name.items())
    places = matches(first, second)
    rows = [
        _joined({first_name: record, second_name: second[places[k]]})
        if k in places
        else _reviewed(record)
        for k, record in enumerate(first)
    ]
    taken = set(places.values())
    return rows + [_reviewed(record) for k, record in enumerate(second) if k not in taken]


def _reviewed(record: Record) -> Record:
    return with_work(record, work_on(record) | {"reviewed": True})


def _joined(versions: Mapping[str, Record]) -> Record:
    first, second = versions.values()
    if _content(first) == _content(second):
        return _reviewed(first)
    links = first.links & second.links
    possible = links & (first.possible | second.possible)
    draft = Work(links=sorted(links), possible=sorted(possible), reviewed=False)
    each = as_annotators({name: work_on(record) for name, record in versions.items()})
    return with_work(first, draft, annotators=each)
