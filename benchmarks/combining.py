"""What combining adds to `cross`, and what a perfect validator would make of `large`'s union.

All is cross-validated on the English gold that no aligner saw, at the shipped threshold.
"""

import numpy as np

from aligncombo.alignment.held_out import propose_all
from aligncombo.alignment.plan import plan
from aligncombo.alignment.training import untrained_model
from aligncombo.alignment.union import unite
from aligncombo.evaluation.measures import Judge, f1
from aligncombo.evaluation.significance import p_values
from aligncombo.learning.folds import assign_folds
from aligncombo.validation.examples import Examples
from aligncombo.validation.maxent import MaxEnt
from training import splits


def main() -> None:
    held_out = splits.held_out_of_cross()
    gold = [record for corpus in held_out.values() for record in corpus]
    corpora = np.array([name for name, corpus in held_out.items() for _ in corpus])
    made = plan("large", "en")
    assert made.base is not None
    model, folds, judge = untrained_model(made), assign_folds(gold, 5, 0), Judge(gold)
    pairs, _ = model.annotator.annotate(gold)
    proposed = {aligner.name: propose_all(aligner, pairs) for aligner in model.aligners}
    linked = (np.argwhere(pair.grids["cross"] >= 0.5).tolist() for pair in pairs)
    bare = [judge.row(k, [(i, j) for i, j in links]) for k, links in enumerate(linked)]
    found = {"cross, no validator": np.array(bare, float)}
    for names in (("cross",), tuple(proposed)):
        examples = Examples(gold, unite(pairs, {n: proposed[n] for n in names}), model.groups)
        probabilities = examples.out_of_fold(MaxEnt(), folds)
        found["+".join(names)] = examples.counts(probabilities, [made.base.threshold])[0]
    whole = found["+".join(proposed)]
    found["a perfect validator"] = examples.counts(examples.labels.astype(float), [0.5])[0]
    for name, counts in found.items():
        parts = {"all": counts} | {corpus: counts[corpora == corpus] for corpus in held_out}
        each = (f"{k} {f1(own):.1f} / {f1(own, 'link_macro'):.1f}" for k, own in parts.items())
        print(f"{name}: {', '.join(each)}; p = {p_values(whole, counts)['phrase']:.4f}")


if __name__ == "__main__":
    main()
