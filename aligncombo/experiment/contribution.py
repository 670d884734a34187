"""Whether one aligner helps: alone, beside the others, and after validation."""

from dataclasses import dataclass

from aligncombo.alignment.evaluating import Evaluation
from aligncombo.alignment.held_out import held_out_candidates
from aligncombo.alignment.plan import Plan
from aligncombo.alignment.training import learn_from_text, untrained_model
from aligncombo.alignment.union import unite
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.evaluation.cautions import TESTABLE_PAIRS
from aligncombo.evaluation.scores import Score, compare, score
from aligncombo.experiment.spans import Spans
from aligncombo.report.scores import note_if_few
from aligncombo.validation.examples import Examples
from aligncombo.validation.maxent import MaxEnt


@dataclass(frozen=True)
class Contribution:
    """`without` and `including` are cross-validated, each with a validator trained afresh."""

    alone: Score
    complementarity: dict[str, float]
    without: Score
    including: Score
    gain: float
    p_value: float


def contribution(made: Plan, name: str, gold: list[Record], folds: int, seed: int) -> Contribution:
    if len(made.aligners) < 2:
        raise AligncomboError(
            f"there is no other aligner to compare {name!r} with; name some in --aligners"
        )
    model = untrained_model(made)
    learn_from_text(model, gold, None, adapt=False)
    pairs, used, proposed, assigned = held_out_candidates(made, model, gold, folds, seed)
    evaluation = Evaluation(used)
    spans = Spans(evaluation, pairs, made.lang)
    systems = {}
    for label, names in (
        (f"without {name}", proposed.keys() - {name}),
        (f"with {name}", proposed.keys()),
    ):
        examples = Examples(
            used, unite(pairs, {k: v for k, v in proposed.items() if k in names}), model.groups
        )
        threshold, counts = examples.best_threshold(
            examples.out_of_fold(MaxEnt(made.discretise, seed=seed), assigned)
        )
        systems[label] = evaluation.signature("links", f"threshold:{threshold:g}"), counts
    without, including = compare(systems)
    return Contribution(
        score(name, evaluation.signature("spans"), spans.counts({name: proposed[name]})),
        spans.complementarity(proposed)[name],
        without,
        including,
        including.phrase.f1 - without.phrase.f1,
        including.p_values[without.name]["phrase"],
    )


def describe_contribution(found: Contribution) -> str:
    alone, name = found.alone.phrase, found.alone.name
    gains = ", ".join(f"{other} {gain:+.2f}" for other, gain in found.complementarity.items())
    verdict = "helps" if found.gain > 0 else "hurts"
    verdict = verdict if found.p_value < 0.05 else "makes no significant difference"
    verdict = verdict if found.alone.pairs >= TESTABLE_PAIRS else "cannot be judged"
    described = (
        f"Alone, as spans, on {found.alone.pairs:,} pairs: "
        f"P {alone.precision:.2f}, R {alone.recall:.2f}, F {alone.f1:.2f}\n"
        f"Complementarity, in recall: {gains}\n"
        f"Validated phrase F: {found.without.phrase.f1:.2f} without it, "
        f"{found.including.phrase.f1:.2f} with it ({found.gain:+.2f}, p = {found.p_value:.4f})\n"
        f"{name} {verdict} on this gold."
    )
    return "\n".join([described, *note_if_few(found.alone.pairs)])
