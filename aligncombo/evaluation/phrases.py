"""The phrase measure for one pair (Bouamor, Max & Vilnat 2012, section 3)."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from aligncombo.core.atoms import atoms, with_composites
from aligncombo.core.spans import Box, Link


class Marking(NamedTuple):
    """A system's atoms are right or wrong, and the gold's are found or missed."""

    right: set[Box]
    wrong: set[Box]
    found: set[Box]
    missed: set[Box]


class PhraseGold:
    """One pair's gold atoms and composites, worked out once for any number of systems."""

    def __init__(
        self, source: Sequence[str], target: Sequence[str], links: Collection[Link]
    ) -> None:
        self.source = [token.lower() for token in source]
        self.target = [token.lower() for token in target]
        boxes = atoms(links)
        self._atoms, self._composites = self._different(boxes), with_composites(boxes)

    def _different(self, boxes: Iterable[Box]) -> set[Box]:
        return {b for b in boxes if self.source[b[0] : b[1]] != self.target[b[2] : b[3]]}

    def mark(self, boxes: Collection[Box]) -> Marking:
        """Mark a system's atoms."""
        proposed = self._different(boxes)
        right = proposed & self._composites
        missed = {box for box in self._atoms.difference(boxes) if not is_joined(box, boxes)}
        return Marking(right, proposed - right, self._atoms - missed, missed)

    def counts(self, boxes: Collection[Box]) -> tuple[int, int, int, int]:
        """Given a system's atoms, the numbers that are right, proposed, found and wanted."""
        right, wrong, found, _ = self.mark(boxes)
        return len(right), len(right) + len(wrong), len(found), len(self._atoms)


def is_joined(whole: Box, boxes: Iterable[Box]) -> bool:
    """Whether it is among the boxes or their composites. Only those inside it can give it."""
    return whole in with_composites(box for box in boxes if is_inside(box, whole))


def is_inside(box: Box, outer: Box) -> bool:
    return outer[0] <= box[0] and box[1] <= outer[1] and outer[2] <= box[2] and box[3] <= outer[3]


def phrase_counts(
    source: Sequence[str], target: Sequence[str], gold: Collection[Link], links: Collection[Link]
) -> tuple[int, int, int, int]:
    """Right, proposed, found and wanted atoms. Summed over pairs, they give P and R."""
    return PhraseGold(source, target, gold).counts(atoms(links))
