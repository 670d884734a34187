"""Folds, and predictions by models that did not see the example."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from aligncombo.core.arrays import Ints, Mask
from aligncombo.core.records import Record, sentence_key
from aligncombo.learning.features import Column


def assign_folds(records: Sequence[Record], folds: int, seed: int) -> Ints:
    """Each pair's fold. Pairs that share a sentence or a group share a fold."""
    from scipy.cluster.hierarchy import DisjointSet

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


def random_folds(size: int, folds: int, seed: int = 0) -> Ints:
    """Each example's fold, for examples that have nothing in common."""
    return np.random.default_rng(seed).permutation(size) % folds


def splits(assigned: Column) -> Iterator[tuple[Mask, Mask]]:
    """For each fold, the examples to train on and those held out."""
    for fold in np.unique(assigned):
        yield assigned != fold, assigned == fold


def out_of_fold(assigned: Column, predict: Callable[[Mask, Mask], Column]) -> Column:
    """Each example's prediction, where `predict(train, held)` fits on some and predicts others."""
    by_fold = np.concatenate([predict(train, held) for train, held in splits(assigned)])
    found = np.empty_like(by_fold)
    found[np.argsort(assigned, kind="stable")] = by_fold
    return found
