"""How likely each place in the target is, for a span of the source or for a point in it."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from aligncombo.core.arrays import Floats, Floats32
from aligncombo.core.spans import Chars, Span
from aligncombo.learning.choice import shares
from aligncombo.learning.features import as_table
from aligncombo.learning.network import Network
from aligncombo.projection.evidence import Evidence
from aligncombo.projection.features import Places, Shapes
from aligncombo.projection.words import chars_of
from aligncombo.storage.models import SHIPPED

WEIGHTS = SHIPPED / "projection.npz"
_OMISSIONS = 0.3
"""Spans with no counterpart are rarer in real text than in the examples, by about this factor."""
Options = dict[Chars | None, float]
"""Ranges of the target's text, and None for no place, each with its probability or its score."""


@cache
def shipped() -> tuple[Network, list[str]]:
    """The network, and the names of the features that it reads."""
    with np.load(WEIGHTS) as arrays:
        return Network.from_arrays(arrays), arrays["names"].tolist()


def probabilities(network: Network, table: Floats) -> Floats:
    """For one span's rivals, the last of which is to have no place."""
    logits = network.logits(table)
    logits[-1] += np.log(_OMISSIONS)
    return shares(logits, np.zeros(1, int))


def regrouped(options: Options, group: Callable[[Chars], Chars]) -> Options:
    """Places that come to the same add their probabilities."""
    found: Options = defaultdict(float)
    for chars, probability in options.items():
        found[chars and group(chars)] += probability
    return found


class Scorer:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence

    @cached_property
    def _shapes(self) -> tuple[Shapes, Shapes]:
        return Shapes(self.evidence.source), Shapes(self.evidence.target)

    def of_span(self, span: Span) -> Options:
        target = self.evidence.target
        if span.start == span.end or not len(target):
            return {None: 1.0}
        network, names = shipped()
        places = Places(self.evidence, *self._shapes, span)
        chances = probabilities(network, as_table(places.features(), names))
        ranges = [
            chars_of(target, Span(*own)) for own in zip(places.starts, places.ends, strict=True)
        ]
        return dict(zip([*ranges, None], chances.tolist(), strict=True))

    def of_point(self, chars: Chars, words: Span) -> Options:
        """For what holds no word of the target's, such as `<x/>`: the gaps between its words.

        A gap is good if the words before the point are linked before it, and the others after it.
        """
        source, target, _, grid = self.evidence
        if not len(target):
            return {None: 1.0}
        leans_left = bool(source.text[chars[0] - 1 : chars[0]].strip())
        leans_right = bool(source.text[chars[1] : chars[1] + 1].strip())
        before, after = grid[: words.start][::-1], grid[words.end :]
        scores = _pull(before, leans_left) + _pull(after[:, ::-1], leans_right)[::-1]
        scores -= 10 * self._shapes[1].hyphened
        scores[0] += 10 * (not len(before))
        scores[-1] += 10 * (not len(after))
        ends = [0, *(end for _, end in target.offsets)]
        starts = [*(start for start, _ in target.offsets), len(target.text)]
        options: Options = {}
        for end, start, score in zip(ends, starts, scores.tolist(), strict=True):
            liked = end if leans_left else start
            if target.text[end:start] == "  " and not leans_left and not leans_right:
                liked, score = end + 1, score + 1  # the hole where it was taken out
            options |= {
                (end, end): score - 0.01,
                (start, start): score - 0.01,
                (liked, liked): score,
            }
        return options


def _pull(rows: Floats32, is_attached: bool) -> Floats:
    """How far these source words, the nearest first, would have each gap come after their links."""
    nearness = 1 / np.arange(1, len(rows) + 1) ** 2
    claims = np.append(0, nearness @ (rows / rows.sum(1, keepdims=True).clip(1)))
    return np.asarray(claims.cumsum() + claims * (2 if is_attached else 1))
