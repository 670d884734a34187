"""A chart's points stand where its axes say, and names stay text."""

import math
import re
from xml.etree import ElementTree

import pytest

from aligncombo.report.charts import Series, line_chart, radar_chart
from benchmarks import trade_off


def read(svg):
    """Where each text stands, and the first series' marks."""

    def place(element):
        return tuple(map(float, re.findall(r"[\d.]+", element.get("transform"))[:2]))

    root = ElementTree.fromstring(svg)
    marks = root.find("{*}g[@class='series']").findall("{*}path")[:-1]  # the last is the legend's
    return {text.text: place(text) for text in root.iterfind(".//{*}text")}, list(map(place, marks))


def test_marks_are_level_with_their_ticks():
    points = [(1000, 0.3), (2000, math.nan), (5000, 0.9)]
    texts, marks = read(line_chart([Series("<b>&$x$", points, points)], "pairs", "F"))
    assert marks == [(texts[x][0], texts[y][1]) for x, y in (("1,000", "0.3"), ("5,000", "0.9"))]
    assert texts["0.9"][1] < texts["0.3"][1] and "<b>&$x$" in texts


@pytest.mark.parametrize("points", [[], [(0, 0)], [(7, 55.5), (7, 55.5)]])
def test_a_chart_of_next_to_nothing(points):
    assert len(read(line_chart([Series("one", points, points)], "x", "y"))[1]) == len(points)


def test_a_radar_goes_clockwise_from_the_top():
    _, marks = read(radar_chart({"one": [100, 50, 0, 25]}, list("abcd"), "title"))
    top, right, (x, y), left = marks
    radius = y - top[1]
    assert (top[0], right, left) == (x, (x + radius / 2, y), (x - radius / 4, y))


def test_the_readmes_plot_shows_the_measured_figures():
    assert trade_off.chart() == (trade_off.DOCS / "speed.svg").read_text("utf-8")
    assert trade_off.column("Times SimAlign")["SimAlign"] == 1
