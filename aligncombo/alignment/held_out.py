"""Candidates for gold pairs, from aligners that were not fitted on those pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from aligncombo.alignment.model import Model
from aligncombo.alignment.plan import Plan
from aligncombo.alignment.proposing import NOTHING, Proposed, propose
from aligncombo.alignment.union import unite
from aligncombo.core.errors import AligncomboError, warn
from aligncombo.core.records import Record
from aligncombo.core.sentences import Pair
from aligncombo.learning.folds import assign_folds
from aligncombo.plugin.base import Aligner
from aligncombo.plugin.building import Recipe, blame, can_learn
from aligncombo.runtime.batches import BATCH_PAIRS
from aligncombo.validation.examples import Examples


def examples_of(model: Model, gold: Sequence[Record]) -> Examples:
    pairs, _ = model.annotator.annotate(gold)
    proposed = {aligner.name: propose_all(aligner, pairs) for aligner in model.aligners}
    return Examples(gold, unite(pairs, proposed), model.groups)


def training_examples(
    made: Plan, model: Model, gold: Sequence[Record], folds: int, seed: int
) -> tuple[Examples, NDArray[np.int64]]:
    """Fit the supervised aligners, and give the validator's examples with each pair's fold."""
    pairs, used, proposed, assigned = held_out_candidates(made, model, gold, folds, seed)
    return examples_from(model, pairs, used, proposed), assigned


def examples_from(
    model: Model, pairs: Sequence[Pair], gold: Sequence[Record], proposed: Mapping[str, Proposed]
) -> Examples:
    if not len(batch := unite(pairs, {a.name: proposed[a.name] for a in model.aligners})):
        raise AligncomboError(
            "the aligners proposed nothing for the gold, so nothing can be learned"
        )
    return Examples(gold, batch, model.groups)


def held_out_candidates(
    made: Plan, model: Model, gold: Sequence[Record], folds: int, seed: int
) -> tuple[list[Pair], list[Record], dict[str, Proposed], NDArray[np.int64]]:
    """The pairs that the aligners can propose for unseen, with their gold, candidates and folds."""
    pairs, notes = model.annotator.annotate(gold)
    for _, message in notes[:5]:
        warn(message)
    assigned = assign_folds(gold, folds, seed)
    if not assigned.any():
        raise AligncomboError("training needs at least two gold pairs that share no sentence")
    fresh = np.array([not any(a.was_fitted_on(pair) for a in model.aligners) for pair in pairs])
    if not fresh.all():
        warn(f"the validator skips {(~fresh).sum():,} pairs that an aligner was itself trained on")
    slow = [a for a in model.aligners if a.supervised and a.slow_to_fit]
    for aligner in slow:
        rest = np.flatnonzero(assigned != 0).tolist()
        fit_on_gold(aligner, [pairs[k] for k in rest], [gold[k] for k in rest])
    rows = np.flatnonzero(fresh & (assigned == 0) if slow else fresh).tolist()
    if len(rows) < 2:
        raise AligncomboError(
            "too few pairs are left for the validator; give gold that the aligners were not "
            "trained on, or use --preset fast"
        )
    own_pairs, own_gold = [pairs[k] for k in rows], [gold[k] for k in rows]
    own_folds = assign_folds(own_gold, folds, seed)
    proposed = {}
    for recipe, aligner in zip(made.aligners, model.aligners, strict=True):
        if aligner.supervised and not aligner.slow_to_fit:
            proposed[aligner.name] = out_of_fold(
                recipe, made.sides.shared, own_pairs, own_gold, own_folds
            )
            fit_on_gold(aligner, pairs, gold)
        else:
            proposed[aligner.name] = propose_all(aligner, own_pairs)
    model.fitted.update(a.name for a in model.aligners if a.supervised and can_learn(a))
    return own_pairs, own_gold, proposed, own_folds


def propose_all(aligner: Aligner, pairs: Sequence[Pair]) -> Proposed:
    starts = range(0, len(pairs), BATCH_PAIRS)
    return [found for k in starts for found in propose(aligner, pairs[k : k + BATCH_PAIRS])]


def fit_on_gold(aligner: Aligner, pairs: Sequence[Pair], gold: Sequence[Record]) -> None:
    """Only copies of the pairs carry the gold, so that `propose` can never read it."""
    examples = [
        replace(pair, gold=record.links, grids={}, corners={}, cosines={}, memo={})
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
