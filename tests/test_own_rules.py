"""A convert or a merge keeps each rule that a person wrote or marked, and what it means."""

import csv
import json
import os
import pickle
from pathlib import Path

import openpyxl
import pytest

import aligncombo
from aligncombo.formats.tables.reading import read_table
from conftest import cli, fails, need
from test_consumers import java

pytestmark = pytest.mark.usefixtures("file")
MINE = """\
# Typos
teh => the
i-pod, i pod => ipod
colour, color => color

# Shop
€, eur
sofa, couch, settee
high-risk, high risk
atm, cash machine
laptop => laptop, notebook
1\\,000, thousand
"""
QUERIES = "teh|the|i-pod|i pod|ipod|colour|color|€|eur|sofa|settee|high-risk|atm|cash machine"
QUERIES += "|laptop|notebook|1,000"
OURS = [
    ("atm", "cash machine", "contextual", 0.2),
    ("notebook", "laptop", "contextual", 0.3),
    ("big", "large", "synonym", 0.9),
    ("it 's", "it is", "contextual", 0.4),
]


@pytest.fixture
def mine(file):
    return file("mine.solr", MINE)


def ours(rows=OURS):
    with open("ours.jsonl", "w") as out:
        for first, second, kind, score in rows:
            for source, target in ((first, second), (second, first)):
                facts = {"kind": kind, "score": score, "count": 1, "groups": 1}
                print(json.dumps({"source": source, "target": target} | facts), file=out)
    return "ours.jsonl"


def text(path):
    return Path(path).read_text("utf-8")


def pairs(path):
    return {entry[:2] for entry in read_table(path)}


def both_ways(*sides):
    return {*sides, *(side[::-1] for side in sides)}


def mark(path, **marks):
    book = openpyxl.load_workbook(path)
    for row in book.active.iter_rows(min_row=2):
        row[0].value = marks.get(row[1].value.replace(" 's", ""))
    book.save(path)


@pytest.mark.parametrize("flags", [(), ("--review", "r.csv"), ("--min-groups", 2)])
def test_a_synonyms_file_stays_as_it_stood(mine, flags):
    cli("convert", mine, "out.solr", *flags)
    assert text("out.solr") == MINE
    cli("convert", ours(), mine, "merged.solr", *flags)
    assert text("merged.solr") == MINE + ("" if 2 in flags else "big, large\n")


def test_the_same_from_python(mine):
    merged = aligncombo.load_table(mine).merge(aligncombo.load_table(ours()))
    pickle.loads(pickle.dumps(merged.filter(lambda entry: True))).save("out.solr", review="r.csv")
    assert text("out.solr") == MINE + "big, large\n"


def test_merging_into_the_file_itself_twice(mine, file):
    for _ in range(2):
        cli("convert", mine, file("copy.solr", MINE), ours(), mine)
        assert text(mine) == MINE + "big, large\n"


def test_comments_that_the_format_cannot_hold_stop_a_merge_in_place(mine):
    with fails("would lose its comments"):
        cli("convert", mine, ours(), mine, "--format", "jsonl")


def test_lucene_finds_the_same_after_any_way_round(mine, file):
    strong = ours([*OURS, ("teh", "tea", "synonym", 0.9)])
    ways = ["t.parquet", "t.csv", "t.xlsx", "t.jsonl", "t.elasticsearch.json", "t.solr"]
    for way in ways:
        cli("convert", mine, strong, way)
        cli("convert", way, f"{way}.solr")
    cli("convert", mine, "other.solr", "--review", "r.xlsx")
    cli("convert", "r.xlsx", "sheet.solr")
    jars = [str(jar) for jar in Path("/usr/share/java").glob("lucene-*-8*.jar")]
    need(jars, "needs Debian's liblucene8-java")
    program = Path(__file__).parent / "java/ExpandQueries.java"
    queries = file("queries", QUERIES.replace("|", "\n"))
    files = mine, "sheet.solr", *(f"{way}.solr" for way in ways)
    before, *after = java(
        "-cp", os.pathsep.join(jars), program, queries, *files
    ).stdout.splitlines()
    assert before.startswith("the;the;ipod;ipod;ipod;color;color;")
    assert after == [before] * 7


@pytest.mark.parametrize("name", ["meilisearch", "typesense"])
def test_an_engine_with_no_replacements_gets_every_pair_and_a_warning(name, mine):
    run = cli("convert", mine, ours(), f"x.{name}.json")
    assert pairs(f"x.{name}.json") == pairs(mine) | both_ways(("big", "large"))
    assert "cannot replace a term" in run.warnings[0] and "'€'" in run.warnings[1]


def test_a_groups_id_and_settings_stay(file):
    rule = {"id": "seats", "locale": "en", "synonyms": ["sofa", "couch", "settee"]}
    path = file("x.typesense.json", json.dumps({"items": [rule]}))
    cli("convert", path, ours(), path)
    assert json.loads(text(path))["items"][0] == rule


def test_no_two_rules_share_an_id(file):
    rules = file("a.solr", "big => large\n")
    cli("convert", rules, ours(), "x.elasticsearch.json")
    found = json.loads(text("x.elasticsearch.json"))["synonyms_set"]
    assert [rule["synonyms"] for rule in found] == ["big => large", "large => large, big"]
    assert found[0]["id"] != found[1]["id"]


