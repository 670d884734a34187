"""Cuts two documents into windows of bounded size, so that work grows in line with length."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from aligncombo.core.arrays import Floats32, Ints
from aligncombo.language.languages import NEUTRAL
from aligncombo.language.parts import plain_words

Encode = Callable[[Sequence[str]], Floats32]

_ROWS, _MARGIN = 256, 12
"""A window answers for this many source sentences, and sees a few more on each side."""
LONG = 600
"""A target of up to this many sentences is searched whole, and all of it is encoded."""
_BAND, _AROUND_HIT, _NEIGHBOURS = 40, 4, 7
_RARE = 6
"""A word, or two in a row, is a clue to a place if no more sentences than this have it."""


@dataclass(frozen=True)
class Side:
    """Some sentences of one document. `terms` has the root of each character n-gram's weight.

    `copy` is the place of a sentence's copy in the other document, or -1. A copy's vector is zero.
    """

    places: Ints
    texts: Sequence[str]
    terms: Any
    vectors: Floats32 | None
    copy: Ints

    def __len__(self) -> int:
        return len(self.places)

    def part(self, places: Ints) -> "Side":
        vectors = None if self.vectors is None else self.vectors[places]
        texts = [self.texts[place] for place in places]
        return Side(places, texts, self.terms[places], vectors, self.copy[places])


@dataclass(frozen=True)
class Window:
    """It answers for the matches that begin at a source sentence in `own`."""

    source: Side
    target: Side
    own: range


def windows(
    source: Sequence[str], target: Sequence[str], copies: dict[int, int], encode: Encode | None
) -> Iterator[Window]:
    n, m = len(source), len(target)
    if len(copies) == min(n, m):
        return
    texts = [*source, *target]
    words = [plain_words(text, NEUTRAL) for text in texts]
    copy = np.full(n + m, -1)
    for i, j in copies.items():
        copy[i], copy[n + j] = j, i
    terms, vectors = _terms(words), _vectors(texts, copy, encode) if encode else None
    ours, theirs = (
        Side(
            np.arange(size),
            texts[own],
            terms[own],
            None if vectors is None else vectors[own],
            copy[own],
        )
        for size, own in ((n, slice(n)), (m, slice(n, None)))
    )
    hits = _hits(words[:n], words[n:]) if m > LONG else None
    count = -(-n // _ROWS)
    for start, end in pairwise(k * n // count for k in range(count + 1)):
        rows = np.arange(max(0, start - _MARGIN), min(n, end + _MARGIN))
        if (ours.copy[start:end] < 0).any():
            columns = np.arange(m) if hits is None else _columns(rows, hits, m)
            yield Window(ours.part(rows), theirs.part(columns), range(start, end))


def _vectors(texts: Sequence[str], copy: Ints, encode: Encode) -> Floats32:
    new = np.flatnonzero(copy < 0)
    found = encode([texts[place] for place in new.tolist()])
    vectors = np.zeros((len(texts), found.shape[1]), np.float32)
    vectors[new] = found
    return vectors


def _incidence(rows: Iterable[Iterable[Any]]) -> tuple[Any, list[Any]]:
    """A sparse matrix with a 1 for each item of each row, and the columns' items."""
    numbers: dict[Any, int] = {}
    columns: list[int] = []
    ends = [0]
    for row in rows:
        columns += [numbers.setdefault(item, len(numbers)) for item in dict.fromkeys(row)]
        ends.append(len(columns))
    ones = np.ones(len(columns), np.float32)
    return sparse.csr_array((ones, columns, ends), (len(ends) - 1, len(numbers))), list(numbers)


def _terms(words: list[list[str]]) -> Any:
    """Runs of three and four characters; the rarer, the heavier."""
    has_word, vocabulary = _incidence(words)
    padded = (f" {word} " for word in vocabulary)
    has_run, _ = _incidence(
        [word[k : k + size] for size in (3, 4) for k in range(len(word) - size + 1)]
        for word in padded
    )
    terms = has_word @ has_run
    # Twenty more sentences are supposed, or a short text's shared words would all seem common.
    weights = np.log((len(words) + 20) / np.bincount(terms.indices).clip(1))
    terms.data = weights[terms.indices].astype(np.float32)
    return terms


def _hits(source: list[list[str]], target: list[list[str]]) -> Ints:
    """For each source sentence, the target sentence with the most of its rare words, or -1."""
    clues, _ = _incidence([*words, *pairwise(words)] for words in [*source, *target])
    ours, theirs = clues[: len(source)], clues[len(source) :]
    counts = theirs.sum(0)
    weights = np.where(counts <= _RARE, 1 / counts.clip(1), 0)
    weighted = theirs.multiply(weights).tocsr()
    weighted.eliminate_zeros()
    shared = ours @ weighted.T
    return np.where(shared.sum(1) > 0, np.ravel(shared.argmax(1)), -1)


def _columns(rows: Ints, hits: Ints, size: int) -> Ints:
    """The target sentences round each row's own hit, and in a band where its neighbours' lie."""
    from scipy.ndimage import median_filter

    expected = rows * size / len(hits)
    found = rows[hits[rows] >= 0]
    if len(found):
        drift = hits[found] - found * size / len(hits)
        expected += np.interp(rows, found, median_filter(drift, 2 * _NEIGHBOURS + 1))
    reach = _BAND + size // len(hits)
    band = expected.astype(int)[:, None] + np.arange(-reach, reach + 1)
    around = hits[found, None] + np.arange(-_AROUND_HIT, _AROUND_HIT + 1)
    return np.unique(np.concatenate([band.ravel(), around.ravel()]).clip(0, size - 1))
