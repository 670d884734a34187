"""What is known of each cell. No feature names a member, so there may be any number of them."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist
from scipy import sparse

from aligncombo.combining.cells import AROUND, Cells, Side
from aligncombo.combining.trust import Rates
from aligncombo.core.arrays import Floats, Ints
from aligncombo.language.languages import DEFAULT, function_words, is_punctuation
from aligncombo.learning.features import Column

Named = Iterator[tuple[str, Column | float]]
_STEM = 5
_MOST_PAIRS = 30
"""Counts stop here, so that a large input looks like those that the networks were fitted on."""


class Features:
    """Those of the words are worked out once; the others change with each round's belief."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self._sides = {"source": cells.source, "target": cells.target}
        self._stems = {name: _stems(side) for name, side in self._sides.items()}
        sources, targets = (self._stems[name][side.of_cell] for name, side in self._sides.items())
        self._couples = np.unique(sources << 32 | targets, return_inverse=True)[1]
        self._fixed = dict(self._words()) | dict(self._meetings(sources, targets))

    def columns(self, rates: Rates, belief: Floats) -> dict[str, Column]:
        found = self._fixed | dict(self._votes(rates)) | dict(self._scores(rates))
        found |= dict(self._surroundings(belief)) | dict(self._elsewhere(belief))
        return {name: np.broadcast_to(np.float32(own), len(belief)) for name, own in found.items()}

    def _words(self) -> Named:
        cells, small = self._cells, function_words(DEFAULT)
        words = [side.words[side.of_cell] for side in self._sides.values()]
        yield "identical", cells.identical
        yield "likeness", cpdist(*words, scorer=Indel.normalized_similarity)
        copied = np.unique(cells.source.of_cell[cells.identical])
        yield "copied words", len(copied) / len(cells.source.words)
        yield "length ratio", np.log(len(cells.source.words) / len(cells.target.words))
        places = [(s.positions + 0.5) / s.lengths[cells.owners] for s in self._sides.values()]
        yield "off the diagonal", abs(places[0] - places[1])
        for name, side in self._sides.items():
            yield f"{name} twins", side.sums(cells.identical)[side.of_cell].clip(0, 3)
            kinds = {
                "letters": np.log1p([min(len(word), 12) for word in side.words]),
                "punctuation": np.array([is_punctuation(word) for word in side.words]),
                "English function word": np.array([word in small for word in side.words]),
            }
            for kind, values in kinds.items():
                for step in (-1, 0, 1):
                    yield f"{name} {kind} {step:+}", side.beside(values, step, 0)

    def _meetings(self, sources: Ints, targets: Ints) -> Named:
        """How often the two words come together in other pairs, linked or not."""
        holds = []
        for name, side in self._sides.items():
            stems = self._stems[name]
            shape = stems.max() + 1, len(side.lengths)
            counts = sparse.csr_array((np.ones(len(stems)), (stems, side.pair_of_word)), shape)
            holds.append(counts.sign())
        together = (holds[0] @ holds[1].T).sorted_indices()[sources, targets] - 1
        alone = holds[0].sum(1)[sources] - 1, holds[1].sum(1)[targets] - 1
        yield "Dice", 2 * together / (alone[0] + alone[1] + 2)
        yield "meetings", np.log1p(together.clip(0, _MOST_PAIRS))
        for name, count in zip(self._sides, alone, strict=True):
            yield f"{name} count", np.log1p(count.clip(0, _MOST_PAIRS))
            yield f"{name} frequency", np.sqrt(count / (len(self._cells.source.lengths) + 10))

    def _votes(self, rates: Rates) -> Named:
        votes, weights = self._cells.votes, rates.weights()
        yield "vote", votes @ weights
        yield "vote of the best", votes @ rates.weights(24)
        yield "evidence for", votes @ (weights * -np.log(1 - 0.98 * rates.precision))
        yield "evidence against", (1 - votes) @ (weights * -np.log(1 - 0.98 * rates.recall))
        yield "best precision for", (votes * rates.precision).max(1)
        yield "best lone precision for", (votes * rates.lone_precision).max(1)
        yield "best recall against", ((1 - votes) * rates.recall).max(1)
        yield "heaviest member", weights.max()
        yield "agreement", weights @ rates.f
        linked = []
        for name, side in self._sides.items():
            counts = np.column_stack([side.sums(own) for own in votes.T])[side.of_cell]
            linked.append(counts > 0)
            yield f"{name} linked elsewhere instead", ((1 - votes) * (counts > 0)) @ weights
            yield f"{name} linked elsewhere too", (votes * (counts > 1)) @ weights
        yield "both left unlinked", ~(linked[0] | linked[1]) @ weights

    def _scores(self, rates: Rates) -> Named:
        """What the members that give scores say, taken together."""
        cells, weights = self._cells, rates.weights()
        share = weights @ cells.has_scores
        among_them = weights * cells.has_scores / max(share, 1e-12)
        chances, standing = cells.chances @ among_them, among_them @ (rates.f / rates.f.max()) ** 4
        yield "soft vote", cells.chances @ weights
        yield "scorers' share", share
        yield "scorers' standing", standing
        yield "scorers' vote", cells.votes @ among_them
        yield "scorers' chance", chances
        yield "scorers' log odds", _log_odds(cells.chances) @ among_them
        yield "scorers' chance by their standing", (chances - 0.5) * standing
        yield "scorers weigh the unlinked", (cells.chances > cells.votes).any(0) @ among_them
        sureness = (cells.chances * cells.votes).sum(0) / (cells.votes.sum(0) + 1)
        yield "scorers' sureness", sureness @ among_them
        for name, side in self._sides.items():
            yield f"scorers' {name} rivals", (side.sums(chances)[side.of_cell] - chances).clip(0, 2)

    def _surroundings(self, belief: Floats) -> Named:
        cells = self._cells
        yield "belief", belief
        for down, right in [*AROUND, (-2, -2), (2, 2), (-1, -2), (-2, -1), (1, 2), (2, 1)]:
            yield f"belief {down:+} {right:+}", cells.beside(belief, down, right)
        words = (cells.source.lengths + cells.target.lengths)[cells.owners]
        yield "pair's linked share", 2 * np.bincount(cells.owners, belief)[cells.owners] / words
        others = cells.target, cells.source
        for (name, side), other in zip(self._sides.items(), others, strict=True):
            sums = side.sums(belief)
            best = np.zeros(len(sums))
            np.maximum.at(best, side.of_cell, belief)
            yield f"{name} rivals", (sums[side.of_cell] - belief).clip(0, 2)
            yield f"{name} behind the best", best[side.of_cell] - belief
            partners = side.sums(belief**2 * other.positions) / (side.sums(belief**2) + 1e-9)
            for step in (-1, 1):
                linked = side.beside(best, step, 1)
                distance = abs(side.beside(partners, step) - other.positions)
                yield f"{name} {step:+} linked", linked
                yield f"{name} {step:+} distance", linked * np.log1p(distance.clip(0, 10))

    def _elsewhere(self, belief: Floats) -> Named:
        """How the same words are linked in the rest of the input."""
        linked = np.bincount(self._couples, belief)[self._couples] - belief
        met = np.bincount(self._couples)[self._couples] - 1
        yield "linked elsewhere", linked / (met + 1)
        yield "unlinked elsewhere", (met - linked) / (met + 1)
        for name, side in self._sides.items():
            stems, placed = self._stems[name], side.sums(belief).clip(0, 1)
            count = np.bincount(stems)[stems]
            unplaced = np.bincount(stems, 1 - placed)[stems] - (1 - placed)
            yield f"{name} often unlinked", (unplaced / count)[side.of_cell]
            yield f"{name} often with this word", (linked / count[side.of_cell]).clip(0, 1)


def _stems(side: Side) -> Ints:
    """A number for each word, the same for words that begin alike."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(word[:_STEM], len(numbers)) for word in side.words])


def _log_odds(chances: Floats) -> Floats:
    return np.log((chances + 0.01) / (1.01 - chances))
