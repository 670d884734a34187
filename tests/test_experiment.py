import csv
import json
import math
from pathlib import Path
from xml.etree import ElementTree

import pytest

import aligncombo
from aligncombo.lexicon.contexts import build_contexts, shipped_contexts
from conftest import alone, cli, loaded

HALVES = """
from aligncombo.sdk import Aligner, Candidate, Span, hookimpl

def maker(name, places):
    propose = lambda self, pair: [Candidate(Span(k, k + 1), Span(k, k + 1)) for k in places]
    return type(name, (Aligner,), {"name": name, "propose": propose})

@hookimpl
def aligncombo_aligners():
    return [maker("left_one", [0, 1]), maker("middle", [1, 2]), maker("wrong", [4])]
"""


def test_the_tables_for_aligners_whose_answers_are_known(file):
    for name in ("train", "test"):
        file(
            name,
            "".join(
                f"a{name}{k} b c d e\tv{name}{k} w x y z\t0-0 1-1 2-2 3-3\n" for k in range(20)
            ),
        )
    flags = (
        "--plugin",
        file("p.py", HALVES),
        "--aligners",
        "left_one,middle,wrong",
        "--features",
        "SRC,LEN",
    )
    cli("experiment", "train", "test", "-o", "out", *flags)
    found = json.loads(Path("out/results.json").read_text())
    scores = {
        s["name"]: (s["phrase"]["precision"], s["phrase"]["recall"]) for s in found["systems"]
    }
    assert scores == {
        "left_one": (100, 50),
        "middle": (100, 50),
        "wrong": (0, 0),
        "union": (75, 75),
        "validation": (100, 75),
    }
    assert found["complementarity"]["left_one"] == {"middle": 25, "wrong": 0, "all others": 25}
    assert found["curves"]["without SRC"][-1] == 75 < found["curves"]["without LEN"][-1]
    assert list(csv.reader(Path("out/table2.csv").read_text().splitlines()))[4][:4] == [
        "union",
        "75.00",
        "75.00",
        "75.00",
    ]
    assert r"left\_one & 100.00" in Path("out/table2.tex").read_text()
    assert ElementTree.parse("out/figure2.svg").getroot().tag.endswith("svg")
    assert "<svg" in Path("out/report.html").read_text()


def test_the_papers_experiment_agrees_with_evaluate(tmp_path):
    cli(
        "experiment",
        "sample-en",
        "sample-en",
        "-o",
        tmp_path,
        "--set",
        "edit.restarts=0",
        "--balance",
    )
    found = json.loads((tmp_path / "results.json").read_text())
    scores = {system["name"]: system["phrase"]["f1"] for system in found["systems"]}
    assert {"edit →P", "edit →R", "edit →F"} < scores.keys() and len(found["curves"]) == 10
    for name in ("pivot", "variant", "fusion"):
        assert scores[name] == aligncombo.evaluate("sample-en", alone(name), unit="spans").phrase.f1


def test_stats_on_a_pair_worked_out_by_hand(file):
    gold = file(
        "gold.tsv", "the cats sat on a mat today\tthe cat sat on a mat\t0-0 1-1 2-2 3-3 4-4 5-5\n"
    )
    assert json.loads(cli("stats", gold, "--json").out) == pytest.approx(
        {
            "pairs": 1,
            "tokens": 13,
            "unique_tokens": 8,
            "aligned_tokens": 100 * 2 / 3,
            "token_overlap": 100 * 10 / 13,
            "lemma_overlap": 100 * 6 / 7,
            "ter": 2 / 6,
            "bleu": math.prod([5 / 7, 3 / 6, 2 / 5, 1 / 4]) ** 0.25,
        }
    )


def test_context_vectors_from_a_users_text():
    text = [f"the {pet} chewed bones happily".split() for pet in ("zorp", "blick")] + [
        ["quux", "rates", "fell"]
    ]
    contexts = build_contexts(lambda: text * 5, "en")
    near, far, unknown = contexts.cosines(
        [(["the", "zorp"], [w]) for w in ("blick", "quux", "new")], "en"
    )
    assert (near, far, unknown) == pytest.approx((1, 0, -1), abs=0.05)


@pytest.mark.parametrize(
    ("lang", "words"), [("en", "car vehicle freedom"), ("fr", "voiture véhicule liberté")]
)
def test_shipped_context_vectors(lang, words):
    word, near, far = ([w] for w in words.split())
    cosines = shipped_contexts(lang).cosines([(word, near), (word, far)], lang)
    assert cosines[0] > cosines[1] + 0.3


def test_train_rebuilds_the_context_vectors(tmp_path):
    text = [("the zorp chewed bones", "the blick chewed bones")] * 3
    aligncombo.train(
        "sample-en", ["edit"], model="fast", features=["CTXT"], text=text, from_scratch=True
    ).save(tmp_path)
    assert (tmp_path / "features/CTXT/contexts.npz").exists()
    assert aligncombo.load(tmp_path).align("a zorp", "a zorp").links == [(0, 0), (1, 1)]


def test_another_language_runs_on_the_neutral_model_and_says_so():
    with pytest.warns(aligncombo.AligncomboWarning, match="language-neutral"):
        pipeline = loaded("fast", "de")
    assert (3, 3) in pipeline.align(
        "Er kaufte ein Auto in Bonn", "Er kaufte ein Fahrzeug in Bonn"
    ).links
