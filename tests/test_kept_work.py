"""An older output, a person's marks and a live run's folder all outlast a slip."""

import csv
import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

import aligncombo
from aligncombo.storage.files import replacing
from conftest import cli, fails, program

GOLD = "my car\tmy auto\t0-0 1-1\na big dog\ta large dog\t0-0 1-1 2-2\n"
OLDER = "couch, sofa\n"
SAVED = {"id": "1", "source": ["my", "car"], "target": ["my", "auto"], "links": [[0, 0]]} | {
    "possible": [],
    "reviewed": True,
    "aligncombo_gold": 1,
}
FOR_ROWS = [
    "align {} -o {} --preset fast",
    "table {} -o {} --preset fast --format solr",
    "view {} -o {} --preset fast",
    "pivot {} -o {} --format tsv",
    "recognize {} -o {} --method init",
    "rank {} -o {}",
    "convert {} {} --format jsonl",
]
WRITERS = [
    *FOR_ROWS,
    "convert {} {} --format solr",
    "paraphrase {} -o {}",
    "pair {} -o {} --preset fast",
    "pair g.tsv {} -o {} --preset fast",
    "diff g.tsv {} -o {} --preset fast",
    "table g.tsv {} -o {} --format solr",
    "evaluate {} -o {} --preset fast",
]


def run(line, *paths):
    return cli(*line.format(*paths).split())


@pytest.mark.parametrize("content", ["", "\ufeff\r\n"])
@pytest.mark.parametrize("line", WRITERS)
def test_an_empty_input_replaces_nothing(line, content, file):
    file("g.tsv", GOLD)
    with fails("in is empty, so out is left as it is"):
        run(line, file("in", content), file("out", OLDER))
    assert Path("out").read_text() == OLDER


@pytest.mark.filterwarnings("ignore:.*not reviewed")
@pytest.mark.parametrize(
    "content", ["source,target\n", gzip.compress(b""), json.dumps(SAVED | {"reviewed": False})]
)
@pytest.mark.parametrize("line", [line for line in FOR_ROWS if not line.startswith("view")])
def test_nor_does_one_without_pairs(line, content, file):
    with fails("no pairs (in in|that are reviewed), so nothing is written"):
        run(line, file("in", content), file("out", OLDER))
    assert Path("out").read_text() == OLDER


@pytest.mark.parametrize("line", ["paraphrase {} -o {}", "pair {} -o {} --preset fast"])
def test_nor_one_without_sentences(line, file):
    with fails("no sentences in in.csv"):
        run(line, file("in.csv", "id,text\n"), file("out", OLDER))
    assert Path("out").read_text() == OLDER


def test_a_pipe_whose_first_command_failed(file):
    file("synonyms.txt", OLDER)
    ended = program("table", "-", "-o", "synonyms.txt", input="")
    assert ended.returncode == 2 and "synonyms.txt is left as it is" in ended.stderr
    assert Path("synonyms.txt").read_text() == OLDER
    assert program("table", "-", "-o", "new.solr", input="").returncode == 2
    assert os.listdir() == ["synonyms.txt"]
    file("out.jsonl", OLDER)
    assert program("convert", "-", "out.jsonl", input=GOLD).returncode == 0
    assert len(Path("out.jsonl").read_text().splitlines()) == 2


@pytest.mark.parametrize("reviewed", [True, False])
@pytest.mark.parametrize("line", [*WRITERS, "agreement g.tsv {} --settle {}"])
def test_no_output_replaces_the_editors_gold(line, reviewed, file):
    saved = json.dumps(SAVED | {"reviewed": reviewed}) + "\n"
    with fails("gold.jsonl is gold from the editor"):
        run(line, file("g.tsv", GOLD), file("gold.jsonl", saved))
    assert Path("gold.jsonl").read_text() == saved


@pytest.mark.parametrize("line", [FOR_ROWS[0], *FOR_ROWS[4:]])
def test_what_is_made_from_gold_may_be_made_again(line, file):
    run(line, file("gold.jsonl", json.dumps(SAVED)), "out.jsonl")
    first = Path("out.jsonl").read_text()
    run(line, "gold.jsonl", "out.jsonl")
    assert Path("out.jsonl").read_text() == first


