"""Scores, for reading."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Any, TextIO

from aligncombo.evaluation.measures import MEASURES
from aligncombo.evaluation.scores import Score
from aligncombo.report.grid import show_grid

if TYPE_CHECKING:
    from aligncombo.experiment.contribution import Contribution


def show_scores(scores: Sequence[Score], out: TextIO) -> None:
    for score in scores:
        print(
            f"{score.name}: {score.pairs:,} pairs, AER {score.aer:.2f}\n{score.signature}\n",
            file=out,
        )
        measures = [(name, getattr(score, name)) for name in MEASURES]
        rows = [
            (name, *(f"{x:6.2f}" for x in (m.precision, m.recall, m.f1)), _range(*m.interval))
            for name, m in measures
        ]
        show_grid(("measure", "     P", "     R", "     F", "95% interval of F"), rows, out)
    for a, b in combinations(scores, 2):
        gap, p = b.phrase.f1 - a.phrase.f1, a.p_values[b.name]["phrase"]
        print(f"{b.name} against {a.name}: phrase F {gap:+.2f}, p = {p:.4f}", file=out)


def _range(low: float, high: float) -> str:
    return f"{low:.2f} to {high:.2f}"


def describe_training(training: Mapping[str, Any]) -> str:
    scores, folds = training["scores"], training["folds"]
    lines = [
        f"{f'Cross-validated in {folds} folds' if folds else 'On dev'}, {scores['pairs']:,} pairs: "
        f"phrase F {scores['phrase']:.2f}, link_macro F {scores['link_macro']:.2f}."
    ]
    if against := training["against_start"]:
        before, after = against["before"]["phrase"], against["after"]["phrase"]
        lines.append(
            f"Against {against['model']}, on the {against['before']['pairs']:,} pairs that it was "
            f"not trained on: phrase F {before:.2f} before, {after:.2f} after, a "
            f"{'gain' if after >= before else 'loss'} of {abs(after - before):.2f} "
            f"(p = {against['p_value']:.3f})."
        )
    return "\n".join(lines)


def describe_contribution(found: "Contribution") -> str:
    alone, name = found.alone.phrase, found.alone.name
    gains = ", ".join(f"{other} {gain:+.2f}" for other, gain in found.complementarity.items())
    verdict = "helps" if found.gain > 0 else "hurts"
    verdict = verdict if found.p_value < 0.05 else "makes no significant difference"
    return (
        f"Alone, as spans, on {found.alone.pairs:,} pairs: "
        f"P {alone.precision:.2f}, R {alone.recall:.2f}, F {alone.f1:.2f}\n"
        f"Complementarity, in recall: {gains}\n"
        f"Validated phrase F: {found.without.phrase.f1:.2f} without it, "
        f"{found.including.phrase.f1:.2f} with it ({found.gain:+.2f}, p = {found.p_value:.4f})\n"
        f"{name} {verdict} on this gold."
    )
