"""The links that a pair came with: from gold, from another tool or from an earlier run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from aligncombo.core.spans import Box, Link

Offsets = Sequence[tuple[int, int]]
"""Where each token starts and ends among the characters of its sentence."""
_OTHER_SIDE = {"source": "target", "target": "source"}


class StoredPhrase(NamedTuple):
    """`keys` are all that `align` wrote of the phrase pair."""

    box: Box
    keys: Mapping[str, Any]

    @property
    def probability(self) -> float | None:
        value = self.keys.get("probability")
        return value if isinstance(value, int | float) and 0 <= value <= 1 else None

    @property
    def aligners(self) -> str:
        names = self.keys.get("aligners")
        return "+".join(map(str, names)) if isinstance(names, list | tuple) else ""

    @property
    def differs(self) -> str | None:
        value = self.keys.get("differs")
        return value if isinstance(value, str) else None

    def swapped(self) -> "StoredPhrase":
        keys = {}
        for key, value in self.keys.items():
            side, mark, rest = key.partition("_")
            keys[key] = self.keys.get(_OTHER_SIDE.get(side, side) + mark + rest, value)
        s0, s1, t0, t1 = self.box
        return StoredPhrase((t0, t1, s0, s1), keys)


@dataclass(slots=True)
class Alignment:
    """`links` holds the sure and the possible links; `possible`, the latter."""

    links: frozenset[Link]
    possible: frozenset[Link] = frozenset()
    phrases: tuple[StoredPhrase, ...] | None = None
    score: float | None = None
    probabilities: Mapping[Link, float] | None = None
    offsets: tuple[Offsets, Offsets] | None = None

    @property
    def boxes(self) -> list[Box] | None:
        return None if self.phrases is None else [phrase.box for phrase in self.phrases]

    def swapped(self) -> "Alignment":
        return Alignment(
            frozenset((j, i) for i, j in self.links),
            frozenset((j, i) for i, j in self.possible),
            self.phrases and tuple(phrase.swapped() for phrase in self.phrases),
            self.score,
            self.probabilities and {(j, i): p for (i, j), p in self.probabilities.items()},
            self.offsets and (self.offsets[1], self.offsets[0]),
        )


NO_LINKS = Alignment(frozenset())
