"""Candidates for gold pairs, from aligners that were not fitted on those pairs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from aligncombo.alignment.proposing import NOTHING, Proposed, propose
from aligncombo.core.batches import BATCH_PAIRS
from aligncombo.core.records import Record
from aligncombo.core.sentences import Pair
from aligncombo.plugin.base import Aligner
from aligncombo.plugin.building import Recipe, blame


def propose_all(aligner: Aligner, pairs: Sequence[Pair]) -> Proposed:
    starts = range(0, len(pairs), BATCH_PAIRS)
    return [found for k in starts for found in propose(aligner, pairs[k : k + BATCH_PAIRS])]


def fit_on_gold(aligner: Aligner, pairs: Sequence[Pair], gold: Sequence[Record]) -> None:
    """Only copies of the pairs carry the gold, so that `propose` can never read it."""
    examples = [
        replace(pair, gold=record.links, grids={}, memo={})
        for pair, record in zip(pairs, gold, strict=True)
        if pair.source.tokens and pair.target.tokens
    ]
    with blame(aligner, "to learn"):
        aligner.fit(examples)


def out_of_fold(
    recipe: Recipe[Aligner],
    lang: str,
    pairs: Sequence[Pair],
    gold: Sequence[Record],
    folds: NDArray[np.int64],
) -> Proposed:
    """For each pair, what a fresh aligner that was fitted on the other folds proposes."""
    proposed: Proposed = [NOTHING] * len(pairs)
    for fold in np.unique(folds):
        held, rest = np.flatnonzero(folds == fold).tolist(), np.flatnonzero(folds != fold).tolist()
        aligner = recipe.build(lang)
        fit_on_gold(aligner, [pairs[k] for k in rest], [gold[k] for k in rest])
        for k, found in zip(held, propose_all(aligner, [pairs[k] for k in held]), strict=True):
            proposed[k] = found
    return proposed
