"""How `annotate` joins its inputs and the gold: no work is dropped, and nothing is there twice."""

import json
import re
from pathlib import Path

import pytest

from conftest import cli
from editing import gold_row, rows
from serving import annotate_here, own_state  # noqa: F401

PAIRS = "she gave up\tshe quit\t0-0\nthe cat slept\tthe cat dozed\t0-0 1-1 2-2\n"


def quit_row(links, **more):
    return gold_row("1", "she gave up", "she quit", links, **more)


def listed(tab):
    return [(pair["id"], " ".join(pair["source"])) for pair in tab.pairs]


def versions(pair):
    return {name: work["links"] for name, work in pair["annotators"].items()}


def test_an_export_that_differs_is_asked_about_once(file, annotate):
    file("gold.jsonl", quit_row([[0, 0]]))
    new = gold_row("1", "a b", "x y", [[1, 1]])
    export = file("export.jsonl", quit_row([[0, 0], [1, 1]]) + new)
    for _ in range(2):  # until someone chooses, the gold keeps its own
        tab = annotate(export)
        assert versions(tab.pairs[0]) == {"gold.jsonl": [[0, 0]], export: [[0, 0], [1, 1]]}
        assert not tab.pairs[0]["work"]["reviewed"]
        saved = [(row["id"], row["links"], row["reviewed"]) for row in rows("gold.jsonl")]
        assert saved == [("1", [[0, 0]], True), ("1#2", [[1, 1]], True)]
    tab.edit(0, {"2-1": "sure"}, reviewed=True)
    tab.edit(1, {"0-0": "sure"})
    assert [pair["work"] for pair in annotate(export).pairs] == [
        {"links": [[0, 0], [2, 1]], "possible": [], "reviewed": True},
        {"links": [[0, 0], [1, 1]], "possible": [], "reviewed": True},
    ]


def test_two_exports_of_one_pair(file, annotate):
    tab = annotate(file("ann.jsonl", quit_row([[0, 0]])), file("bob.jsonl", quit_row([[1, 1]])))
    (pair,) = tab.pairs
    assert sorted(versions(pair).values()) == [[[0, 0]], [[1, 1]]]


def test_settling_into_one_annotators_gold_leaves_the_dispute_open(file, annotate):
    ann, bob = file("gold.jsonl", quit_row([[0, 0]])), file("bob.jsonl", quit_row([[1, 1]]))
    cli("agreement", ann, bob, "--settle", "merged.jsonl")
    (pair,) = annotate("merged.jsonl").pairs
    assert versions(pair)["bob"] == [[1, 1]] and not pair["work"]["reviewed"]


def test_settling_that_a_release_saved_resumes(file, annotate):
    ann, bob = file("ann.jsonl", quit_row([[0, 0]])), file("bob.jsonl", quit_row([[1, 1]]))
    cli("agreement", ann, bob, "--settle", "merged.jsonl")
    file("gold.jsonl", quit_row([[2, 1]], annotators=rows("merged.jsonl")[0]["annotators"]))
    (pair,) = annotate("merged.jsonl").pairs
    assert pair["work"] == {"links": [[2, 1]], "possible": [], "reviewed": True}


@pytest.mark.parametrize("first", ["gold.jsonl", "export.jsonl"])
def test_finished_pairs_are_listed_once(first, file, annotate):
    file(first, quit_row([[1, 1]]))
    tab = annotate(first, file("a.tsv", PAIRS))
    assert [text for _, text in listed(tab)] == ["she gave up", "the cat slept"]
    assert tab.pairs[0]["work"]["links"] == [[1, 1]]


def test_a_pair_that_the_input_repeats_stays_repeated(file, annotate):
    pairs = file("a.tsv", PAIRS * 2)
    annotate(pairs).edit(2, {}, reviewed=True)
    reviewed = [pair["work"]["reviewed"] for pair in annotate("gold.jsonl", pairs).pairs]
    assert reviewed == [False, False, True, False]


@pytest.mark.parametrize("name", ["gold.jsonl", "a.tsv"])
def test_a_corrected_word(name, file, annotate):
    tab = annotate(file("a.tsv", PAIRS))
    tab.edit(0, {}, reviewed=True)
    file(name, Path(name).read_text().replace("gave", "gives"))
    wanted = [("1", "she gives up" if name == "gold.jsonl" else "she gave up")]
    for own in tab, annotate("a.tsv"), annotate("gold.jsonl", "a.tsv"):
        assert listed(own) == [*wanted, ("2", "the cat slept")]
        assert own.pairs[0]["work"]["reviewed"]


def test_a_second_batch_has_ids_of_its_own(file, annotate):
    for batch in PAIRS, PAIRS.replace("quit", "left").replace("dozed", "napped"), "a\tb\t0-0\n":
        tab = annotate(file("a.tsv", batch))
        for place in range(batch.count("\n")):
            tab.edit(place, {}, reviewed=True)
    wanted = {"1": "quit", "2": "dozed", "1#2": "left", "2#2": "napped", "1#3": "b"}
    assert {row["id"]: row["target"][-1] for row in rows("gold.jsonl")} == wanted
    assert len(annotate("a.tsv").pairs) == 5


def test_ids_stay_apart_in_a_page_and_in_a_settlement(file):
    gold = file("gold.jsonl", gold_row("2", "a", "b", [[0, 0]]))
    cli("view", gold, file("a.tsv", PAIRS), "--edit", "-o", "a.html")
    pairs = json.loads(re.search('json">(.*?)</script>', Path("a.html").read_text())[1])["pairs"]
    assert [pair["id"] for pair in pairs] == ["2", "2#2", "3"]

    other = file("b.tsv", "she gave up\tshe quit\t0-0\nc\td\t0-0\n")
    cli("agreement", "a.tsv", other, "--settle", "merged.jsonl")
    assert [row["id"] for row in rows("merged.jsonl")] == ["1", "2", "2#2"]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "localhost:9000"])
def test_port_80_and_a_tunnels_port(host, file, annotate):
    tab = annotate(file("a.tsv", PAIRS))
    headers = {"Host": host, "Origin": f"http://{host}"}
    reply = tab.ask("/token/edits", "POST", json={"edits": [], "seen": 0}, headers=headers)
    assert reply.status_code == 200


def test_gold_that_was_emptied_by_hand(file, annotate):
    file("gold.jsonl", "\n")
    assert len(annotate(file("a.tsv", PAIRS)).pairs) == 2
