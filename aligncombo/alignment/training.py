"""Trains a model on gold: its supervised aligners, its validator and its threshold."""

import math
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from aligncombo.alignment.adapting import fit_on_text
from aligncombo.alignment.external import External, named_aligners
from aligncombo.alignment.held_out import examples_from, examples_of, held_out_candidates
from aligncombo.alignment.joining import set_aside, with_founders, with_helpers
from aligncombo.alignment.model import Model
from aligncombo.alignment.pipeline import Pairs, Pipeline
from aligncombo.alignment.plan import (
    DEFAULT_PRESET,
    AlignerChoice,
    GroupChoice,
    Plan,
    build,
    language_for,
    plan,
)
from aligncombo.alignment.rehearsing import held_back, rehearsal
from aligncombo.alignment.seen import fingerprints, were_seen
from aligncombo.alignment.trusting import welcome
from aligncombo.core.errors import AligncomboError, AligncomboWarning, warn
from aligncombo.core.records import Record, checksum, fingerprint
from aligncombo.core.results import as_record
from aligncombo.evaluation.cautions import cautions, too_few, trained_on
from aligncombo.evaluation.gold import Gold, gold_records
from aligncombo.evaluation.measures import Counts, Judge, f1
from aligncombo.evaluation.significance import p_values
from aligncombo.formats.objects import as_records
from aligncombo.language.languages import NEUTRAL
from aligncombo.plugin.building import learns_from_text
from aligncombo.plugin.registry import Extra
from aligncombo.storage.files import PathLike
from aligncombo.storage.spool import Spool
from aligncombo.validation.maxent import MaxEnt
from aligncombo.validation.validator import Validator

_NOTABLE_LOSS = 3.0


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
    external: Mapping[str, Gold] | None = None,
    rehearse: float = 1.0,
) -> Pipeline:
    """Train a pipeline, starting from a preset or a model folder.

    `gold` and `dev` are files, names of public sets, or lists of (source, target, links).
    Scores are measured on `dev`, or else across the folds. Unsupervised plugins learn from the
    unlabelled pairs in `text` and, with `adapt`, from the gold's sentences. While all the
    starting model's aligners and features are kept, its validator is adapted, unless
    `from_scratch`. `balance` and `discretise` follow the 2012 paper's classifier.

    The model keeps its general skill by rehearsing shipped pairs, whose weight `rehearse` scales.
    With 0, the gold alone decides, and the threshold is tuned too. `external` names other programs'
    links for the gold and then `dev`, each a file or a list of (source, target, links).
    """
    if folds < 2 or seed < 0 or not 0 <= (threshold or 0) <= 1:
        raise AligncomboError("--folds must be at least 2, --seed at least 0, --threshold 0 to 1")
    if not 0 <= rehearse < math.inf:
        raise AligncomboError("--rehearse takes a number from 0 up")
    records, dev_records = gold_records(gold), None if dev is None else gold_records(dev)
    lang, _ = language_for(model, lang, records, translations=True)
    made = plan(
        model or DEFAULT_PRESET,
        lang,
        aligners,
        features,
        [*plugins, *named_aligners(external or {}, [*records, *(dev_records or ())])],
        options,
        join=True,
        translations=True,
    )
    base = made.base
    assert base is not None
    afresh = from_scratch or balance
    prior = None if afresh else _usable_prior(made)
    # A model of another language has no skill in this one that is worth keeping.
    continues = not afresh and base.lang in (made.lang, NEUTRAL) and bool(base.validator)
    if prior and continues and aligners is None:
        made = with_helpers(made)
    made = with_founders(made, adapts=prior is not None)
    start = cache(partial(_starting_model, made))

    trained = untrained_model(made)
    learn_from_text(trained, records, text, adapt)
    pairs, used, proposed, assigned = held_out_candidates(made, trained, records, folds, seed)
    newcomers, trusts = set_aside(made, trained, proposed)
    examples = examples_from(trained, pairs, used, proposed)
    rehearses = continues and rehearse > 0 and not made.sides.target_lang
    general = rehearsal(start(), trained, rehearse) if rehearses else None

    discretise = made.discretise if discretise is None else discretise
    maxent = MaxEnt(discretise, balance, seed, prior, general)
    trained.validator = maxent.fit(examples.features, examples.labels)
    if dev_records:
        judged = examples_of(trained, dev_records)
        probabilities = trained.validator.probabilities(judged.features)
    else:
        judged, probabilities = examples, examples.out_of_fold(maxent, assigned)
    if general and threshold is None:
        threshold = base.threshold  # one that suits narrow gold would undo the rehearsal
    if threshold is None:
        trained.threshold, counts = judged.best_threshold(probabilities)
    else:
        trained.threshold, counts = threshold, judged.counts(probabilities, [threshold])[0]
    welcome(trained, newcomers, trusts)

    # A fold is held out from this training, but not from that of the validator which it adapts.
    trained.seen = base.seen if prior else frozenset()
    if dev_records:
        trained.seen |= fingerprints(records)
        seen = were_seen(trained, dev_records)
    else:
        seen = [fingerprint(r.source, r.target) in trained.seen for r in judged.gold]
    if any(seen):
        warn(trained_on(sum(seen), len(seen)))
    trained.seen |= fingerprints([*records, *(dev_records or ())])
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
        "seen": sum(seen),
        "warnings": cautions(sum(seen), len(seen)),
        "rehearse": rehearse if general else 0,
        "against_start": None,
    }
    if base.validator and not from_scratch:
        trained.training["against_start"] = _against_start(made, start, judged.gold, counts, seen)
        trained.training["general"] = _on_general_text(made, start, trained)
    return Pipeline(trained)


