"""Top-down fusion of two trees, with lexical blocking (Pang, Knight & Marcu 2003)."""

from collections.abc import Sequence
from itertools import product

from aligncombo_fusion.trees import Node

Fusion = list[tuple[Node, Node]]
"""The pairs of nodes at which fusion stops: each is two wordings of one part."""


class Fuser:
    """For one sentence pair. `keys` are each side's content stems, with None for other words."""

    def __init__(
        self, words: Sequence[Sequence[str]], keys: Sequence[Sequence[str | None]]
    ) -> None:
        self._words, self._keys = words, keys

    def most_compact(self, firsts: Sequence[Node], seconds: Sequence[Node]) -> Fusion:
        """Of all pairs of trees, the fusion with the fewest words, and then the most parts."""
        fusions = (self.fuse(a, b) for a, b in product(firsts, seconds))
        return max(fusions, key=lambda fusion: (self._shared(fusion), len(fusion)), default=[])

    def _shared(self, fusion: Fusion) -> int:
        ours, theirs = self._words
        return sum(
            a.end - a.start for a, b in fusion if ours[a.start : a.end] == theirs[b.start : b.end]
        )

    def fuse(self, a: Node, b: Node) -> Fusion:
        alike = [child.label for child in a.children] == [child.label for child in b.children]
        if not a.children or not alike or self._blocked(a, b):
            return [(a, b)]
        return [
            part for both in zip(a.children, b.children, strict=True) for part in self.fuse(*both)
        ]

    def _blocked(self, a: Node, b: Node) -> bool:
        """Whether a keyword of one child turns up, instead, in another child on the other side."""
        ours, theirs = (
            [set(filter(None, keys[child.start : child.end])) for child in node.children]
            for node, keys in zip((a, b), self._keys, strict=True)
        )
        everywhere = set().union(*ours) & set().union(*theirs)
        return bool(everywhere.difference(*(x & y for x, y in zip(ours, theirs, strict=True))))
