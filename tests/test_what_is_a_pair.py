"""Headers, labels and translations are no paraphrases, and a pair is no header."""

import json
from pathlib import Path

import pytest

import aligncombo
from aligncombo.formats.reading import Reading, read_records
from conftest import cli, fails

pytestmark = pytest.mark.filterwarnings("ignore:.*taken as a header")
QUESTIONS = [
    ("Where is the nearest ATM?", "atm_support"),
    ("Where is the closest ATM?", "atm_support"),
    ("My card has not arrived", "card_arrival"),
    ("My card has not come", "card_arrival"),
]
GROUPED = [(QUESTIONS[0][0], QUESTIONS[1][0]), (QUESTIONS[2][0], QUESTIONS[3][0])]
LABELLED = "".join(f"{text},{label}\n" for text, label in QUESTIONS)
TERMS = "ATM,cash machine\nPIN,secret code\ntv,television\n"
PHRASES = "car for hire,rental car of ours\npay the bill,settle up the account\n"
SENTENCES = "We bought a car.,We purchased a car.\nIt is very big.,It is very large.\n"


def pairs(path, **how):
    return [(r.source, r.target) for r in read_records([path], Reading(**how))]


@pytest.mark.parametrize(
    "content",
    [
        "text,category\n" + LABELLED,
        "text,label\n" + LABELLED,
        "Frage,Thema\n" + LABELLED,
        LABELLED,
        "row,candidate,area\n" + "".join(f"{k},{a},{b}\n" for k, (a, b) in enumerate(QUESTIONS, 7)),
        LABELLED.replace("_", " "),
        "utterance,intent\nWhere is an ATM?,cash\nMy card is late,delivery\n",
        "category,text\n" + "".join(f"{b.replace('_', ' ')},{a}\n" for a, b in QUESTIONS),
        "".join(f"q{k},{a},{b}\n" for k, (a, b) in enumerate(QUESTIONS)),
    ],
)
def test_labels_are_no_paraphrases(content, file):
    with fails("holds labels.*--input-format groups --columns"):
        cli("table", file("q.csv", content), "-o", "t.tsv", "--preset", "fast")


@pytest.mark.parametrize(
    ("header", "how"),
    [
        ("text,category\n", {"columns": "category,text"}),
        ("text,category\n", {"columns": "2,1"}),
        ("text,category\n", {"id_column": "category"}),
        ("text,group\n", {}),
        ("", {"columns": "2,1"}),
    ],
)
def test_groups_obey_the_chosen_columns(header, how, file):
    assert pairs(file("q.csv", header + LABELLED), format="groups", **how) == GROUPED


def test_groups_among_more_columns(file):
    rows = "".join(f"{k},web,{a},{b}\n" for k, (a, b) in enumerate(QUESTIONS))
    name = file("q.csv", "id,source,text,category\n" + rows)
    assert pairs(name, format="groups", columns="category,text") == GROUPED
    with fails("no header names the columns"):
        pairs(name, format="groups", columns="topic,text")


def test_chosen_columns_are_a_pair_whatever_they_hold(file):
    assert pairs(file("q.csv", LABELLED), columns="1,2") == QUESTIONS


@pytest.mark.parametrize("body", [TERMS, PHRASES, SENTENCES])
@pytest.mark.parametrize(
    "header",
    ["Abbreviation,Meaning", "acronym,expansion", "Short form,Long form", "Sigle,Signification"],
)
def test_no_header_becomes_a_pair(header, body, file):
    assert pairs(file("a.csv", f"{header}\n{body}")) == pairs(file("b.csv", body))


@pytest.mark.parametrize("body", [TERMS, PHRASES])
@pytest.mark.parametrize("first", ["sofa,couch", "Sofa,Couch", "big car,large car", "TV,Telly"])
def test_no_pair_becomes_a_header(first, body, file):
    assert pairs(file("a.csv", f"{first}\n{body}"))[0] == tuple(first.split(","))


def test_two_words_above_sentences_are_a_pair_with_a_notice(file):
    with pytest.warns(aligncombo.AligncomboWarning, match="as a pair.*--columns sofa,couch"):
        assert pairs(file("a.csv", "sofa,couch\n" + SENTENCES))[0] == ("sofa", "couch")


@pytest.mark.parametrize("space", ["", " ", "\u00a0"])
def test_a_space_after_the_comma(space, file):
    name = file("a.csv", f'sofa,{space}"couch, settee"\ncar,{space}auto\n')
    assert pairs(name) == [("sofa", "couch, settee"), ("car", "auto")]


@pytest.mark.parametrize("name", ["a.jsonl", "a.tsv", "a.csv", "a.xlsx", "a.parquet"])
def test_a_table_mixes_no_languages(name, file):
    bitext = file("in.tsv", "the red house\tla casa roja\nthe hotel\tel hotel\n")
    cli("align", bitext, "--lang", "en,es", "--aligners", "edit", "--no-validate", "-o", name)
    cli("convert", name, "b.jsonl")
    assert json.loads(Path("b.jsonl").read_text().splitlines()[0])["languages"] == "en,es"
    for path in (name, "b.jsonl"):
        with fails(r"a translation \(en,es\).*pivot"):
            cli("table", path, "-o", "t.tsv", "--preset", "fast", "--lang", "en")


def test_nor_does_one_from_results():
    pipeline = aligncombo.load(lang="en,es", aligners=["edit"], validate=False)
    with fails(r"a translation \(en,es\)"):
        aligncombo.build_table([pipeline.align("the hotel", "el hotel")], lang="en,fr")


@pytest.mark.parametrize("header", ["", "source,target\n"])
@pytest.mark.parametrize("wrapping", ["sep=,\n{}", "```csv\n{}```\n"])
def test_what_wraps_a_table_is_no_pair(wrapping, header, file):
    assert pairs(file("a.csv", wrapping.format(header + TERMS))) == pairs(file("b.csv", TERMS))


def test_a_glossary_with_remarks(file):
    glossary = "Abbreviation,Meaning,Remarks\n" + TERMS.replace("\n", ",checked\n")
    assert pairs(file("a.csv", glossary)) == pairs(file("b.csv", TERMS))


@pytest.mark.parametrize("first", ["// exported in May", "```jsonl"])
def test_a_remark_above_json_is_named(first, file):
    with fails("a.txt, line 1: not valid JSON"):
        cli("convert", file("a.txt", first + '\n{"source": "a", "target": "b"}\n'), "b.tsv")
