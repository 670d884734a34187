"""Runs the encoder and the heads on onnxruntime. Long sentences go through in windows."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from aligncombo.sdk import Checkpoint, Floats32, Graph, Network
from aligncombo_neural.foreign import StandInPieces
from aligncombo_neural.graphs import encoder_graph, heads_graph
from aligncombo_neural.state import State

GRAPH_VERSION = 1
WHOLE_PIECES, CORE_PIECES, MARGIN_WORDS = 192, 112, 12
WHOLE_CELLS, CORE_ROWS, WINDOW = 100 * 100, 32, 64
ABSENT = -12.0


class Encoder:
    def __init__(self, files: Checkpoint, state: State, int8: bool) -> None:
        self.pieces, self._taps = StandInPieces(files), len(state.shape.taps)
        self._files, weights = files, files.weights
        self._places = weights["embeddings.position_embeddings.weight"][
            state.shape.first_position :
        ]
        self._places = self._places + weights["embeddings.token_type_embeddings.weight"][0]
        own = *state.adapters.values(), *state.tuned.values()

        def build(g: Graph) -> str:
            layers = ChainMap[str, Any](state.weights({}), weights)  # type: ignore[arg-type]
            return encoder_graph(g, layers, state.adapters, state.shape, int8)

        key = GRAPH_VERSION, state.encoder, files.config, state.shape, int8, *own
        self._network = Network("encoder", key, build)

    def __call__(self, words: Sequence[str]) -> Floats32:
        """Words × tapped layers × width. One sentence a run, as int8 scales by its input."""
        sizes = np.cumsum([len(self.pieces.of_word(word)) for word in words])
        if sizes[-1] <= WHOLE_PIECES:
            return self._run(words)
        cuts = [0, *sizes.searchsorted(range(CORE_PIECES, sizes[-1], CORE_PIECES)), len(words)]
        parts = []
        for start, end in zip(cuts, cuts[1:], strict=False):
            first = max(0, start - MARGIN_WORDS)
            parts.append(self._run(words[first : end + MARGIN_WORDS])[start - first : end - first])
        return np.concatenate(parts)

    def _run(self, words: Sequence[str]) -> Floats32:
        ids, sizes = self.pieces.of_sentence(words)
        owners = np.repeat(np.arange(len(words)), sizes)
        pooling = np.zeros((len(words), len(ids)), np.float32)
        pooling[owners, np.arange(1, len(ids) - 1)] = (1 / np.array(sizes))[owners]
        pieces = self._files.piece_vectors(ids) + self._places[: len(ids)]
        vectors = self._network(pieces=pieces[None], pooling=pooling)
        return vectors.reshape(len(words), self._taps, -1)


class Heads:
    def __init__(self, state: State) -> None:
        self._network = Network(
            "heads",
            (GRAPH_VERSION, state.shape, *(a for head in state.heads for a in head.values())),
            lambda g: heads_graph(g, state.heads, state.shape),
        )

    def __call__(
        self, source: Floats32, target: Floats32, surface: Callable[[slice, slice], Floats32]
    ) -> Floats32:
        """Source × target × the logits of a link, of an atom's start and of an atom's end."""
        if len(source) * len(target) <= WHOLE_CELLS:
            return self.whole(source, target, surface(slice(None), slice(None)))
        logits = np.full((len(source), len(target), 3), ABSENT, np.float32)
        for core, rows, columns in windows(source[:, -1], target[:, -1]):
            found = self.whole(source[rows], target[columns], surface(rows, columns))
            logits[core, columns] = found[core.start - rows.start : core.stop - rows.start]
        return logits

    def whole(self, source: Floats32, target: Floats32, cells: Floats32) -> Floats32:
        return self._network(source=source, target=target, surface=cells)


def windows(source: Floats32, target: Floats32) -> Iterator[tuple[slice, slice, slice]]:
    """The rows to keep, those rows with a margin, and the columns that are most like them."""
    from scipy.ndimage import maximum_filter1d

    n, m = len(source), len(target)
    source, target = (x / np.linalg.norm(x, axis=1, keepdims=True) for x in (source, target))
    for start in range(0, n, CORE_ROWS):
        core = slice(start, min(n, start + CORE_ROWS))
        top = max(0, min(n - WINDOW, start - (WINDOW - CORE_ROWS) // 2))
        # The head reads relative positions, so the columns are lined up with the rows: at the
        # offset where most of the core's words have a like word close by.
        cosines = np.pad(source[core] @ target.T, ((0, 0), (WINDOW, WINDOW)))
        near = sum(maximum_filter1d(cosines, size) for size in (1, 7, 25)) / 3
        firsts = np.arange(-WINDOW + 1, m)
        places = WINDOW + firsts + np.arange(core.start - top, core.stop - top)[:, None]
        likeness = np.take_along_axis(near, places.clip(0, m + 2 * WINDOW - 1), 1).mean(0)
        # Of offsets that are about as good, the one at the same relative place wins.
        first = firsts[(likeness - 0.05 * np.abs(firsts / m - top / n)).argmax()]
        first = max(0, min(m - WINDOW, first))
        yield core, slice(top, top + WINDOW), slice(first, first + WINDOW)
