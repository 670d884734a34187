"""Cuts a repetitive pair of passages into matching sentences, and puts their proposals together.

Where the same words come again and again, nothing near a word tells its partner from the copies.
The order of the sentences does.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aligncombo.alignment.proposing import NOTHING, Proposed, as_arrays, propose
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Box, Candidate, Span
from aligncombo.evaluation.phrases import is_inside
from aligncombo.language.annotator import Annotator
from aligncombo.plugin.base import Aligner
from aligncombo.plugin.batch import Batch, Words

_LEAST_TOKENS = 24
_REPEATED_SHARE, _REPEATED_COUNT = 0.25, 200
"""A passage is repetitive once this share, or this many, of its trigrams are repeats."""
_LONGEST_SENTENCE = 60
"""Where sentences are longer than this on average, lesser marks stand in for their ends."""
_ENDS = frozenset(".!?…。")
_PAUSES = _ENDS | frozenset(";,|•")


class Part(NamedTuple):
    """What the aligners see as one pair: the pair it is from, and where its sides start there."""

    pair: Pair
    owner: int
    starts: tuple[int, int] = (0, 0)
    is_rest: bool = False
    """The whole of a pair that was cut. It takes what is proposed outside the other parts."""


def parts_of(pairs: Sequence[Pair], annotator: Annotator) -> list[Part]:
    """An ordinary pair is its own only part."""
    parts = []
    for owner, pair in enumerate(pairs):
        boxes = _matching_sentences(pair.source.words, pair.target.words)
        if not boxes:
            parts.append(Part(pair, owner))
            continue
        sources = annotator.sentences([pair.source.tokens[s0:s1] for s0, s1, _, _ in boxes])
        targets = annotator.sentences([pair.target.tokens[t0:t1] for _, _, t0, t1 in boxes])
        for source, target, (s0, _, t0, _) in zip(sources, targets, boxes, strict=True):
            parts.append(Part(Pair(source, target, pair.id, pair.where), owner, (s0, t0)))
        parts.append(Part(pair, owner, is_rest=True))
    return parts


def propose_for_parts(aligner: Aligner, parts: Sequence[Part], pairs: Sequence[Pair]) -> Proposed:
    """An aligner that takes no parts is given the whole pairs, and its answer is shared out."""
    if aligner.takes_parts or len(parts) == len(pairs):
        found = iter(propose(aligner, [part.pair for part in parts if not part.is_rest]))
        return [NOTHING if part.is_rest else next(found) for part in parts]
    waiting = [list(own) for own in propose(aligner, pairs)]
    shares = []
    for part in parts:
        top, left = part.starts
        rows, columns = len(part.pair.source), len(part.pair.target)
        box = top, top + rows, left, left + columns
        inside, outside = list[Candidate](), list[Candidate]()
        for candidate in waiting[part.owner]:
            fits = is_inside((*candidate.source, *candidate.target), box)
            (inside if fits else outside).append(candidate)
        waiting[part.owner] = outside
        shares.append(as_arrays(_shifted(candidate, top, left) for candidate in inside))
        whole = pairs[part.owner]
        for cells, own in (whole.grids, part.pair.grids), (whole.corners, part.pair.corners):
            if aligner.name in cells:
                own[aligner.name] = cells[aligner.name][top : top + rows, left : left + columns]
    return shares


def _shifted(candidate: Candidate, top: int, left: int) -> Candidate:
    (s0, s1), (t0, t1), score, links = candidate
    moved = links and [(i - top, j - left) for i, j in links]
    return Candidate(Span(s0 - top, s1 - top), Span(t0 - left, t1 - left), score, moved)


def reassembled(batch: Batch, parts: Sequence[Part], pairs: Sequence[Pair]) -> Batch:
    """The parts' proposals, row for row, as proposals for the whole pairs."""
    if len(parts) == len(pairs):
        return batch
    owners = np.array([part.owner for part in parts])[batch.owners]
    starts = np.array([part.starts for part in parts])[batch.owners]
    boxes = batch.boxes + starts.repeat(2, axis=1)
    links = batch.given_links.copy()
    links[:, 1:] += starts[links[:, 0]]
    for part in parts:
        _share_cells(part, pairs[part.owner])
    return Batch(pairs, batch.aligners, owners, boxes, batch.scores, links)


def _share_cells(part: Part, whole: Pair) -> None:
    """Put the part's reliable grids in their places in those of the whole pair."""
    top, left = part.starts
    for name in part.pair.reliable:
        if name not in whole.grids:
            whole.grids[name] = np.zeros((len(whole.source), len(whole.target)), np.float32)
        grid = part.pair.grids[name]
        whole.grids[name][top : top + grid.shape[0], left : left + grid.shape[1]] = grid
    whole.reliable |= part.pair.reliable


def _matching_sentences(source: Words, target: Words) -> list[Box]:
    """In the source's order; none if the pair is best left whole."""
    if not (_is_repetitive(source) and _is_repetitive(target)):
        return []
    ours, theirs = _sentences(source, target)
    if min(len(ours), len(theirs)) < 2:
        return []
    from aligncombo.alignment.sentence_matching.matching import match_sentences

    matches = match_sentences(_texts(source, ours), _texts(target, theirs), threshold=0)
    return [
        (ours[a[0]].start, ours[a[-1]].end, theirs[b[0]].start, theirs[b[-1]].end)
        for a, b, _, _ in matches
    ]


def _texts(words: Words, sentences: Sequence[Span]) -> list[str]:
    """Copies of one sentence are numbered, as nothing else tells them apart."""
    seen = Counter[str]()
    texts = []
    for start, end in sentences:
        text = " ".join(words[start:end])
        texts.append(f"{seen[text]} {text}" if seen[text] else text)
        seen[text] += 1
    return texts


def _is_repetitive(words: Words) -> bool:
    # Counting distinct words first spares most sentences the rest.
    if len(words) < _LEAST_TOKENS or len(set(words)) > 0.7 * len(words):
        return False
    shapes = ["0" if word[:1].isdigit() else word for word in words]
    trigrams = list(zip(shapes, shapes[1:], shapes[2:], strict=False))
    repeats = len(trigrams) - len(set(trigrams))
    return repeats >= min(_REPEATED_SHARE * len(words), _REPEATED_COUNT)


def _sentences(source: Words, target: Words) -> list[list[Span]]:
    """Both sides, cut in the same way: at full stops, or else at commas, or else at a word."""
    sides = source, target
    for marks in (_ENDS, _PAUSES):
        cuts = [[k + 1 for k, word in enumerate(side) if word in marks] for side in sides]
        found = list(map(_spans, sides, cuts))
        if all(spans[-1].end <= _LONGEST_SENTENCE * len(spans) for spans in found):
            return found
    shared = Counter(source) & Counter(target)
    often = max(map(len, sides)) / _LONGEST_SENTENCE
    opening = next((word for word in source if shared[word] >= often), None)
    return [_spans(side, [k for k, word in enumerate(side) if word == opening]) for side in sides]


def _spans(words: Words, cuts: list[int]) -> list[Span]:
    return [Span(start, end) for start, end in pairwise(sorted({0, *cuts, len(words)}))]
