"""Whether a fact changed between two texts of a pile.

These rules run compiled on millions of pairs that are not aligned. `meaning` needs an alignment.
"""

import numpy as np

from aligncombo.core.arrays import Ints
from aligncombo.piles.words import Words, linked
from aligncombo.runtime.kernels import kernel

CHANGES = ("opposites", "other_number", "bare_negation")


@kernel
def changed_facts(words: Words, a: Ints, b: Ints, in_b: Ints, in_a: Ints) -> tuple[bool, ...]:
    """Each of `CHANGES`. `in_b` is 0 for each word of `a` that `b` lacks, and `in_a` likewise."""
    only_a, only_b = np.flatnonzero(in_b == 0), np.flatnonzero(in_a == 0)
    opposites = other_number = False
    for i in only_a:
        for j in only_b:
            if words.is_number[a[i]] and words.is_number[b[j]]:
                other_number |= _same_frame(words.stem[a], i, words.stem[b], j)
            else:
                opposites |= linked(words.opposites, a[i], b[j]) > 0
    one_denies = words.is_negation[a].any() != words.is_negation[b].any()
    unshared = np.concatenate((a[only_a], b[only_b]))
    bare_negation = one_denies and (words.is_small[unshared] | words.is_negation[unshared]).all()
    return opposites, other_number, bool(bare_negation)


@kernel
def _same_frame(a: Ints, i: int, b: Ints, j: int) -> bool:
    """Whether two numbers come after the same word, or before the same unit."""
    after = i > 0 and j > 0 and a[i - 1] == b[j - 1]
    return bool(after or (i + 1 < len(a) and j + 1 < len(b) and a[i + 1] == b[j + 1]))
