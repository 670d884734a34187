"""Line and radar charts as SVG, light or dark as the reader's screen is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aligncombo.core.drawing import COLOURS
from aligncombo.report.pages import render
from aligncombo.report.shortening import cut

Point = tuple[float, float]
Limits = tuple[float | None, float | None]
# The plot is narrow, with its legend below, so that its text can be read on a phone.
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 420, 16, 296
_CENTRE, _RADIUS = (300, 310), 230
_LETTER_WIDTH, _LINE_HEIGHT, _KEY_WIDTH = 7.5, 20, 48
_NOTE_LETTER_WIDTH, _NOTE_HEIGHT = 6, 12
_MOST_STEPS = 7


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


@dataclass(frozen=True)
class _Label:
    text: str
    x: float
    y: float
    anchor: str = "middle"
    upright: bool = False


def line_chart(
    series: Sequence[Series],
    x_title: str,
    y_title: str,
    x_limits: Limits = (None, None),
    y_limits: Limits = (None, None),
    log_x: bool = False,
) -> str:
    """An axis without limits fits the data."""
    points = [point for one in series for point in _finite([*one.line, *one.marks])]
    x_ticks, scale = (_log_ticks, np.log) if log_x else (_ticks, np.asarray)
    xs, ys = x_ticks([x for x, _ in points], x_limits), _ticks([y for _, y in points], y_limits)

    def placed(points: Sequence[Point]) -> list[Point]:
        return [
            (
                float(np.interp(scale(x), scale((xs[0], xs[-1])), (_LEFT, _RIGHT))),
                float(np.interp(y, (ys[0], ys[-1]), (_BOTTOM, _TOP))),
            )
            for x, y in _finite(points)
        ]

    across = [placed([(xs[0], y), (xs[-1], y)]) for y in ys]
    upward = [placed([(x, ys[0]), (x, ys[-1])]) for x in xs]
    labels = [
        _Label(x_title, (_LEFT + _RIGHT) / 2, _BOTTOM + 38),
        _Label(y_title, 12, (_TOP + _BOTTOM) / 2, upright=True),
    ]
    for x, ((at, _), _) in zip(xs, upward, strict=True):
        labels.append(_Label(f"{x:,.10g}", at, _BOTTOM + 16))
    for y, ((_, at), _) in zip(ys, across, strict=True):
        labels.append(_Label(f"{y:,.10g}", _LEFT - 8, at, "end"))
    drawn: list[Series] = []
    taken: list[tuple[Point, str]] = []
    for one in series:
        before = len(taken)
        for point, text in one.notes:
            taken += [(at, text) for at in placed([point]) if _has_room(at, taken)]
        line, marks = placed(one.line), placed(one.marks)
        drawn.append(replace(one, line=line, marks=marks, notes=taken[before:]))
    return _svg(drawn, across + upward, labels, _RIGHT + 34, _BOTTOM + 52)


def _has_room(at: Point, notes: Sequence[tuple[Point, str]]) -> bool:
    return all(
        abs(at[0] - x) > _NOTE_LETTER_WIDTH * (len(text) + 1) or abs(at[1] - y) > _NOTE_HEIGHT
        for (x, y), text in notes
    )


def radar_chart(values: dict[str, Sequence[float]], spokes: Sequence[str], title: str) -> str:
    """Percentages, one for each spoke, clockwise from the top."""

    def placed(spoke: float, percent: float) -> Point:
        angle, reach = 2 * math.pi * spoke / len(spokes), _RADIUS * percent / 100
        return _CENTRE[0] + reach * math.sin(angle), _CENTRE[1] - reach * math.cos(angle)

    rings, around = range(20, 101, 20), range(len(spokes) + 1)
    grid = [[placed(k, ring) for k in around] for ring in rings]
    grid += [[placed(k, 0), placed(k, 100)] for k in around[:-1]]
    labels = [_Label(title, _CENTRE[0], 22)]
    labels += [_Label(text, *placed(k, 114)) for k, text in enumerate(spokes)]
    labels += [_Label(str(ring), *placed(len(spokes) / 2, ring - 4)) for ring in rings]
    series = []
    for number, (name, percents) in enumerate(values.items()):
        marks = _finite([placed(k, percent) for k, percent in enumerate(percents)])
        series.append(Series(name, marks + marks[:1], marks, dashed=number % 2 == 1))
    return _svg(series, grid, labels, 2 * _CENTRE[0], _CENTRE[1] + _RADIUS + 50)


def _finite(points: Sequence[Point]) -> list[Point]:
    return [point for point in points if all(map(math.isfinite, point))]


def _ticks(values: Sequence[float], limits: Limits) -> list[float]:
    """Round numbers at even steps, from the least value or below to the greatest or above."""
    low = min(values, default=0) if limits[0] is None else limits[0]
    high = max(values, default=0) if limits[1] is None else limits[1]
    if high - low < 1e-6:
        high = low + 1
    least_step = (high - low) / _MOST_STEPS
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(times * power for times in (1, 2, 5, 10, 20) if times * power >= least_step)
    return [k * step for k in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _log_ticks(values: Sequence[float], limits: Limits) -> list[float]:
    """The two ends, and the powers of ten between them."""
    low, high = limits[0] or min(values), limits[1] or max(values)
    powers = range(math.floor(math.log10(low)) + 1, math.ceil(math.log10(high)))
    return [low, *(10.0**power for power in powers), high]


def _svg(
    series: Sequence[Series],
    grid: Sequence[Sequence[Point]],
    labels: Sequence[_Label],
    width: int,
    height: int,
) -> str:
    """The drawing has that width and height, and the legend goes below it, in columns."""
    # A longer name would widen the chart, and so shrink all its text on a phone.
    room = int((width - _LEFT - _KEY_WIDTH) / _LETTER_WIDTH)
    names = [cut(one.name, room) for one in series]
    entry = _KEY_WIDTH + _LETTER_WIDTH * max(map(len, names), default=0)
    columns = max(1, int((width - _LEFT) // entry))
    places = (divmod(k, columns) for k in range(len(series)))
    return render(
        "chart.svg",
        series=list(zip(series, COLOURS * len(series), strict=False)),
        names=names,
        grid=grid,
        labels=labels,
        legend=[
            (_LEFT + column * entry, height + (row + 0.5) * _LINE_HEIGHT) for row, column in places
        ],
        width=width,
        height=height + math.ceil(len(series) / columns) * _LINE_HEIGHT + 6,
    )
