"""No command destroys a user's file."""

import csv
import inspect
import os
import shutil
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

import aligncombo
from aligncombo.cli.main import app
from aligncombo.cli.paths import Mark
from aligncombo.formats.tables.reading import read_table
from aligncombo.tables import building, review
from aligncombo.tables.work import WorkFolder
from conftest import ROOT, cli, fails, program

STORED = ROOT / "tests" / "stored" / "v1"
GOLD = "my car\tmy auto\t0-0 1-1\na big dog\ta large dog\t0-0 1-1 2-2\n"


def snapshot():
    return {str(p): p.is_file() and p.read_bytes() for p in Path().rglob("*")}


def pairs(path):
    return {entry[:2] for entry in read_table(path)}


@pytest.fixture
def folder(file, monkeypatch):
    for name in ("g.tsv", "h.tsv", "c.crp", "c.aln", "p.py"):
        file(name, GOLD)
    os.symlink("g.tsv", "soft.tsv")
    os.link("g.tsv", "hard.tsv")
    shutil.copytree(STORED / "alignment", "m")
    for name in ("bank/candidates.tsv", "bank/ref.tsv", "data/alignment/multimwa/mtref-dev.tsv"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        file(name, GOLD)
    monkeypatch.setenv("ALIGNCOMBO_DATA", "data")


REFUSED = {
    "would replace the input": [
        *(f"{c} g.tsv -o g.tsv" for c in ("align", "table", "view", "evaluate", "pivot")),
        *(f"{c} g.tsv -o g.tsv" for c in ("recognize", "paraphrase", "rank")),
        *(f"align g.tsv -o {name}" for name in ("soft.tsv", "hard.tsv", "new/../g.tsv")),
        *(
            f"table h.tsv -o g.tsv {option}g.tsv"
            for option in ("--sentences=", "--stopwords=", "--external=x=", "--set=pivot.table=")
        ),
        "pair g.tsv -o g.tsv",
        "pair g.tsv h.tsv -o h.tsv",
        "pair m bank -o bank/ref.tsv",
        "diff g.tsv h.tsv -o g.tsv",
        "diff g.tsv h.tsv -o h.tsv",
        "diff m bank -o bank/ref.tsv",
        "convert g.tsv soft.tsv",
        "convert g.tsv h.tsv g.tsv",
        "convert c.crp c.aln --format pharaoh",
        "align c.crp --input-format lines -o c.txt --format yawat",
        "align g.tsv --plugin p.py -o p.py",
        "align g.tsv --model m -o m/manifest.json",
        "align g.tsv --model m -o m/aligners/edit/costs.json",
        "align mtref-dev -o data/alignment/multimwa/mtref-dev.tsv",
        "evaluate g.tsv --report g.tsv",
        "evaluate h.tsv --system g.tsv -o g.tsv",
        "evaluate bank --task generation -o bank/ref.tsv",
        "evaluate bank/candidates.tsv --task generation -o bank/ref.tsv",
        "recognize g.tsv --encoder bank -o bank/ref.tsv",
        "paraphrase h.tsv --table g.tsv -o g.tsv",
        "table g.tsv -o t.parquet --review g.tsv",
        "train h.tsv -o new --dev g.tsv --plot g.tsv",
        "train h.tsv -o new --text g.tsv --plot g.tsv",
        "train m/aligners/edit/costs.json -o m",
    ],
    "would replace each other": [
        "evaluate g.tsv -o r.html --report ./r.html",
        "table g.tsv -o t.csv --review t.csv",
        "table g.tsv -o t.csv --work t.csv",
        "train g.tsv -o new --plot new",
        "train g.tsv -o new --plot new/manifest.json",
    ],
    "cannot be written": [
        "train g.tsv -o h.tsv/model",
        "experiment g.tsv g.tsv -o h.tsv",
        "table g.tsv -o t.csv --review h.tsv/r.csv",
        f"align g.tsv -o {'n' * 300}",
    ],
    "is a folder": ["view g.tsv -o bank"],
}


@pytest.mark.parametrize(
    ("line", "message"), [(line, message) for message in REFUSED for line in REFUSED[message]]
)
def test_a_refusal_changes_nothing(line, message, folder):
    before = snapshot()
    with fails(message):
        cli(*line.split())
    assert snapshot() == before


def test_a_redirected_input_is_known(folder, monkeypatch):
    with open("g.tsv") as stream, fails(r"the input \(standard input\)"):
        monkeypatch.setattr(sys, "stdin", stream)
        cli("align", "-", "-o", "g.tsv")


def test_every_option_that_names_a_file_is_marked():
    metavars = ("FILE", "DIR", "OUT", "INPUT", "GOLD", "TABLE", "SHEET", "FOLDER")
    for command in app.registered_commands:
        for name, parameter in inspect.signature(command.callback).parameters.items():
            option, *marks = parameter.annotation.__metadata__
            is_path = "Path" in str(parameter.annotation.__origin__)
            if is_path or (option.metavar or "").startswith(metavars):
                assert any(isinstance(mark, Mark) for mark in marks), (command.callback, name)


def test_an_experiment_replaces_no_strangers_file(folder, file):
    file("report.html", "mine")
    with fails("report.html exists and is not from an earlier experiment"):
        cli("experiment", "g.tsv", "h.tsv", "-o", ".")


def test_saving_a_model_touches_only_the_model(folder, file, fast):
    mine = [file(f"m/{name}", "mine") for name in ("card.md", "aligners/notes", "weights.npz")]
    os.symlink("nowhere", "m/link")
    inodes = [os.stat(path).st_ino for path in ["m", *mine]]
    fast.save("m")
    assert [os.stat(path).st_ino for path in ["m", *mine]] == inodes
    assert os.readlink("m/link") == "nowhere"
    pair = "she gave up", "she quit"
    assert aligncombo.load("m").align(*pair).links == fast.align(*pair).links


def test_a_model_is_trained_further_in_its_own_folder(file, fast):
    fast.save("m")
    before = Path("m/manifest.json").read_text()
    cli("train", "sample-en", "--model", "m", "-o", "m", "--folds", 2)
    assert Path("m/manifest.json").read_text() != before


@pytest.mark.parametrize("name", ["a.parquet", "a.moses", "a.tsv", "a.jsonl", "a.terp"])
def test_tables_merge_into_one_of_them(name, file):
    cli("table", file("g.tsv", GOLD), "-o", name)
    cli("table", file("h.tsv", "to buy\tto purchase\t0-0 1-1\n"), "-o", "b.parquet")
    both = pairs(name) | pairs("b.parquet")
    cli("convert", name, "b.parquet", name)
    assert pairs(name) == both and len(both) == 6


@pytest.mark.parametrize(
    ("content", "flags", "lost"),
    [
        ("source\ttarget\tcount\ncar\tauto\t1\n", ["--min-count", 9], "1 of its entries"),
        ("source\ttarget\tcount\ncar\tauto\t1\n", ["--format", "terp", "--keep", "all"], "field"),
        ("source\ttarget\tcount\tnote\ncar\tauto\t1\tmine\n", [], "its column 'note'"),
    ],
)
def test_a_merge_that_would_lose_something_is_refused(content, flags, lost, file):
    with fails(f"would lose .*{lost}"):
        cli("convert", file("a.tsv", content), STORED / "table.parquet", "a.tsv", *flags)
    assert Path("a.tsv").read_text() == content


def test_a_merge_keeps_comments(file):
    mine = "# mine\ncar, auto\n"
    cli("convert", file("a.solr", mine), STORED / "table.parquet", "a.solr")
    assert Path("a.solr").read_text().startswith(mine)


@pytest.mark.parametrize("work", [".", "build", "empty"])
def test_only_our_files_leave_a_work_folder(work, folder, file):
    for name in ("pairs", "done", "empty"):
        Path(name).mkdir()
    file("pairs/1-mine.tsv", GOLD)
    shutil.copytree("m", "model")
    before = snapshot()
    cli("table", "g.tsv", "-o", "build/t.parquet", "--work", work, "--preset", "fast")
    after = snapshot()
    assert after.pop("build/t.parquet") and after == before | {"build": False}


def test_a_second_run_is_refused(file):
    with WorkFolder(Path("w")):
        file("g.tsv", GOLD)
        before = snapshot()
        with fails("another run is using the work folder w"):
            cli("table", "g.tsv", "-o", "t.parquet", "--work", "w")
        assert snapshot() == before


def build(sheet):
    cli("table", "g.tsv", "-o", "t.tsv", "--review", sheet)


def cells():
    return list(csv.reader(Path("r.csv").read_text("utf-8-sig").splitlines()))


def save(rows):
    with open("r.csv", "w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows(rows)


@pytest.mark.parametrize("late", [False, True])
def test_a_sheet_saved_during_the_run(late, file, monkeypatch):
    file("g.tsv", GOLD)
    build("r.csv")
    header, *rows = cells()
    module, step = (review, "write_sheet") if late else (building, "score_corpus")
    go_on = getattr(module, step)

    def save_meanwhile(*arguments):
        save([header, *(["reject", *row[1:]] for row in rows)])
        go_on(*arguments)

    monkeypatch.setattr(module, step, save_meanwhile)
    if late:
        with fails("r.csv was saved just now"):
            build("r.csv")
    else:
        build("r.csv")
        assert not pairs("t.tsv")
    assert [row[0] for row in cells()] == ["mark", "reject", "reject"]


def test_repeated_columns_and_a_title_stay(file):
    file("g.tsv", GOLD)
    build("r.csv")
    header, first, second = cells()
    edited = [
        ["Checked in May"],
        [*header, "note", "note", "mark", "Status", "unused"],
        [*first, "one", "two", "reject", "done", ""],
        ["accept", *second[1:], "", "three", "", "", ""],
    ]
    save(edited)
    build("r.csv")
    edited[2][header.index("status")] = "left out: rejected in review"
    assert cells() == edited and len(pairs("t.tsv")) == 2
    save([*edited, [*first, "again"]])
    build("r.csv")
    assert cells()[2][len(header)] == "one; again"
    save([edited[1], ["accept", *edited[2][1:]]])
    with fails("row 2: .* another mark"):
        build("r.csv")


def test_comments_and_formulas_stay(file):
    file("g.tsv", GOLD)
    build("r.xlsx")
    book = openpyxl.load_workbook("r.xlsx")
    for place in ("B1", "E3", "A3"):
        book.active[place].comment = openpyxl.comments.Comment(f"ask about {place}", "me")
    book.active["A2"] = '=LOWER("NO")'
    book.save("r.xlsx")
    with fails("the formula in A2 has no saved value"):
        build("r.xlsx")
    book.save("unsaved.xlsx")
    with zipfile.ZipFile("unsaved.xlsx") as old, zipfile.ZipFile("r.xlsx", "w") as new:
        for name in old.namelist():  # as a spreadsheet program saves a formula
            text = old.read(name).replace(b'<c r="A2">', b'<c r="A2" t="str">')
            new.writestr(name, text.replace(b"</f>", b"</f><v>no</v>"))
    for _ in range(2):
        build("r.xlsx")
    sheet = openpyxl.load_workbook("r.xlsx").active
    assert {c.coordinate: c.comment.text for row in sheet for c in row if c.comment} == {
        "A2": 'Formula: =LOWER("NO")',
        **{place: f"ask about {place}" for place in ("B1", "E3", "A3")},
    }
    assert sheet["A2"].value == "reject"


@pytest.mark.parametrize("lxml", ["True", "False"])
def test_a_full_disk_under_a_workbook(lxml, file):
    resource = pytest.importorskip("resource")
    # Each example is short to store and long in XML, so only the workbook passes the limit.
    example = f'[["{"&" * 4000}", "b"]]'
    rows = (
        f'{{"source": "a{k}", "target": "b", "kind": "name", "examples": {example}}}\n'
        for k in range(200)
    )
    run = program(
        *("convert", file("t.jsonl", "".join(rows)), "out.tsv", "--review", "r.xlsx"),
        env={"OPENPYXL_LXML": lxml},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000,) * 2),
    )
    assert run.stderr.startswith("error: r.xlsx: cannot be written"), run.stderr
    assert run.stderr.count("\n") == 1 and set(snapshot()) == {"t.jsonl"}, run.stderr


def test_a_workbook_that_fails_at_the_last_step_stays_whole(file, monkeypatch):
    file("g.tsv", GOLD)
    build("r.xlsx")
    before = Path("r.xlsx").read_bytes()

    def no_room(path, data):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", no_room)
    with fails("r.xlsx: cannot be written: No space left"):
        build("r.xlsx")
    assert Path("r.xlsx").read_bytes() == before


def test_a_table_for_standard_output_makes_no_file(file):
    assert len(cli("table", file("g.tsv", GOLD), "-o", "-").rows) == 4
    assert set(snapshot()) == {"g.tsv"}
