"""What each aligner adds to a preset, and how well the probabilities are calibrated.

All is on English gold that no aligner saw. Each corpus is scored by a validator that learned from
the other three, at the preset's threshold. Name presets to run only those.
"""

import sys
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from aligncombo.alignment.held_out import propose_all
from aligncombo.alignment.plan import plan
from aligncombo.alignment.training import untrained_model
from aligncombo.alignment.union import unite
from aligncombo.core.arrays import Floats, Mask
from aligncombo.core.drawing import COLOURS
from aligncombo.evaluation.measures import Counts, Judge, f1
from aligncombo.validation.examples import Examples
from aligncombo.validation.linking import links_of
from aligncombo.validation.maxent import MaxEnt
from aligncombo.validation.selection import select
from training import splits
from training.corpora import ROOT
from training.presets import BEST, FAST, LARGE, NetworkPreset, Preset
from training.straight import Straight

NETWORKS = ("neural", "cross")
TRIALS: dict[str, tuple[Preset | NetworkPreset, float, list[str]]] = {
    "best": (BEST, BEST.threshold, ["neural+pivot", "neural+em", "neural+edit"]),
    "large": (LARGE, LARGE.threshold, ["cross", "neural+cross+pivot"]),
    "fast": (FAST, 0.2, ["em+edit", "em+pivot", "pivot+edit"]),
}
"""Each preset with its threshold, and the other choices of aligners to try."""


class Trial:
    def __init__(self, preset: Preset | NetworkPreset, threshold: float, names: list[str]) -> None:
        self._corpora, self._threshold = splits.held_out_of_cross(), threshold
        self._gold = [record for own in self._corpora.values() for record in own]
        self._folds = np.array([name for name, own in self._corpora.items() for _ in own])
        model = untrained_model(plan(None, "en", names, preset.groups, options=preset.options))
        self._groups, (self._pairs, _) = model.groups, model.annotator.annotate(self._gold)
        self._proposed = {a.name: propose_all(a, self._pairs) for a in model.aligners}

    def alone(self, name: str) -> None:
        judge = Judge(self._gold)
        linked = (np.argwhere(pair.grids[name] >= 0.5).tolist() for pair in self._pairs)
        rows = [judge.row(k, [(i, j) for i, j in links]) for k, links in enumerate(linked)]
        self._show(f"{name}, no validator", np.array(rows, float))

    def validated(self, names: Sequence[str]) -> tuple[Examples, Floats]:
        batch = unite(self._pairs, {name: self._proposed[name] for name in names})
        examples = Examples(self._gold, batch, self._groups)
        networks = [name for name in names if name in NETWORKS]
        others = [name for name in names if name not in NETWORKS]
        learner = Straight(networks, others) if networks else MaxEnt()
        probabilities = examples.out_of_fold(
            learner, np.unique(self._folds, return_inverse=True)[1]
        )
        self._show("+".join(names), examples.counts(probabilities, [self._threshold])[0])
        return examples, probabilities

    def _show(self, name: str, counts: Counts) -> None:
        parts = [counts[self._folds == corpus] for corpus in self._corpora]
        scores = np.array([(f1(own), f1(own, "link_macro")) for own in parts])
        named = zip(["mean", *self._corpora], [scores.mean(0), *scores], strict=True)
        print(f"{name}:", ", ".join(f"{k} {a:.1f} / {b:.1f}" for k, (a, b) in named), flush=True)


def calibration(examples: Examples, probabilities: Floats, threshold: float) -> Figure:
    batch = examples.batch
    kept = select(batch, probabilities, threshold)
    phrases, linked = kept & ~batch.identical, links_of(batch, kept, probabilities, threshold)
    pairs = zip(examples.gold, linked.links, strict=True)
    right = np.array([link in record.links for record, links in pairs for link in links])
    curves: dict[str, tuple[Floats, Mask]] = {
        "phrases": (probabilities[phrases], examples.labels[phrases]),
        "links": (np.concatenate(linked.probabilities), right),
    }
    figure = Figure(figsize=(5.2, 4.4), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], "--", color="grey", linewidth=1)
    for (name, (chances, labels)), colour in zip(curves.items(), COLOURS, strict=False):
        bins = (chances * 10).astype(int).clip(0, 9)
        sizes, said, true = (np.bincount(bins, each) for each in (None, chances, labels))
        label, shown = f"{name}: ECE {np.abs(said - true).sum() / len(bins):.3f}", sizes >= 20
        points = said[shown] / sizes[shown], true[shown] / sizes[shown]
        axes.plot(*points, "o-", color=colour, label=label)
        print(label)
    axes.set(xlabel="probability given", ylabel="share that the gold has")
    axes.legend(frameon=False)
    return figure


def main() -> None:
    for name in sys.argv[1:] or TRIALS:
        print(name)
        preset, threshold, choices = TRIALS[name]
        others = [choice.split("+") for choice in choices]
        names = list(dict.fromkeys(each for own in [preset.aligners, *others] for each in own))
        trial = Trial(preset, threshold, names)
        figure = calibration(*trial.validated(preset.aligners), threshold)
        if name == "best":
            figure.savefig(ROOT / "docs/calibration.png", dpi=110)
        trial.alone(preset.aligners[-1] if name == "large" else preset.aligners[0])
        for own in others:
            trial.validated(own)


if __name__ == "__main__":
    main()
