"""Floors on real text for where edits are cut, and for what they say of the meaning."""

from importlib.util import find_spec

import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.edits import by_cutter, by_difflib, scores
from conftest import loaded, need
from training import corpora, edits


@pytest.fixture(scope="module")
def revised(data):
    return edits.revisions()


@pytest.mark.parametrize(("preset", "floor"), [("fast", 67), ("best", 70)])
def test_edits_are_those_of_the_annotators(revised, preset, floor):
    """The shipped network learned from these pairs, so this guards it and does not measure it."""
    sample = revised[::4]
    results = edits.aligned(sample, preset)
    found = [by_cutter(own.pair, result) for own, result in zip(sample, results, strict=True)]
    assert scores(found, sample).f >= floor


def test_the_recipe_beats_a_plain_diff_on_other_papers(revised):
    need(find_spec("torch"), "needs torch")
    papers = sorted({own.paper for own in revised})[::2]
    train = [own for own in revised if own.paper in papers]
    held = [own for own in revised if own.paper not in papers]
    network = edits.fitted(list(map(edits.example, train, edits.aligned(train, "fast"))))
    results = zip(held, edits.aligned(held, "fast"), strict=True)
    found = [by_cutter(own.pair, result, network) for own, result in results]
    assert scores(found, held).f > scores([by_difflib(own.pair) for own in held], held).f + 4


def test_edits_tell_paraphrases_from_other_pairs(data):
    """Neither the cutter nor the judge learned from MSRP."""
    gold = list(corpora.msrp("train"))[::50]
    results = loaded("best").align_all(gold, edits=True)
    chances = [min((edit.same_meaning for edit in own.edits), default=1) for own in results]
    assert roc_auc_score([record.label == "1" for record in gold], chances) >= 0.7
