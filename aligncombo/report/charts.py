"""Line and radar charts as SVG, light or dark as the reader's screen is."""

import io
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from aligncombo.core.drawing import COLOURS
from aligncombo.report.shortening import cut

Point = tuple[float, float]
Limits = tuple[float | None, float | None]
_PAPER, _RULES, _INK = "#ffffff", "#dfdfda", "#1c1f24"
_IN_THE_DARK = {_PAPER: "#16181c", _RULES: "#33373f", _INK: "#e4e5e7"}
"""The colours of look.css."""
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "aligncombo",  # the same bytes each time
    "text.parse_math": False,
    "font.size": 12,
    "axes.titlesize": 12,
    "axes.grid": True,
    "axes.xmargin": 0.1,  # room for a note on the last point
    "legend.frameon": False,
    "lines.markeredgewidth": 0,
    "lines.markersize": 8,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    **dict.fromkeys(("grid.color", "axes.edgecolor"), _RULES),
    **dict.fromkeys(
        ("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), _INK
    ),
}
_MARKERS = "os^DvP>"
_LEGEND_LETTERS, _LEGEND_ROW = 48, 20


@dataclass(frozen=True)
class Series:
    """`marks` are the points that get a symbol. A strong series is thick, in the text's colour.

    `notes` are texts for points, the most needed first: one that would cover another is left out.
    """

    name: str
    line: Sequence[Point]
    marks: Sequence[Point] = ()
    dashed: bool = False
    strong: bool = False
    notes: Sequence[tuple[Point, str]] = ()


def line_chart(
    series: Sequence[Series],
    x_title: str,
    y_title: str,
    x_limits: Limits = (None, None),
    y_limits: Limits = (None, None),
    log_x: bool = False,
) -> str:
    """An axis without limits fits the data."""
    # The chart is narrow, with its legend below, so that its text can be read on a phone.
    with _drawn(series, 454, 350) as axes:
        axes.set(xlabel=x_title, ylabel=y_title, xscale="log" if log_x else "linear")
        axes.set(xlim=x_limits, ylim=y_limits)
        axes.xaxis.set_major_formatter("{x:,.10g}")
        axes.minorticks_off()
        _add_notes(axes, series)
        return _svg(axes.figure)


def radar_chart(values: dict[str, Sequence[float]], spokes: Sequence[str], title: str) -> str:
    """Percentages, one for each spoke, clockwise from the top."""
    angles = [2 * math.pi * k / len(spokes) for k in range(len(spokes))]
    series = []
    for number, (name, percents) in enumerate(values.items()):
        points = list(zip(angles, percents, strict=True))
        series.append(Series(name, points + points[:1], points, dashed=number % 2 == 1))
    with _drawn(series, 600, 580, projection="polar") as axes:
        axes.set(title=title, theta_zero_location="N", theta_direction=-1, ylim=(0, 100))
        axes.set_xticks(angles, spokes)
        axes.tick_params("x", pad=14)
        axes.set_rlabel_position(180)
        return _svg(axes.figure)


@contextmanager
def _drawn(series: Sequence[Series], width: int, height: int, **kind: str) -> Iterator[Any]:
    """Axes that hold the series. The legend adds to the height, which is in pixels."""
    from matplotlib import style
    from matplotlib.figure import Figure

    names = [cut(one.name, _LEGEND_LETTERS) for one in series]
    columns = max(1, _LEGEND_LETTERS // (max(map(len, names), default=0) + 6))
    height += _LEGEND_ROW * math.ceil(len(names) / columns)
    # The reader's fonts draw the text, so it is no matter that matplotlib's lack a letter.
    with style.context(_STYLE, after_reset=True), warnings.catch_warnings(action="ignore"):
        figure = Figure((width / 72, height / 72), dpi=72, layout="constrained")
        axes = figure.add_subplot(**kind)
        keys = [_plot(axes, one, number) for number, one in enumerate(series)]
        figure.legend(keys, names, loc="outside lower center", ncols=columns)
        yield axes


def _plot(axes: Any, one: Series, number: int) -> Any:
    """Gives the series' key for the legend."""
    from matplotlib.lines import Line2D

    colour = _INK if one.strong else COLOURS[number % len(COLOURS)]
    look: dict[str, Any] = {"color": colour, "linewidth": 3 if one.strong else 1.5}
    stroke = "none" if not one.line else "dashed" if one.dashed else "solid"
    marker = _MARKERS[number % len(_MARKERS)] if one.marks else ""
    axes.plot(*_sides(one.line), linestyle=stroke, gid=f"series-{number}", **look)
    axes.plot(*_sides(one.marks), linestyle="none", marker=marker, gid=f"marks-{number}", **look)
    return Line2D([], [], linestyle=stroke, marker=marker, **look)


def _sides(points: Sequence[Point]) -> tuple[list[float], list[float]]:
    return [x for x, _ in points], [y for _, y in points]


def _add_notes(axes: Any, series: Sequence[Series]) -> None:
    axes.figure.draw_without_rendering()  # which settles where the points lie
    taken: list[Any] = []
    for number, one in enumerate(series):
        for point, text in one.notes:
            note = axes.annotate(text, point, (5, 5), textcoords="offset points", in_layout=False)
            if (box := note.get_window_extent()).count_overlaps(taken):
                note.remove()
            else:
                note.set_gid(f"note-{len(taken)}")
                axes.plot(*point, ".", color=COLOURS[number % len(COLOURS)])
                taken.append(box)


def _svg(figure: Any) -> str:
    """An element that can stand in a page, or alone in a file."""
    out = io.StringIO()
    figure.savefig(out, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    dark = "".join(
        f'.chart [style*="{part}: {light}"] {{ {part}: {colour} !important }}\n'
        for light, colour in _IN_THE_DARK.items()
        for part in ("fill", "stroke")
    )
    svg = '<svg class="chart"' + out.getvalue().partition("<svg")[2]
    svg = re.sub(r'(?<=\d)pt"', '"', svg, count=2)  # the size is in pixels
    # matplotlib's own style sheet would apply to the whole page.
    ours = f"<style>@media screen and (prefers-color-scheme: dark) {{\n{dark}}}</style>"
    return re.sub("<style.*?</style>", ours, svg, count=1)
