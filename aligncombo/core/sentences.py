"""Annotated sentences and pairs of them, as aligners and feature groups see them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from aligncombo.core.errors import AligncomboError
from aligncombo.core.spans import Link

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_TOKENS = 2000
MAX_CHARACTERS = 100_000


class Parse(NamedTuple):
    """A dependency tree: each token's head and relation. The root is its own head."""

    heads: tuple[int, ...]
    relations: tuple[str, ...]


@dataclass(slots=True, eq=False)
class Sentence:
    """A sentence with the layers that the chosen plugins declare in `layers`.

    `tokens` are as typed; those of raw text lack its invisible characters, such as soft hyphens.
    `words` are the same in lower case, with composed accents, straight quotes and nothing
    invisible. `offsets` gives each token's characters in `text`.
    """

    text: str
    tokens: tuple[str, ...]
    words: tuple[str, ...]
    offsets: Sequence[tuple[int, int]]
    layers: dict[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.tokens)

    def _layer(self, name: str) -> tuple[Any, ...]:
        if name not in self.layers:
            raise AligncomboError(f'to read .{name}, declare it on the class: layers = ("{name}",)')
        layer: tuple[Any, ...] = self.layers[name]
        return layer

    @property
    def stems(self) -> tuple[str, ...]:
        """Snowball stems of the words."""
        return self._layer("stems")

    @property
    def tags(self) -> tuple[str, ...]:
        """Universal part-of-speech tags."""
        return self._layer("tags")

    @property
    def lemmas(self) -> tuple[str, ...]:
        return self._layer("lemmas")

    @property
    def parses(self) -> tuple[Parse, ...]:
        """The k best parses, best first."""
        return self._layer("parses")


@dataclass(slots=True, eq=False)
class Pair:
    """Two sentences to align. `gold` is set only for the `fit` of a supervised plugin.

    An aligner may leave its link probabilities, source × target, in `grids` under its own name:
    the validator's LINK features then read them. Likewise `corners`, for the CORNER features, are
    source × target × 2: the logits that a phrase pair starts, and ends, at each cell. `cosines` are
    layers × source × target: how alike an encoder finds the words. `memo` keeps what plugins work
    out once a pair.
    """

    source: Sentence
    target: Sentence
    id: str = ""
    where: str = ""
    gold: frozenset[Link] | None = None
    grids: "dict[str, NDArray[np.float32]]" = field(default_factory=dict)
    memo: dict[object, Any] = field(default_factory=dict)
    corners: "dict[str, NDArray[np.float32]]" = field(default_factory=dict)
    reliable: set[str] = field(default_factory=set)
    """The aligners whose grids learned from gold of this kind, and so help to choose the links."""
    cosines: "dict[str, NDArray[np.float32]]" = field(default_factory=dict)
