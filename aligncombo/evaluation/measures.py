"""Counts for each sentence pair, and the scores that their sums give."""

from collections.abc import Collection, Sequence
from typing import Literal

import numpy as np

from aligncombo.core.alignments import NO_LINKS
from aligncombo.core.arrays import Floats
from aligncombo.core.atoms import atoms
from aligncombo.core.records import Record
from aligncombo.core.spans import Box, Link
from aligncombo.evaluation.phrases import Marking, PhraseGold

Counts = Floats
Unit = Literal["links", "spans"]
MEASURES = ("phrase", "link", "link_macro", "link_non_identical")
# Each measure has these four columns in the counts, and those of AER come last.
RIGHT, PROPOSED, FOUND, WANTED = range(4)
AER_RIGHT, AER_TOTAL = -2, -1


class Judge:
    """Counts what systems get right on a gold set."""

    def __init__(self, gold: Sequence[Record], sure_only: bool = False) -> None:
        self._gold = gold
        self._links = [(r.sure_only() if sure_only else r).links for r in gold]
        self._phrases = [
            PhraseGold(record.source, record.target, links)
            for record, links in zip(gold, self._links, strict=True)
        ]

    def counts(self, system: Sequence[Record], unit: Unit = "links") -> Counts:
        """A row for each pair."""
        rows = [self.row(k, own.links, _spans(own, unit)) for k, own in enumerate(system)]
        return np.array(rows, float)

    def mark(self, k: int, record: Record, unit: Unit) -> Marking:
        """The phrase pairs behind the counts of pair k."""
        return self._phrases[k].mark(self._atoms(k, record.links, _spans(record, unit)))

    def row(
        self, k: int, links: Collection[Link], phrases: Collection[Box] | None = None
    ) -> list[float]:
        """The counts of pair k. Given `phrases`, those and the identical pairs are the atoms."""
        phrase_gold, gold, links = self._phrases[k], self._links[k], set(links)
        source, target = phrase_gold.source, phrase_gold.target
        different = {(i, j) for i, j in links | gold if source[i] != target[j]}
        boxes = self._atoms(k, links, phrases)
        both, nothing = links & gold, not links and not gold
        merged, possible = self._gold[k].links, self._gold[k].possible
        sure, hard = merged - possible, len(both & different)
        link = len(both), len(links), len(both), len(gold)
        precision = len(both) / len(links) if links else nothing
        recall = len(both) / len(gold) if gold else nothing
        link_macro = precision, 1, recall, 1
        non_identical = hard, len(links & different), hard, len(gold & different)
        aer = len(links & merged) + len(links & sure), len(links) + len(sure)
        return [*phrase_gold.counts(boxes), *link, *link_macro, *non_identical, *aer]

    def _atoms(
        self, k: int, links: Collection[Link], phrases: Collection[Box] | None
    ) -> Collection[Box]:
        if phrases is None:
            return atoms(links)
        source, target = self._phrases[k].source, self._phrases[k].target
        return {*phrases, *((i, i + 1, j, j + 1) for i, j in links if source[i] == target[j])}


def _spans(record: Record, unit: Unit) -> list[Box] | None:
    return (record.alignment or NO_LINKS).boxes if unit == "spans" else None


def _ratio(above: Counts, below: Counts) -> Counts:
    return above / np.where(below == 0, 1, below)


def scores(totals: Counts, measure: str) -> tuple[Counts, Counts, Counts]:
    """Precision, recall and F in percent, from summed counts along the last axis."""
    own = totals[..., 4 * MEASURES.index(measure) :]
    precision = 100 * _ratio(own[..., RIGHT], own[..., PROPOSED])
    recall = 100 * _ratio(own[..., FOUND], own[..., WANTED])
    return precision, recall, _ratio(2 * precision * recall, precision + recall)


def f1(counts: Counts, measure: str = "phrase") -> float:
    return float(scores(counts.sum(0), measure)[2])


def error_rate(totals: Counts) -> float:
    """AER in percent (Och & Ney 2000)."""
    return float(100 * _ratio(totals[AER_TOTAL] - totals[AER_RIGHT], totals[AER_TOTAL]))