def mark(sheet, how):
    if sheet.endswith(".csv"):
        header, first, *rest = csv.reader(Path(sheet).read_text("utf-8-sig").splitlines())
        first = ["reject", *first[1:]] if how == "mark" else [*first, "ask Zoë"]
        with open(sheet, "w", encoding="utf-16", newline="") as out:
            csv.writer(out, delimiter=";").writerows([["May"], header, first, *rest])
        return
    book = openpyxl.load_workbook(sheet)
    if how == "comment":
        book.active["B2"].comment = openpyxl.comments.Comment("ask", "me")
    elif how == "sheet":
        book.create_sheet("notes", 0)["A1"] = "mine"
    else:
        book.active["A2" if how == "mark" else "T2"] = "reject"
    book.save(sheet)


@pytest.mark.parametrize(
    ("sheet", "how"),
    [("r.csv", "mark"), ("r.csv", "note")]
    + [("r.xlsx", how) for how in ("mark", "note", "comment", "sheet")],
)
def test_no_output_replaces_a_marked_sheet(sheet, how, file):
    cli("table", file("g.tsv", GOLD), "-o", "t.tsv", "--review", sheet)
    unmarked = Path(sheet).read_bytes()
    cli("convert", "t.tsv", sheet)  # an unmarked one holds no work
    file(sheet, unmarked)
    mark(sheet, how)
    before = Path(sheet).read_bytes()
    for line in ("convert t.tsv {}", "table g.tsv -o {}", "align g.tsv -o {}"):
        with fails(f"{sheet} is a review sheet with marks or notes"):
            run(line, sheet)
    assert Path(sheet).read_bytes() == before


def test_an_empty_table_replaces_nothing(file):
    file("synonyms.txt", OLDER)
    with fails("no entries, so synonyms.txt is left"):
        aligncombo.build_table([]).save("synonyms.txt")
    for content in ("source\ttarget\tcount\n", gzip.compress(b"")):
        with fails("no entries, so synonyms.txt is left"):
            cli("convert", file("t.tsv", content), "synonyms.txt")
    assert Path("synonyms.txt").read_text() == OLDER


def test_python_replaces_no_handwork(file):
    table = aligncombo.build_table(file("g.tsv", GOLD))
    table.save("t.tsv", review="r.csv")
    mark("r.csv", "mark")
    with fails("r.csv is a review sheet"):
        table.save("r.csv")
    with fails("gold.jsonl is gold"):
        table.save(file("gold.jsonl", json.dumps(SAVED)))
    with fails("gold.jsonl is gold"):
        aligncombo.compare("g.tsv", ["g.tsv"], report="gold.jsonl")


WRITING = """
import sys
from aligncombo.storage.files import replacing
with replacing("big.txt") as fresh:
    fresh.write_text("half")
    print(flush=True)
    sys.stdin.read()
"""


def hidden():
    return sorted(path.name for path in Path().glob(".aligncombo-*"))


def write(name):
    with replacing(name) as fresh:
        fresh.write_text("whole")


def test_a_killed_runs_folder_is_cleared_and_a_live_ones_is_not(file):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITING], **pipes) as other:
        other.stdout.readline()
        (held,) = hidden()
        write("a.txt")
        assert Path(held, "new", "big.txt").read_text() == "half"
        other.kill()
    write("b.txt")
    assert sorted(os.listdir()) == ["a.txt", "b.txt"]


def test_a_folder_without_our_lock_goes_only_if_it_is_stale_and_holds_nothing_else(file):
    made = {"stale": "new", "fresh": "new", "model": "old", "mine": "notes"}
    for name, part in made.items():
        (inner := Path(f".aligncombo-{name}", part)).mkdir(parents=True)
        for path in [inner.parent] if name == "fresh" else [inner, inner.parent]:
            os.utime(path, (0, 0))
    write("a.txt")
    assert hidden() == [".aligncombo-fresh", ".aligncombo-mine", ".aligncombo-model"]
