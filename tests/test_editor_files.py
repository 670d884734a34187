"""The editor's files, with no browser: what `annotate` saves and refuses, and `agreement`."""

import json
import random
import socket
from pathlib import Path

import pytest

import aligncombo
from aligncombo.evaluation.gold import gold_records
from conftest import cli, fails
from editing import gold_row, rows
from serving import HOME, annotate_here, own_state  # noqa: F401

PAIRS = "she gave up\tshe quit\t0-0\nthe cat slept\tthe cat dozed\t0-0 1-1 2-2\n"


def test_only_its_own_page_is_answered(file, annotate):
    tab = annotate(file("a.tsv", PAIRS))
    edits = {"edits": [{"pair": 0, "marks": {}, "reviewed": True}], "seen": 0}
    for path, headers in (
        ("/edits", {}),
        ("/tokén/edits", {}),
        ("/token/edits", {"Host": "example.org:8000"}),
        ("/token/edits", {"Origin": "http://example.org"}),
        ("/token/edits", {"Origin": "http://127.0.0.1:8001"}),
        ("/token/edits", {"Origin": "null"}),
    ):
        refusal = tab.ask(path, "POST", json=edits, headers=headers)
        assert refusal.status_code == 403 and "token" not in refusal.text
    assert [tab.ask(path).status_code for path in ("/", "/token", "/a.tsv")] == [403, 308, 403]
    for path in "a.tsv", "gold.jsonl", "../a.tsv", "static/a.tsv":
        assert tab.ask(f"/token/{path}").status_code == 404
    for pair, marks in (2, {}), (-1, {}), (0, {"0-2": "sure"}), (0, {"0-0": "x"}), (0, {"a": None}):
        assert tab.edit(pair, marks).status_code in (400, 409)
    assert not Path("gold.jsonl").exists()
    assert tab.ask("/token/edits", "POST", json=edits, headers={"Origin": HOME}).status_code == 200


def test_it_resumes_and_keeps_every_row(file, annotate):
    saved = [
        gold_row("x", "no input", "has this", [[0, 0]], note="kept"),
        gold_row("9", "She does n't care .", "She is indifferent .", [[3, 2]], reviewed=False),
    ]
    file("gold.jsonl", "".join(saved))
    raw = file("a.tsv", "She gave up.\tShe quit.\nShe doesn't care.\tShe is indifferent.\n")
    tab = annotate(raw, "--preset", "fast")
    assert [(pair["id"], len(pair["work"]["links"])) for pair in tab.pairs] == [
        ("1", 4),
        ("9", 1),
        ("x", 1),
    ]
    tab.edit(0, {"0-0": None, "3-2": "possible"}, reviewed=True)
    first, *others = rows("gold.jsonl")
    assert (first["links"], first["possible"]) == ([[1, 1], [2, 1], [3, 2]], [[3, 2]])
    assert others == list(map(json.loads, saved[::-1]))
    assert len(annotate("gold.jsonl").pairs) == 3

    run = cli("convert", "gold.jsonl", "-", "--format", "pharaoh")
    assert run.out.splitlines() == ["1-1 2-1 3?2", "0-0"]
    assert "line 2: pairs that are not reviewed" in run.warnings[0]
    assert "2 pairs" in cli("evaluate", "gold.jsonl", "--preset", "fast").out


def test_the_file_is_the_truth(file, annotate, monkeypatch):
    tab = annotate(file("a.tsv", PAIRS))
    tab.edit(0, {}, reviewed=True)
    by_hand = gold_row("2", "the cat slept", "the cat dozed", [[2, 2]])
    file("gold.jsonl", by_hand)
    work = tab.edit(1, {"0-0": "sure"}).json["work"]
    assert not work["0"]["reviewed"] and work["1"]["links"] == [[0, 0], [2, 2]]
    assert [row["links"] for row in rows("gold.jsonl")] == [[[0, 0], [2, 2]]]

    file("gold.jsonl", by_hand + "<<<<<<< ours\n")
    assert "gold.jsonl, line 2: not valid JSON" in tab.edit(0, {}, reviewed=True).text
    assert Path("gold.jsonl").read_text().endswith("ours\n")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    file("gold.jsonl", by_hand)
    monkeypatch.setattr("os.fsync", full)
    assert "No space left" in tab.edit(0, {}, reviewed=True).text
    assert Path("gold.jsonl").read_text() == by_hand and not tab.pairs[0]["work"]["reviewed"]


