"""The judge's network: the entailment encoder, with adapters that `training/judge` taught.

It reads a pair in both orders. One head says whether the meaning is the same, and another which
tokens are to blame if it is not.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import erf

from aligncombo.core.arrays import Floats, Floats32
from aligncombo.core.sentences import Pair
from aligncombo.encoders.entailment import SMALL, fetched
from aligncombo.learning.linear import sigmoid
from aligncombo.meaning.hints import hints_of
from aligncombo.meaning.pieces import Pieces, joined, word_pieces
from aligncombo.storage.models import SHIPPED

WEIGHTS = SHIPPED / "judge.npz"
LANGUAGES = ("en", "fr")
MOST_PIECES = 512
_CERTAIN = 9.0
"""A logit."""


class Reading(NamedTuple):
    """`blame` has, for each side's tokens, the probability that it changes the meaning."""

    same_meaning: float
    blame: tuple[Floats, Floats]


class Network:
    def __init__(self, lang: str, folder: str | None = None, weights: Path = WEIGHTS) -> None:
        with np.load(weights) as stored:
            self._heads = {name: stored[name].astype(np.float32) for name in stored}
        names = [name for name in self._heads if name.endswith((".up", ".down"))]
        adapters = {name: self._heads.pop(name) for name in names}
        self._encoder = fetched(SMALL, folder).using(adapters=adapters)
        self._lang = lang

    def __call__(self, pair: Pair) -> Reading:
        """The sentences need their stems, and may not be empty."""
        ((logit, (source, target)),) = self.logits([pair])
        evidence = [logit, max(source.max(), target.max()), 1]
        same_meaning = float(sigmoid(self._heads["calibration"] @ evidence))
        # The worst token bears all of the doubt, and the others their share of it.
        share = (1 - same_meaning) / sigmoid(np.array(evidence[1]))
        return Reading(same_meaning, (share * sigmoid(source), share * sigmoid(target)))

    def logits(self, pairs: Sequence[Pair]) -> list[tuple[float, tuple[Floats, Floats]]]:
        """Each pair's and its tokens', before calibration: the mean over both orders."""
        tokenizer = self._encoder.tokenizer
        found: list[tuple[float, tuple[Floats, Floats]]] = []
        for pair, hints in zip(pairs, hints_of(pairs, self._lang), strict=True):
            source, target = word_pieces(pair, hints, tokenizer)
            if len(source.ids) + len(target.ids) > MOST_PIECES:  # unread, so not the same
                ours, theirs = (np.where(own[:, 0], -_CERTAIN, _CERTAIN) for own in hints)
                found.append((-_CERTAIN, (ours, theirs)))
                continue
            orders = joined(source, target, tokenizer), joined(target, source, tokenizer)
            added = [order.hints @ self._heads["hints"] for order in orders]
            there, back = self._encoder([order.ids.tolist() for order in orders], added)
            n, m = len(source.ids), len(target.ids)
            blame = (
                self._blame(there[1 : 1 + n] + back[2 + m : -1], source, len(pair.source)),
                self._blame(there[2 + n : -1] + back[1 : 1 + m], target, len(pair.target)),
            )
            found.append(((self._same(there[0]) + self._same(back[0])) / 2, blame))
        return found

    def _same(self, first_piece: Floats32) -> float:
        inner = self._heads["pool.weight"] @ first_piece + self._heads["pool.bias"]
        pooled = inner * (1 + erf(inner / np.sqrt(2))) / 2
        return float(self._heads["same.weight"][0] @ pooled + self._heads["same.bias"][0])

    def _blame(self, both_orders: Floats32, pieces: Pieces, size: int) -> Floats:
        """A token has the logit of its worst piece."""
        logits = both_orders / 2 @ self._heads["blame.weight"][0] + self._heads["blame.bias"][0]
        is_token = pieces.tokens >= 0
        found = np.full(size, -_CERTAIN)
        np.maximum.at(found, pieces.tokens[is_token], logits[is_token])
        return found
