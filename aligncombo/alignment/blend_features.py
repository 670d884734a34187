"""What the aligners, the words and the surroundings say of each link that might be made."""

from collections.abc import Iterator, Sequence

import numpy as np
import regex
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from aligncombo.core.arrays import Floats32
from aligncombo.core.memo import memo
from aligncombo.core.sentences import Pair
from aligncombo.language.languages import DEFAULT, function_words, is_punctuation
from aligncombo.learning.features import Column

Named = Iterator[tuple[str, Column | float]]
_LEAST_CHANCE = 0.03
_AROUND = [(down, right) for down in range(-2, 3) for right in range(-2, 3)]
_KINDS = {
    "number": regex.compile(r"\p{N}"),
    "Han": regex.compile(r"\p{Han}"),
    "hiragana": regex.compile(r"\p{Hiragana}+$"),
    "article": regex.compile("(?:the|an?)$"),
    "of or to": regex.compile("(?:of|to)$"),
}


class LinkFeatures:
    """`rows` and `columns` list the cells that some aligner finds likely, or that lie beside one.

    `first_belief` is a plain mean of the aligners, from which the networks start.
    """

    def __init__(self, pair: Pair, members: Sequence[str]) -> None:
        self._grids = {name: pair.grids[name] for name in members}
        self._cosines = {name: pair.cosines[name] for name in members if name in pair.cosines}
        self._words = pair.source.words, pair.target.words
        self._picks = {name: _picks(layers[-1]) for name, layers in self._cosines.items()}
        grids = list(self._grids.values())
        both_ways = [np.minimum(*own) for own in self._picks.values()]
        one_way = [np.maximum(*own) / 3 for own in self._picks.values()]
        self.first_belief: Floats32 = np.stack([*grids, *both_ways]).mean(0)
        highest = np.stack([*grids, *one_way]).max(0)
        wanted, firm = highest > _LEAST_CHANCE, np.pad(self.first_belief > 0.3, 1)
        wanted |= firm[:-2, 1:-1] | firm[2:, 1:-1] | firm[1:-1, :-2] | firm[1:-1, 2:]
        self.rows, self.columns = np.nonzero(wanted)
        self._fixed = _table([*self._of_grids(), *self._of_cosines(), *self._of_words()], len(self))

    def __len__(self) -> int:
        return len(self.rows)

    def table(self, belief: Floats32) -> Floats32:
        """A row for each cell. The stored networks know the columns by their order."""
        return np.hstack([self._fixed, _table(list(self._of_belief(belief)), len(self))])

    def as_grid(self, of_cells: Column) -> Floats32:
        grid = np.zeros_like(self.first_belief)
        grid[self.rows, self.columns] = of_cells
        return grid

    def _of_grids(self) -> Named:
        i, j = self.rows, self.columns
        for name, grid in self._grids.items():
            own = grid[i, j]
            yield name, own
            yield f"{name} log odds", np.log((own + 1e-3) / (1.001 - own))
            yield f"{name} source's best", grid.max(1)[i]
            yield f"{name} target's best", grid.max(0)[j]
            yield (
                f"{name} agreement",
                (grid * self.first_belief).sum() / (self.first_belief.sum() + 1),
            )

    def _of_cosines(self) -> Named:
        """Each has a column for each layer."""
        i, j = self.rows, self.columns
        for name, layers in self._cosines.items():
            own = layers[:, i, j].T
            yield f"{name} cosine", own
            yield f"{name} behind the source's best", layers.max(2).T[i] - own
            yield f"{name} behind the target's best", layers.max(1).T[j] - own
            yield f"{name} usual cosine", layers[-1].mean()
            yield f"{name} picked by the source", self._picks[name][0][i, j]
            yield f"{name} picked by the target", self._picks[name][1][i, j]

    def _of_words(self) -> Named:
        i, j = self.rows, self.columns
        source, target = (np.array(words, object) for words in self._words)
        yield "identical", source[i] == target[j]
        yield "likeness", cpdist(source[i], target[j], scorer=Indel.normalized_similarity)
        yield "length ratio", np.log(len(source) / len(target))
        yield "off the diagonal", abs((i + 0.5) / len(source) - (j + 0.5) / len(target))
        for side, words, at in (("source", source, i), ("target", target, j)):
            kinds = np.array([_described(word) for word in ("", *words, "")])
            yield f"{side} word", kinds[at + 1]
            yield f"{side} word before", kinds[at]
            yield f"{side} word after", kinds[at + 2]
            yield f"{side} sentence", np.broadcast_to(kinds.mean(0), (len(self), kinds.shape[1]))

    def _of_belief(self, belief: Floats32) -> Named:
        i, j = self.rows, self.columns
        down, right = np.array(_AROUND).T
        yield "around", np.pad(belief, 2)[i[:, None] + 2 + down, j[:, None] + 2 + right]
        own = belief[i, j]
        yield "log odds", np.log((own + 1e-3) / (1.001 - own))
        for side, grid, at, other in (("source", belief, i, j), ("target", belief.T, j, i)):
            best, partners = np.pad(grid.max(1), 1, constant_values=1), grid.argmax(1)
            yield f"{side} rivals", (grid.sum(1)[at] - own).clip(0, 2)
            yield f"{side} linked share", best.mean()
            yield f"{side} keeps its order", (abs(np.diff(partners, prepend=-1)) <= 2).mean()
            for step in (-1, 0, 1):
                distance = abs(partners.take(at + step, mode="clip") - other).clip(0, 10)
                yield f"{side} {step:+} linked", best[at + 1 + step]
                yield f"{side} {step:+} distance", best[at + 1 + step] * np.log1p(distance)


def _picks(cosines: Floats32) -> tuple[Floats32, Floats32]:
    """How likely each source word picks each target word, and the reverse."""
    odds = np.exp(30 * cosines)
    return odds / odds.sum(1, keepdims=True), odds / odds.sum(0)


@memo
def _described(word: str) -> tuple[float, ...]:
    return (
        np.log1p(min(len(word), 12)),
        bool(word) and is_punctuation(word),
        word in function_words(DEFAULT),
        *(bool(pattern.match(word)) for pattern in _KINDS.values()),
    )


def _table(named: Sequence[tuple[str, Column | float]], size: int) -> Floats32:
    columns = [np.full(size, own) if np.isscalar(own) else own for _, own in named]
    return np.column_stack(columns).astype(np.float32)
