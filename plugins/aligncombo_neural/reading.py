"""Takes a batch of pairs through `neural`'s encoder and heads."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from aligncombo.sdk import Checkpoint, Floats32, Pair
from aligncombo_neural.encoding import Encoder
from aligncombo_neural.foreign import keep_apart
from aligncombo_neural.heads import ABSENT, Heads
from aligncombo_neural.repeats import settle_repeats
from aligncombo_neural.surface import lexicon_matches, surface

_SURE = 8.0


def read(
    pairs: Sequence[Pair],
    encoder: Encoder,
    heads: Heads,
    files: Checkpoint,
    lang: str,
    skip_copies: bool,
) -> Iterator[Floats32]:
    """For each pair, source × target × the logits of a link, an atom's start and an atom's end."""
    skipped = [skip_copies and pair.source.words == pair.target.words for pair in pairs]
    others = [pair for pair, skip in zip(pairs, skipped, strict=True) if not skip]
    lexicon_matches(others, lang)  # found for all at once, and remembered
    encode = encoder.ready_for(s.words for pair in others for s in (pair.source, pair.target))
    for pair, skip in zip(pairs, skipped, strict=True):
        sides = pair.source.words, pair.target.words
        if skip:
            logits = np.full((*map(len, sides), 3), ABSENT, np.float32)
            logits[np.diag_indices(len(logits))] = _SURE
        else:
            logits = heads(encode(sides[0]), encode(sides[1]), partial(surface, pair, lang))
            settle_repeats(logits, *(np.fromiter(map(hash, words), np.int64) for words in sides))
            keep_apart(logits, pair, files)
        yield logits
