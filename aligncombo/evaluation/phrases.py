"""The phrase measure for one pair (Bouamor, Max & Vilnat 2012, section 3)."""

from collections.abc import Collection, Iterable, Sequence

from aligncombo.core.atoms import atoms, with_composites
from aligncombo.core.spans import Box, Link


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

    def counts(self, boxes: Collection[Box]) -> tuple[int, int, int, int]:
        """Given a system's atoms, the numbers that are right, proposed, found and wanted."""
        proposed = self._different(boxes)
        missed = self._atoms.difference(boxes)
        # Only the system's atoms inside a missed gold atom can be joined to give it.
        found = sum(box in with_composites(_inside(box, boxes)) for box in missed)
        found += len(self._atoms) - len(missed)
        return len(proposed & self._composites), len(proposed), found, len(self._atoms)


def _inside(outer: Box, boxes: Iterable[Box]) -> list[Box]:
    s0, s1, t0, t1 = outer
    return [b for b in boxes if s0 <= b[0] and b[1] <= s1 and t0 <= b[2] and b[3] <= t1]


def phrase_counts(
    source: Sequence[str], target: Sequence[str], gold: Collection[Link], links: Collection[Link]
) -> tuple[int, int, int, int]:
    """Right, proposed, found and wanted atoms. Summed over pairs, they give P and R."""
    return PhraseGold(source, target, gold).counts(atoms(links))
