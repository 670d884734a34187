"""Chooses among proposals that link the same token. One may sit in another's gap.

Where a network has judged each link, a proposal is worth what it should add to phrase F and to
link F, and the set that is worth most is chosen. So sure links stay where their phrase's ends are
in doubt. Elsewhere, the proposals' probabilities are all the evidence, and the likeliest wins.
"""

import numpy as np

from aligncombo.core.arrays import Floats, Ints, Mask
from aligncombo.plugin.batch import Batch
from aligncombo.runtime.kernels import kernel
from aligncombo.validation.cells import Cells, networks

_LINK_WEIGHT = 0.5
"""Of a link, against a phrase pair."""
_LINK_ODDS = 2
"""A link must have this many times the threshold's odds, as it is easier to get right."""
_SURE_PHRASE = 2.0
"""The bonus of a phrase that is likelier than not, whatever the networks say of its rivals."""


def select(batch: Batch, probabilities: Floats, threshold: float) -> Mask:
    """Which proposals are kept as phrases: the chosen ones that reach the threshold."""
    return choose(batch, probabilities, threshold) & (probabilities >= threshold)


def choose(batch: Batch, probabilities: Floats, threshold: float) -> Mask:
    """Which proposals give their links."""
    worth, sizes = probabilities, np.zeros(len(batch), np.int64)
    wanted = probabilities >= threshold
    is_judged = np.asarray(networks(batch).any(1))[batch.owners]
    if is_judged.any():
        worth = np.where(is_judged, _worth(batch, probabilities, threshold), worth)
        wanted = np.where(is_judged, worth > 0, wanted)
        # From small to large, so that a phrase is weighed against the best choice inside it.
        sizes = is_judged * (batch.boxes[:, 1::2] - batch.boxes[:, ::2]).sum(1)
    # Rounding keeps a tie from being broken by the last bits of a sum.
    rows, worth = np.flatnonzero(wanted), worth.round(9)
    order = rows[np.lexsort((-worth[rows], sizes[rows]))]
    if is_judged.any():  # a second round fills the places that the ousted ones left
        order = np.tile(order, 2)
    tokens = batch.origins[batch.links[:, 0]] + batch.links[:, 1:]
    return np.asarray(_contest(order, worth, batch.link_bounds, tokens, batch.starts[-1]))


def _worth(batch: Batch, probabilities: Floats, threshold: float) -> Floats:
    cells = Cells(batch)
    least_link = _LINK_ODDS * threshold / (1 - threshold + _LINK_ODDS * threshold)
    margins = cells.probabilities(probabilities)[cells.places] - least_link
    for_links = np.bincount(batch.links[:, 0], margins, len(batch))
    is_sure = probabilities > max(0.5, threshold)
    as_phrase = probabilities - threshold + _SURE_PHRASE * is_sure
    return np.asarray(np.where(batch.identical, 0, as_phrase) + _LINK_WEIGHT * for_links)


@kernel(starts_plain=True)
def _contest(order: Ints, worth: Floats, bounds: Ints, tokens: Ints, size: int) -> Mask:
    """Each in turn takes its tokens, if it is worth more than all those that hold them."""
    chosen, holders = np.zeros(len(worth), np.bool_), np.full(size, -1)
    rivals, met = np.empty(size, np.int64), np.full(len(worth), -1)
    for turn, row in enumerate(order):
        if chosen[row]:
            continue
        count, against = 0, 0.0
        for k in range(bounds[row], bounds[row + 1]):
            for holder in (holders[tokens[k, 0]], holders[tokens[k, 1]]):
                if holder >= 0 and chosen[holder] and met[holder] != turn:
                    met[holder], rivals[count] = turn, holder
                    count, against = count + 1, against + worth[holder]
        if count == 0 or worth[row] > against:
            for k in range(count):
                chosen[rivals[k]] = False
            for k in range(bounds[row], bounds[row + 1]):
                holders[tokens[k, 0]] = holders[tokens[k, 1]] = row
            chosen[row] = True
    return chosen
