"""The words of a pile: how much each tells, and how they are related."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from aligncombo.core.arrays import Floats32, Ints, Ints32, Mask
from aligncombo.language.languages import language
from aligncombo.language.stems import stemmer
from aligncombo.lexicon.lexicons import DATA
from aligncombo.lexicon.senses import Matrix, hierarchy, unit_rows
from aligncombo.lexicon.vocabulary import vocabulary
from aligncombo.runtime.kernels import kernel

_LEAST_OPPOSED = 0.002


class Links(NamedTuple):
    """The arrays of a sparse matrix, whose rows are sorted."""

    starts: Ints32
    columns: Ints32
    values: Floats32

    @classmethod
    def of(cls, matrix: Matrix) -> "Links":
        rows = sparse.csr_array(matrix, dtype=np.float32)
        rows.sort_indices()
        return cls(np.asarray(rows.indptr, np.int32), np.asarray(rows.indices, np.int32), rows.data)


@kernel
def linked(links: Links, row: int, column: int) -> float:
    start, end = links.starts[row], links.starts[row + 1]
    place = start + np.searchsorted(links.columns[start:end], column)
    return float(links.values[place]) if place < end and links.columns[place] == column else 0.0


class Words(NamedTuple):
    """Text `k` is `tokens[starts[k] : starts[k + 1]]`. The others have a row for each word."""

    starts: Ints
    tokens: Ints
    stem: Ints
    rarity: Floats32
    """Up to 1, for a stem that only one text has."""
    is_small: Mask
    is_number: Mask
    is_negation: Mask
    is_known: Mask
    vector_row: Ints
    vectors: Floats32
    synonyms: Links
    opposites: Links


def pile_words(keys: Sequence[str], lang: str) -> Words:
    """Each key is a text's words, joined by spaces."""
    ids: dict[str, int] = {}
    tokens = np.array([ids.setdefault(word, len(ids)) for key in keys for word in key.split(" ")])
    lengths = [key.count(" ") + 1 for key in keys]
    stem_ids: dict[str, int] = {}
    stem = np.array([stem_ids.setdefault(s, len(stem_ids)) for s in map(stemmer(lang), ids)])
    owners = np.repeat(np.arange(len(keys)), lengths)
    texts_with = np.bincount(np.unique(owners * len(ids) + stem[tokens]) % len(ids))
    # As if the pile had some more texts, so that a shared word still tells in a tiny one.
    size = len(keys) + 100
    own = language(lang)
    return Words(
        np.cumsum([0, *lengths]),
        tokens,
        stem,
        (np.log(size / texts_with[stem]) / np.log(size)).astype(np.float32),
        np.array([word in own.function_words for word in ids]),
        np.array([word[-1].isdigit() for word in ids]),
        np.array([word in own.negations for word in ids]),
        *_meanings(list(ids), lang),
    )


def _meanings(words: Sequence[str], lang: str) -> tuple[Mask, Ints, Floats32, Links, Links]:
    if not (DATA / f"vocabulary.{lang}.npz").exists():
        none = Links.of(sparse.csr_array((len(words), len(words))))
        rows = np.zeros(len(words), np.int64)
        return np.ones(len(words), bool), rows, np.zeros((1, 1), np.float32), none, none
    listed = vocabulary(lang, DATA)
    rows = np.array([-1 if word[-1].isdigit() else listed.row(word) for word in words])
    used, vector_row = np.unique(rows, return_inverse=True)
    known = np.flatnonzero(used >= 0)
    ones = np.ones(len(known), np.float32)
    chosen = sparse.csr_array((ones, (known, used[known])), (len(used), len(listed.words)))
    vectors = np.asarray(listed.vectors(chosen), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    senses = unit_rows(chosen @ listed.senses)[vector_row]
    same = senses @ senses.T
    opposed = senses @ hierarchy(DATA).opposites @ senses.T
    opposites = (opposed + opposed.T) / 2 - same > _LEAST_OPPOSED
    return rows >= 0, vector_row, vectors, Links.of(same), Links.of(opposites)
