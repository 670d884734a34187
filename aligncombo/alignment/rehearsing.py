"""Keeps an adapted model's general skill, and measures it, on the shipped general pairs.

Half of them are rehearsed, and the other half are the measure.
"""

from collections.abc import Sequence

import numpy as np

from aligncombo.alignment.held_out import propose_all
from aligncombo.alignment.model import Model
from aligncombo.alignment.proposing import NOTHING, Proposed
from aligncombo.alignment.union import unite
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.core.sentences import Pair
from aligncombo.language.languages import DEFAULT
from aligncombo.plugin.base import Aligner
from aligncombo.plugin.batch import Batch
from aligncombo.validation.examples import Examples
from aligncombo.validation.features.joined import rivalry
from aligncombo.validation.general import general_pairs
from aligncombo.validation.maxent import Rehearsal

_WEIGHT = 2.0
"""How many gold pairs a general pair counts for."""


def held_back(lang: str) -> list[Record]:
    return general_pairs(lang)[1::2]


def rehearsal(start: Model, model: Model, strength: float) -> Rehearsal:
    """The proposals of `model`, with what its validator should say of each.

    That is what the validator of `start` says. Where an aligner speaks that `start` lacks, it is
    what the pairs' links say, so that a good one is heard and a careless one is not.
    """
    assert start.validator is not None
    # A validator reads few words of any one language, so English serves for those without pairs.
    gold = (general_pairs(model.lang) or general_pairs(DEFAULT))[::2]
    earlier, examples = _examples(start, gold), _examples(model, gold)
    chances = start.validator.probabilities(earlier.features)
    said = dict(zip(_keys(earlier.batch), chances.tolist(), strict=True))
    batch = examples.batch
    wanted = np.array([said.get(key, np.nan) for key in _keys(batch)])
    for k, name in enumerate(batch.aligners):
        if name not in earlier.batch.aligners:
            wanted[(batch.scores[:, k] >= 0) | (rivalry(batch, k) > 0)] = np.nan
    wanted = np.where(np.isnan(wanted), examples.labels, wanted)
    return Rehearsal(examples.features, wanted, _WEIGHT * strength)


def _examples(model: Model, gold: Sequence[Record]) -> Examples:
    pairs, _ = model.annotator.annotate(gold)
    proposed = {aligner.name: _proposed(aligner, pairs) for aligner in model.aligners}
    return Examples(gold, unite(pairs, proposed), model.groups)


def _proposed(aligner: Aligner, pairs: Sequence[Pair]) -> Proposed:
    try:
        return propose_all(aligner, pairs)
    except AligncomboError:  # it looks its pairs up, as stored links do
        return [NOTHING] * len(pairs)


def _keys(batch: Batch) -> list[tuple[int, ...]]:
    return list(map(tuple, np.column_stack([batch.owners, batch.boxes]).tolist()))
