"""What a pair itself says for or against the proposals of an aligner that the validator never met.

The weights were fitted by `training/newcomers.py`, on made-up aligners of known precision.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from math import log1p
from typing import NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Box, Link, Span
from aligncombo.language.languages import function_words, is_punctuation
from aligncombo.learning.linear import Linear
from aligncombo.storage.models import SHIPPED

WEIGHTS = SHIPPED / "newcomers.json"


class Opinion(NamedTuple):
    """The model's own view of a pair: its kept links, and all its proposals, with probabilities."""

    pair: Pair
    links: Mapping[Link, float]
    proposals: Mapping[Box, float]
    kept: set[Box]


@cache
def weights() -> Linear:
    return Linear(json.loads(WEIGHTS.read_text("utf-8")))


def evidence(rows: Sequence[Mapping[str, float]]) -> Floats:
    """For each row of features, what to add to the logit of the aligner's trust."""
    if not rows:
        return np.zeros(0)
    return weights().logits({name: np.array([row[name] for row in rows]) for name in rows[0]})


class _Side:
    """One sentence, with the places that each of its tokens is linked to in the other."""

    def __init__(
        self, words: Sequence[str], others: Sequence[str], links: Mapping[Link, float], lang: str
    ) -> None:
        self.words, self._others = words, others
        small = function_words(lang)
        self.is_small = [word in small or is_punctuation(word) for word in words]
        self._partners: list[dict[int, float]] = [{} for _ in words]
        for (i, j), probability in links.items():
            self._partners[i][j] = probability

    def linked(self, span: Span, other: Span) -> dict[str, float]:
        """The shares of the span that are linked into the other span, and out of it."""
        shares = dict.fromkeys(("inside", "to_copy", "to_small_copy", "elsewhere"), 0.0)
        for i in range(*span):
            for j, probability in self._partners[i].items():
                if other.start <= j < other.end:
                    kind = "inside"
                elif self.words[i] != self._others[j]:
                    kind = "elsewhere"
                else:
                    kind = "to_small_copy" if self.is_small[i] else "to_copy"
                shares[kind] += probability / len(self._partners[i]) / (span.end - span.start)
        return shares

    def distances(self, span: Span, other: Span) -> tuple[int, int]:
        """How far the other span is from the partners of this one's nearest linked neighbours."""
        before = next(filter(None, reversed(self._partners[: span.start])), [-1])
        after = next(filter(None, self._partners[span.end :]), [len(self._others)])
        return abs(other.start - max(before) - 1), abs(min(after) - other.end)


def features(
    opinion: Opinion, boxes: Sequence[Box], langs: tuple[str, str]
) -> list[dict[str, float]]:
    """For each of one aligner's proposals in a pair."""
    ours, theirs = opinion.pair.source.words, opinion.pair.target.words
    backward = {(j, i): probability for (i, j), probability in opinion.links.items()}
    source = _Side(ours, theirs, opinion.links, langs[0])
    target = _Side(theirs, ours, backward, langs[1])
    rows = [_of_proposal(source, target, box, opinion) for box in boxes]

    texts = [(ours[s0:s1], theirs[t0:t1]) for s0, s1, t0, t1 in boxes]
    # The copies of a repeated term are one claim, and no rivals.
    claims = defaultdict[tuple[str, int], set[object]](set)
    for box, text in zip(boxes, texts, strict=True):
        for token in _tokens(box):
            claims[token].add(text)
    copied = {
        i for box, (a, b) in zip(boxes, texts, strict=True) if a == b for i in range(*box[:2])
    }
    shared = len(set(ours) & set(theirs))
    for row, box in zip(rows, boxes, strict=True):
        row["rivals"] = log1p(max(len(claims[token]) for token in _tokens(box)) - 1)
        row["links_identical_words"] = min(1.0, len(copied) / max(2, shared))
    return rows


def _tokens(box: Box) -> list[tuple[str, int]]:
    return [("source", i) for i in range(*box[:2])] + [("target", j) for j in range(*box[2:])]


def _of_proposal(source: _Side, target: _Side, box: Box, opinion: Opinion) -> dict[str, float]:
    a, b = Span(*box[:2]), Span(*box[2:])
    there, back = source.linked(a, b), target.linked(b, a)
    row = {kind: (there[kind] + back[kind]) / 2 for kind in there}
    taken = [sum(shares.values()) - shares["inside"] for shares in (there, back)]
    distances = [*source.distances(a, b), *target.distances(b, a)]
    return row | {
        "both_taken": min(taken),
        "distance": sum(map(log1p, distances)) / len(distances),
        "small_words": all(source.is_small[slice(*a)]) + all(target.is_small[slice(*b)]),
        "model": opinion.proposals.get(box, 0.0),
    }
