"""The evaluation report: which system is better, and the errors of each, pair by pair."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple

from aligncombo.alignment.evaluating import Evaluation, Scored
from aligncombo.evaluation.scores import Score, compare
from aligncombo.evaluation.significance import gap_interval
from aligncombo.report.marking import CAUSES, Mark, MarkedPair, marked_pairs
from aligncombo.report.pages import render
from aligncombo.report.system_names import short_names
from aligncombo.report.thresholds import sweep, threshold_chart
from aligncombo.storage.files import PathLike, open_output


class Lead(NamedTuple):
    """The best system's lead over another, in phrase F."""

    over: Score
    gap: float
    interval: tuple[float, float]
    p_value: float


class Tally(NamedTuple):
    """What a count counts, as the values of the page's filters. "" stands for any."""

    system: str
    show: str
    kind: str = ""
    length: str = ""


def write_report(evaluation: Evaluation, title: str, lang: str, path: PathLike) -> None:
    systems = dict(zip(short_names(evaluation.systems), evaluation.systems.values(), strict=True))
    scores = compare({name: (own.signature, own.counts, own.seen) for name, own in systems.items()})
    best, *others = sorted(scores, key=lambda score: -score.phrase.f1)
    pairs = marked_pairs(evaluation, lang)
    phrases = [phrase for pair in pairs for phrase in pair.phrases]
    sweeps = {name: sweep(evaluation, system) for name, system in systems.items()}
    tallies = _tallies(pairs, list(systems))
    page = render(
        "evaluation.html",
        title=f"Evaluation on {title}",
        lang=lang,
        evaluation=evaluation,
        systems=systems,
        scores=scores,
        best=best,
        warnings=dict.fromkeys(warning for score in scores for warning in score.warnings),
        leads=[_lead(best, other, systems) for other in others],
        count=lambda *key, **more: tallies[Tally(*key, **more)],
        causes=[own for own in CAUSES if any(tallies[Tally(name, own)] for name in systems)],
        kinds=[kind for kind, _ in Counter(phrase.kind for phrase in phrases).most_common()],
        lengths=sorted({phrase.length for phrase in phrases}),
        sweeps=sweeps,
        figure=threshold_chart(systems, sweeps),
        data={
            "systems": [{"name": name, "threshold": s.threshold} for name, s in systems.items()],
            "pairs": _plain(pairs),
        },
    )
    with open_output(path) as out:
        out.write(page)


def _lead(best: Score, other: Score, systems: Mapping[str, Scored]) -> Lead:
    interval = gap_interval(systems[best.name].counts, systems[other.name].counts)
    gap = best.phrase.f1 - other.phrase.f1
    return Lead(other, gap, interval, best.p_values[other.name]["phrase"])


def _tallies(pairs: Sequence[MarkedPair], names: Sequence[str]) -> Counter[Tally]:
    tallies: Counter[Tally] = Counter()
    for phrase in (phrase for pair in pairs for phrase in pair.phrases):
        outcomes = [("", "gold")] if phrase.gold else []
        for name, mark in zip(names, phrase.marks, strict=True):
            if mark:
                outcomes += [(name, show) for show in _counted_as(mark, phrase.gold)]
        for system, show in outcomes:
            tallies[Tally(system, show)] += 1
            tallies[Tally(system, show, kind=phrase.kind)] += 1
            tallies[Tally(system, show, length=phrase.length)] += 1
    return tallies


def _counted_as(mark: Mark, is_gold: bool) -> list[str]:
    if mark.verdict == "missed":
        return ["missed", mark.cause]
    given = [] if mark.verdict == "joined" else ["given", mark.verdict]
    return [*given, "found"] if is_gold else given


def _plain(value: Any) -> Any:
    """For JSON, without the fields that have their defaults, which would double the page."""
    if is_dataclass(value):
        given = ((field, getattr(value, field.name)) for field in fields(value))
        return {field.name: _plain(own) for field, own in given if own != field.default}
    return list(map(_plain, value)) if isinstance(value, list) else value
