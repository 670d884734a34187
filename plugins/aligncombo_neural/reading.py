"""Takes a batch of pairs through `neural`'s encoder and heads."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from aligncombo.sdk import Encoder, Floats32, Pair
from aligncombo_neural.encoding import WordVectors
from aligncombo_neural.heads import ABSENT, Heads
from aligncombo_neural.repeats import settle_repeats
from aligncombo_neural.surface import lexicon_matches, surface

_SURE = 8.0


def read(
    pairs: Sequence[Pair],
    encode: WordVectors,
    heads: Heads,
    lang: str,
    skip_copies: bool,
    cosines_as: str = "",
) -> Iterator[Floats32]:
    """For each pair, source × target × the logits of a link, an atom's start and an atom's end.

    With `cosines_as`, the words' cosines are left in the pair under that name.
    """
    skipped = [skip_copies and pair.source.words == pair.target.words for pair in pairs]
    others = [pair for pair, skip in zip(pairs, skipped, strict=True) if not skip]
    lexicon_matches(others, lang)  # found for all at once, and remembered
    vectors = encode(s.words for pair in others for s in (pair.source, pair.target))
    for pair, skip in zip(pairs, skipped, strict=True):
        sides = pair.source.words, pair.target.words
        if skip:
            logits = np.full((*map(len, sides), 3), ABSENT, np.float32)
            logits[np.diag_indices(len(logits))] = _SURE
        else:
            logits = heads(vectors[sides[0]], vectors[sides[1]], partial(surface, pair, lang))
            settle_repeats(logits, *(np.fromiter(map(hash, words), np.int64) for words in sides))
            _keep_apart(logits, pair, encode.encoder)
            if cosines_as:
                ours, theirs = (_unit(vectors[words]) for words in sides)
                pair.cosines[cosines_as] = ours @ theirs.swapaxes(1, 2)
        yield logits


def _unit(vectors: Floats32) -> Floats32:
    """Layers × words × width, each of length 1."""
    return np.swapaxes(vectors / np.linalg.norm(vectors, axis=2, keepdims=True), 0, 1)


def _keep_apart(logits: Floats32, pair: Pair, encoder: Encoder) -> None:
    """A word in a script that the encoder lacks may be linked only to its own copies."""
    source, target = pair.source.words, pair.target.words
    if not encoder.unreadable(" ".join(source + target)):
        return
    for grid, words, others in ((logits, source, target), (logits.swapaxes(0, 1), target, source)):
        for k, word in enumerate(words):
            if encoder.unreadable(word):
                different = [place for place, other in enumerate(others) if other != word]
                grid[k, different] = np.minimum(grid[k, different], -_SURE)
