"""The review sheet asks about what matters most, and says why."""

import csv
import shutil
from pathlib import Path

import aligncombo
from conftest import ROOT, cli
from test_terms import linked


def sheet():
    with open("r.csv", encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def save(rows):
    with open("r.csv", "w", encoding="utf-8", newline="") as out:
        writer = csv.DictWriter(out, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def test_what_touches_most_texts_comes_first_and_says_why(file):
    rare, hopeless = ("flangewort", "zimmerplate"), ("quorblex", "dravmoney")
    stays = [(word, word) for word in (*hopeless * 3, "buy")] * 30
    rows = [*[rare, hopeless, ("colour", "color"), ("buy", "purchase")] * 6, ("colour", "color")]
    aligncombo.build_table(linked(rows + stays)).save("t.tsv", review="r.csv")
    touched = [(row["source"], row["groups touched"]) for row in sheet()]
    assert touched == [("buy", "36"), ("color", "7"), ("flangewort", "6"), ("dravmoney", "186")]
    why = {row["source"]: row["why this score"] for row in sheet()}
    assert "seen in 6 independent groups" in why["dravmoney"].partition("Against")[0]
    assert "close in meaning" in why["buy"].partition("Against")[0]
    assert "fixed score" in why["color"]


def test_a_one_way_rule_stays_one_way_when_the_sheet_is_the_table(file):
    rows = [("fee", "charge", "one way", 0.9), ("charge", "fee", "ambiguous", 0.4)]
    lines = ["source,target,kind,score", *(",".join(map(str, row)) for row in rows)]
    cli("convert", file("t.csv", "\n".join(lines)), "a.solr", "--review", "r.csv")
    cli("convert", "r.csv", "b.solr")
    assert Path("a.solr").read_text() == Path("b.solr").read_text() == "fee => fee, charge\n"
    assert sheet()[0]["status"].startswith("kept one way")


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
