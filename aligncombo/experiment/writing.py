"""An experiment's findings as one HTML page, and as JSON, CSV, LaTeX and SVG."""

import csv
import io
import json
import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from aligncombo.core.drawing import COLOURS
from aligncombo.core.errors import AligncomboError
from aligncombo.experiment.findings import ALL_FEATURES, ALL_OTHERS, UNION, VALIDATION, Findings
from aligncombo.report.charts import Series, line_chart
from aligncombo.report.feature_words import GROUPS
from aligncombo.report.pages import Grid, render
from aligncombo.storage.files import open_output

# The results are written first, since they show that the other files are ours.
_RESULTS = "results.json"
_FILES = (
    *(_RESULTS, "report.html", "figure2.svg"),
    *(f"{name}.{kind}" for name in ("table2", "table3", "figure2") for kind in ("csv", "tex")),
)
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"${sign}$" for sign in "<>|"}
    | {sign: f"{{{sign}}}" for sign in "[*"}  # or the row above would take it as its option
    | {"\\": r"\textbackslash{}", "~": r"\~{}", "^": r"\^{}", "→": r"$\rightarrow$"}
)
_COMBINED = {
    UNION: "Every phrase that any aligner proposed.",
    VALIDATION: "The phrases of the union that the trained validator kept.",
}


def report_files(folder: Path) -> list[Path]:
    """What a report writes. It may replace an earlier report, but no other file of such a name."""
    files = [folder / name for name in _FILES]
    taken = [path for path in files if os.path.lexists(path)]
    if taken and not _holds_findings(folder / _RESULTS):
        raise AligncomboError(
            f"{taken[0]} exists and is not from an earlier experiment; choose another folder"
        )
    return files


def _holds_findings(path: Path) -> bool:
    try:
        return {"format_version", "systems", "complementarity"} <= set(
            json.loads(path.read_bytes())
        )
    except (OSError, ValueError, TypeError, RecursionError):
        return False


def scores_table(findings: Findings) -> Grid:
    rows = [["system", "P", "R", "F", "F low", "F high", f"p against {findings.best_single}"]]
    for system in findings.systems:
        m, against = system.phrase, system.p_values.get(findings.best_single)
        numbers = (f"{x:.2f}" for x in (m.precision, m.recall, m.f1, *m.interval))
        rows.append([system.name, *numbers, f"{against['phrase']:.4f}" if against else ""])
    return rows


def complementarity_table(findings: Findings) -> Grid:
    names = [*findings.complementarity, ALL_OTHERS]
    return [["aligner", *names]] + [
        [name, *(f"{row[other]:.2f}" if other in row else "" for other in names)]
        for name, row in findings.complementarity.items()
    ]


def curves_table(findings: Findings) -> Grid:
    return [["features", *(f"{size} pairs" for size in findings.sizes), "p against all"]] + [
        [
            name,
            *(f"{f:.2f}" for f in curve),
            "" if name == ALL_FEATURES else f"{findings.curve_p_values[name]:.4f}",
        ]
        for name, curve in findings.curves.items()
    ]


def write_findings(findings: Findings, folder: Path) -> None:
    tables = {
        "table2": scores_table(findings),
        "table3": complementarity_table(findings),
        "figure2": curves_table(findings),
    }
    figure = _figure(findings)
    # With the full headings, the curves' table would be wider than a page.
    narrow = [["training pairs", *map(str, findings.sizes), "p"], *tables["figure2"][1:]]
    results = {key: value for key, value in asdict(findings).items() if key != "title"}
    notes = [f"only the test pairs whose id matches {findings.ids}"] if findings.ids else []
    notes += findings.warnings
    files = {
        "report.html": _page(findings, figure),
        _RESULTS: json.dumps({"format_version": 1, **results}, indent=2) + "\n",
        "figure2.svg": figure,
        **{f"{name}.csv": _csv(grid) for name, grid in tables.items()},
        **{
            f"{name}.tex": _latex(grid, notes)
            for name, grid in (tables | {"figure2": narrow}).items()
        },
    }
    for path in report_files(folder):
        with open_output(path) as out:
            out.write(files[path.name])


def _page(findings: Findings, figure: str) -> str:
    scores = {score.name: score for score in findings.systems}
    removed = (name.removeprefix("without ") for name in findings.curves if name != ALL_FEATURES)
    return render(
        "experiment.html",
        title=f"Experiment: {findings.title}" if findings.title else "Experiment",
        findings=findings,
        validation=scores[VALIDATION],
        best=scores[findings.best_single],
        systems=findings.descriptions | _COMBINED,
        complementarity=complementarity_table(findings),
        groups={group: GROUPS.get(group, "a plugin's features") for group in removed},
        figure=figure,
    )


def _csv(grid: Grid) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(grid)
    return out.getvalue()


def _latex(grid: Grid, notes: Sequence[str]) -> str:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(cell.translate(_LATEX) for cell in cells) + r" \\"

    header, *rows = map(line, grid)
    opening = rf"\begin{{tabular}}{{l{'r' * (len(grid[0]) - 1)}}}"
    comments = [f"% {' '.join(note.split())}" for note in notes]
    return "\n".join(
        [*comments, opening, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}", ""]
    )


def _figure(findings: Findings) -> str:
    series = []
    for number, (name, curve) in enumerate(findings.curves.items()):
        points, whole = list(zip(findings.sizes, curve, strict=True)), name == ALL_FEATURES
        # Once the colours start again, the lines are dashed.
        series.append(Series(name, points, points, dashed=number > len(COLOURS), strong=whole))
    return line_chart(series, "training pairs", "phrase F on the test set")
