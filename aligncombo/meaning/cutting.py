"""Where each edit begins and ends.

A network scores each step of the pair's lattice, and the way whose edits are likeliest is taken.
`python -m training.edits` fits it.
"""

from functools import cache
from pathlib import Path

import numpy as np

from aligncombo.core.results import Result
from aligncombo.core.sentences import MAX_TOKENS, Pair
from aligncombo.core.spans import Box, Span
from aligncombo.learning.network import Network
from aligncombo.meaning.cut_features import cut_features
from aligncombo.meaning.lattice import lattice_of
from aligncombo.meaning.moves import Cut as Cut
from aligncombo.meaning.moves import rejoined
from aligncombo.meaning.paths import best_way, step_chances

WEIGHTS = Path(__file__).parent.parent / "models" / "edits.npz"
_PRICE = 0.25
"""An edit raises the expected F only if its probability is near half of that F, or more."""
_DOUBT = 0.02
"""The weight of a step's log probability, so that one hopeless edit is not the cheapest way."""


@cache
def _shipped() -> Network:
    with np.load(WEIGHTS) as arrays:
        return Network.from_arrays(arrays)


def cut(pair: Pair, result: Result, lang: str, network: Network | None = None) -> list[Cut]:
    """The edits in reading order. The tokens outside them are the same on both sides."""
    source, target = pair.source, pair.target
    if not source.tokens or not target.tokens:
        whole = Cut(_span(0, len(source)), _span(0, len(target)))
        return [whole] if source.tokens or target.tokens else []
    if source.words == target.words:
        boxes = [(k, k + 1, k, k + 1) for k in range(len(source))]
    else:
        boxes = _likeliest_way(pair, result, lang, network or _shipped())
    cuts = [
        Cut(_span(s0, s1), _span(t0, t1))
        for s0, s1, t0, t1 in boxes
        if source.tokens[s0:s1] != target.tokens[t0:t1]
    ]
    return rejoined(cuts, pair, result.links, lang)


def _span(start: int, end: int) -> Span | None:
    return Span(start, end) if end > start else None


def _likeliest_way(pair: Pair, result: Result, lang: str, network: Network) -> list[Box]:
    lattice = lattice_of(pair, result)
    boxes, scores = lattice.boxes, np.zeros(len(lattice.steps))
    blocks = cut_features(pair, result, lattice, lang)
    scores[~lattice.keeps] = np.hstack([network.logits(block) for block in blocks])
    chances, _ = step_chances(lattice.steps, scores)
    # A deletion is the same edit wherever the target stands, and so is an insertion.
    spans = np.where(np.repeat(boxes[:, 1::2] > boxes[:, ::2], 2, axis=1), boxes, 0)
    _, edit_of = np.unique(spans @ (MAX_TOKENS + 1) ** np.arange(4), return_inverse=True)
    chances = np.bincount(edit_of, chances)[edit_of]
    gains = np.where(lattice.keeps, 0, chances - _PRICE) + _DOUBT * np.log(chances + 1e-300)
    return list(map(tuple, boxes[best_way(lattice.steps, gains)].tolist()))
