"""Runs the encoder and the heads on onnxruntime. Long sentences go through in windows."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from aligncombo.sdk import cached_file
from aligncombo_neural.checkpoint import Arrays
from aligncombo_neural.pieces import Pieces
from aligncombo_neural.state import State

Floats = NDArray[np.float32]
GRAPH_VERSION = 1
WHOLE_PIECES, CORE_PIECES, MARGIN_WORDS = 192, 112, 12
WHOLE_CELLS, CORE_ROWS, WINDOW = 100 * 100, 32, 64
ABSENT = -12.0


def _session(
    name: str, arrays: Sequence[Arrays], key: object, build: Callable[[Any], bytes]
) -> Any:
    """A graph is built once, and kept in the cache under a checksum of what it is made of."""
    code = zlib.crc32(repr((GRAPH_VERSION, key)).encode())
    for array in (array for part in arrays for array in part.values()):
        code = zlib.crc32(array.tobytes(), code)

    def write(path: Path) -> None:
        from aligncombo_neural import graphs

        path.write_bytes(build(graphs))

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # each sentence length would get a plan of its own
    options.log_severity_level = 3
    path = cached_file(f"neural/{name}-{code:08x}.onnx", write)
    slower = ["SkipLayerNormFusion"]  # the fused kernel is not vectorised
    return onnxruntime.InferenceSession(
        path, options, ["CPUExecutionProvider"], disabled_optimizers=slower
    )


class Encoder:
    def __init__(self, folder: Path, weights: Arrays, state: State, int8: bool) -> None:
        self.pieces, self._taps = Pieces(folder), len(state.shape.taps)
        self._table = weights["embeddings.word_embeddings.weight"]
        self._places = weights["embeddings.position_embeddings.weight"]
        self._places = self._places + weights["embeddings.token_type_embeddings.weight"][0]
        self._session = _session(
            "encoder",
            [state.adapters, state.narrowing],
            (state.encoder, state.shape, int8),
            lambda graphs: graphs.encoder_graph(
                state.narrowed(weights), state.adapters, state.shape, int8
            ),
        )

    def __call__(self, words: Sequence[str]) -> Floats:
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

    def _run(self, words: Sequence[str]) -> Floats:
        ids, sizes = self.pieces.of_sentence(words)
        owners = np.repeat(np.arange(len(words)), sizes)
        pooling = np.zeros((len(words), len(ids)), np.float32)
        pooling[owners, np.arange(1, len(ids) - 1)] = (1 / np.array(sizes))[owners]
        pieces = self._table[ids] + self._places[: len(ids)]
        vectors: Floats = self._session.run(None, {"pieces": pieces[None], "pooling": pooling})[0]
        return vectors.reshape(len(words), self._taps, -1)


class Heads:
    def __init__(self, state: State) -> None:
        self._session = _session(
            "heads",
            state.heads,
            state.shape,
            lambda graphs: graphs.heads_graph(state.heads, state.shape),
        )

    def __call__(
        self, source: Floats, target: Floats, surface: Callable[[slice, slice], Floats]
    ) -> Floats:
        """Source × target × the logits of a link, of an atom's start and of an atom's end."""
        logits = np.full((len(source), len(target), 3), ABSENT, np.float32)
        for core, rows, columns in _windows(source[:, -1], target[:, -1]):
            inputs = {
                "source": source[rows],
                "target": target[columns],
                "surface": surface(rows, columns),
            }
            found = self._session.run(None, inputs)[0]
            logits[core, columns] = found[core.start - rows.start : core.stop - rows.start]
        return logits


def _windows(source: Floats, target: Floats) -> Iterator[tuple[slice, slice, slice]]:
    """The rows to keep, those rows with a margin, and the columns that are most like them."""
    n, m = len(source), len(target)
    if n * m <= WHOLE_CELLS:
        yield slice(0, n), slice(0, n), slice(0, m)
        return
    from scipy.ndimage import maximum_filter1d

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
