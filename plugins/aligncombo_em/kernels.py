"""Both directions for one pair, and the E step in which they agree (Liang, Taskar & Klein 2006).

A sentence is an array with a row a word: its id and its prefix's id. A word's translation
probabilities back off to its prefix's, and those to the unigram distribution. Both levels give
an identical word a pseudo-count, which real counts soon outweigh on bilingual text.
"""

import numpy as np
from numpy.typing import NDArray

from aligncombo.sdk import Floats, kernel
from aligncombo_em.hmm import hmm, model1
from aligncombo_em.table import Sieve, Table, add, key_of, may_hold, slot_of

Ids = NDArray[np.int32]
WORD, PREFIX = 0, 1
# `stats[side, id]` counts a word's occurrences, its links, and the times that it was unaligned.
SEEN, LINKED, UNALIGNED = 0, 1, 2
IDENTICAL, BACKOFF, SMOOTHING, NULL = range(4)


@kernel(fastmath=True, error_model="numpy")
def _describe(sentence: Ids, stats: Floats, tokens: float, settings: Floats) -> Floats:
    """For each word: 1 / probability and 1 / mass at both levels, then its null weight."""
    out = np.empty((5, len(sentence)))
    for i in range(len(sentence)):
        null = 0.2
        for level in (PREFIX, WORD):
            seen = linked = unaligned = 0.0
            if sentence[i, level] >= 0:
                k = sentence[i, level]
                seen, linked, unaligned = stats[k, SEEN], stats[k, LINKED], stats[k, UNALIGNED]
            prior = settings[IDENTICAL] + settings[BACKOFF if level == WORD else SMOOTHING]
            out[level, i] = (tokens + 1000.0) / (seen + 1.0)
            out[2 + level, i] = 1.0 / (linked + prior)
            null = (unaligned + 10.0 * null) / (unaligned + linked + 10.0)
        out[4, i] = null * settings[NULL] + 1e-4
    return out


@kernel
def _look_up(source: Ids, target: Ids, table: Table, sieve: Sieve, identical: float) -> Floats:
    """Each cell's count at both levels. Unknown words have negative ids, and so no slot."""
    n, m = len(source), len(target)
    cells, found = np.empty((n * m, 2), np.int32), 0
    for i in range(n):
        for j in range(m):
            a, b = source[i, PREFIX], target[j, PREFIX]
            cells[found, 0], cells[found, 1] = i, j
            found += may_hold(sieve, key_of(a, b)) | (a == b)
    counts = np.zeros((2, n, m))
    for level in (PREFIX, WORD):
        for k in range(found):
            i, j = cells[k, 0], cells[k, 1]
            # Words that were linked have prefixes that were.
            if level == PREFIX or counts[PREFIX, i, j] > 0:
                a, b = source[i, level], target[j, level]
                count = table[slot_of(table, key_of(a, b))]["count"]
                counts[level, i, j] = count + identical * (a == b)
    return counts


@kernel(fastmath=True, error_model="numpy", starts_plain=True)
def posteriors(
    source: Ids,
    target: Ids,
    table: Table,
    sieve: Sieve,
    stats: Floats,
    tokens: Floats,
    settings: Floats,
    jumps: Floats,
    used: Floats,
) -> tuple[Floats, Floats]:
    """Source × target posteriors: each target word's choice, then each source word's.

    Empty `jumps` ask for Model 1.
    """
    a = _describe(source, stats[0], tokens[0], settings)
    b = _describe(target, stats[1], tokens[1], settings)
    n, m = len(source), len(target)
    counts = _look_up(source, target, table, sieve, settings[IDENTICAL])
    forward, reverse = np.empty((m, n)), np.empty((n, m))
    smoothing, backoff = settings[SMOOTHING], settings[BACKOFF]
    for i in range(n):
        for j in range(m):
            prefix = (counts[PREFIX, i, j] * a[PREFIX, i] + smoothing) * b[2 + PREFIX, j]
            reverse[i, j] = (counts[WORD, i, j] * a[WORD, i] + backoff * prefix) * b[2 + WORD, j]
            prefix = (counts[PREFIX, i, j] * b[PREFIX, j] + smoothing) * a[2 + PREFIX, i]
            forward[j, i] = (counts[WORD, i, j] * b[WORD, j] + backoff * prefix) * a[2 + WORD, i]
    if len(jumps) == 0:
        return model1(forward, b[4]).T.copy(), model1(reverse, a[4])
    return hmm(forward, b[4], jumps[0], used[0]).T.copy(), hmm(reverse, a[4], jumps[1], used[1])


@kernel(fastmath=True, error_model="numpy")
def expect(
    ids: Ids,
    bounds: NDArray[np.int64],
    first: int,
    model: tuple[Table, Sieve, Floats, Floats, Floats, Floats],
    counts: Table,
    room: int,
    stats: Floats,
    used: Floats,
) -> tuple[int, int]:
    """Count links from pair `first` on, while `counts` surely has room for another pair's.

    Returns the next pair and the room that is left.
    """
    table, sieve, old_stats, tokens, settings, jumps = model
    least = 1e-3 if len(jumps) else 2e-5
    for pair in range(first, len(bounds) // 2):
        source = ids[bounds[2 * pair] : bounds[2 * pair + 1]]
        target = ids[bounds[2 * pair + 1] : bounds[2 * pair + 2]]
        if room < 2 * len(source) * len(target):
            return pair, room
        forward, reverse = posteriors(
            source, target, table, sieve, old_stats, tokens, settings, jumps, used
        )
        # Model 1 learns prefixes only: its guesses are too flat to be worth a table of words.
        for level in range(WORD if len(jumps) else PREFIX, PREFIX + 1):
            for i in range(len(source)):
                stats[0, source[i, level], UNALIGNED] += max(0.0, 1.0 - reverse[i].sum())
                for j in range(len(target)):
                    agreed = forward[i, j] * reverse[i, j]
                    if agreed > least:
                        # Model 1's posteriors are so flat that their product would lose most mass.
                        agreed = agreed if len(jumps) else np.sqrt(agreed)
                        room -= add(counts, key_of(source[i, level], target[j, level]), agreed)
                        stats[0, source[i, level], LINKED] += agreed
                        stats[1, target[j, level], LINKED] += agreed
            for j in range(len(target)):
                stats[1, target[j, level], UNALIGNED] += max(0.0, 1.0 - forward[:, j].sum())
    return len(bounds) // 2, room
