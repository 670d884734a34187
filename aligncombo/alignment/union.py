"""Unites the candidates of all the aligners."""

from collections.abc import Sequence

import numpy as np

from aligncombo.alignment.proposing import Proposed, joined
from aligncombo.core.sentences import MAX_TOKENS, Pair
from aligncombo.plugin.batch import Batch


def unite(pairs: Sequence[Pair], proposed: dict[str, Proposed]) -> Batch:
    """Every span pair that was proposed, with each aligner's score and the best-scored links."""
    places, boxes, scores, links = joined([each for found in proposed.values() for each in found])
    aligners, owners = np.divmod(places, max(1, len(pairs)))
    keys = np.ravel_multi_index((owners, *boxes.T), (max(1, len(pairs)), *[MAX_TOKENS + 1] * 4))
    by_score = np.argsort(-scores, kind="stable")
    _, firsts, inverse = np.unique(keys[by_score], return_index=True, return_inverse=True)
    winners = by_score[firsts]
    table = np.full((len(winners), len(proposed)), -1.0)
    np.maximum.at(table, (inverse, aligners[by_score]), scores[by_score])
    row_of = np.full(len(keys), -1)
    row_of[winners] = np.arange(len(winners))
    links[:, 0] = row_of[links[:, 0]]
    return Batch(
        pairs, list(proposed), owners[winners], boxes[winners], table, links[links[:, 0] >= 0]
    )
