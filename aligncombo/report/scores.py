"""Scores, for reading."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from aligncombo.evaluation.cautions import TESTABLE_PAIRS, too_few
from aligncombo.evaluation.labelled import Accuracy
from aligncombo.evaluation.measures import MEASURES
from aligncombo.evaluation.scores import Score
from aligncombo.formats.sheet_writing import SheetRow
from aligncombo.report.grid import grid


def describe_scores(scores: Sequence[Score]) -> str:
    parts = []
    for score in scores:
        amount = describe_pairs(score.pairs, score.seen)
        parts.append(f"{score.name}: {amount}, AER {score.aer:.2f}\n{score.signature}\n")
        measures = [(name, getattr(score, name)) for name in MEASURES]
        rows = [
            (name, *(f"{x:6.2f}" for x in (m.precision, m.recall, m.f1)), _range(*m.interval))
            for name, m in measures
        ]
        parts.append(grid(("measure", "     P", "     R", "     F", "95% interval of F"), rows))
    for a, b in combinations(scores, 2):
        gap, p = b.phrase.f1 - a.phrase.f1, a.p_values[b.name]["phrase"]
        parts.append(f"{b.name} against {a.name}: phrase F {gap:+.2f}, p = {p:.4f}")
    return "\n".join([*parts, *note_if_few(scores[0].pairs)]).rstrip()


def describe_pairs(pairs: int, seen: int = 0) -> str:
    amount = "1 pair" if pairs == 1 else f"{pairs:,} pairs"
    return f"{amount} ({seen:,} seen in training)" if seen else amount


def note_if_few(pairs: int) -> list[str]:
    return [f"{few}."] if (few := too_few(pairs)) else []


def score_row(score: Mapping[str, Any], prefix: str = "") -> SheetRow:
    """A score's object as one row, in which `phrase_f1` is the `f1` of `phrase`."""
    cells: dict[str, Any] = {}
    for key, value in score.items():
        if key == "interval":
            value = dict(zip(("low", "high"), value, strict=True))
        elif key == "warnings":
            value = ". ".join(value)
        elif key == "rho_squared":
            weights = (f"g{g:g}_m{m:g}_d{d:g}" for g, m, d in score["weights"])
            value = dict(zip(weights, value, strict=True))
        if isinstance(value, Mapping):
            cells |= score_row(value, f"{prefix}{key}_").values
        elif key != "weights":
            cells[prefix + key] = value
    return SheetRow(cells)


def describe_accuracies(scores: Sequence[Accuracy]) -> str:
    rows = [
        (
            s.name,
            f"{s.accuracy:.2f}",
            _range(*s.interval),
            *(f"{x:.2f}" for x in (s.precision, s.recall, s.f1)),
        )
        for s in scores
    ]
    table = grid(("method", "accuracy", "95% interval", "P", "R", "F"), rows)
    pairs = scores[0].pairs
    amount = describe_pairs(pairs, max(s.seen for s in scores))
    signatures = [s.signature for s in scores]
    return "\n".join([amount, *signatures, "", table.rstrip(), *note_if_few(pairs)])


def describe_rankers(rho_squared: Mapping[str, Sequence[float]]) -> str:
    rows = [
        (name, *(f"{x:.1f}" for x in (sum(own) / len(own), own[-1], own[5], own[0])))
        for name, own in rho_squared.items()
    ]
    header = "ρ² in %", "mean of all weights", "grammaticality", "meaning", "diversity"
    return grid(header, rows).rstrip()


def describe_recognizer(training: Mapping[str, Any]) -> str:
    features, folds = training["features"], training["folds"]
    chosen = training["selection"] or len(features) == 1
    return (
        f"{_measured(folds)}: accuracy {training['accuracy']:.2f}, with {len(features)} features"
        + (f": {', '.join(features)}" if chosen and len(features) < 30 else "")
        + (
            ". The same folds chose them, so it is too high."
            if training["selection"] and folds
            else "."
        )
    )


def _measured(folds: int | None) -> str:
    return f"Cross-validated in {folds} folds" if folds else "On dev"


def _range(low: float, high: float) -> str:
    return f"{low:.2f} to {high:.2f}"


def describe_training(training: Mapping[str, Any]) -> str:
    scores, folds = training["scores"], training["folds"]
    lines = [
        f"{_measured(folds)}, {describe_pairs(scores['pairs'], training['seen'])}: "
        f"phrase F {scores['phrase']:.2f}, link_macro F {scores['link_macro']:.2f}."
    ]
    if against := training["against_start"]:
        lines.append(_describe_change(against))
    if general := training.get("general"):
        lines.append(_describe_general(general))
    fewest = against["before"]["pairs"] if against else scores["pairs"]
    return "\n".join([*lines, *note_if_few(fewest)])


def _describe_general(general: Mapping[str, Any]) -> str:
    if "unmeasured" in general:
        return f"General text was not measured: {general['unmeasured']}."
    before, after = general["before"], general["after"]
    return (
        f"On general text, {describe_pairs(before['pairs'])} (model-labelled): "
        f"phrase F {before['phrase']:.2f} before, {after['phrase']:.2f} after."
    )


def _describe_change(against: Mapping[str, Any]) -> str:
    """Only a significant change is called a gain or a loss."""
    pairs, p_value = against["before"]["pairs"], against["p_value"]
    before, after = against["before"]["phrase"], against["after"]["phrase"]
    opening = f"Against {against['model']}, on the {describe_pairs(pairs)} new to both"
    if pairs < TESTABLE_PAIRS:
        return f"{opening}: no comparison is possible."
    change = f"a {'gain' if after >= before else 'loss'} of {abs(after - before):.2f}"
    verdict = change if p_value < 0.05 else "no significant change"
    figures = f"phrase F {before:.2f} before, {after:.2f} after"
    return f"{opening}: {figures}, {verdict} (p = {p_value:.3f})."
