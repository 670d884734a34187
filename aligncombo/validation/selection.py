"""Keeps the likeliest proposals that do not link the same token."""

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.spans import Proposal
from aligncombo.plugin.batch import Batch

Kept = list[tuple[Proposal, float]]


def select(batch: Batch, probabilities: NDArray[np.float64], threshold: float) -> list[Kept]:
    """For each pair, its kept proposals, likeliest first. One may sit in another's gap."""
    # Rounding keeps a tie from being broken by the last bits of a sum.
    probabilities = probabilities.round(9)
    order = np.lexsort((*batch.boxes.T[::-1], -probabilities, batch.owners))
    order = order[probabilities[order] >= threshold]
    kept: list[Kept] = [[] for _ in batch.pairs]
    current = -1
    sources: set[int] = set()
    targets: set[int] = set()
    rows = order.tolist(), batch.owners[order].tolist(), probabilities[order].tolist()
    for row, owner, probability in zip(*rows, strict=True):
        if owner != current:
            current, sources, targets = owner, set(), set()
        proposal = batch.proposals[row]
        for i, j in proposal.links:
            if i in sources or j in targets:
                break
        else:
            for i, j in proposal.links:
                sources.add(i)
                targets.add(j)
            kept[owner].append((proposal, probability))
    return kept
