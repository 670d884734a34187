"""Fits where edits begin and end, on arXivEdits: `python -m training.edits`."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

import aligncombo
from aligncombo.core.arrays import Floats, Floats32, Ints, Mask
from aligncombo.core.records import Record
from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Span
from aligncombo.language.annotator import Annotator
from aligncombo.meaning.cut_features import cut_features
from aligncombo.meaning.cutting import WEIGHTS, Weights, scores_of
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
    tokens = [(own.pair.source.tokens, own.pair.target.tokens) for own in revised]
    return list(aligncombo.load(preset).align_all(tokens))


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


def _gradient(own: Example, weights: Weights) -> dict[str, Floats32]:
    """Of minus the log probability of the right ways."""
    scores = np.zeros(len(own.steps))
    scores[own.edits] = scores_of(own.features, weights)
    believed, _ = step_chances(own.steps, scores)
    wanted, _ = step_chances(own.steps, np.where(own.right, scores, -1e3))
    errors = (believed - wanted)[own.edits].astype(np.float32)
    matter = np.abs(errors) > 1e-4
    features, errors = own.features[matter], errors[matter]
    hidden = np.maximum(features @ weights["hidden"], 0)
    return {
        "direct": errors @ features,
        "out": errors @ hidden,
        "hidden": features.T @ (errors[:, None] * (hidden > 0) * weights["out"]),
    }


def _network(examples: Sequence[Example], seed: int) -> dict[str, Floats32]:
    """Adam, with a rate that falls to nothing."""
    rng, width = np.random.default_rng(seed), examples[0].features.shape[1]
    shapes = {"direct": (width,), "hidden": (width, _UNITS), "out": (_UNITS,)}
    weights = {k: rng.normal(0, 0.1, shape).astype(np.float32) for k, shape in shapes.items()}
    means, squares = ({k: np.zeros_like(w) for k, w in weights.items()} for _ in range(2))
    order = np.hstack([rng.permutation(len(examples)) for _ in range(_EPOCHS)])
    batches = np.array_split(order, len(order) // _BATCH)
    for done, batch in enumerate(batches, 1):
        gradients = [_gradient(examples[k], weights) for k in batch]
        rate = _RATE * (1 - done / len(batches)) * (1 - 0.99**done) ** 0.5 / (1 - 0.9**done)
        for name, own in weights.items():
            gradient = np.mean([g[name] for g in gradients], 0) + _DECAY * own
            means[name] = 0.9 * means[name] + 0.1 * gradient
            squares[name] = 0.99 * squares[name] + 0.01 * gradient**2
            own -= rate * means[name] / (np.sqrt(squares[name]) + 1e-6)
    return weights


def fitted(examples: Sequence[Example]) -> dict[str, Floats32]:
    """The mean of a few networks, as one wide one."""
    fits = [_network(examples, seed) for seed in range(_NETWORKS)]
    return {
        "direct": np.mean([fit["direct"] for fit in fits], 0),
        "hidden": np.hstack([fit["hidden"] for fit in fits]),
        "out": np.hstack([fit["out"] for fit in fits]) / _NETWORKS,
    }


def main() -> None:
    revised = revisions()
    examples = [own for p in PRESETS for own in map(example, revised, aligned(revised, p))]
    np.savez_compressed(WEIGHTS, allow_pickle=False, **fitted(examples))


if __name__ == "__main__":
    main()
