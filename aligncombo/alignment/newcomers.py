"""Hears the aligners that the validator was not trained on, after it has decided.

A newcomer's proposal has the probability that its aligner's trust and the pair's own evidence
give it. One that is likelier than not wins its place, and its rivals are discounted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from aligncombo.alignment.proposing import propose
from aligncombo.alignment.union import unite
from aligncombo.core.arrays import Floats, Ints, Mask
from aligncombo.core.spans import Box
from aligncombo.learning.linear import sigmoid
from aligncombo.lexicon.ngrams import rarities
from aligncombo.plugin.base import Aligner
from aligncombo.plugin.batch import Batch
from aligncombo.validation.selection import select
from aligncombo.validation.weighing import Opinion, evidence, features

_WINS = 0.5
_RARE = 0.95
"""On the scale of `rarities`."""
_NEARLY = 1e-9


@dataclass(frozen=True)
class Trust:
    """How often a newcomer is taken to be right, before the pair's own evidence is weighed.

    A trust that is not `given` was measured on the general pairs, where `right` of the `tried`
    phrase pairs were right. `tried` is None for an aligner that cannot run on them.
    The model needs little help with everyday words, so a lower trust may hold for them.
    """

    value: float
    given: bool = False
    tried: int | None = 0
    right: int = 0
    on_everyday_words: float | None = None


class Newcomer(NamedTuple):
    aligner: Aligner
    trust: Trust


class Heard(NamedTuple):
    """The union with the newcomers' proposals.

    `origins` gives each proposal's row in the validator's batch, or -1 where a newcomer decided it.
    """

    batch: Batch
    probabilities: Floats
    origins: Ints


def logit(probability: float) -> float:
    bounded = np.clip(probability, _NEARLY, 1 - _NEARLY)
    return float(np.log(bounded / (1 - bounded)))


def opinions_of(batch: Batch, probabilities: Floats, kept: Mask) -> list[Opinion]:
    opinions = [Opinion(pair, {}, {}, set()) for pair in batch.pairs]
    owners, chances = batch.owners.tolist(), probabilities.tolist()
    for row, box in enumerate(boxes_of(batch)):
        opinions[owners[row]].proposals[box] = chances[row]
        if kept[row]:
            opinions[owners[row]].kept.add(box)
    for row, i, j in batch.links[kept[batch.links[:, 0]]].tolist():
        opinions[owners[row]].links[i, j] = chances[row]
    return opinions


def boxes_of(batch: Batch) -> list[Box]:
    return list(map(tuple, batch.boxes.tolist()))


def features_of(
    offered: Batch, rows: Ints, opinions: Sequence[Opinion], langs: tuple[str, str]
) -> list[dict[str, float]]:
    """For the rows that one aligner proposed."""
    boxes, by_pair = boxes_of(offered), dict[int, list[Box]]()
    for row in rows.tolist():
        by_pair.setdefault(offered.owners[row], []).append(boxes[row])
    return [row for k, own in by_pair.items() for row in features(opinions[k], own, langs)]


def weigh(
    offered: Batch,
    column: int,
    opinions: Sequence[Opinion],
    langs: tuple[str, str],
) -> tuple[Ints, Floats]:
    """The rows that one aligner proposed, and the evidence for each, with its own score."""
    rows = np.flatnonzero(offered.scores[:, column] >= 0)
    found = evidence(features_of(offered, rows, opinions, langs))
    return rows, found + np.log(offered.scores[rows, column].clip(_NEARLY))


def hear(
    newcomers: Sequence[Newcomer],
    batch: Batch,
    probabilities: Floats,
    kept: Mask,
    langs: tuple[str, str],
) -> Heard:
    """`batch`, `probabilities` and `kept` are the validator's."""
    offered = unite(batch.pairs, {a.name: propose(a, batch.pairs) for a, _ in newcomers})
    if not len(offered):
        return Heard(batch, probabilities, np.arange(len(batch)))
    opinions = opinions_of(batch, probabilities, kept)
    chances = np.zeros(len(offered))
    for column, (_, trust) in enumerate(newcomers):
        rows, found = weigh(offered, column, opinions, langs)
        priors = np.full(len(rows), logit(trust.value))
        if trust.on_everyday_words is not None:
            priors[_are_everyday(offered, rows, langs)] = logit(trust.on_everyday_words)
        chances[rows] = np.maximum(chances[rows], sigmoid(priors + found))
    wins = select(offered, chances, _WINS)

    merged, old_rows, new_rows = _merged(batch, offered)
    before, origins = np.zeros(len(merged)), np.full(len(merged), -1)
    before[old_rows], origins[old_rows] = probabilities, np.arange(len(batch))
    is_disputed = ~np.isin(new_rows, old_rows[kept])
    after = before.copy()
    after[new_rows[wins]] = np.maximum(before[new_rows[wins]], chances[wins])
    winners = new_rows[wins & is_disputed]
    doubts = _strongest_overlap(merged, winners, after)
    doubts[new_rows[wins]] = 0
    origins[winners] = -1
    return Heard(merged, after * (1 - doubts), origins)


def _are_everyday(batch: Batch, rows: Ints, langs: tuple[str, str]) -> Mask:
    """Whether a proposal has no rare word. In a language with no counts, none is rare."""
    is_rare = []
    for pair in batch.pairs:
        for sentence, known in zip((pair.source, pair.target), map(rarities, langs), strict=True):
            unlisted = 1.0 if known else 0.0
            is_rare += [not w.isdigit() and known.get(w, unlisted) > _RARE for w in sentence.words]
    rare_before = np.cumsum([0, *is_rare])
    s0, s1, t0, t1 = rare_before[batch.boxes[rows] + batch.origins[rows].repeat(2, axis=1)].T
    return np.asarray((s0 == s1) & (t0 == t1))


def _merged(batch: Batch, offered: Batch) -> tuple[Batch, Ints, Ints]:
    """Both as one, and where the rows of each went. A proposal of both keeps the model's links."""
    keys = [np.column_stack([own.owners, own.boxes]) for own in (batch, offered)]
    distinct, rows = np.unique(np.concatenate(keys), axis=0, return_inverse=True)
    old_rows, new_rows = np.split(rows.ravel(), [len(batch)])
    scores = np.full((len(distinct), len(batch.aligners) + len(offered.aligners)), -1.0)
    scores[old_rows, : len(batch.aligners)] = batch.scores
    scores[new_rows, len(batch.aligners) :] = offered.scores
    old_links, new_links = batch.given_links.copy(), offered.given_links.copy()
    old_links[:, 0], new_links[:, 0] = old_rows[old_links[:, 0]], new_rows[new_links[:, 0]]
    links = np.concatenate([old_links, new_links[~np.isin(new_links[:, 0], old_rows)]])
    names = [*batch.aligners, *offered.aligners]
    owners, boxes = distinct[:, 0].copy(), distinct[:, 1:].copy()
    return Batch(batch.pairs, names, owners, boxes, scores, links), old_rows, new_rows


def _strongest_overlap(batch: Batch, winners: Ints, probabilities: Floats) -> Floats:
    """For each proposal, the highest probability of a winner that links one of its tokens."""
    rows = batch.links[:, 0]
    tokens = batch.origins[rows] + batch.links[:, 1:]
    claimed, is_won = np.zeros(len(batch.words)), np.isin(rows, winners)
    claimed[tokens[is_won]] = probabilities[rows[is_won], None]
    strongest = np.zeros(len(batch))
    np.maximum.at(strongest, rows, claimed[tokens].max(1))
    return strongest
