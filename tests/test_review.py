"""The review sheet asks about what matters most, says why, and learns from the marks."""

import csv
import itertools
import shutil
from pathlib import Path

import numpy as np
import pytest

import aligncombo
from aligncombo.tables.features import Evidence
from aligncombo.tables.refitting import refit
from conftest import ROOT, cli
from test_terms import linked

WORDS = ["".join(own) for own in itertools.product("bdgkmptz", "aiou", "lnrv", ["bek", "dum"])]
PAIRS = list(zip(WORDS[:128:2], WORDS[:127:-2], strict=True))
SHARED = [(f"{a} unit", f"{b} unit") for a, b in PAIRS[:30]]
SINGLE = PAIRS[30:60]


def sheet():
    with open("r.csv", encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def save(rows):
    with open("r.csv", "w", encoding="utf-8", newline="") as out:
        writer = csv.DictWriter(out, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def mark(accepted, rejected):
    marks = dict.fromkeys(accepted, "accept") | dict.fromkeys(rejected, "reject")
    save([row | {"mark": marks.get((row["source"], row["target"]), "")} for row in sheet()])


def scores(table):
    return {entry[:2]: entry.score for entry in table}


@pytest.fixture(scope="module")
def table():
    """Terms that share a word, and single words, which score much alike."""
    rows = [
        ([f"n{k}", *a.split()], [f"n{k}", *b.split()], [(0, 0), *inner(a)])
        for k, (a, b) in enumerate([*SHARED, *SINGLE])
    ]
    return aligncombo.build_table(rows)


def inner(phrase):
    return itertools.product(range(1, len(phrase.split()) + 1), repeat=2)


def test_what_is_frequent_new_and_uncertain_comes_first_and_says_why(file):
    rare, frequent = ("tolvering", "maskerade"), ("quorblex", "dravmoney")
    others = [("colour", "color"), ("buy", "purchase")]
    stays = [(word, word) for word in frequent] * 30
    aligncombo.build_table(linked([rare, *[frequent, *others] * 6, *stays])).save(
        "t.tsv", review="r.csv"
    )
    why = {row["source"]: row["why this score"] for row in sheet()}
    assert list(why)[:2] == ["dravmoney", "maskerade"]
    assert "seen in 6 independent groups" in why["dravmoney"].partition("Against")[0]
    assert "seen in few groups" in why["maskerade"].partition("Against")[2]
    assert "For: close in meaning" in why["buy"] and "fixed score" in why["color"]


def test_marks_move_the_entries_like_them(table, file, capsys):
    before = scores(table)
    table.save("t.parquet", review="r.csv")
    mark(SHARED[:20], SINGLE[:20])
    table.save("t.parquet", review="r.csv")
    assert "Refitted the score to 40 marks" in capsys.readouterr().err
    after = scores(aligncombo.load_table("t.parquet"))
    assert min(after[pair] for pair in SHARED[20:]) > 0.8 > max(after[p] for p in SINGLE[20:])
    assert max(before[pair] for pair in SHARED[20:]) < 0.8 and scores(table) == before
    shown = {(row["source"], row["target"]): row for row in sheet()}[SHARED[-1]]
    assert float(shown["score"]) == after[SHARED[-1]]
    assert "they share a word" in shown["why this score"].partition("Against")[0]
    first = Path("t.parquet").read_bytes()
    table.save("t.parquet", review="r.csv")
    assert Path("t.parquet").read_bytes() == first


@pytest.mark.parametrize(("accepted", "rejected"), [(8, 8), (25, 2)])
def test_too_few_marks_leave_the_score(accepted, rejected, table, file, capsys):
    table.save("t.parquet", review="r.csv")
    mark(SHARED[:accepted], SINGLE[:rejected])
    table.save("t.parquet", review="r.csv")
    assert f"{accepted} accepted, {rejected} rejected" in capsys.readouterr().err
    assert scores(aligncombo.load_table("t.parquet")).items() <= scores(table).items()


def test_marks_that_teach_nothing_leave_the_score():
    """Twins with opposite marks: whatever one teaches is wrong for the other."""
    facts = {"corpus": 100, "confidence": 1, "likeness": 0.8}
    hints = "listed names capitals framed context together known grown sibling fragment".split()
    entries = [Evidence("quorblex", "dravmoney", 1, facts | {hint: 1}) for hint in hints]
    found = refit(entries + entries[1:] + entries[:1], np.arange(20) < 10, "en")
    assert not found.changes and "does worse" in found.message


def test_a_released_sheet_keeps_its_own_column_named_why(file):
    stored = ROOT / "tests/stored/v1"
    shutil.copy(stored / "review.csv", "r.csv")
    save([row | {"why": f"about {row['source']}"} for row in sheet()])
    for _ in range(2):
        cli("convert", stored / "table.parquet", "t.tsv", "--review", "r.csv")
    found = {row["source"]: (row["mark"], row["why"], row["kind"], row["score"]) for row in sheet()}
    assert found == {
        "auto": ("", "about auto", "synonym", "0.853"),
        "left": ("reject", "about left", "contextual", "0.2942"),
    }
