"""Context vectors: which content words occur within ten words of each word."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import pack_strings, unpack_strings
from aligncombo.language.languages import function_words, is_punctuation
from aligncombo.lexicon.lexicons import DATA

WINDOW = 10
DIMENSIONS = 80
MAX_WORDS = 25_000
Words = Sequence[str]


@dataclass(frozen=True)
class Contexts:
    rows: dict[str, int]
    vectors: NDArray[np.int8]

    def cosines(self, pairs: Sequence[tuple[Words, Words]], lang: str) -> NDArray[np.float64]:
        """A phrase's vector is the sum of its content words'. -1 stands for an unknown phrase."""
        small = function_words(lang)
        sums = np.zeros((2 * len(pairs), self.vectors.shape[1]))
        found = [
            (k, self.rows[word])
            for k, words in enumerate(phrase for both in pairs for phrase in both)
            for word in [word for word in words if word not in small] or words
            if word in self.rows
        ]
        phrases, rows = np.array(found, int).reshape(-1, 2).T
        np.add.at(sums, phrases, self.vectors[rows].astype(float))
        a, b = sums[::2], sums[1::2]
        norms = np.sqrt((a * a).sum(1) * (b * b).sum(1))
        return np.where(norms > 0, (a * b).sum(1) / norms.clip(1), -1.0)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, words=pack_strings(self.rows), vectors=self.vectors)

    @classmethod
    def load(cls, path: Path) -> "Contexts":
        with np.load(path) as arrays:
            return cls(
                {w: k for k, w in enumerate(unpack_strings(arrays["words"]))}, arrays["vectors"]
            )


NO_CONTEXTS = Contexts({}, np.zeros((0, 1), np.int8))


@cache
def shipped_contexts(lang: str) -> Contexts:
    path = DATA / f"contexts.{lang}.npz"
    return Contexts.load(path) if path.exists() else NO_CONTEXTS


def build_contexts(sentences: Callable[[], Iterable[Words]], lang: str) -> Contexts:
    """Counts, weighted by positive mutual information and reduced by latent semantic indexing."""
    from sklearn.utils.extmath import randomized_svd

    rows = _commonest(sentences())
    words = list(rows)
    content = np.array(
        [w not in function_words(lang) and not is_punctuation(w) for w in words], bool
    )
    counts = _count(([rows.get(w, -1) for w in own] for own in sentences()), content).tocoo()
    if not counts.nnz:
        return NO_CONTEXTS
    # The power keeps rare contexts from dominating (Levy, Goldberg & Dagan 2015).
    of_words, of_contexts = counts.sum(1).A1, counts.sum(0).A1 ** 0.75
    expected = of_words[counts.row] * of_contexts[counts.col] / of_contexts.sum()
    counts.data = np.log(counts.data / expected).clip(0).astype(np.float32)
    weights = counts.tocsr()
    weights.eliminate_zeros()
    size = min(DIMENSIONS, len(words))
    _, values, axes = randomized_svd(weights, size, n_oversamples=40, n_iter=2, random_state=0)
    vectors = weights @ (axes.T / np.sqrt(values + 1e-6))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return Contexts(rows, np.rint(vectors * 100).astype(np.int8))


def _commonest(sentences: Iterable[Words]) -> dict[str, int]:
    """A row for each of the words that are in the most sentences."""
    counts, total = Counter[str](), 0
    for words in sentences:
        counts.update(dict.fromkeys(words, 1))
        total += 1
    least = 5 if total > 50_000 else 1
    return {w: row for row, (w, n) in enumerate(counts.most_common(MAX_WORDS)) if n >= least}


def _count(sentences: Iterable[list[int]], content: NDArray[np.bool_]) -> Any:
    from scipy import sparse

    shape, gap, rest = (len(content), len(content)), [-1] * WINDOW, iter(sentences)
    counts = sparse.csr_matrix(shape, dtype=np.float32)
    while len(content) and (chunk := list(islice(rest, 20_000))):
        ids = np.array([k for sentence in chunk for k in (*sentence, *gap)], np.int32)
        places = np.flatnonzero(ids >= 0)
        places = places[content[ids[places]]]
        offsets = np.array([d for d in range(-WINDOW, WINDOW + 1) if d])
        near = ids[places[:, None] + offsets]  # the last gap also serves as the first
        contexts = np.broadcast_to(ids[places][:, None], near.shape)[near >= 0]
        counts += sparse.csr_matrix(
            (np.ones(len(contexts), "f4"), (near[near >= 0], contexts)), shape
        )
    return counts
