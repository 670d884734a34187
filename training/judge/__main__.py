"""Teaches the judge's network, and calibrates it on the pairs that were held out."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from aligncombo.core.arrays import Floats
from aligncombo.core.records import Record
from aligncombo.encoders.entailment import SMALL, fetched
from aligncombo.language.annotator import Annotator
from aligncombo.learning.linear import fit_linear
from aligncombo.meaning.network import LANGUAGES, WEIGHTS, Network
from training.judge.examples import examples, is_open
from training.judge.learner import Learner, lessons, teach
from training.judge.written import Example

MOST_HELD_OUT = 150
"""Of each source."""


def evidence(network: Network, own: Sequence[Example], lang: str) -> Floats:
    """For each pair, its logit and that of its worst token."""
    pairs, _ = Annotator(lang, ["stems"]).annotate([Record("", *e[:2]) for e in own])
    found = network.logits(pairs)
    return np.array([(logit, np.concatenate(blame).max()) for logit, blame in found]).reshape(-1, 2)


def calibrate(out: Path) -> None:
    tables, labels = [], list[bool]()
    for lang in LANGUAGES:
        network = Network(lang, weights=out)
        for name, own in examples(lang, True).items():
            own = [example for example in own if is_open(example, lang)]
            if own and "summaries" not in name:
                own = own[:: 1 + len(own) // MOST_HELD_OUT]
                tables.append(evidence(network, own, lang))
                labels += (same := [example.same > 0.5 for example in own])
                right = np.mean((tables[-1][:, 0] > 0) == same)
                print(f"{lang}, {name}: {right:.0%} of {len(own)} right", flush=True)
    logit, worst = np.concatenate(tables).T
    model = fit_linear({"logit": logit, "worst": worst}, np.array(labels))
    with np.load(out) as stored:
        arrays = dict(stored) | {
            "calibration": [model.weights[k] for k in ("logit", "worst", "bias")]
        }
    np.savez_compressed(out, allow_pickle=False, **arrays)


def main(out: Path = WEIGHTS) -> None:
    torch.manual_seed(0)
    files = fetched(SMALL)
    taught = [
        lesson
        for lang in LANGUAGES
        for own in examples(lang, False).values()
        for lesson in lessons([e for e in own if is_open(e, lang)], lang, files.tokenizer)
    ]
    print(
        f"{len(taught):,} pairs, {np.mean([own.same for own in taught]):.0%} the same", flush=True
    )
    teach(Learner(files), taught, out)
    calibrate(out)


if __name__ == "__main__":
    main()
