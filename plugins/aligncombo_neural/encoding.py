"""Runs the encoder on onnxruntime. Long sentences go through in windows."""

from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from aligncombo.sdk import Checkpoint, Floats32, Graph, Network
from aligncombo_neural.foreign import StandInPieces
from aligncombo_neural.graphs import GRAPH_VERSION, encoder_graph
from aligncombo_neural.state import RANGE, State

WHOLE_PIECES, CORE_PIECES, MARGIN_WORDS = 192, 112, 12
BATCH_PIECES = 200
Words = tuple[str, ...]


class Encoder:
    def __init__(self, files: Checkpoint, state: State, int8: bool) -> None:
        self.pieces, self._taps = StandInPieces(files), len(state.shape.taps)
        self._files, weights = files, files.weights
        self._places = weights["embeddings.position_embeddings.weight"][
            state.shape.first_position :
        ]
        self._places = self._places + weights["embeddings.token_type_embeddings.weight"][0]
        # Without measured ranges int8 scales by its input, so a run can take only one sentence.
        self._batches = any(name.endswith(RANGE) for name in state.tuned)
        own = *state.adapters.values(), *state.tuned.values()

        def build(g: Graph) -> str:
            layers = ChainMap[str, Any](state.weights({}), weights)  # type: ignore[arg-type]
            return encoder_graph(g, layers, state.adapters, state.shape, int8)

        key = GRAPH_VERSION, state.encoder, files.config, state.shape, int8, *own
        self._network = Network("encoder", key, build, may_use_gpu=True)

    def __call__(self, words: Sequence[str]) -> Floats32:
        """Words × tapped layers × width."""
        sizes = np.cumsum([len(self.pieces.of_word(word)) for word in words])
        if sizes[-1] <= WHOLE_PIECES:
            return self._alone(words)
        cuts = [0, *sizes.searchsorted(range(CORE_PIECES, sizes[-1], CORE_PIECES)), len(words)]
        parts = []
        for start, end in zip(cuts, cuts[1:], strict=False):
            first = max(0, start - MARGIN_WORDS)
            window = self._alone(words[first : end + MARGIN_WORDS])
            parts.append(window[start - first : end - first])
        return np.concatenate(parts)

    def ready_for(self, sentences: Iterable[Words]) -> Callable[[Words], Floats32]:
        """A faster form of itself for these sentences, with the same results."""
        by_length = defaultdict(list)
        for words in dict.fromkeys(sentences) if self._batches else ():
            ids, sizes = self.pieces.of_sentence(words)
            if sum(sizes) <= WHOLE_PIECES:
                by_length[len(ids)].append((words, ids, sizes))
        known: dict[Words, Floats32] = {}
        for length, own in by_length.items():
            size = BATCH_PIECES // length
            for start in range(0, len(own), size):
                batch, *split = zip(*own[start : start + size], strict=True)
                known.update(zip(batch, self._run(*split), strict=True))
        # The wordings of a group come close together, so each is encoded once.
        other = lru_cache(maxsize=64)(self)
        return lambda words: known[words] if words in known else other(words)

    def _alone(self, words: Sequence[str]) -> Floats32:
        ids, sizes = self.pieces.of_sentence(words)
        return self._run([ids], [sizes])[0]

    def _run(self, ids: Sequence[list[int]], sizes: Sequence[list[int]]) -> list[Floats32]:
        """The sentences have equally many pieces, so nothing is padded."""
        count, length = len(ids), len(ids[0])
        flat = np.fromiter(chain.from_iterable(sizes), int)
        owners = np.concatenate([np.arange(len(own)) for own in sizes]).repeat(flat)
        # A product with one row is added up in another order than one with several.
        rows = max(1 + self._batches, *map(len, sizes))
        pooling = np.zeros((count, rows, length), np.float32)
        cells = np.arange(count)[:, None], owners.reshape(count, -1), np.arange(1, length - 1)
        pooling[cells] = (1 / flat).repeat(flat).reshape(count, -1)
        pieces = self._files.piece_vectors(ids) + self._places[:length]
        vectors = self._network(pieces=pieces, pooling=pooling).reshape(count, rows, self._taps, -1)
        return [own[: len(words)] for own, words in zip(vectors, sizes, strict=True)]
