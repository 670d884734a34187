"""`table` on a pile of texts, and on plain documents."""

import csv
import json
import random
from pathlib import Path

import pytest

import aligncombo
from aligncombo.core.records import Record
from aligncombo.formats.reading import Reading
from aligncombo.runtime.workers import Workers
from aligncombo.tables.raw import read_raw
from aligncombo.tables.teaching import Teacher
from conftest import cli, fails
from sample_documents import docx, paragraph

FRAMES = (
    "why is there a {} on my cash withdrawal",
    "what is this extra {} in my statement",
    "is there a {} for a transfer abroad",
    "can you refund the {} for my new card",
)
ROWS = [(frame.format(word), "costs") for frame in FRAMES for word in ("fee", "charge")]
QUERIES = [text for text, _ in ROWS]
ABSTRACT = (
    "Serum levels of interleukin-6 (IL-6) rose with the body mass index (BMI). "
    "An electroencephalogram (EEG) was taken in Paris (France)."
)


def chosen(rows, **options):
    records = [Record("", text, text, label=label) for text, label in rows]
    taught = Teacher("en", False, Workers(1, None), **options).choose(records)
    return [(pair.source, pair.target) for pair in taught.pairs], taught


def groups(table, source, target):
    return next(entry.groups for entry in table.lookup(source) if entry.target == target)


@pytest.fixture
def pile(file):
    with open("pile.csv", "w", newline="") as out:
        csv.writer(out).writerows([("text", "intent"), *ROWS])
    return "pile.csv"


def test_rows_with_one_label_are_independent_evidence(pile):
    cli("table", pile, "--columns", "text", "--label", "intent", "--preset", "fast", "-o", "t.tsv")
    assert groups(aligncombo.load_table("t.tsv"), "fee", "charge") == len(FRAMES)
    rows = [{"text": text, "intent": label} for text, label in ROWS]
    aligncombo.build_table(rows, "fast", column="text", label="intent").save("python.tsv")
    assert Path("python.tsv").read_bytes() == Path("t.tsv").read_bytes()


def test_a_list_of_texts(fast):
    assert groups(aligncombo.build_table(QUERIES, fast), "fee", "charge") == len(FRAMES)


def test_each_way_to_save_a_pile_gives_its_texts(pile, file):
    file("lines.txt", "\n".join(QUERIES))
    file("one.csv", "\n".join(["query", *QUERIES]))
    file("log.jsonl", "\n".join(json.dumps({"q": text}) for text in QUERIES))
    for name, column in (pile, "1"), ("lines.txt", None), ("one.csv", None), ("log.jsonl", "q"):
        found = read_raw([name], Reading(columns=column), None, False)
        assert [record.source for record in found] == QUERIES


def test_near_copies_and_other_labels_are_not_paired():
    rows = [
        ("my card was declined today", "a"),
        ("My card was declined today!", "a"),
        ("my card was declined", "a"),
        ("my card was rejected today", "b"),
    ]
    with fails("nothing to learn from 3 raw texts.*no two with one label"):
        chosen(rows)
    pairs, _ = chosen((text, None) for text, _ in rows)
    assert pairs and all("rejected" in first + second for first, second in pairs)


def test_a_large_label_is_capped_and_a_small_one_is_heard():
    draw = random.Random(0)
    words = sorted({"".join(draw.choices("bcdfgklmnp", k=5)) for _ in range(400)})
    rows = [(f"where is the order of my {word}", "large") for word in words] + ROWS[:2]
    pairs, taught = chosen(rows, max_pairs=100)
    assert len(pairs) == 100 and set(QUERIES[:2]) in map(set, pairs)
    assert f"{len(rows) - 100}  texts were not compared" in taught.describe()
    assert chosen(reversed(rows), max_pairs=100)[0] == pairs


def test_a_folder_gives_the_abbreviations_that_it_defines(file):
    Path("docs").mkdir()
    file("docs/a.txt", ABSTRACT)
    file(
        "docs/b.md", "# Scans\n\nWe use *magnetic resonance imaging* (MRI).\n\n    a bad code (ABC)"
    )
    Path("docs/c.docx").write_bytes(docx(paragraph("Sign the service level agreement (SLA).")))
    Path("docs/logo.png").write_bytes(b"\x89PNG")
    run = cli("table", "docs", "--preset", "fast", "-o", "t.tsv")
    found = {e.source: e.target for e in aligncombo.load_table("t.tsv") if len(e.source) < 5}
    assert found == {
        "il-6": "interleukin-6",
        "bmi": "body mass index",
        "eeg": "electroencephalogram",
        "mri": "magnetic resonance imaging",
        "sla": "service level agreement",
    }
    assert "logo.png is left out" in run.warnings[0]
    with fails("would replace the input"):
        cli("table", "docs", "-o", "docs/a.txt", "--format", "solr")


def test_one_wrapped_document(file, fast):
    file("a.txt", ABSTRACT.replace("mass ", "mass\n").replace("in Paris", "in\nParis"))
    assert groups(aligncombo.build_table("a.txt", fast), "bmi", "body mass index") == 1


def test_mistakes_are_named(pile, file):
    def table(*arguments):
        cli("table", *arguments, "--preset", "fast", "-o", "t.tsv")

    with fails("no header names the columns 'text,topic'"):
        table(pile, "--columns", "text", "--label", "topic")
    with fails("--label text must be a column beside"):
        table(pile, "--columns", "text", "--label", "text")
    with fails("--columns text --label intent"):
        table(pile)
    with fails("--max-pairs has no effect on sentence pairs"):
        table(pile, "--columns", "1,2", "--max-pairs", 5)
    Path("docs").mkdir()
    with fails("no texts in docs"):
        table("docs")
    file("docs/scan.pdf", "not one")
    with fails("scan.pdf.*--on-error skip"):
        table("docs")


def test_initials_that_match_by_chance_are_no_abbreviation(fast):
    texts = "the ATM kept my new card", "my new card left the account this morning"
    table = aligncombo.build_table([*texts, *QUERIES], fast)
    assert "account this morning" not in [entry.target for entry in table.lookup("atm")]
