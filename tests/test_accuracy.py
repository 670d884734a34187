"""Floors on held-out gold, so that a change cannot make a shipped model worse unnoticed."""

import pytest
from conftest import alone, loaded

import aligncombo


@pytest.mark.parametrize(("name", "floor"), [("em", 40.2), ("edit", 42)])
def test_single_aligners(name, floor, data):
    assert aligncombo.evaluate("edinburgh-test", alone(name)).phrase.f1 >= floor


@pytest.mark.parametrize(("preset", "gold", "floor"), [("fast", "edinburgh-test", 48)])
def test_presets(preset, gold, floor, data):
    assert aligncombo.evaluate(gold, loaded(preset)).phrase.f1 >= floor
