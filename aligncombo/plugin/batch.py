"""The union for several pairs, as columns with a row for each proposal."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Ints
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Proposal, Span

Column = NDArray[np.generic] | list[str]
Words = tuple[str, ...]


@dataclass(eq=False)
class Batch:
    """The proposals, sorted by pair and then by their spans.

    `owners` gives each one's pair. A row of `boxes` is source start, source end, target start and
    target end. `scores` has a column for each of `aligners`, with -1 where it did not propose
    the pair. `given_links` are the links that aligners gave, like `links`.
    """

    pairs: Sequence[Pair]
    aligners: Sequence[str]
    owners: Ints
    boxes: Ints
    scores: NDArray[np.float64]
    given_links: Ints
    _layers: dict[str, list[str]] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.boxes)

    def __iter__(self) -> Iterator[tuple[Pair, Proposal]]:
        links, bounds = [(i, j) for _, i, j in self.links.tolist()], self.link_bounds.tolist()
        for row, (s0, s1, t0, t1) in enumerate(self.boxes.tolist()):
            scores = zip(self.aligners, self.scores[row].tolist(), strict=True)
            own = links[bounds[row] : bounds[row + 1]]
            proposal = Proposal(
                Span(s0, s1), Span(t0, t1), own, {k: v for k, v in scores if v >= 0}
            )
            yield self.pairs[self.owners[row]], proposal

    @cached_property
    def bounds(self) -> Ints:
        """The rows of pair k run from `bounds[k]` to `bounds[k + 1]`."""
        return self.owners.searchsorted(np.arange(len(self.pairs) + 1))

    @cached_property
    def words(self) -> list[str]:
        """The words of each source and target in turn."""
        return self.layer("words")

    def layer(self, name: str) -> list[str]:
        """Like `words`."""
        if name not in self._layers:
            sides = (getattr(s, name) for pair in self.pairs for s in (pair.source, pair.target))
            self._layers[name] = list(chain.from_iterable(sides))
        return self._layers[name]

    @cached_property
    def word_ids(self) -> Ints:
        """Equal for equal words."""
        return np.fromiter(map(hash, self.words), np.int64, len(self.words))

    @cached_property
    def starts(self) -> Ints:
        """Where each sentence starts in `words`, and then where the last one ends."""
        return np.cumsum([0, *(len(s.words) for p in self.pairs for s in (p.source, p.target))])

    @cached_property
    def origins(self) -> Ints:
        """For each proposal, where its source and its target sentence start in `words`."""
        return self.starts[:-1].reshape(-1, 2)[self.owners]

    @cached_property
    def identical(self) -> NDArray[np.bool_]:
        """Whether a proposal's two sides are the same words."""
        firsts, sizes = self.origins + self.boxes[:, ::2], self.boxes[:, 1::2] - self.boxes[:, ::2]
        same: NDArray[np.bool_] = np.equal(*self.word_ids[firsts].T) & np.equal(*sizes.T)
        for row in np.flatnonzero(same & (sizes[:, 0] > 1)):
            (a, b), size = firsts[row], sizes[row, 0]
            same[row] = self.words[a : a + size] == self.words[b : b + size]
        return same

    @cached_property
    def links(self) -> Ints:
        """A row a link, in the proposals' order: the proposal's row, the source, the target."""
        heights, widths = (self.boxes[:, 1::2] - self.boxes[:, ::2]).T
        # Without given links, identical spans link on the diagonal and others as a block.
        sizes = np.where(self.identical, heights, heights * widths)
        sizes[self.given_links[:, 0]] = 0
        rows = np.repeat(np.arange(len(self)), sizes)
        cells = np.arange(len(rows)) - (sizes.cumsum() - sizes)[rows]
        i, j = np.where(self.identical[rows], cells, np.divmod(cells, widths[rows]))
        made = np.column_stack([rows, self.boxes[rows, 0] + i, self.boxes[rows, 2] + j])
        links = np.concatenate([self.given_links, made])
        return links[links[:, 0].argsort(kind="stable")]

    @cached_property
    def link_bounds(self) -> Ints:
        return self.links[:, 0].searchsorted(np.arange(len(self) + 1))

    @cached_property
    def proposers(self) -> NDArray[np.object_]:
        """For each proposal, the names of the aligners that proposed it, joined by `+`."""
        codes = (self.scores >= 0) @ (1 << np.arange(len(self.aligners)))
        distinct, inverse = np.unique(codes, return_inverse=True)
        names = [
            "+".join(n for k, n in enumerate(self.aligners) if code >> k & 1) for code in distinct
        ]
        return np.array(names, object)[inverse]

    @cached_property
    def different(self) -> Ints:
        """Where the phrases that are not identical start and end in `words`, each source first."""
        return (self.boxes + self.origins.repeat(2, axis=1))[~self.identical].reshape(-1, 2)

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
