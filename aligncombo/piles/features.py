"""The candidate pairs of a pile, and the evidence on each."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from aligncombo.core.arrays import Floats, Floats32, Ints
from aligncombo.piles.neighbours import nearest
from aligncombo.piles.overlap import dense_cosines, overlaps, sparse_cosines
from aligncombo.piles.words import Links, pile_words
from aligncombo.runtime.batches import Progress, silently

_NEIGHBOURS = 16
_SPELLING_NEIGHBOURS = 8
"""Beside the encoder's, which overlooks part numbers and names."""
_RIVALS = 6
_SKETCH_WIDTH = 512
_NGRAMS = 1 << 18


class Candidates:
    """`pairs` has each text with its neighbours, once, the earlier text first."""

    def __init__(
        self,
        keys: Sequence[str],
        vectors: Floats32 | None,
        lang: str,
        progress: Progress = silently,
    ) -> None:
        self.size = len(keys)
        ngrams = _ngrams(keys)
        wanted = _NEIGHBOURS if vectors is None else _SPELLING_NEIGHBOURS
        neighbours = nearest(_sketch(ngrams), wanted, progress)
        if vectors is not None:
            neighbours = np.hstack([neighbours, nearest(vectors, _NEIGHBOURS, progress)])
        own = np.arange(self.size)[:, None]
        codes = np.unique(np.minimum(own, neighbours) * self.size + np.maximum(own, neighbours))
        self.pairs: Ints = np.column_stack(np.divmod(codes, self.size))
        self._cosines = [sparse_cosines(Links.of(ngrams), self.pairs)]
        if vectors is not None:
            self._cosines.append(dense_cosines(vectors, self.pairs))
        self._best = [_best(self.pairs, cosines, self.size) for cosines in self._cosines]
        self._words = pile_words(keys, lang)

    def features(self, part: slice) -> tuple[Floats32, Floats32]:
        """The features of some pairs, the same either way round, and their conflicts."""
        pairs = self.pairs[part]
        sides, conflicts = overlaps(self._words, pairs)
        columns = [sides.min(1), sides.max(1), conflicts]
        columns.append(np.full(len(pairs), np.log(min(self.size, 10_000)), np.float32))
        for cosines, best in zip(self._cosines, self._best, strict=True):
            columns += _standing(cosines[part], best[pairs])
        return np.column_stack(columns).astype(np.float32), conflicts


def graph_features(pairs: Ints, scores: Floats, size: int) -> Floats32:
    """What the first scores of the other pairs say: paraphrases share their partners."""
    upper = sparse.csr_array((scores.astype(np.float32), tuple(pairs.T)), (size, size))
    shared = sparse_cosines(Links.of(upper + upper.T), pairs)
    best = _best(pairs, scores, size)[:, :2][pairs]
    rivals = np.where(best[..., 0] > scores[:, None].astype(np.float32), best[..., 0], best[..., 1])
    totals = np.bincount(pairs.ravel(), scores.repeat(2), size)[pairs]
    others = (totals - scores[:, None]).clip(0)
    odds = np.log(scores.clip(1e-4) / (1 - scores).clip(1e-4))
    columns = odds, np.sqrt(shared), np.sort(shared[:, None] / (others + 0.1))
    return np.column_stack([*columns, np.sort(rivals), np.sort(np.log1p(others))]).astype(
        np.float32
    )


def _standing(cosines: Floats32, best: Floats32) -> list[Floats32]:
    """A cosine beside each side's best ones. In a crowd, or for a hub, a high one says less."""
    own = cosines[:, None]
    ranks = np.log1p((best > own[..., None]).sum(2))
    rivals = np.where(best[..., 0] > own, best[..., 0], best[..., 1])
    margins = ranks, own - rivals, own - best.mean(2)
    return [cosines, np.log(1.02 - cosines), *map(np.sort, margins)]


def _best(pairs: Ints, values: Floats | Floats32, size: int) -> Floats32:
    """Texts × the highest values among their pairs."""
    texts, both = pairs.ravel(), values.repeat(2)
    order = np.lexsort((-both, texts))
    texts, both = texts[order], both[order]
    ranks = np.arange(len(texts)) - np.searchsorted(texts, texts)
    best, kept = np.zeros((size, _RIVALS), np.float32), ranks < _RIVALS
    best[texts[kept], ranks[kept]] = both[kept]
    return best


def _ngrams(keys: Sequence[str]) -> sparse.csr_matrix:
    """Runs of four characters across spaces, so that `wi fi` is `wifi`, weighted by rarity."""
    from sklearn.feature_extraction.text import HashingVectorizer
    from sklearn.preprocessing import normalize

    def runs(key: str) -> list[str]:
        letters = key.replace(" ", "")
        return [letters[k : k + 4] for k in range(len(letters) - 3)] + key.split(" ")

    hashing = HashingVectorizer(
        analyzer=runs, n_features=_NGRAMS, binary=True, norm=None, dtype=np.float32
    )
    ngrams = hashing.transform(keys)
    ngrams.data *= np.log((len(keys) + 100) / np.bincount(ngrams.indices)[ngrams.indices])
    return normalize(ngrams, copy=False)


def _sketch(ngrams: sparse.csr_matrix) -> Floats32:
    """Short vectors with about the same cosines, for the search."""
    folds, columns = np.divmod(ngrams.indices, _SKETCH_WIDTH)
    signed = np.where(folds % 2, ngrams.data, -ngrams.data)
    shape = ngrams.shape[0], _SKETCH_WIDTH
    rows = sparse.csr_array((signed, columns, ngrams.indptr), shape).toarray()
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows)).clip(1e-9)[:, None]
    return rows
