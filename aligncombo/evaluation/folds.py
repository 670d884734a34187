"""Splits pairs into folds so that no sentence is on both sides of a split."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet

from aligncombo.core.records import Record, sentence_key


def assign_folds(records: Sequence[Record], folds: int, seed: int) -> NDArray[np.int64]:
    """Each pair's fold. Pairs that share a sentence or a group share a fold."""
    families = DisjointSet(range(len(records)))
    first: dict[object, int] = {}
    for k, record in enumerate(records):
        for key in (sentence_key(record.source), sentence_key(record.target), (record.group,)):
            if key and key != (None,):
                families.merge(k, first.setdefault(key, k))
    members = sorted(map(sorted, families.subsets()))
    shuffled = [members[k] for k in np.random.default_rng(seed).permutation(len(members))]
    assigned, sizes = np.zeros(len(records), np.int64), np.zeros(folds, int)
    for family in sorted(shuffled, key=len, reverse=True):
        assigned[family] = fold = sizes.argmin()
        sizes[fold] += len(family)
    return assigned
