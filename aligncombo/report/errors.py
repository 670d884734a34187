"""The evaluation report: scores, errors by kind and length, and gold against each system."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from aligncombo.alignment.evaluating import Evaluation
from aligncombo.alignment.inspection import Inspected
from aligncombo.core.alignments import Alignment
from aligncombo.core.atoms import atoms, with_composites
from aligncombo.core.records import Record
from aligncombo.core.spans import Box
from aligncombo.edits.phrase_kinds import Kinds
from aligncombo.evaluation.measures import MEASURES, scores
from aligncombo.language.tokens import normal_form
from aligncombo.report.charts import Series, line_chart
from aligncombo.report.pages import Grid, render
from aligncombo.report.viewer import page_data
from aligncombo.storage.files import PathLike, open_output

THRESHOLDS = np.arange(0.05, 0.96, 0.05)


def write_report(evaluation: Evaluation, title: str, lang: str, path: PathLike) -> None:
    found, systems = evaluation.scores(), evaluation.shown
    summary = [["system", "phrase P", "phrase R", *(f"{measure} F" for measure in MEASURES)]]
    for s in found:
        numbers = (
            s.phrase.precision,
            s.phrase.recall,
            *(getattr(s, measure).f1 for measure in MEASURES),
        )
        summary.append([s.name, *(f"{x:.2f}" for x in numbers)])
    gold = [
        evaluation.gold[k].sure_only() if evaluation.sure_only else evaluation.gold[k]
        for k in evaluation.rows
    ]
    chosen = {name: [pairs[k] for k in evaluation.rows] for name, pairs in systems.items()}
    data = page_data([pair for pairs in chosen.values() for pair in pairs])
    labelled = ((name, record) for name in chosen for record in gold)
    for pair, (name, record) in zip(data["pairs"], labelled, strict=True):
        pair["gold"] = sorted(record.links)
        pair["id"] = f"{record.id} ({name})" if len(chosen) > 1 else record.id
    kinds, spans = Kinds(lang), evaluation.unit == "spans"
    errors = {
        name: error_tables(gold, [p.record for p in pairs], kinds, spans)
        for name, pairs in chosen.items()
    }
    page = render(
        "evaluation.html",
        title=title,
        summary=summary,
        errors=errors,
        figure=_curves(evaluation, systems),
        data=data,
    )
    with open_output(path) as out:
        out.write(page)


def error_tables(
    gold: Sequence[Record], system: Sequence[Record], kinds: Kinds, spans: bool
) -> list[Grid]:
    """The atoms that were proposed and wrong, and wanted and missed: by kind, and by length."""
    counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for ours, theirs in zip(gold, system, strict=True):
        wanted, proposed = set(atoms(ours.links)), set(atoms(theirs.links))
        if spans and theirs.alignment and theirs.alignment.boxes is not None:
            links = ((i, i + 1, j, j + 1) for i, j in theirs.links)
            proposed = {*theirs.alignment.boxes, *(box for box in links if not _phrases(ours, box))}
        for boxes, others, total, bad in (
            (proposed, wanted, "proposed", "wrong"),
            (wanted, proposed, "in the gold", "missed"),
        ):
            accepted = with_composites(others)
            for box in boxes:
                if phrases := _phrases(ours, box):
                    size = max(box[1] - box[0], box[3] - box[2])
                    kind = kinds.of(*phrases, is_name=False) or "other wording"
                    for key in (
                        ("kind", kind),
                        ("longer side", f"{size}" if size < 5 else "5 or more"),
                    ):
                        counts[key].update({total: 1, bad: int(box not in accepted)})
    columns = "proposed", "wrong", "in the gold", "missed"
    return [
        [[by, *columns]]
        + [
            [name, *(str(counts[by, name][c]) for c in columns)]
            for k, name in sorted(counts)
            if k == by
        ]
        for by in ("kind", "longer side")
    ]


def _phrases(record: Record, box: Box) -> tuple[str, str] | None:
    """The two phrases, unless they are the same."""
    a, b = record.source[box[0] : box[1]], record.target[box[2] : box[3]]
    if [token.lower() for token in a] == [token.lower() for token in b]:
        return None
    return " ".join(map(normal_form, a)), " ".join(map(normal_form, b))


def _curves(evaluation: Evaluation, systems: Mapping[str, Sequence[Inspected]]) -> str:
    """A system without probabilities is one point."""
    series = []
    for name, pairs in systems.items():
        totals = evaluation.counts([pair.record for pair in pairs], evaluation.unit).sum(0)
        precision, recall, _ = scores(totals, "phrase")
        point, line = (float(recall), float(precision)), []
        if any(pair.chances for pair in pairs):
            swept = [
                evaluation.counts([_at(pair, t) for pair in pairs], "links").sum(0)
                for t in THRESHOLDS
            ]
            precision, recall, _ = scores(np.array(swept), "phrase")
            line = list(zip(recall[recall > 0], precision[recall > 0], strict=True))
        series.append(Series(Path(name).name, line, [point]))
    return line_chart(series, "phrase recall", "phrase precision", (0, 100), (0, 100))


def _at(pair: Inspected, threshold: float) -> Record:
    chances = dict.fromkeys(pair.record.links, 1.0) | pair.chances
    links = frozenset(link for link, chance in chances.items() if chance >= threshold)
    return Record("", (), (), alignment=Alignment(links))
