"""What the judge's network is told about each token, beside its letters.

An encoder easily overlooks one small word in a long sentence, and knows few French synonyms. So
each token says whether the other side kept it, and what the word lists make of it if not.
"""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel, LCSseq
from rapidfuzz.process import cdist

from aligncombo.core.arrays import Floats32, Mask
from aligncombo.core.sentences import Pair
from aligncombo.lexicon.lexicons import lexicon
from aligncombo.lexicon.vocabulary import vocabulary

_LISTS = ("synonyms", "paraphrases", "derivations", "inflections", "antonyms")
_GRIDS = ("stem", "spelling", "vector", *_LISTS)
HINTS = ("kept", "moved", "new", "only_here", *_GRIDS)
"""The columns. The stored network knows them by their order."""
Both = tuple[Floats32, Floats32]


def shared_runs(source: Sequence[str], target: Sequence[str]) -> list[tuple[int, int, int]]:
    """The longest common subsequence, as runs: where each starts on both sides, and its length."""
    blocks = LCSseq.editops(source, target).as_matching_blocks()
    return [(block.a, block.b, block.size) for block in blocks if block.size]


def kept_tokens(source: Sequence[str], target: Sequence[str]) -> tuple[Mask, Mask]:
    ours, theirs = np.zeros(len(source), bool), np.zeros(len(target), bool)
    for i, j, size in shared_runs(source, target):
        ours[i : i + size] = theirs[j : j + size] = True
    return ours, theirs


def hints_of(pairs: Sequence[Pair], lang: str) -> list[Both]:
    """For each side of each pair, tokens × `HINTS`. The sentences need their stems."""
    for kind in _LISTS:
        lexicon(kind, lang).matches_batch(pairs)  # quicker together, and the pairs keep them
    return [_hints(pair, lang) for pair in pairs]


def _hints(pair: Pair, lang: str) -> Both:
    kept = kept_tokens(pair.source.words, pair.target.words)
    edited = np.outer(~kept[0], ~kept[1])
    is_same = np.equal.outer(pair.source.words, pair.target.words) & edited
    likenesses = _grids(pair, lang) * (edited & ~is_same)[:, :, None]
    found = []
    for side, across in ((0, 1), (1, 0)):
        moved = is_same.max(across, initial=False)
        only_here = ~kept[side] & kept[across].all()
        kinds = np.column_stack([kept[side], moved, ~kept[side] & ~moved, only_here])
        best = likenesses.max(across, initial=0) * ~moved[:, None]
        found.append(np.hstack([kinds, best]).astype(np.float32))
    return found[0], found[1]


def _grids(pair: Pair, lang: str) -> Floats32:
    """Source × target × `_GRIDS`: how alike each two words are."""
    source, target = pair.source, pair.target
    vectors = vocabulary(lang).directions
    spelling = cdist(source.words, target.words, scorer=Indel.normalized_similarity)
    grids = [
        np.equal.outer(source.stems, target.stems),
        (2 * spelling - 1).clip(0),
        (vectors(source.words) @ vectors(target.words).T).clip(0) ** 2,
    ]
    for kind in _LISTS:
        grid = np.zeros(spelling.shape)
        for (s0, s1, t0, t1), scores in zip(*lexicon(kind, lang).matches(pair), strict=True):
            grid[s0:s1, t0:t1] = grid[s0:s1, t0:t1].clip(np.sqrt(scores.max()))
        grids.append(grid)
    return np.stack(grids, axis=2, dtype=np.float32)
