"""Which aligners help `best`, and how well its probabilities are calibrated.

All is cross-validated on the English gold that the neural weights never saw. Each row's
threshold is chosen on the predictions that it reports, so every score is a little high.
"""

import numpy as np
from matplotlib.figure import Figure

from aligncombo.alignment.held_out import propose_all
from aligncombo.alignment.plan import plan
from aligncombo.alignment.training import untrained_model
from aligncombo.alignment.union import unite
from aligncombo.core.arrays import Floats
from aligncombo.core.drawing import COLOURS
from aligncombo.evaluation.measures import f1
from aligncombo.evaluation.significance import p_values
from aligncombo.learning.folds import assign_folds
from aligncombo.validation.examples import Examples
from aligncombo.validation.maxent import MaxEnt
from aligncombo.validation.selection import select
from training import splits
from training.corpora import ROOT
from training.presets import BEST, RIVALS

OTHERS = ("em", "pivot", "variant", "fusion", "edit")


def main() -> None:
    held_out = splits.held_out(keep=list)
    gold = [record for corpus in held_out.values() for record in corpus]
    corpora = np.array([name for name, corpus in held_out.items() for _ in corpus])
    options = RIVALS | BEST.options
    model = untrained_model(plan(None, "en", ["neural", *OTHERS], BEST.groups, options=options))
    pairs, _ = model.annotator.annotate(gold)
    proposed = {aligner.name: propose_all(aligner, pairs) for aligner in model.aligners}
    folds, baseline = assign_folds(gold, 5, 0), None
    choices = [
        ("neural",),
        *(("neural", other) for other in OTHERS),
        tuple(BEST.aligners),
        tuple(proposed),
    ]
    for names in dict.fromkeys(choices):
        examples = Examples(
            gold, unite(pairs, {name: proposed[name] for name in names}), model.groups
        )
        probabilities = examples.out_of_fold(MaxEnt(), folds)
        threshold, counts = examples.best_threshold(probabilities)
        baseline = counts if baseline is None else baseline
        each = ", ".join(f"{name} {f1(counts[corpora == name]):.1f}" for name in held_out)
        print(
            f"{'+'.join(names)}: phrase F {f1(counts):.2f} "
            f"(p = {p_values(baseline, counts)['phrase']:.3f}), "
            f"link_macro {f1(counts, 'link_macro'):.2f} at {threshold}; {each}",
            flush=True,
        )
        if names == tuple(BEST.aligners):
            plot_calibration(examples, probabilities, threshold)


def plot_calibration(examples: Examples, probabilities: Floats, threshold: float) -> None:
    figure = Figure(figsize=(5.2, 4.4), layout="constrained")
    axes, different = figure.subplots(), ~examples.batch.identical
    axes.plot([0, 1], [0, 1], "--", color="grey", linewidth=1)
    kept = different & select(examples.batch, probabilities, threshold)
    for name, rows, colour in zip(
        ("proposed phrases", "kept phrases"), (different, kept), COLOURS, strict=False
    ):
        bins = (probabilities[rows] * 10).astype(int).clip(0, 9)
        sizes = np.bincount(bins)
        said, right = (
            np.bincount(bins, values[rows])[sizes > 0]
            for values in (probabilities, examples.labels)
        )
        label = f"{name}: ECE {np.abs(said - right).sum() / rows.sum():.3f}"
        axes.plot(
            said / sizes[sizes > 0], right / sizes[sizes > 0], "o-", color=colour, label=label
        )
        print(label)
    axes.set(xlabel="probability given", ylabel="share that are atoms of the gold")
    axes.legend(frameon=False)
    figure.savefig(ROOT / "docs/calibration.png", dpi=110)


if __name__ == "__main__":
    main()
