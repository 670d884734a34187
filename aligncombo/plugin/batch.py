"""The proposals of several pairs, laid out in columns for feature groups."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Proposal

Column = NDArray[np.generic] | list[str]
Words = tuple[str, ...]


class Batch:
    """`unions[k]` holds the proposals of `pairs[k]`; every column has a row for each proposal."""

    def __init__(
        self, pairs: Sequence[Pair], unions: Sequence[Sequence[Proposal]], aligners: Sequence[str]
    ) -> None:
        self.pairs, self.unions, self.aligners = pairs, unions, aligners
        self.proposals = list(chain.from_iterable(unions))
        self._different: dict[str, list[tuple[Words, Words]]] = {}

    def __len__(self) -> int:
        return len(self.proposals)

    def __iter__(self) -> Iterator[tuple[Pair, Proposal]]:
        for pair, union in zip(self.pairs, self.unions, strict=True):
            for proposal in union:
                yield pair, proposal

    @cached_property
    def boxes(self) -> NDArray[np.int64]:
        """A row a proposal: source start, source end, target start, target end."""
        flat = chain.from_iterable([proposal.box for proposal in self.proposals])
        return np.fromiter(flat, np.int64, 4 * len(self)).reshape(-1, 4)

    @cached_property
    def bounds(self) -> list[int]:
        """The rows of pair k run from `bounds[k]` to `bounds[k + 1]`."""
        return [0, *np.cumsum([len(union) for union in self.unions], dtype=int).tolist()]

    @cached_property
    def owners(self) -> NDArray[np.int64]:
        """The index of each proposal's pair."""
        return np.repeat(np.arange(len(self.pairs)), np.diff(self.bounds))

    @cached_property
    def scores(self) -> NDArray[np.float64]:
        """A column for each aligner: its score, or -1 where it did not propose the pair."""
        given = [proposal.scores for proposal in self.proposals]
        return np.array([[each.get(name, -1.0) for each in given] for name in self.aligners]).T

    @cached_property
    def word_ids(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """A number for each word of each source and target in turn, and where each one starts."""
        sides = [side.words for pair in self.pairs for side in (pair.source, pair.target)]
        ids = np.fromiter(map(hash, chain.from_iterable(sides)), np.int64)
        return ids, np.cumsum([0, *map(len, sides)])

    @cached_property
    def identical(self) -> NDArray[np.bool_]:
        """Whether a proposal's two sides are the same words."""
        ids, starts = self.word_ids
        s0, s1, t0, t1 = self.boxes.T
        firsts = ids[starts[2 * self.owners] + s0], ids[starts[2 * self.owners + 1] + t0]
        same: NDArray[np.bool_] = (firsts[0] == firsts[1]) & (s1 - s0 == t1 - t0)
        for row in np.flatnonzero(same & (s1 - s0 > 1)):
            pair, (a, b, c, d) = self.pairs[self.owners[row]], self.proposals[row].box
            same[row] = pair.source.words[a:b] == pair.target.words[c:d]
        return same

    def different(self, layer: str) -> list[tuple[Words, Words]]:
        """For each proposal that is not identical, its two parts of a layer, or of `words`."""
        if layer not in self._different:
            sides = [(getattr(p.source, layer), getattr(p.target, layer)) for p in self.pairs]
            rows = np.column_stack([self.owners, self.boxes])[~self.identical].tolist()
            self._different[layer] = [(sides[k][0][a:b], sides[k][1][c:d]) for k, a, b, c, d in rows]
        return self._different[layer]

    @staticmethod
    def columns(rows: Sequence[Mapping[str, float | str]]) -> dict[str, Column]:
        """Turn a mapping for each proposal into a column for each name."""
        examples = {name: value for row in rows for name, value in row.items()}
        return {
            name: [str(row.get(name, "")) for row in rows]
            if isinstance(example, str)
            else np.array([row.get(name, 0.0) for row in rows], float)
            for name, example in examples.items()
        }
