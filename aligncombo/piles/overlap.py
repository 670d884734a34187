"""What two texts of a pile share, and what is left over. Compiled, as there are millions."""

import numpy as np

from aligncombo.core.arrays import Floats32, Ints
from aligncombo.piles.words import Links, Words
from aligncombo.runtime.kernels import kernel

SIDE_FEATURES = 14
CONFLICTS = 3


@kernel
def dense_cosines(vectors: Floats32, pairs: Ints) -> Floats32:
    cosines = np.zeros(len(pairs), np.float32)
    for k in range(len(pairs)):
        cosines[k] = _dot(vectors[pairs[k, 0]], vectors[pairs[k, 1]])
    return cosines


@kernel
def sparse_cosines(rows: Links, pairs: Ints) -> Floats32:
    cosines = np.zeros(len(pairs), np.float32)
    for k in range(len(pairs)):
        a, b = pairs[k]
        i, j = rows.starts[a], rows.starts[b]
        while i < rows.starts[a + 1] and j < rows.starts[b + 1]:
            first, second = rows.columns[i], rows.columns[j]
            if first == second:
                cosines[k] += rows.values[i] * rows.values[j]
            i += first <= second
            j += second <= first
    return cosines


@kernel
def overlaps(words: Words, pairs: Ints) -> tuple[Floats32, Floats32]:
    """Pairs × 2 sides × features, and pairs × (opposites, other number, bare negation)."""
    sides = np.zeros((len(pairs), 2, SIDE_FEATURES), np.float32)
    conflicts = np.zeros((len(pairs), CONFLICTS), np.float32)
    for k in range(len(pairs)):
        first, second = pairs[k]
        a = words.tokens[words.starts[first] : words.starts[first + 1]]
        b = words.tokens[words.starts[second] : words.starts[second + 1]]
        stems_a, stems_b = words.stem[a], words.stem[b]
        in_b, in_a = _matches(stems_a, stems_b), _matches(stems_b, stems_a)
        like_a, like_b = (in_b > 0) * 1.0, (in_a > 0) * 1.0
        for i in np.flatnonzero(in_b == 0):
            for j in np.flatnonzero(in_a == 0):
                if words.is_number[a[i]] and words.is_number[b[j]]:
                    if _same_frame(stems_a, i, stems_b, j):
                        conflicts[k, 1] = 1
                elif _linked(words.opposites, a[i], b[j]):
                    conflicts[k, 0] = 1
                else:
                    vectors, rows = words.vectors, words.vector_row
                    cosine = _dot(vectors[rows[a[i]]], vectors[rows[b[j]]])
                    like = max(cosine, _linked(words.synonyms, a[i], b[j]) ** 0.25)
                    like_a[i], like_b[j] = max(like_a[i], like), max(like_b[j], like)
        left = _side(words, a, in_b, like_a, sides[k, 0]) + _side(
            words, b, in_a, like_b, sides[k, 1]
        )
        one_denies = words.is_negation[a].any() != words.is_negation[b].any()
        conflicts[k, 2] = one_denies and left == 0
    return sides, conflicts


@kernel
def _side(words: Words, own: Ints, matches: Ints, likeness: Floats32, out: Floats32) -> int:
    """Fills in one side's features, and counts the content words that the other lacks."""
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
    out[0], out[1], out[2] = shared / total, alike / total, (matches > 1).mean()
    out[3], out[4], out[5] = np.log1p(rare_shared), rarest_shared, rarest_lost
    out[6], out[7], out[8] = np.log1p(lost), np.log1p(left), np.log1p(small)
    out[9], out[10], out[11] = min(numbers, 2), min(unknown, 2), min(negations, 1)
    # The first word tells `why` from `how`.
    out[12], out[13] = np.log(min(len(own), 60)), matches[0] > 0
    return left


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


@kernel
def _same_frame(a: Ints, i: int, b: Ints, j: int) -> bool:
    """Whether two numbers come after the same word, or before the same unit."""
    after = i > 0 and j > 0 and a[i - 1] == b[j - 1]
    return bool(after or (i + 1 < len(a) and j + 1 < len(b) and a[i + 1] == b[j + 1]))


@kernel
def _linked(links: Links, row: int, column: int) -> float:
    start, end = links.starts[row], links.starts[row + 1]
    place = start + np.searchsorted(links.columns[start:end], column)
    return float(links.values[place]) if place < end and links.columns[place] == column else 0.0


@kernel(fastmath=True)
def _dot(a: Floats32, b: Floats32) -> float:
    total = np.float32(0)
    for k in range(len(a)):
        total += a[k] * b[k]
    return float(total)
