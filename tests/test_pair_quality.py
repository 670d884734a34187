"""Floors for `pair` on real text that its networks were not fitted on."""

from functools import partial

import pytest

from benchmarks import documents, piles
from training.piles import products, quora

pytestmark = pytest.mark.usefixtures("data")


@pytest.mark.parametrize(("preset", "count"), [("fast", 16), ("best", 4)])
def test_two_translations_with_verses_dropped_split_and_moved(preset, count):
    assert documents.measured(documents.epistles()[:count], preset).f1 > 0.92


@pytest.mark.parametrize(("preset", "least"), [("fast", 0.56), ("best", 0.71)])
def test_duplicate_questions(preset, least):
    figures = piles.measured(partial(piles.ours, preset), quora()[:400])
    assert figures.average_precision > least


def test_product_titles():
    figures = piles.measured(partial(piles.ours, "fast"), products("abt-buy"))
    assert figures.precision > 0.71
    assert figures.recall > 0.77
