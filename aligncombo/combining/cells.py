"""The links worth judging in some pairs, as arrays. A cell is a source word and a target word."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain, product

import numpy as np

from aligncombo.combining.ballots import Ballot
from aligncombo.core.arrays import Floats, Ints
from aligncombo.core.spans import Link

AROUND = [step for step in product((-1, 0, 1), repeat=2) if any(step)]
_MARGIN = 3
_MOST_REPEATS = 4


class Side:
    """The words of all the sources, or of all the targets, and the one that each cell has."""

    def __init__(self, sentences: Sequence[Sequence[str]], owners: Ints, positions: Ints) -> None:
        self.words = np.array(list(chain.from_iterable(sentences)), object)
        self.lengths = np.array([len(sentence) for sentence in sentences])
        self.pair_of_word = np.repeat(np.arange(len(sentences)), self.lengths)
        self.positions = positions
        self.of_cell = (self.lengths.cumsum() - self.lengths)[owners] + positions
        self._room = self.lengths[owners]

    def sums(self, of_cells: Floats) -> Floats:
        """For each word, the sum over its cells."""
        return np.bincount(self.of_cell, of_cells, len(self.words)).astype(float)

    def beside(self, of_words: Floats, step: int, outside: float = -1.0) -> Floats:
        """For each cell, the value of the word `step` places from its own."""
        inside = (self.positions + step >= 0) & (self.positions + step < self._room)
        return np.where(inside, of_words.take(self.of_cell + step, mode="clip"), outside)


class Cells:
    """What any member links, and what all may have missed: a neighbour, or the same word.

    The pairs' grids lie end to end, with margins, so that one number says where a cell is.
    `votes` and `chances` have a column for each member. Without scores, its votes stand in.
    """

    def __init__(self, ballots: Sequence[Ballot]) -> None:
        heights = np.array([len(ballot.source) for ballot in ballots])
        widths = np.array([len(ballot.target) for ballot in ballots])
        self._strides = widths + _MARGIN
        sizes = (heights + 2 * _MARGIN) * self._strides
        self._starts = sizes.cumsum() - sizes + _MARGIN * self._strides
        self._ballots = ballots

        members = list(zip(*(ballot.opinions for ballot in ballots), strict=True))
        voted = [self._places(own.links for own in member) for member in members]
        scored = [self._places(own.chances or () for own in member) for member in members]
        self._locate(np.unique(np.concatenate([*voted, *scored, self._missed(voted)])))
        self._numbers = np.full(sizes.sum(), -1, np.int32)
        self._numbers[self._at] = np.arange(len(self))

        self.votes = np.zeros((len(self), len(members)))
        for k, places in enumerate(voted):
            self.votes[self._numbers[places], k] = 1
        self.chances = self.votes.copy()
        for k, (member, places) in enumerate(zip(members, scored, strict=True)):
            given = [chance for own in member for chance in (own.chances or {}).values()]
            self.chances[self._numbers[places], k] = given
        self.has_scores = (self.chances != self.votes).any(0)
        sources, targets = (side.words[side.of_cell] for side in (self.source, self.target))
        self.identical = sources == targets

    def __len__(self) -> int:
        return len(self._at)

    def beside(self, values: Floats, down: int, right: int) -> Floats:
        """For each cell, the value of the one that far from it, or 0."""
        places = self._at + down * self._strides[self.owners] + right
        return np.append(values, 0)[self._numbers[places]]

    def _places(self, links: Iterable[Collection[Link]]) -> Ints:
        listed = list(links)
        owners = np.repeat(np.arange(len(listed)), [len(own) for own in listed])
        numbers = chain.from_iterable(chain.from_iterable(listed))
        i, j = np.fromiter(numbers, np.int64).reshape(-1, 2).T
        return self._starts[owners] + i * self._strides[owners] + j

    def _locate(self, places: Ints) -> None:
        self._at = places
        self.owners = self._starts.searchsorted(places, "right") - 1
        i, j = np.divmod(places - self._starts[self.owners], self._strides[self.owners])
        self.source = Side([ballot.source for ballot in self._ballots], self.owners, i)
        self.target = Side([ballot.target for ballot in self._ballots], self.owners, j)

    def _missed(self, voted: list[Ints]) -> Ints:
        """Cells of identical words, and those beside a link that would place an unplaced word."""
        places, counts = np.unique(np.concatenate(voted), return_counts=True)
        self._locate(places[2 * counts >= len(voted)])
        is_firm = (2 * counts > len(voted))[2 * counts >= len(voted)].astype(float)
        sources, targets = self.source.sums(is_firm), self.target.sums(is_firm)
        found = [self._places(map(_identical, self._ballots))]
        for down, right in AROUND:
            source, target = self.source.beside(sources, down), self.target.beside(targets, right)
            wanted = np.minimum(source, target) == 0
            found.append((self._at + down * self._strides[self.owners] + right)[wanted])
        return np.concatenate(found)


def _identical(ballot: Ballot) -> list[Link]:
    places: dict[str, list[int]] = {}
    for j, word in enumerate(ballot.target):
        places.setdefault(word, []).append(j)
    found = ((i, places.get(word, ())) for i, word in enumerate(ballot.source))
    return [(i, j) for i, own in found if len(own) <= _MOST_REPEATS for j in own]
