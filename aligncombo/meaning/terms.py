"""The judge's view of two terms with no sentence around them: could one stand for the other?

It is the judge's encoder, with adapters that `training/terms.py` taught on the terms of trades.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.special import softmax

from aligncombo.core.arrays import Floats
from aligncombo.encoders.encoder import Encoder
from aligncombo.encoders.entailment import SMALL, fetched
from aligncombo.storage.models import SHIPPED

ADAPTERS = SHIPPED / "terms.npz"
_LONGEST = 100
"""In characters. The rest of a longer term is not read."""


def stands_for(pairs: Sequence[tuple[str, str]]) -> Floats:
    """For each pair, the probability that a search for the first should find the second."""
    encoder = _encoder()
    pieces = [encoder.tokenizer.encode(a[:_LONGEST], b[:_LONGEST]).ids for a, b in pairs]
    logits = np.array(encoder(pieces), float).reshape(len(pairs), 3)
    return np.asarray(softmax(logits, axis=1)[:, encoder.config["label2id"]["entailment"]])


@cache
def _encoder() -> Encoder:
    with np.load(ADAPTERS) as stored:
        adapters = {name: stored[name] for name in stored if name != "version"}
    return fetched(SMALL).using(classify=True, adapters=adapters)
