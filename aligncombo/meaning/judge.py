"""The judge: how likely is it that two texts mean the same, and which words are to blame?

Code settles what is exact. It then words the settled parts alike on both sides, and the network
judges what is left.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats
from aligncombo.core.records import Text
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Span
from aligncombo.language.annotator import Annotator
from aligncombo.meaning.certain import doubtful_tokens
from aligncombo.meaning.network import LANGUAGES, Network, Reading
from aligncombo.meaning.pieces import stretches
from aligncombo.meaning.values import Match, matched_values, numbering

CLASH = 0.01
"""The probability of the same meaning where two values differ."""
UNREAD = 0.25
"""Where words differ, and no network reads them."""
Terms = Sequence[tuple[Span, Span]]
"""Spans of the two sides that the user counts as the same."""
_network = cache(Network)


class Judgement(NamedTuple):
    """`harm` has, for each side's tokens, the probability that it changes the meaning."""

    same_meaning: float
    harm: tuple[Floats, Floats]
    values: list[Match]


class _Side(NamedTuple):
    """A side as the network reads it, and the sentence's tokens that each token stands for."""

    tokens: list[str]
    origins: list[Span]


class Judge:
    """`offline`, or in a language that the network does not know, only the certain is harmless.

    `encoder` is a folder with a copy of the entailment encoder.
    """

    def __init__(self, lang: str, offline: bool = False, encoder: str | None = None) -> None:
        self.lang, self._encoder = lang, encoder
        self.reads = not offline and lang in LANGUAGES
        self._annotator = Annotator(lang, ["stems"])
        self._read = lru_cache(maxsize=256)(self._reading)

    def of_texts(self, pairs: Iterable[tuple[Text, Text]]) -> Floats:
        """For each pair, the probability of the same meaning."""
        return np.array([self(self._annotator.pair(*both)).same_meaning for both in pairs])

    def __call__(self, pair: Pair, terms: Terms = ()) -> Judgement:
        values = matched_values(pair, self.lang, terms)
        sides = _settled(pair, [*terms, *((own.source, own.target) for own in values)])
        reading = self._read(tuple(sides[0].tokens), tuple(sides[1].tokens))
        harm = np.zeros(len(pair.source)), np.zeros(len(pair.target))
        for of_tokens, side, blames in zip(harm, sides, reading.blame, strict=True):
            for (start, end), blame in zip(side.origins, blames, strict=True):
                of_tokens[start:end] = of_tokens[start:end].clip(blame)
        same_meaning = reading.same_meaning
        for clash in (own for own in values if not own.is_equal):
            harm[0][slice(*clash.source)] = harm[1][slice(*clash.target)] = 1 - CLASH
            same_meaning = min(same_meaning, CLASH)
        return Judgement(same_meaning, harm, values)

    def _reading(self, *sides: tuple[str, ...]) -> Reading:
        pair = self._annotator.pair(*sides)
        source, target = (own.astype(float) for own in doubtful_tokens(pair, self.lang))
        if not (source.any() or target.any()):
            return Reading(1, (source, target))
        if not (self.reads and all(sides)):
            chance = UNREAD if all(sides) else CLASH
            return Reading(chance, ((1 - chance) * source, (1 - chance) * target))
        network, readings = _network(self.lang, self._encoder), []
        for ours, theirs in stretches(pair, self.lang):
            texts = sides[0][slice(*ours)], sides[1][slice(*theirs)]
            readings.append(network(self._annotator.pair(*texts)))
        of_source, of_target = (np.hstack([own.blame[k] for own in readings]) for k in (0, 1))
        return Reading(min(own.same_meaning for own in readings), (of_source, of_target))


def _settled(pair: Pair, alike: Terms) -> tuple[_Side, _Side]:
    """Without numbering, and with the source's wording in the target for each of `alike`."""
    wordings = {target.start: (target, source) for source, target in alike}
    sides = _Side([], []), _Side([], [])
    for side, sentence, own in zip(sides, (pair.source, pair.target), ({}, wordings), strict=True):
        k, silent = 0, numbering(sentence)
        while k < len(sentence):
            origin, wording = own.get(k, (Span(k, k + 1), None))
            tokens = pair.source.tokens[slice(*wording)] if wording else [sentence.tokens[k]]
            if k not in silent:
                side.tokens.extend(tokens)
                side.origins.extend([origin] * len(tokens))
            k = origin.end
    return sides