def untrained_model(made: Plan) -> Model:
    model = build(made, validate=False)
    model.name = "trained"
    model.groups = [recipe.build(made.sides.shared) for recipe in made.groups]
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


def _usable_prior(made: Plan) -> Validator | None:
    assert made.base is not None
    names = {r.maker.name for r in made.aligners} | {r.maker.name for r in made.groups}
    return made.base.validator if names >= {*made.base.validated, *made.base.groups} else None


def _starting_model(made: Plan) -> Model:
    with warnings.catch_warnings(action="ignore", category=AligncomboWarning):
        unchanged = plan(made.name, str(made.sides), plugins=made.extras, translations=True)
        return build(unchanged, validate=True)


def _counts(model: Model, gold: Sequence[Record]) -> Counts:
    with warnings.catch_warnings(action="ignore", category=AligncomboWarning):
        return Judge(gold).counts(list(map(as_record, Pipeline(model).align_all(gold))))


def _against_start(
    made: Plan,
    start: Callable[[], Model],
    gold: Sequence[Record],
    counts: Counts,
    seen: Sequence[bool],
) -> dict[str, Any] | None:
    """The new scores beside the starting model's, on the pairs that are new to both."""
    assert made.base is not None
    rows = [
        k
        for k, r in enumerate(gold)
        if not seen[k] and fingerprint(r.source, r.target) not in made.base.seen
    ]
    if not rows:
        return None
    before = _counts(start(), [gold[k] for k in rows])
    return {
        "model": made.name,
        "before": _summary(before),
        "after": _summary(counts[rows]),
        "p_value": p_values(before, counts[rows])["phrase"],
        "warnings": [few] if (few := too_few(len(rows))) else [],
    }


def _on_general_text(made: Plan, start: Callable[[], Model], trained: Model) -> dict[str, Any]:
    """The scores before and after on general pairs that were not rehearsed, or why not."""
    if made.sides.target_lang or not (gold := held_back(made.lang)):
        return {"unmeasured": f"there are no general pairs for {made.sides}"}
    if stored := [aligner.name for aligner in trained.members if isinstance(aligner, External)]:
        return {"unmeasured": f"{stored[0]} has no links for the general pairs"}
    try:
        before, after = _counts(start(), gold), _counts(trained, gold)
    except AligncomboError as error:
        return {"unmeasured": str(error)}
    if f1(before) - f1(after) > _NOTABLE_LOSS:
        warn(
            f"on general text, phrase F falls from {f1(before):.1f} to {f1(after):.1f}; keep this "
            "model for text like its gold"
        )
    return {"before": _summary(before), "after": _summary(after)}


def _summary(counts: Counts) -> dict[str, float]:
    found = {measure: round(f1(counts, measure), 2) for measure in ("phrase", "link_macro")}
    return {"pairs": len(counts), **found}