def test_a_rules_file_keeps_its_comments_and_scores(file):
    rules = file("my.rules", "# Banks\nbuy -> purchase\n\natm = cash machine\t0.95\n")
    cli("convert", rules, ours(), "out.solr", "--review", "r.csv")
    assert text("out.solr") == "# Banks\nbuy => buy, purchase\n\natm, cash machine\nbig, large\n"


def test_a_rejected_pair_leaves_the_rest_of_its_group(file):
    group = file("a.solr", "sofa, couch, bed\n")
    cli("convert", group, "out.solr", "--review", "r.xlsx")
    mark("r.xlsx", bed="reject")
    cli("convert", group, "out.solr", "--review", "r.xlsx")
    assert text("out.solr") == "couch, sofa\n"


def test_a_marked_sheet_as_the_input():
    table = ours([*OURS, ("car", "auto", "synonym", 0.9)])
    cli("convert", table, "out.solr", "--review", "r.xlsx")
    mark("r.xlsx", big="reject", it="accept", atm="VRAI")
    expected = "atm, cash machine\nauto, car\nit's, it is\n"
    for inputs in (["r.xlsx"], [table, "r.xlsx"]):
        cli("convert", *inputs, "out.solr")
        assert text("out.solr") == expected
    with pytest.warns(match="1 rows were left out: rejected in review"):
        sheet = aligncombo.load_table("r.xlsx")
    assert not sheet.lookup("big")
    aligncombo.load_table(table).merge(sheet).save("python.solr")
    assert text("python.solr") == expected


def test_a_review_behind_a_sheet_of_notes():
    cli("convert", ours(), "out.solr", "--review", "r.xlsx")
    mark("r.xlsx", big="reject", atm="accept")
    book = openpyxl.load_workbook("r.xlsx")
    book.create_sheet("Notes", 0).append(["Checked by", "Ann"])
    book.save("r.xlsx")
    cli("convert", "r.xlsx", "out.solr")
    assert text("out.solr") == "atm, cash machine\n"


@pytest.mark.parametrize(
    ("change", "message"), [({"source": "05-May"}, "--review"), ({"mark": "hm"}, "unclear")]
)
def test_a_sheet_that_cannot_be_trusted_is_refused(change, message):
    cli("convert", ours(), "out.solr", "--review", "r.csv")
    row = next(csv.DictReader(Path("r.csv").read_text("utf-8-sig").splitlines())) | change
    with open("r.csv", "w", newline="") as out:
        csv.writer(out).writerows([row, row.values()])
    with fails(f"r.csv, line 2: .*{message}"):
        cli("convert", "r.csv", "out.solr")


def test_a_sheet_that_lost_a_column_is_no_list_of_terms(file):
    with fails("line 1: a review sheet needs its columns source and target"):
        cli("convert", file("r.csv", "mark,source,kind,key v1\nreject,a,name,k1\n"), "out.solr")


def test_a_new_sheet_is_announced(capsys):
    for name in ("review.xlsx", "review.xlsx", "reveiw.xlsx"):
        cli("convert", ours(), "out.solr", "--review", name)
    said = capsys.readouterr().err
    assert said.count("review.xlsx did not exist") == 1
    assert "reveiw.xlsx did not exist, so it is a new review sheet" in said
    assert "If you meant review.xlsx" in said


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "Abbreviation,Meaning\nblk,black\n", "blk => blk, black"),
        ("a.txt", "Abbreviation,Meaning\nblk,black\n", "# Abbreviation,Meaning\nblk,black"),
        ("a.csv", "Our list,\n\nShort form,Long form,Note\nblk,black,new\n", "blk => blk, black"),
        ("a.tsv", "Sigle\tSignification\nkg\tkilo\n", "kg => kg, kilo"),
        ("a.csv", 'Term,Synonyms\nsofa,"couch, settee"\n', "sofa => sofa, couch, settee"),
        ("a.csv", 'sofa,"couch, settee"\n', "sofa => sofa, couch, settee"),
        ("a.txt", 'sofa,"couch, settee"\n', "sofa,couch, settee"),
        ("a.csv", 'ENT,"ear, nose and throat"\n', "ENT => ENT, ear\\, nose and throat"),
        ("a.csv", 'source,target\nDC,"Washington, DC"\n', "DC => DC, Washington\\, DC"),
        ("a.txt", "sofa,\xa0couch\n", "sofa, couch"),
        ("a.csv", "sofa,\xa0couch\n", "sofa => sofa, couch"),
        ("a.csv", "sofa;couch\ntv;telly;box\n", "sofa, couch\ntv, telly, box"),
        ("a.csv", "Id,Synonyms,Term\n1,couch;settee,sofa\n", "sofa => sofa, couch, settee"),
        ("a.csv", "sep=,\nsofa,couch\n", "sofa => sofa, couch"),
        ("a.csv", "our list,\nsofa,couch\n", "sofa => sofa, couch"),
        ("a.csv", "Original,Rewritten\nsofa,couch\n", "sofa => sofa, couch"),
        ("a.csv", "word,term\n", "word => word, term"),
        (
            "a.csv",
            "sofa,couch\natm,automatic teller machine\npc,personal desk computer\n",
            "sofa => sofa, couch\natm => atm, automatic teller machine\n"
            "pc => pc, personal desk computer",
        ),
    ],
)
def test_a_list_of_terms(name, content, expected, file):
    cli("convert", file(name, content), "out.solr")
    assert text("out.solr") == expected + "\n"
