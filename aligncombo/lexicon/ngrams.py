"""A 3-gram language model: pruned counts, interpolated by absolute discounting."""

import math
import re
from array import array
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import pack_strings, unpack_strings
from aligncombo.lexicon.lexicons import DATA

Words = Sequence[str]
_UNKNOWN, _EDGE = 0, 1
_DISCOUNT = 0.8
_STEPS = 4.0
"""A count is kept as one byte: its logarithm, in quarters."""
_CHANCE = 4.0
"""A count that may be chance: rarer n-grams are pruned, and one sentence of news counts 4 times."""
_ATTESTED = 10 * _CHANCE
"""Words that were seen together so often may stand together, whatever was expected."""
_NUMBER = re.compile(r"\d[\d.,]*")


class LanguageModel:
    """An n-gram's key is its context's row in the order below, times the words, plus its word."""

    def __init__(
        self, words: Words, keys: Sequence[NDArray[Any]], codes: Sequence[NDArray[Any]]
    ) -> None:
        self._ids, self._keys, self._codes = {w: k for k, w in enumerate(words)}, keys, codes
        counts = [np.exp(own / _STEPS) for own in codes]
        self._total = float(counts[0].sum())
        self._shares, self._rests = [counts[0] / counts[0].sum()], []
        for own_keys, own, lower in zip(keys, counts[1:], counts, strict=False):
            contexts, kept = own_keys // len(words), own - _DISCOUNT
            sums = np.bincount(contexts, kept, len(lower))
            totals = np.maximum(lower, sums * 1.02)
            self._shares.append(kept / totals[contexts])
            self._rests.append(1 - sums / totals)

    def score(self, words: Words) -> tuple[float, float]:
        """The sentence's log probability; and that of its words, each without its context."""
        ids = np.array([_EDGE, *(self._ids.get(_plain(word), _UNKNOWN) for word in words), _EDGE])
        chances = alone = self._shares[0][ids[1:]]
        contexts = ids[:-1]
        for keys, shares, rests in zip(self._keys, self._shares[1:], self._rests, strict=True):
            wanted = contexts * len(self._ids) + ids[1:]
            rows = keys.searchsorted(wanted).clip(0, len(keys) - 1)
            found = keys[rows] == wanted
            chances = found * shares[rows] + np.where(contexts < 0, 1, rests[contexts]) * chances
            contexts = np.append(-1, np.where(found, rows, -1)[:-1])
        return float(np.log(chances).sum()), float(np.log(alone).sum())

    def count(self, words: Words) -> float:
        """How often up to three words stood together; 0 if they were pruned or one is unknown."""
        ids = [self._ids.get(_plain(word), _UNKNOWN) for word in words]
        if _UNKNOWN in ids:
            return 0.0
        row = ids[0]
        for keys, word in zip(self._keys, ids[1:], strict=False):
            wanted = row * len(self._ids) + word
            row = int(keys.searchsorted(wanted))
            if row == len(keys) or keys[row] != wanted:
                return 0.0
        return math.exp(self._codes[len(ids) - 1][row] / _STEPS)

    def share(self, word: str) -> float:
        """Of all the words in the text."""
        return self.count([word]) / self._total

    def before(self, word: str) -> dict[str, float]:
        """The words that stood just before it, and how often."""
        firsts, seconds = np.divmod(self._keys[0], len(self._ids))
        return self._counted(firsts, seconds == self._ids.get(word))

    def after(self, word: str) -> dict[str, float]:
        """The words that stood just after it, and how often."""
        firsts, seconds = np.divmod(self._keys[0], len(self._ids))
        return self._counted(seconds, firsts == self._ids.get(word))

    def _counted(self, ids: NDArray[Any], bigrams: NDArray[np.bool_]) -> dict[str, float]:
        words, counts = list(self._ids), np.exp(self._codes[1][bigrams] / _STEPS)
        return {words[k]: n for k, n in zip(ids[bigrams].tolist(), counts.tolist(), strict=True)}

    def surprise(self, before: Words, old: Words, new: Words, after: Words) -> float:
        """The evidence, in nats, that `new` cannot take the place of `old` between those words.

        If `a lot` could stand for `many` after `how`, then `how a lot` would be as large a share of
        `a lot` as `how many` is of `many`. This is the logarithm of the count that is so expected
        over the count that was seen, summed over both sides. Rare words give no evidence.
        """
        while old[1:] and new[1:] and old[0] == new[0]:
            before, old, new = old[:1], old[1:], new[1:]
        while old[1:] and new[1:] and old[-1] == new[-1]:
            after, old, new = old[-1:], old[:-1], new[:-1]
        left, right = before[-1] if before else "<s>", after[0] if after else "<s>"
        on_left = max(
            self._shortfall(old[:2], [left, *old[:2]], new[:2], [left, *new[:2]]),
            self._repulsion(left, new[0]) - max(0, self._repulsion(left, old[0])),
        )
        on_right = max(
            self._shortfall(old[-2:], [*old[-2:], right], new[-2:], [*new[-2:], right]),
            self._repulsion(new[-1], right) - max(0, self._repulsion(old[-1], right)),
        )
        # A good fit on one side mends no bad fit on the other.
        return max(0, on_left) + max(0, on_right)

    def _shortfall(self, old: Words, old_joined: Words, new: Words, new_joined: Words) -> float:
        if self.count(new_joined) >= _ATTESTED:
            return 0.0
        share = max(0, self.count(old_joined) - _CHANCE) / (self.count(old) + _CHANCE)
        return math.log((share * self.count(new) + _CHANCE) / (self.count(new_joined) + _CHANCE))

    def _repulsion(self, first: str, second: str) -> float:
        """How far two words meet less often than by chance, as `his` and `a` do."""
        expected = self.count([first]) * self.count([second]) / self._total
        return math.log((expected + _CHANCE) / (self.count([first, second]) + _CHANCE))

    def save(self, path: Path) -> None:
        # Differences, with their bytes taken apart, compress best.
        steps = [np.diff(own, prepend=0).astype("<u8").view(np.uint8) for own in self._keys]
        arrays: dict[str, Any] = {
            f"steps{n}": s.reshape(-1, 8).T.copy() for n, s in enumerate(steps)
        }
        arrays |= {f"codes{n}": codes for n, codes in enumerate(self._codes)}
        np.savez_compressed(path, words=pack_strings(self._ids), **arrays)

    @classmethod
    def load(cls, path: Path) -> "LanguageModel":
        with np.load(path) as stored:
            keys = [stored[f"steps{n}"].T.copy().view("<i8").cumsum() for n in range(2)]
            codes = [stored[f"codes{n}"] for n in range(3)]
            return cls(unpack_strings(stored["words"]), keys, codes)

    @classmethod
    def build(
        cls, sentences: Iterable[Words], size: int, least: tuple[int, int]
    ) -> "LanguageModel":
        """Keep `size` words, and the bigrams and trigrams that were seen `least` times."""
        numbers, text = {"<unk>": _UNKNOWN, "<s>": _EDGE}, array("q", [_EDGE])
        for sentence in sentences:
            text.extend([*(numbers.setdefault(_plain(w), len(numbers)) for w in sentence), _EDGE])
        order = np.r_[:2, 2 + np.argsort(-np.bincount(text)[2:], kind="stable")[:size]]
        ranks = np.full(len(numbers), _UNKNOWN)
        ranks[order] = range(len(order))
        words, ids = np.array(list(numbers), object)[order].tolist(), ranks[text]
        keys, counts, contexts = [], [np.bincount(ids).clip(1)], ids[:-1]
        for fewest in least:
            wanted = contexts * len(words) + ids[1:]
            found, sizes = np.unique(wanted[contexts >= 0], return_counts=True)
            keys.append(found[sizes >= fewest])
            counts.append(sizes[sizes >= fewest])
            rows = keys[-1].searchsorted(wanted).clip(0, len(keys[-1]) - 1)
            usable = (keys[-1][rows] == wanted) & (ids[1:] != _EDGE)
            contexts = np.append(-1, np.where(usable, rows, -1)[:-1])
        return cls(words, keys, [np.rint(_STEPS * np.log(c)).astype(np.uint8) for c in counts])


def _plain(word: str) -> str:
    return "0" if word[:1].isdigit() and _NUMBER.fullmatch(word) else word


@cache
def language_model(lang: str) -> LanguageModel:
    return LanguageModel.load(DATA / f"ngrams.{lang}.npz")


@cache
def rarities(lang: str) -> dict[str, float]:
    """From 0 for the commonest word of general text to 1 for those that the model lacks."""
    if not (path := DATA / f"ngrams.{lang}.npz").exists():
        return {}
    with np.load(path) as stored:
        words = unpack_strings(stored["words"])
    ranks = np.log1p(np.arange(len(words)) / 30) / np.log1p(len(words) / 30)
    return dict(zip(words, ranks.tolist(), strict=True))
