"""Floors on held-out gold, so that a change cannot make a shipped model worse unnoticed."""

import pytest

import aligncombo
from conftest import alone, loaded


@pytest.mark.parametrize(
    ("name", "floor"),
    [("em", 40.2), ("edit", 42), ("pivot", 23.4), ("variant", 11.4), ("fusion", 4.8)],
)
def test_single_aligners(name, floor, data):
    unit = "links" if name in ("em", "edit") else "spans"
    assert aligncombo.evaluate("edinburgh-test", alone(name), unit=unit).phrase.f1 >= floor


@pytest.mark.parametrize(
    ("preset", "gold", "floor"),
    [
        ("fast", "edinburgh-test", 48),
        ("paper", "edinburgh-test", 50),
        ("best", "edinburgh-test", 63),
        ("best", "mtref-test", 74),
    ],
)
def test_presets(preset, gold, floor, data):
    assert aligncombo.evaluate(gold, loaded(preset)).phrase.f1 >= floor
