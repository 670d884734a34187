"""Trains a model on gold: its supervised aligners, its validator and its threshold."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aligncombo.alignment.adapting import fit_on_text
from aligncombo.alignment.candidates import fit_on_gold, out_of_fold, propose_all
from aligncombo.alignment.model import Model
from aligncombo.alignment.pipeline import Pairs, Pipeline
from aligncombo.alignment.plan import DEFAULT_PRESET, AlignerChoice, GroupChoice, Plan, build, plan
from aligncombo.alignment.proposing import Proposed
from aligncombo.alignment.spool import Spool
from aligncombo.alignment.union import unite
from aligncombo.core.errors import AligncomboError, AligncomboWarning, warn
from aligncombo.core.records import Record, as_records, checksum, fingerprint
from aligncombo.core.results import as_record
from aligncombo.core.sentences import Pair
from aligncombo.evaluation.folds import assign_folds
from aligncombo.evaluation.gold import Gold, gold_records
from aligncombo.evaluation.measures import Counts, Judge, f1
from aligncombo.evaluation.significance import p_values
from aligncombo.formats.files import PathLike
from aligncombo.plugin.building import can_learn, learns_from_text
from aligncombo.plugin.registry import Extra
from aligncombo.validation.examples import Examples
from aligncombo.validation.maxent import MaxEnt
from aligncombo.validation.validator import Validator


def train(
    gold: Gold,
    aligners: Sequence[AlignerChoice] | None = None,
    *,
    model: PathLike | None = None,
    lang: str | None = None,
    features: Sequence[GroupChoice] | None = None,
    dev: Gold | None = None,
    text: Pairs | None = None,
    adapt: bool = False,
    folds: int = 5,
    seed: int = 0,
    threshold: float | None = None,
    balance: bool = False,
    discretise: bool | None = None,
    from_scratch: bool = False,
    options: Mapping[str, Any] | None = None,
    plugins: Iterable[Extra] = (),
) -> Pipeline:
    """Train a pipeline, starting from a preset or a model folder.

    `gold` and `dev` are files, names of public sets, or lists of (source, target, links). The
    threshold is tuned on `dev`, or else across the folds. Unsupervised plugins learn from the
    unlabelled pairs in `text` and, with `adapt`, from the gold's sentences. While all the
    starting model's aligners and features are kept, its validator is adapted, unless
    `from_scratch`. `balance` and `discretise` follow the 2012 paper's classifier.
    """
    if folds < 2 or seed < 0 or not 0 <= (threshold or 0) <= 1:
        raise AligncomboError("--folds must be at least 2, --seed at least 0, --threshold 0 to 1")
    records, dev_records = gold_records(gold), None if dev is None else gold_records(dev)
    made = plan(model or DEFAULT_PRESET, lang, aligners, features, plugins, options, join=True)
    assert made.base is not None
    trained = untrained_model(made)
    learn_from_text(trained, records, text, adapt)
    examples, assigned = training_examples(made, trained, records, folds, seed)

    prior = None if from_scratch or balance else _usable_prior(made, trained)
    discretise = made.discretise if discretise is None else discretise
    maxent = MaxEnt(discretise, balance, seed, prior)
    trained.validator = maxent.fit(examples.features, examples.labels)
    if dev_records:
        judged = examples_of(trained, dev_records)
        probabilities = trained.validator.probabilities(judged.features)
    else:
        judged, probabilities = examples, examples.out_of_fold(maxent, assigned)
    if threshold is None:
        trained.threshold, counts = judged.best_threshold(probabilities)
    else:
        trained.threshold, counts = threshold, judged.counts(probabilities, [threshold])[0]

    trained.seen = frozenset(fingerprint(r.source, r.target) for r in records)
    trained.seen |= made.base.seen if prior else frozenset()
    trained.training = {
        "gold": checksum(records),
        "dev": dev_records and checksum(dev_records),
        "validator_pairs": len(examples.gold),
        "tagger": trained.annotator.tagger and trained.annotator.tagger.revision,
        "adapted": prior is not None,
        "discretise": discretise,
        "balance": balance,
        "seed": seed,
        "folds": None if dev_records else len(set(assigned.tolist())),
        "scores": _summary(counts),
        "against_start": None if from_scratch else _against_start(made, judged.gold, counts),
    }
    return Pipeline(trained)


def untrained_model(made: Plan) -> Model:
    model = build(made, validate=False)
    model.name, model.groups = "trained", [recipe.build(made.lang) for recipe in made.groups]
    return model


def learn_from_text(model: Model, gold: list[Record], text: Pairs | None, adapt: bool) -> None:
    learners = [part for part in [*model.aligners, *model.groups] if learns_from_text(part)]
    if (text is not None or adapt) and not learners:
        raise AligncomboError(
            "--text and --adapt have no effect: no chosen plugin learns from text"
        )
    with Spool(as_records(text or ())) as extra:
        for part in learners:
            own = gold if adapt or not part.pretrained else []
            if own or len(extra):
                fit_on_text(model, part, [own, extra])


def examples_of(model: Model, gold: Sequence[Record]) -> Examples:
    pairs, _ = model.annotator.annotate(gold)
    proposed = {aligner.name: propose_all(aligner, pairs) for aligner in model.aligners}
    return Examples(gold, unite(pairs, proposed), model.groups)


def training_examples(
    made: Plan, model: Model, gold: Sequence[Record], folds: int, seed: int
) -> tuple[Examples, NDArray[np.int64]]:
    """Fit the supervised aligners, and give the validator's examples with each pair's fold."""
    pairs, used, proposed, assigned = held_out_candidates(made, model, gold, folds, seed)
    if not len(batch := unite(pairs, proposed)):
        raise AligncomboError(
            "the aligners proposed nothing for the gold, so nothing can be learned"
        )
    return Examples(used, batch, model.groups), assigned


def held_out_candidates(
    made: Plan, model: Model, gold: Sequence[Record], folds: int, seed: int
) -> tuple[list[Pair], list[Record], dict[str, Proposed], NDArray[np.int64]]:
    """The pairs that the aligners can propose for unseen, with their gold, candidates and folds."""
    pairs, notes = model.annotator.annotate(gold)
    for _, message in notes[:5]:
        warn(message)
    assigned = assign_folds(gold, folds, seed)
    if not assigned.any():
        raise AligncomboError("training needs at least two gold pairs that share no sentence")
    fresh = np.array([not any(a.was_fitted_on(pair) for a in model.aligners) for pair in pairs])
    if not fresh.all():
        warn(f"the validator skips {(~fresh).sum():,} pairs that an aligner was itself trained on")
    slow = [a for a in model.aligners if a.supervised and a.slow_to_fit]
    for aligner in slow:
        rest = np.flatnonzero(assigned != 0).tolist()
        fit_on_gold(aligner, [pairs[k] for k in rest], [gold[k] for k in rest])
    rows = np.flatnonzero(fresh & (assigned == 0) if slow else fresh).tolist()
    if len(rows) < 2:
        raise AligncomboError(
            "too few pairs are left for the validator; give gold that the aligners were not "
            "trained on, or use --preset fast"
        )
    own_pairs, own_gold = [pairs[k] for k in rows], [gold[k] for k in rows]
    own_folds = assign_folds(own_gold, folds, seed)
    proposed = {}
    for recipe, aligner in zip(made.aligners, model.aligners, strict=True):
        if aligner.supervised and not aligner.slow_to_fit:
            proposed[aligner.name] = out_of_fold(recipe, made.lang, own_pairs, own_gold, own_folds)
            fit_on_gold(aligner, pairs, gold)
        else:
            proposed[aligner.name] = propose_all(aligner, own_pairs)
    model.fitted.update(a.name for a in model.aligners if a.supervised and can_learn(a))
    return own_pairs, own_gold, proposed, own_folds


def _usable_prior(made: Plan, model: Model) -> Validator | None:
    assert made.base is not None
    names = {part.name for part in [*model.aligners, *model.groups]}
    return made.base.validator if names >= {*made.base.aligners, *made.base.groups} else None


def _against_start(made: Plan, gold: Sequence[Record], counts: Counts) -> dict[str, Any] | None:
    """The new scores beside the starting model's, on the pairs that are new to that model."""
    assert made.base is not None
    rows = [k for k, r in enumerate(gold) if fingerprint(r.source, r.target) not in made.base.seen]
    if not rows or not made.base.validator:
        return None
    new = [gold[k] for k in rows]
    with warnings.catch_warnings(action="ignore", category=AligncomboWarning):
        start = Pipeline(build(plan(made.name, made.lang, plugins=made.extras), validate=True))
        before = Judge(new).counts(list(map(as_record, start.align_all(new))))
    return {
        "model": made.name,
        "before": _summary(before),
        "after": _summary(counts[rows]),
        "p_value": p_values(before, counts[rows])["phrase"],
    }


def _summary(counts: Counts) -> dict[str, float]:
    found = {measure: round(f1(counts, measure), 2) for measure in ("phrase", "link_macro")}
    return {"pairs": len(counts), **found}
