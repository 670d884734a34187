"""What a release promises: its names stay, and what users stored with it still opens."""

import shutil
from pathlib import Path

import pytest

import aligncombo
from aligncombo import sdk
from aligncombo_neural.state import State
from conftest import ROOT, cli, texts
from surface import LISTED, REFERENCE, reference, surface

STORED = ROOT / "tests/stored/v1"
"""Written once, by the release that brought the format. Never write these again."""


def test_the_public_surface_is_the_listed_one(tmp_path):
    listed, found = set(LISTED.read_text("utf-8").splitlines()), surface(tmp_path)
    assert found == listed, "if this is meant, run `python tests/surface.py`; see CONTRIBUTING.md"


def test_the_references_cover_it():
    assert REFERENCE.read_text("utf-8") == reference(), "run `python tests/surface.py`"
    page = (ROOT / "docs/python.md").read_text("utf-8")
    assert not [name for name in (*aligncombo.__all__, *sdk.__all__) if f"`{name}" not in page]


@pytest.mark.filterwarnings("error::aligncombo.AligncomboWarning")
def test_an_alignment_model():
    pipeline = aligncombo.load(STORED / "alignment")
    assert pipeline.aligners == ("em", "edit") and pipeline.training["gold"]["pairs"] == 24
    assert texts(pipeline.align("we bought a car", "we purchased a car")) == {
        ("bought", "purchased")
    }


def test_a_model_of_two_languages():
    pipeline = aligncombo.load(STORED.with_name("v2") / "translation")
    assert (pipeline.lang, pipeline.target_lang, pipeline.aligners) == ("en", "fr", ("edit",))
    assert (1, 1) in pipeline.align("to Paris", "à Paris").links


def test_a_refitted_neural_state():
    state = State.load(STORED / "neural.npz")
    assert (state.encoder, state.shape.taps, state.seen) == (7, (0, 2, 4, 6, 8), {1, 2})
    assert (state.heads[0]["w"].tolist(), state.adapters["up.0"].tolist()) == ([0.5], [2])
    assert state.weights({})["layer"].tolist() == [[63, -21]]


def test_a_recognition_model():
    recognizer = aligncombo.load_recognizer(model=STORED / "recognition")
    same, other = (recognizer.recognize("cats eat fish", s) for s in ("fish eat cats", "old dogs"))
    assert (same.label, other.label) == ("paraphrase", "not_paraphrase")


def test_a_generation_model():
    paraphraser = aligncombo.load_paraphraser(model=STORED / "generation")
    ranked = paraphraser.rank("We bought a car.", ["Car a a of.", "We purchased a car."])
    assert [found.text for found in ranked] == ["We purchased a car.", "Car a a of."]


def test_a_table():
    (entry,) = aligncombo.load_table(STORED / "table.parquet").lookup("car")
    assert (entry.target, entry.count, entry.forward, entry.groups) == ("auto", 2, 1, 2)
    assert list(entry.examples[0]) == ["a car", "a auto"]


def test_a_table_keeps_its_scores_and_kinds_through_a_merge(file):
    other = file("other.tsv", "source\ttarget\tcount\nbig\tlarge\t1\n")
    cli("convert", STORED / "table.parquet", other, "t.parquet")
    (entry,) = aligncombo.load_table("t.parquet").lookup("car")
    assert (entry.kind, entry.score, entry.evidence) == ("synonym", 0.853, None)


def test_a_table_with_evidence_and_its_sheet(file):
    stored = STORED.with_name("v2")
    shutil.copy(stored / "review.csv", "r.csv")
    cli("convert", stored / "table.parquet", "t.parquet", "--review", "r.csv")
    auto, car = aligncombo.load_table("t.parquet")
    assert (car.target, car.kind, car.score) == ("auto", "synonym", 0.9371)
    assert car.evidence == auto.evidence
    assert (car.evidence["exchanged"], car.evidence["likeness"]) == (2, 0.781)


@pytest.mark.parametrize("sheet", ["review.xlsx", "review.csv"])
def test_a_review_sheet(sheet, file):
    shutil.copy(STORED / sheet, sheet)
    rows = cli(
        "convert", STORED / "table.parquet", "-", "--format", "jsonl", "--review", sheet
    ).rows
    assert {row["source"] for row in rows} == {"car", "auto"}


def test_an_editors_export():
    (row,) = cli("convert", STORED / "gold.jsonl", "-").rows
    assert (row["links"], row["possible"]) == ([[0, 0], [1, 1], [2, 1]], [[2, 1]])


@pytest.mark.parametrize("theirs", [[], ["done/notes.txt"]])
def test_a_work_folder(theirs, file):
    """Its shards may be computed again. None is counted twice, and only the user's files stay."""
    shutil.copytree(STORED / "work", "t.work")
    for name in theirs:
        file(f"t.work/{name}", "mine")
    cli("table", STORED / "pairs.tsv", "-o", "t")
    cli("table", STORED / "pairs.tsv", "-o", "fresh")
    assert Path("t").read_bytes() == Path("fresh").read_bytes()
    assert [(e.target, e.count) for e in aligncombo.load_table("t").lookup("car")] == [("auto", 2)]
    left = [path for path in Path("t.work").rglob("*") if path.is_file()]
    assert left == [Path("t.work", name) for name in theirs]
    assert Path("t.work").exists() == bool(theirs)


def test_a_work_folder_lends_nothing_to_other_pairs(file):
    shutil.copytree(STORED / "work", "t.work")
    cli("table", file("other.tsv", "a car\ta vehicle\t0-0 1-1\n"), "-o", "t")
    assert [entry.target for entry in aligncombo.load_table("t").lookup("car")] == ["vehicle"]


def test_a_table_with_a_users_rules():
    rules = cli("convert", STORED.with_name("v3") / "table.parquet", "-", "--format", "solr").out
    assert sorted(rules.splitlines()) == ["couch, sofa", "teh => the"]
