"""What two texts of a pile share, and what is left over. Compiled, as there are millions."""

from typing import NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats, Floats32, Ints
from aligncombo.piles.words import Words, linked
from aligncombo.runtime.kernels import kernel


class Side(NamedTuple):
    """One text of a pair, beside the other. A word weighs more the rarer it is."""

    shared: float
    alike: float
    in_order: float
    rare_shared: float
    rarest_shared: float
    rarest_lost: float
    lost: float
    words_left: float
    small_words_left: float
    numbers_left: float
    rival_number: float
    """Whether one of those stands where the other text has another, as in a part number."""
    unknown_words_left: float
    denies: float
    length: float
    first_word_shared: float
    """It tells `why` from `how`."""


_FEATURES = len(Side._fields)


@kernel
def overlaps(words: Words, pairs: Ints) -> Floats32:
    """Pairs × two sides × the fields of `Side`."""
    sides = np.zeros((len(pairs), 2, _FEATURES), np.float32)
    for k, (first, second) in enumerate(pairs):
        a = words.tokens[words.starts[first] : words.starts[first + 1]]
        b = words.tokens[words.starts[second] : words.starts[second + 1]]
        stems_a, stems_b = words.stem[a], words.stem[b]
        in_b, in_a = _matches(stems_a, stems_b), _matches(stems_b, stems_a)
        like_a, like_b = (in_b > 0) * 1.0, (in_a > 0) * 1.0
        has_rival = False
        for i in np.flatnonzero(in_b == 0):
            for j in np.flatnonzero(in_a == 0):
                like = _likeness(words, a[i], b[j])
                like_a[i], like_b[j] = max(like_a[i], like), max(like_b[j], like)
                if words.is_number[a[i]] and words.is_number[b[j]]:
                    has_rival |= _same_frame(stems_a, i, stems_b, j)
        sides[k, 0] = _side(words, a, in_b, like_a, has_rival)
        sides[k, 1] = _side(words, b, in_a, like_b, has_rival)
    return sides


@kernel
def _same_frame(a: Ints, i: int, b: Ints, j: int) -> bool:
    """Whether two words come after the same word, or before the same one."""
    after = i > 0 and j > 0 and a[i - 1] == b[j - 1]
    return bool(after or (i + 1 < len(a) and j + 1 < len(b) and a[i + 1] == b[j + 1]))


@kernel(fastmath=True)
def _likeness(words: Words, a: int, b: int) -> float:
    if (words.is_number[a] and words.is_number[b]) or linked(words.opposites, a, b):
        return 0.0
    ours, theirs = words.vectors[words.vector_row[a]], words.vectors[words.vector_row[b]]
    cosine = np.float32(0)
    for k in range(len(ours)):
        cosine += ours[k] * theirs[k]
    return float(max(cosine, linked(words.synonyms, a, b) ** 0.25))


@kernel
def _side(words: Words, own: Ints, matches: Ints, likeness: Floats, has_rival: bool) -> Side:
    total = shared = alike = rare_shared = rarest_shared = lost = rarest_lost = 0.0
    left = small = numbers = unknown = negations = 0
    for i, word in enumerate(own):
        weight = words.rarity[word] * (0.3 if words.is_small[word] else 1.0)
        total += weight
        alike += weight * likeness[i]
        negations += words.is_negation[word]
        if matches[i]:
            shared += weight
            rare_shared += weight**3
            rarest_shared = max(rarest_shared, weight)
        elif words.is_small[word] or words.is_negation[word]:
            small += 1
        else:
            left += 1
            numbers += words.is_number[word]
            unknown += not (words.is_known[word] or words.is_number[word])
            lost += weight * (1 - likeness[i])
            rarest_lost = max(rarest_lost, weight * (1 - likeness[i]))
    return Side(
        shared=shared / total,
        alike=alike / total,
        in_order=(matches > 1).mean(),
        rare_shared=np.log1p(rare_shared),
        rarest_shared=rarest_shared,
        rarest_lost=rarest_lost,
        lost=np.log1p(lost),
        words_left=np.log1p(left),
        small_words_left=np.log1p(small),
        numbers_left=min(numbers, 2.0),
        rival_number=1.0 * has_rival,
        unknown_words_left=min(unknown, 2.0),
        denies=min(negations, 1.0),
        length=np.log(min(len(own), 60)),
        first_word_shared=min(matches[0], 1.0),
    )


@kernel
def _matches(own: Ints, other: Ints) -> Ints:
    """1 for a stem that the other text has, and 2 if the same one precedes it there."""
    found = np.zeros(len(own), np.int64)
    for i in range(len(own)):
        for j in range(len(other)):
            if own[i] == other[j]:
                follows = own[i - 1] == other[j - 1] if i and j else i == j
                found[i] = max(found[i], 1 + follows)
    return found
