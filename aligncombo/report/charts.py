"""Line and radar charts as SVG, light or dark as the reader's screen is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aligncombo.core.drawing import COLOURS
from aligncombo.report.pages import render

Point = tuple[float, float]
Limits = tuple[float | None, float | None]
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 560, 20, 320
_CENTRE, _RADIUS = (300, 310), 230
_LETTER_WIDTH, _LINE_HEIGHT = 7.5, 22
_MOST_STEPS = 7


@dataclass(frozen=True)
class Series:
    """`marks` are the points that get a symbol. A strong series is thick, in the text's colour."""

    name: str
    line: Sequence[Point]
    marks: Sequence[Point] = ()
    dashed: bool = False
    strong: bool = False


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
) -> str:
    """An axis without limits fits the data."""
    points = [point for one in series for point in _finite([*one.line, *one.marks])]
    xs, ys = _ticks([x for x, _ in points], x_limits), _ticks([y for _, y in points], y_limits)

    def placed(points: Sequence[Point]) -> list[Point]:
        return [
            (
                float(np.interp(x, (xs[0], xs[-1]), (_LEFT, _RIGHT))),
                float(np.interp(y, (ys[0], ys[-1]), (_BOTTOM, _TOP))),
            )
            for x, y in _finite(points)
        ]

    across = [placed([(xs[0], y), (xs[-1], y)]) for y in ys]
    upward = [placed([(x, ys[0]), (x, ys[-1])]) for x in xs]
    labels = [
        _Label(x_title, (_LEFT + _RIGHT) / 2, _BOTTOM + 38),
        _Label(y_title, 16, (_TOP + _BOTTOM) / 2, upright=True),
    ]
    for x, ((at, _), _) in zip(xs, upward, strict=True):
        labels.append(_Label(f"{x:,.10g}", at, _BOTTOM + 16))
    for y, ((_, at), _) in zip(ys, across, strict=True):
        labels.append(_Label(f"{y:,.10g}", _LEFT - 8, at, "end"))
    drawn = [replace(one, line=placed(one.line), marks=placed(one.marks)) for one in series]
    return _svg(drawn, across + upward, labels, _RIGHT + 25, _BOTTOM + 55)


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
    return _svg(series, grid, labels, 2 * _CENTRE[0] + 5, _CENTRE[1] + _RADIUS + 55)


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


def _svg(
    series: Sequence[Series],
    grid: Sequence[Sequence[Point]],
    labels: Sequence[_Label],
    legend_x: int,
    height: int,
) -> str:
    longest = max((len(one.name) for one in series), default=0)
    return render(
        "chart.svg",
        series=list(zip(series, COLOURS * len(series), strict=False)),
        grid=grid,
        labels=labels,
        legend=[(legend_x, _TOP + 8 + k * _LINE_HEIGHT) for k in range(len(series))],
        width=round(legend_x + 50 + longest * _LETTER_WIDTH),
        height=max(height, 2 * _TOP + len(series) * _LINE_HEIGHT),
    )
