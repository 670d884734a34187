"""Fits where edits begin and end, on arXivEdits: `python -m training.edits`."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from aligncombo.alignment.plan import load_model
from aligncombo.core.arrays import Floats, Floats32, Ints, Mask
from aligncombo.core.records import Record
from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Span
from aligncombo.language.annotator import Annotator
from aligncombo.learning.network import Network
from aligncombo.meaning.cut_features import cut_features
from aligncombo.meaning.cutting import WEIGHTS
from aligncombo.meaning.lattice import Lattice, lattice_of
from aligncombo.meaning.paths import step_chances
from training.corpora import data

Spans = tuple[Span | None, Span | None]
PRESETS = ("best", "fast")
_NETWORKS, _UNITS, _EPOCHS, _BATCH = 3, 16, 6, 8
_RATE, _DECAY = 0.02, 0.02
_SHARPNESS = 30
"""Turns gains into scores that leave all the probability to the best ways."""


class Revision(NamedTuple):
    paper: str
    pair: Pair
    gold: set[Spans]


class Example(NamedTuple):
    steps: Ints
    edits: Mask
    features: Floats32
    right: Mask
    """The steps of the ways that come nearest to the gold."""


def revisions() -> list[Revision]:
    rows = json.loads(data("documents/arxivedits.train.json").read_text("utf-8")).values()
    records = [
        Record("", tuple(row["sentence-1"].split()), tuple(row["sentence-2"].split()))
        for row in rows
    ]
    pairs, _ = Annotator("en").annotate(records)
    return [
        Revision(row["arxiv-id"], pair, set(map(_spans, row["edits-combination-0"].values())))
        for row, pair in zip(rows, pairs, strict=True)
    ]


def _spans(edit: dict[str, Any]) -> Spans:
    source, target = (edit[f"sentence-{k}-token-indices"] for k in (1, 2))
    return Span(*source) if source else None, Span(*target) if target else None


def aligned(revised: Sequence[Revision], preset: str) -> list[Result]:
    """With atoms as phrases, as the cutter gets them."""
    model = load_model(preset, "en")
    records = [Record("", own.pair.source.tokens, own.pair.target.tokens) for own in revised]
    return model.decide(model.annotator.annotate(records)[0]).results


def example(revision: Revision, result: Result) -> Example:
    lattice = lattice_of(revision.pair, result)
    edits = ~lattice.keeps
    features = np.vstack(list(cut_features(revision.pair, result, lattice, "en")))
    chances, _ = step_chances(lattice.steps, _SHARPNESS * _gains(lattice, revision))
    return Example(lattice.steps, edits, features, chances > 0.02)


def _gains(lattice: Lattice, revision: Revision) -> Floats:
    """The gold leaves moved words unmarked, and its replacements may cross kept words.

    A way has either as a deletion and an insertion.
    """
    gold = revision.gold
    halves = {half for old, new in gold for half in ((old, None), (None, new))}
    edited = [{k for spans in gold for k in range(*spans[side] or (0, 0))} for side in (0, 1)]
    gains = []
    for (s0, s1, t0, t1), keeps in zip(lattice.boxes.tolist(), lattice.keeps, strict=True):
        spans = (s0, s1) if s1 > s0 else None, (t0, t1) if t1 > t0 else None
        unmarked = edited[0].isdisjoint(range(s0, s1)) and edited[1].isdisjoint(range(t0, t1))
        if keeps:
            gains.append(0 if unmarked else -0.2)
        elif spans in gold:
            gains.append(1)
        elif spans in halves:
            gains.append(0.3)
        else:
            gains.append(-0.2 if unmarked and None in spans else -0.6 - (s1 - s0 + t1 - t0) / 10)
    return np.array(gains)


def _errors(own: Example, edit_scores: Floats32) -> Floats32:
    """For each edit's score, the gradient of minus the log probability of the right ways."""
    scores = np.zeros(len(own.steps))
    scores[own.edits] = edit_scores
    believed, _ = step_chances(own.steps, scores)
    wanted, _ = step_chances(own.steps, np.where(own.right, scores, -1e3))
    return (believed - wanted)[own.edits].astype(np.float32)


def _member(examples: Sequence[Example], seed: int) -> tuple[Floats32, Floats32]:
    """A network's hidden and output weights. A constant feature stands in for its biases."""
    import torch

    rng, width = np.random.default_rng(seed), examples[0].features.shape[1]
    direct, hidden, out = (
        torch.tensor(rng.normal(0, 0.1, shape), dtype=torch.float32, requires_grad=True)
        for shape in (width, (width, _UNITS), _UNITS)
    )
    order = np.hstack([rng.permutation(len(examples)) for _ in range(_EPOCHS)])
    batches = np.array_split(order, len(order) // _BATCH)
    optimiser = torch.optim.Adam([direct, hidden, out], _RATE, (0.9, 0.99), weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for batch in batches:
        optimiser.zero_grad()
        for own in (examples[k] for k in batch):
            features = torch.from_numpy(own.features)
            scores = features @ direct + (features @ hidden).relu() @ out
            errors = _errors(own, scores.detach().numpy())
            scores.backward(torch.from_numpy(errors / len(batch)))
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        # Two more units carry the direct weights, as x = relu(x) - relu(-x).
        return np.column_stack([hidden, direct, -direct]), np.append(out, np.array([1, -1], "f4"))


def fitted(examples: Sequence[Example]) -> Network:
    """The mean of a few networks, as one wide one."""
    hiddens, outs = zip(*(_member(examples, seed) for seed in range(_NETWORKS)), strict=True)
    out = np.hstack(outs) / _NETWORKS
    return Network(np.hstack(hiddens), np.zeros_like(out), out, np.zeros((), np.float32))


def main() -> None:
    revised = revisions()
    examples = [own for p in PRESETS for own in map(example, revised, aligned(revised, p))]
    np.savez_compressed(WEIGHTS, allow_pickle=False, **fitted(examples).arrays())


if __name__ == "__main__":
    main()
