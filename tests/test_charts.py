"""A chart's points stand where its axes say, and names stay text."""

import math
from xml.etree import ElementTree

import numpy
import pytest

from aligncombo.report.charts import Series, line_chart, radar_chart
from benchmarks import trade_off


def read(svg):
    """The texts, and where the first series' marks stand."""
    root = ElementTree.fromstring(svg)
    marks = root.iterfind(".//*[@id='marks-0']//{*}use")
    places = [(float(mark.get("x")), float(mark.get("y"))) for mark in marks]
    return [text.text for text in root.iterfind(".//{*}text")], places


def test_names_stay_text_and_a_missing_value_has_no_mark():
    points = [(1000, 0.3), (2000, math.nan), (5000, 0.9)]
    texts, (low, high) = read(line_chart([Series("_<b>&$x$", points, points)], "pairs", "F"))
    assert low[0] < high[0] and low[1] > high[1]
    assert {"_<b>&$x$", "1,000", "0.9"} <= set(texts)


@pytest.mark.parametrize("points", [[], [(0, 0)], [(7, 55.5), (7, 55.5)]])
def test_a_chart_of_next_to_nothing(points):
    assert len(read(line_chart([Series("one", points, points)], "x", "y"))[1]) == len(points)


def test_a_radar_goes_clockwise_from_the_top():
    _, marks = read(radar_chart({"one": [100, 50, 0, 25]}, list("abcd"), "title"))
    top, right, (x, y), left = marks
    radius = y - top[1]
    assert (top[0], *right, *left) == pytest.approx((x, x + radius / 2, y, x - radius / 4, y))


def test_the_readmes_plot_shows_the_measured_figures():
    def shares(svg):
        """Where the marks lie among themselves, which no version of matplotlib changes."""
        marks = ElementTree.fromstring(svg).iterfind(".//{*}g[@id]/{*}g[@clip-path]/{*}use")
        places = numpy.array([(float(mark.get("x")), float(mark.get("y"))) for mark in marks])
        return (places - places.min(0)) / numpy.ptp(places, 0)

    stored = (trade_off.DOCS / "speed.svg").read_text("utf-8")
    assert shares(trade_off.chart()) == pytest.approx(shares(stored), abs=1e-4)
    assert trade_off.column("Times SimAlign")["SimAlign"] == 1
