"""Floors about half a point under the measured scores, so that no change lowers one unnoticed.

docs/models.md says which test sentences the shipped models saw.
"""

import pytest

import aligncombo
from aligncombo.evaluation.labelled import labelled_records
from conftest import alone, loaded

FRENCH = "alignment/french/french-dev.model-labelled.tsv"


@pytest.mark.parametrize(
    ("name", "floor"),
    [("em", 45.7), ("edit", 47.3), ("pivot", 29.9), ("variant", 21.0), ("fusion", 12.7)],
)
def test_single_aligners(name, floor, data):
    unit = "links" if name in ("em", "edit") else "spans"
    assert aligncombo.evaluate("edinburgh-test", alone(name), unit=unit).phrase.f1 >= floor


@pytest.mark.parametrize(
    ("preset", "gold", "phrase", "link_macro"),
    [
        ("fast", "edinburgh-test", 57.4, 87.6),
        ("fast", "mtref-test", 53.0, 81.9),
        ("paper", "edinburgh-test", 54.8, 86.9),
        ("best", "edinburgh-test", 64.9, 90.7),
        ("best", "mtref-test", 74.3, 91.3),
    ],
)
def test_presets(preset, gold, phrase, link_macro, data):
    score = aligncombo.evaluate(gold, loaded(preset))
    assert score.phrase.f1 >= phrase and score.link_macro.f1 >= link_macro


@pytest.mark.parametrize(
    ("preset", "phrase", "link_macro"),
    [("fast", 64.9, 87.8), ("paper", 60.2, 87.0), ("best", 72.8, 92.4)],
)
def test_french_presets_on_their_own_training_pairs(preset, phrase, link_macro, data):
    """All but `fast` learned from these 100 model-labelled pairs: this is no measure of quality."""
    score = aligncombo.evaluate(data / FRENCH, loaded(preset, "fr"))
    assert score.phrase.f1 >= phrase and score.link_macro.f1 >= link_macro


@pytest.mark.filterwarnings("ignore:the model was trained on")
@pytest.mark.parametrize(("method", "floor"), [("best", 87.4), ("init+wn", 73.1)])
def test_every_eighth_pair_of_msrp(method, floor, data):
    """Both learned from MSRP train. A pair is worth 0.46 points, so a floor allows one mistake."""
    lines = (data / "recognition/msrp/msr_paraphrase_test.txt").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines[1::8]]
    gold = [(source, target, label) for label, _, _, source, target in rows]
    assert len(gold) == 216
    assert aligncombo.load_recognizer("paraphrase", method).evaluate(gold).accuracy >= floor


def test_every_fourth_pair_of_rte3(data):
    """The floor is the whole set's accuracy, less the standard error of 200 pairs."""
    gold = labelled_records(data / "recognition/rte/rte3_test.xml", "entailment", 2)[::4]
    assert aligncombo.load_recognizer("entailment").evaluate(gold).accuracy >= 76.5
