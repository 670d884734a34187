"""Calls an aligner, and checks what it proposes."""

from collections.abc import Iterable, Sequence
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.candidates import Candidates
from aligncombo.core.errors import AligncomboError, interrupted
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Candidate
from aligncombo.plugin.base import Aligner
from aligncombo.plugin.building import blame, describe, title

Proposed = list[Candidates]
"""What one aligner proposed for each pair."""
NOTHING = Candidates(np.zeros((0, 4), np.int64), np.zeros(0))


def propose(aligner: Aligner, pairs: Sequence[Pair]) -> Proposed:
    """The aligner's candidates for each pair; it never sees a pair with an empty side."""
    usable = [pair for pair in pairs if pair.source.tokens and pair.target.tokens]
    try:
        found = iter(_call(aligner, usable) if usable else ())
    except Exception as error:
        if interrupted(error):
            raise KeyboardInterrupt from None
        for pair in usable:  # find the pair that it fails on
            with blame(aligner, f"on {_name(pair)}"):
                _call(aligner, [pair])
        raise AligncomboError(
            f"{title(aligner)} failed on a batch from {_name(usable[0])}: {describe(error)}"
        ) from error
    return [next(found) if pair.source.tokens and pair.target.tokens else NOTHING for pair in pairs]


def _name(pair: Pair) -> str:
    return f"pair {pair.id}" + ("" if pair.where.startswith("pair ") else f" ({pair.where})")


def _call(aligner: Aligner, pairs: Sequence[Pair]) -> Proposed:
    found = [as_arrays(each) for each in aligner.propose_batch(pairs)]
    if len(found) != len(pairs):
        raise AligncomboError(f"propose_batch gave {len(found)} results for {len(pairs)} pairs")
    _check(found, pairs)
    return found


def as_arrays(candidates: Iterable[Candidate] | None) -> Candidates:
    if isinstance(candidates, Candidates):
        return candidates
    boxes, scores, links = [], [], []
    for row, candidate in enumerate(candidates or ()):
        try:
            (s0, s1), (t0, t1), score, own = candidate
            boxes.append((index(s0), index(s1), index(t0), index(t1)))
            scores.append(score + 0.0)
            links += [(row, index(i), index(j)) for i, j in (() if own is None else own)]
        except (TypeError, ValueError):
            raise AligncomboError(
                f"{candidate!r:.200} is not a Candidate with whole-number spans and a score"
            ) from None
    arrays = np.array(boxes, np.int64).reshape(-1, 4), np.array(scores, float)
    return Candidates(*arrays, np.array(links, np.int64).reshape(-1, 3))


def joined(found: Proposed) -> tuple[NDArray[Any], ...]:
    """The candidates of several pairs as one: their pairs' numbers, boxes, scores and links."""
    sizes = [len(each.boxes) for each in found]
    given = [(k, each.links) for k, each in enumerate(found) if each.links is not None]
    links = np.concatenate([np.zeros((0, 3), np.int64), *(own for _, own in given)])
    firsts = np.cumsum([0, *sizes])[[k for k, _ in given]]
    links[:, 0] += np.repeat(firsts, [len(own) for _, own in given])
    boxes = np.concatenate([each.boxes for each in [NOTHING, *found]], dtype=np.int64)
    scores = np.concatenate([each.scores for each in [NOTHING, *found]])
    return np.repeat(np.arange(len(found)), sizes), boxes, scores, links


def _check(found: Proposed, pairs: Sequence[Pair]) -> None:
    owners, boxes, scores, links = joined(found)
    sizes = np.array([(len(pair.source.tokens), len(pair.target.tokens)) for pair in pairs])[owners]
    starts, ends = boxes[:, ::2], boxes[:, 1::2]
    stray = (links[:, 1:] < starts[links[:, 0]]) | (links[:, 1:] >= ends[links[:, 0]])
    faults = {
        "a span is empty or out of range": ((starts < 0) | (starts >= ends) | (ends > sizes)).any(
            1
        ),
        "the score is not between 0 and 1": ~((scores >= 0) & (scores <= 1)),
        "a link is outside its spans": np.bincount(links[stray.any(1), 0]) > 0,
    }
    for fault, rows in faults.items():
        if rows.any():
            (s0, s1, t0, t1), (n, m) = boxes[rows.argmax()], sizes[rows.argmax()]
            raise AligncomboError(
                f"{fault} in the candidate Span({s0}, {s1}), Span({t0}, {t1}), score "
                f"{scores[rows.argmax()]}; the sentences have {n} and {m} tokens, counted from 0"
            )
