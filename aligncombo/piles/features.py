"""The candidate pairs of a pile, and the evidence on each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from aligncombo.core.arrays import Floats, Floats32, Ints
from aligncombo.learning.features import Column, as_table
from aligncombo.piles.neighbours import nearest
from aligncombo.piles.overlap import Side, overlaps
from aligncombo.piles.words import pile_words
from aligncombo.runtime.batches import Progress, silently

_NEIGHBOURS = 16
_SPELLING_NEIGHBOURS = 8
"""Beside the encoder's, which overlooks part numbers and names."""
_RIVALS = 6
_SKETCH_WIDTH = 512
_NGRAMS = 1 << 18
_PAIRS_AT_ONCE = 20_000


class Candidates:
    """`pairs` has each text with its neighbours, once, the earlier text first."""

    def __init__(
        self,
        keys: Sequence[str],
        vectors: Floats32 | None,
        lang: str,
        progress: Progress = silently,
    ) -> None:
        self.size, ngrams = len(keys), _ngrams(keys)
        wanted = _NEIGHBOURS if vectors is None else _SPELLING_NEIGHBOURS
        neighbours = nearest(_sketch(ngrams), wanted, progress)
        if vectors is not None:
            neighbours = np.hstack([neighbours, nearest(vectors, _NEIGHBOURS, progress)])
        self.pairs = _pairs(neighbours)
        self._cosines = {"spelling": _products(ngrams, self.pairs)}
        if vectors is not None:
            self._cosines["meaning"] = _products(vectors, self.pairs)
        self._words = pile_words(keys, lang)
        self._best = {
            name: _best(self.pairs, cosines, self.size) for name, cosines in self._cosines.items()
        }

    def features(self, part: slice) -> dict[str, Column]:
        """The same either way round. The stored networks know the columns by their order."""
        pairs = self.pairs[part]
        sides = overlaps(self._words, pairs)
        columns = dict(zip((f"least_{name}" for name in Side._fields), sides.min(1).T, strict=True))
        columns |= zip((f"most_{name}" for name in Side._fields), sides.max(1).T, strict=True)
        columns["pile_size"] = np.full(len(pairs), np.log(min(self.size, 10_000)), np.float32)
        for name, cosines in self._cosines.items():
            columns |= _standing(name, cosines[part], self._best[name][pairs])
        return columns


def graph_features(pairs: Ints, scores: Floats, size: int) -> Floats32:
    """What the first scores of the other pairs say: paraphrases share their partners."""
    own = scores.astype(np.float32)
    upper = sparse.csr_array((own, tuple(pairs.T)), (size, size))
    shared = _products(upper + upper.T, pairs)
    totals = np.bincount(pairs.ravel(), scores.repeat(2), size)
    others = (totals[pairs] - scores[:, None]).clip(0)
    columns = {
        "log_odds": np.log(scores.clip(1e-4) / (1 - scores).clip(1e-4)),
        "shared_partners": np.sqrt(shared),
        **_both_sides("share_of_partners", shared[:, None] / (others + 0.1)),
        **_both_sides("rival", _rivals(own, _best(pairs, own, size)[pairs])),
        **_both_sides("other_partners", np.log1p(others)),
    }
    return as_table(columns).astype(np.float32)


def _pairs(neighbours: Ints) -> Ints:
    texts = np.arange(len(neighbours)).repeat(neighbours.shape[1])
    both = np.column_stack([texts, neighbours.ravel()])
    both.sort(1)
    return np.unique(both[both[:, 0] < both[:, 1]], axis=0)


def _products(rows: Any, pairs: Ints) -> Floats32:
    """The dot product of each pair's rows, which are in a dense or a sparse array."""
    parts = np.array_split(pairs, 1 + len(pairs) // _PAIRS_AT_ONCE)
    return np.concatenate([(rows[part[:, 0]] * rows[part[:, 1]]).sum(1) for part in parts])


def _standing(name: str, cosines: Floats32, best: Floats32) -> dict[str, Column]:
    """A cosine beside each side's best ones. In a crowd, or for a hub, a high one says less."""
    own = cosines[:, None]
    return {
        name: cosines,
        f"{name}_distance": np.log(1.02 - cosines),
        **_both_sides(f"{name}_rank", np.log1p((best > own[..., None]).sum(2))),
        **_both_sides(f"{name}_lead", own - _rivals(cosines, best)),
        **_both_sides(f"{name}_above_usual", own - best.mean(2)),
    }


def _both_sides(name: str, values: Column) -> dict[str, Column]:
    return {f"least_{name}": values.min(1), f"most_{name}": values.max(1)}


def _rivals(values: Floats32, best: Floats32) -> Floats32:
    """For each side of each pair, the highest value among its other pairs."""
    highest, second = best[..., 0], best[..., 1]
    return np.where(highest > values[:, None], highest, second)


def _best(pairs: Ints, values: Floats32, size: int) -> Floats32:
    """Texts × the highest values among their pairs."""
    texts, both = pairs.ravel(), values.repeat(2)
    order = np.lexsort((-both, texts))
    texts, both = texts[order], both[order]
    ranks = np.arange(len(texts)) - np.searchsorted(texts, texts)
    best, kept = np.zeros((size, _RIVALS), np.float32), ranks < _RIVALS
    best[texts[kept], ranks[kept]] = both[kept]
    return best


def _ngrams(keys: Sequence[str]) -> sparse.csr_array:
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
    return sparse.csr_array(normalize(ngrams, copy=False))


def _sketch(ngrams: sparse.csr_array) -> Floats32:
    """Short vectors with about the same cosines, for the search."""
    folds, columns = np.divmod(ngrams.indices, _SKETCH_WIDTH)
    signed = np.where(folds % 2, ngrams.data, -ngrams.data)
    shape = ngrams.shape[0], _SKETCH_WIDTH
    rows = sparse.csr_array((signed, columns, ngrams.indptr), shape).toarray()
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows)).clip(1e-9)[:, None]
    return rows
