"""Expectation maximisation over a corpus that waits on disk."""

import tempfile
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import IO

import numpy as np
from numpy.typing import NDArray

from aligncombo.sdk import Floats, Pair
from aligncombo_em.kernels import SEEN, Ids, expect
from aligncombo_em.lexicon import Lexicon, first_jumps, prefix_of
from aligncombo_em.table import entries, table_of

CHUNK = 4096
LEAST_KEPT = 0.02
"""Smaller counts are dropped after each pass, which keeps the table in the processor's cache."""
MONOLINGUAL = 0.25
"""The share of words that both sides must have for the corpus to count as monolingual."""


class Corpus:
    """The pairs as ids in a temporary file, which extend the given vocabulary."""

    def __init__(self, pairs: Iterable[Pair], vocabulary: dict[str, int], file: IO[bytes]) -> None:
        self.vocabulary, self._file, self._chunks = dict(vocabulary), file, 0
        self._shared = self._words = 0
        ids_of = lru_cache(maxsize=1 << 18)(self._ids)
        usable = (pair for pair in pairs if pair.source.words and pair.target.words)
        sides = ((pair.source.words, pair.target.words) for pair in usable)
        while chunk := list(islice(sides, CHUNK)):
            for source, target in chunk[::8]:
                words = set(filter(str.isalpha, source))
                self._words += len(words)
                self._shared += len(words.intersection(target))
            sentences = [sentence for both in chunk for sentence in both]
            ids = b"".join([ids_of(word) for sentence in sentences for word in sentence])
            np.save(file, np.frombuffer(ids, np.int32).reshape(-1, 2))
            np.save(file, np.cumsum([0, *map(len, sentences)]))
            self._chunks += 1

    def _ids(self, word: str) -> bytes:
        known = self.vocabulary
        ids = [known.setdefault(key, len(known)) for key in (word, prefix_of(word))]
        return np.array(ids, np.int32).tobytes()

    @property
    def monolingual(self) -> bool:
        return self._shared >= MONOLINGUAL * self._words

    def __iter__(self) -> Iterator[tuple[Ids, NDArray[np.int64]]]:
        self._file.seek(0)
        for _ in range(self._chunks):
            yield np.load(self._file), np.load(self._file)


def learn(
    pairs: Iterable[Pair], prior: Lexicon, settings: Floats, model1_passes: int, hmm_passes: int
) -> Lexicon:
    """The prior's counts plus those of the pairs. Bilingual pairs start from nothing."""
    with tempfile.TemporaryFile() as file:
        corpus = Corpus(pairs, prior.vocabulary, file)
        base = _with_occurrences(prior if corpus.monolingual else Lexicon(), corpus)
        lexicon = base
        # A prior already knows more than Model 1 would teach it.
        for _ in range(0 if base.table["count"].any() else model1_passes):
            lexicon = _one_pass(corpus, lexicon, base, settings, np.zeros((0, 0)))
        for _ in range(hmm_passes):
            lexicon = _one_pass(corpus, lexicon, base, settings, lexicon.jumps)
        return lexicon


def _with_occurrences(prior: Lexicon, corpus: Corpus) -> Lexicon:
    stats, tokens = np.zeros((2, len(corpus.vocabulary), 3)), prior.tokens.copy()
    stats[:, : prior.stats.shape[1]] = prior.stats
    for ids, bounds in corpus:
        sides = np.repeat(np.arange(len(bounds) - 1) % 2, np.diff(bounds))
        for side in (0, 1):
            own = ids[sides == side]
            stats[side, :, SEEN] += np.bincount(own.ravel(), minlength=stats.shape[1])
            tokens[side] += len(own)
    return Lexicon(corpus.vocabulary, prior.table, stats, tokens, prior.jumps)


def _one_pass(
    corpus: Corpus, old: Lexicon, base: Lexicon, settings: Floats, jumps: Floats
) -> Lexicon:
    model = old.table, old.sieve, old.stats, old.tokens, settings, jumps
    counts, room = base.table, 0
    stats, used = base.stats.copy(), np.zeros_like(old.jumps)
    for ids, bounds in corpus:
        lengths = np.diff(bounds)
        largest = 2 * int((lengths[::2] * lengths[1::2]).max())
        done = 0
        while done < len(bounds) // 2:
            if room < largest:
                keys, values = entries(counts)
                counts = table_of(keys, values, largest + len(old.table) // 4)
                room = 3 * len(counts) // 4 - len(keys)
            done, room = expect(ids, bounds, done, model, counts, room, stats, used)
    # A thousand jumps' worth of the earlier estimate steadies a small corpus.
    used += 1000 * (base.jumps + first_jumps() / 100)
    table = table_of(*entries(counts, LEAST_KEPT))
    return Lexicon(old.vocabulary, table, stats, old.tokens, used / used.sum(1, keepdims=True))