def test_what_annotate_refuses(file):
    pairs = file("a.tsv", PAIRS)
    for content in PAIRS, '{"source": "a", "target": "b"}\n':
        with fails("other.jsonl, line 1.*will not save into this file"):
            cli("annotate", pairs, "-o", file("other.jsonl", content))
        assert Path("other.jsonl").read_text() == content
    with fails("end the name in .jsonl"):
        cli("annotate", pairs, "-o", "gold.tsv")
    with socket.create_server(("127.0.0.1", 0)) as taken, fails("is in use"):
        cli("annotate", pairs, "-o", "gold.jsonl", "--port", taken.getsockname()[1])


def test_an_unreviewed_or_newer_row_is_no_gold(file):
    row = {"source": "a", "target": "b", "links": [[0, 0]]}
    for more, message in (
        ({"reviewed": False}, "line 1.*gold needs links"),
        ({"aligncombo_gold": 2}, "line 1.*upgrade"),
    ):
        with fails(message):
            gold_records(file("gold.jsonl", json.dumps(row | more)))
    with pytest.warns(aligncombo.AligncomboWarning), fails("the gold has no pairs"):
        gold_records(file("gold.jsonl", gold_row("1", "a", "b", [], reviewed=False)))


def test_two_annotators(file):
    first = file("a.tsv", "a b\tx y\t0-0 1-1\nonly here\tand there\t0-0\n")
    run = cli("agreement", first, file("b.tsv", "a b\tx y\t0-0\n"), "--json")
    assert json.loads(run.out)["phrase"]["f1"] == pytest.approx(200 / 3)
    assert "the 1 in both" in run.warnings[0]


@pytest.mark.parametrize("seed", range(3))
def test_agreement_does_not_depend_on_the_order(seed, file):
    chance = random.Random(seed)
    for name in "a.tsv", "b.tsv":
        lines = []
        for _ in range(chance.randrange(8, 14)):  # with repeated pairs, and in another order
            links = (f"{i}{chance.choice('-p')}{chance.randrange(3)}" for i in range(3))
            lines.append(f"a b {chance.randrange(4)}\tx y z\t{' '.join(links)}\n")
        file(name, "".join(lines))
    one_way = cli("agreement", "a.tsv", "b.tsv", "--json", "--settle", "ab.jsonl").out
    assert one_way == cli("agreement", "b.tsv", "a.tsv", "--json", "--settle", "ba.jsonl").out
    assert 0 < json.loads(one_way)["link"]["f1"] < 100 and rows("ab.jsonl") == rows("ba.jsonl")


@pytest.mark.parametrize("links", [[], [(0, 0)], [(0, 0), (1, 1)]])
def test_identical_files_agree_in_full(links):
    gold = [("a b", "a y", links), ("a b", "a y", [])]
    score = aligncombo.agreement(gold, gold)
    for measure in score.phrase, score.link, score.link_macro, score.link_non_identical:
        assert (measure.f1, measure.interval) == (100, (100, 100))
    assert score.aer == 0


def test_disagreements_go_to_annotate(file, annotate):
    ann, bob = file("ann.tsv", PAIRS), file("bob.tsv", PAIRS.replace("2-2", "2p2 2-1"))
    cli("agreement", ann, bob, "--settle", "merged.jsonl")
    tab = annotate("merged.jsonl")
    assert tab.pairs[1]["annotators"]["bob"]["links"] == [[0, 0], [1, 1], [2, 1], [2, 2]]
    assert [(row["reviewed"], row["possible"]) for row in rows("gold.jsonl")] == [
        (True, []),
        (False, [[2, 2]]),
    ]
