"""Trains on one gold set and measures on another."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aligncombo.alignment.evaluating import Evaluation
from aligncombo.alignment.held_out import fit_on_gold, propose_all, training_examples
from aligncombo.alignment.model import Model
from aligncombo.alignment.plan import AlignerChoice, GroupChoice, Plan, language_for, plan
from aligncombo.alignment.proposing import Proposed
from aligncombo.alignment.seen import fingerprints, were_seen
from aligncombo.alignment.training import learn_from_text, untrained_model
from aligncombo.alignment.union import unite
from aligncombo.core.errors import AligncomboError, warn
from aligncombo.core.records import Record
from aligncombo.core.sentences import Pair
from aligncombo.evaluation.cautions import cautions, trained_on
from aligncombo.evaluation.given import given_gold
from aligncombo.evaluation.gold import Gold
from aligncombo.evaluation.measures import Counts, f1
from aligncombo.evaluation.scores import compare
from aligncombo.evaluation.significance import p_values
from aligncombo.experiment.findings import ALL_FEATURES, UNION, VALIDATION, Findings
from aligncombo.experiment.spans import Spans
from aligncombo.plugin.base import Aligner
from aligncombo.plugin.registry import Extra
from aligncombo.storage.files import PathLike
from aligncombo.validation.examples import Examples
from aligncombo.validation.maxent import MaxEnt

SHARES = (0.05, 0.1, 0.2, 0.4, 0.7, 1.0)


def run_experiment(
    train: Gold,
    test: Gold,
    model: PathLike = "paper",
    *,
    lang: str | None = None,
    aligners: Sequence[AlignerChoice] | None = None,
    features: Sequence[GroupChoice] | None = None,
    options: Mapping[str, Any] | None = None,
    plugins: Iterable[Extra] = (),
    adapt: bool = False,
    folds: int = 5,
    seed: int = 0,
    balance: bool = False,
    ids: str | None = None,
) -> Findings:
    """The 2012 paper's experiment, with the model's aligners and a validator trained afresh.

    Only the test pairs whose ids match the pattern `ids` count. The rest is as for `train`.
    """
    if folds < 2 or seed < 0:
        raise AligncomboError("--folds must be at least 2, and --seed at least 0")
    training, testing = given_gold(train), Evaluation(given_gold(test), ids=ids)
    lang, _ = language_for(model, lang, training)
    made = plan(model, lang, aligners, features, plugins, options, join=True)
    maxent = MaxEnt(made.discretise, balance, seed)
    findings = _run(made, training, testing, maxent, folds, adapt)
    return replace(findings, title=f"{_name(train, 'train')} → {_name(test, 'test')}")


def _descriptions(aligners: list[Aligner]) -> dict[str, str]:
    found = {}
    for aligner in aligners:
        if text := (type(aligner).__doc__ or "").strip():
            found[aligner.name] = text.splitlines()[0]
        for label, options in aligner.variants.items():
            settings = ", ".join(f"{name}={value}" for name, value in options.items())
            found[f"{aligner.name} {label}"] = f"The same, with {settings}."
    return found


def _name(gold: Gold, otherwise: str) -> str:
    return Path(gold).name if isinstance(gold, str | os.PathLike) else otherwise


def _run(
    made: Plan, train: list[Record], test: Evaluation, maxent: MaxEnt, folds: int, adapt: bool
) -> Findings:
    model = untrained_model(made)
    trained, scored = fingerprints(train), [test.gold[k] for k in test.rows]

    def seen_by(aligners: list[Aligner], validated: bool = False) -> int:
        read_gold = validated or any(aligner.supervised for aligner in aligners)
        system = replace(model, aligners=aligners, seen=trained if read_gold else frozenset())
        return sum(were_seen(system, scored))

    if seen := seen_by(model.aligners, validated=True):
        warn(trained_on(seen, len(scored)))
    learn_from_text(model, train, None, adapt)
    examples, assigned = training_examples(made, model, train, folds, maxent.seed)
    threshold, _ = examples.best_threshold(examples.out_of_fold(maxent, assigned))

    pairs, _ = model.annotator.annotate(test.gold)
    proposed = {aligner.name: propose_all(aligner, pairs) for aligner in model.aligners}
    spans = Spans(test, pairs, made.lang)
    singles = _singles(made, model, train, pairs, proposed)
    systems = {
        name: (test.signature("spans"), spans.counts({name: own}), seen_by([aligner]))
        for name, (aligner, own) in singles.items()
    }
    best = max(systems, key=lambda name: f1(systems[name][1]))
    systems[UNION] = test.signature("spans"), spans.counts(proposed), seen_by(model.aligners)

    tested = Examples(test.gold, unite(pairs, proposed), model.groups)
    order = np.random.default_rng(maxent.seed).permutation(len(examples.gold))
    sizes = sorted({max(2, round(share * len(order))) for share in SHARES})
    curves = {
        ALL_FEATURES if group is None else f"without {group}": [
            _validated(examples, order[:size], group, maxent, tested, threshold)[test.rows]
            for size in sizes
        ]
        for group in [None, *(group.name for group in model.groups)]
    }
    whole = curves[ALL_FEATURES][-1]
    systems[VALIDATION] = test.signature("links", f"threshold:{threshold:g}"), whole, seen
    return Findings(
        len(train),
        len(test.rows),
        threshold,
        compare(systems),
        best,
        spans.complementarity(proposed),
        sizes,
        {name: [f1(counts) for counts in curve] for name, curve in curves.items()},
        {name: p_values(whole, curve[-1])["phrase"] for name, curve in curves.items()},
        ids=test.ids,
        warnings=cautions(seen, len(scored)),
        descriptions=_descriptions(model.aligners),
    )


def _singles(
    made: Plan, model: Model, train: list[Record], pairs: list[Pair], proposed: dict[str, Proposed]
) -> dict[str, tuple[Aligner, Proposed]]:
    """Each aligner with its candidates, and so each variant that it asks to be tried in."""
    singles = {}
    for recipe, aligner in zip(made.aligners, model.aligners, strict=True):
        singles[aligner.name] = aligner, proposed[aligner.name]
        for label, options in aligner.variants.items():
            variant = replace(recipe, options={**recipe.options, **options}).build(made.lang)
            if variant.supervised:
                annotator = Model("", made.lang, [variant]).annotator
                fit_on_gold(variant, annotator.annotate(train)[0], train)
            own = [replace(pair, grids={}, memo={}) for pair in pairs]
            singles[f"{aligner.name} {label}"] = variant, propose_all(variant, own)
    return singles


def _validated(
    examples: Examples,
    chosen: NDArray[np.int64],
    removed: str | None,
    maxent: MaxEnt,
    tested: Examples,
    threshold: float,
) -> Counts:
    rows = np.isin(examples.batch.owners, chosen)
    features = examples.features.without(removed) if removed else examples.features
    validator = maxent.fit(features.take(rows), examples.labels[rows])
    counts: Counts = tested.counts(validator.probabilities(tested.features), [threshold])[0]
    return counts
