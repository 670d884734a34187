"""The preset `large`, and the recognition method that shares its encoder."""

from pathlib import Path

import pytest

import aligncombo
from aligncombo.evaluation.gold import gold_records
from aligncombo.validation.general import general_pairs
from conftest import cli, fails, loaded, texts


def test_its_phrases_beat_bests_on_every_tenth_pair_of_mtref(data):
    gold = gold_records("mtref-test")[::10]
    large, best = (aligncombo.evaluate(gold, loaded(preset)) for preset in ("large", "best"))
    assert large.phrase.f1 > best.phrase.f1
    assert large.link_macro.f1 >= 92.5


def test_a_fixed_expression_comes_out_whole():
    found = loaded("large").align(
        "A lot of shops had to close because of the flooding.",
        "Many stores were forced to shut due to the floods.",
    )
    assert {("because of", "due to"), ("A lot of", "Many")} <= texts(found)


def test_an_identical_stretch_is_linked_whole_and_an_insertion_not_at_all():
    words = "the board of the bank met in the town of the founder".split()
    found = loaded("large").align(words, [*words[:5], "very", "reluctantly", *words[5:]])
    assert set(found.links) == {(k, k if k < 5 else k + 2) for k in range(len(words))}


def test_a_long_pair_goes_through_in_windows_to_its_end():
    words = [word for record in gold_records("sample-en") for word in record.source][:101]
    found = loaded("large").align([*words, "a", "car"], [*words, "a", "vehicle"])
    assert texts(found) == {("car", "vehicle")} and len(found.links) == 103


def test_training_starts_from_it(file, monkeypatch):
    gold = gold_records("sample-en")[:6]
    few = general_pairs("en")[:8]
    monkeypatch.setattr("aligncombo.alignment.rehearsing.general_pairs", lambda lang: few)
    aligncombo.train(gold, model="large", folds=2).save("model")
    assert sum(path.stat().st_size for path in Path("model").rglob("*")) < 2_000_000
    (row,) = cli("align", file("a.tsv", "a big car\ta large car\n"), "--model", "model").rows
    assert "cross" in row["phrases"][0]["aligners"]


def test_what_it_does_not_serve_goes_to_best():
    with pytest.warns(aligncombo.AligncomboWarning) as caught:
        assert aligncombo.load("large", "de").aligners == ("neural",)
    assert "so best is used" in str(caught[0].message)


def test_another_encoder_is_refused():
    with fails("another"):
        aligncombo.load("large", options={"cross.encoder": "shipped"})


@pytest.mark.parametrize(
    ("task", "source", "holds", "does_not"),
    [
        ("paraphrase", "The firm hired staff.", "The company took on workers.", "It rained."),
        ("entailment", "Ann sold her farm in Ohio.", "Ann had a farm.", "Ann bought a boat."),
    ],
)
def test_the_large_recogniser(task, source, holds, does_not):
    recognizer = aligncombo.load_recognizer(task, "large")
    labels = [recognizer.recognize(source, target).label for target in (holds, does_not)]
    assert labels == list(recognizer.labels)
