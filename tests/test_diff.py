"""`diff`: its records, its terminal view and its page."""

import csv
import random
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import duckdb
import openpyxl
import pytest

import aligncombo
from aligncombo.alignment.sentence_matching.matching import Match, select
from aligncombo.documents.comparing import Comparison
from aligncombo.documents.diff_order import reading_order
from aligncombo.documents.splitting import Document, Sentence
from browsers import HOSTILE
from conftest import ROOT, cli, command, fails, need, program

FAST = "--preset", "fast"
KEPT = [
    "Store the bottle below room temperature.",
    "The tablets are white and round.",
    "Each box holds a leaflet.",
    "The maker is named on the label.",
    "Return unused tablets to a pharmacy.",
]
MOVED, GONE, NEW = "Ask your doctor first.", "Parking costs nothing.", "Visit our website today!"
OLD = [MOVED, "Take 10 mg with water every morning.", *KEPT, GONE, "The colour of the cap is red."]
REVISED = ["Take 10 g with water every morning.", *KEPT, "The color of the cap is red.", MOVED, NEW]


@pytest.fixture
def leaflets(file):
    return file("old.txt", " ".join(OLD)), file("new.txt", "\n\n".join(REVISED)), *FAST


def test_each_status_with_its_keys(leaflets):
    rows = cli("diff", *leaflets).rows
    assert [(row["status"], row["moved"]) for row in rows] == [
        ("changed", False),
        *[("same", False)] * 5,
        ("removed", False),
        ("reworded", False),
        ("same", True),
        ("added", False),
    ]
    for side, name in (("source", "old.txt"), ("target", "new.txt")):
        for row in rows:
            chars = row[f"{side}_chars"]
            assert row[side] == (chars and Path(name).read_text()[slice(*chars)])
            assert (row[f"{side}_places"] is None) == (row[side] is None)
    assert [(e["source_text"], e["target_text"]) for e in rows[7]["edits"]] == [("colour", "color")]
    found = aligncombo.diff("old.txt", "new.txt", preset="fast")
    assert [own.status for own in found] == [row["status"] for row in rows]
    assert isinstance(found[0].edits[0], aligncombo.Edit)


@pytest.mark.parametrize("seed", range(20))
def test_every_sentence_comes_once_and_in_order(seed):
    chance = random.Random(seed)
    document = Document("", [Sentence("x", (0, 1), 0)] * 12)
    size = chance.randrange(13)
    places = zip(chance.sample(range(12), size), chance.sample(range(12), size), strict=True)
    matches = select({}, [Match(range(i, i + 1), range(j, j + 1), 1) for i, j in places], 0)
    order = reading_order(Comparison(document, document, matches))
    assert [j for own in order for j in own.target] == list(range(12))
    assert sorted(i for own in order for i in own.source) == list(range(12))
    stayed = [i for own in order if not own.moved for i in own.source]
    assert stayed == sorted(stayed)


def test_wrapping_is_no_change():
    old = "The tenant pays the rent on the first day\nof each month.  Keys are in the box."
    assert {own.status for own in aligncombo.diff(old, " ".join(old.split()))} == {"same"}


@pytest.mark.parametrize(
    "new",
    [
        "Then, the old man's dog walked home (slowly) after dinner.",
        "The dog walked home after a long dinner",
        "After dinner the old man's dog walked home.",
        "The old man's cat ran home; it was late after dinner!",
    ],
)
def test_both_texts_can_be_read_from_the_word_diff(new, file):
    old = "The old man's dog walked home after dinner."
    out = cli("diff", file("a", old), file("b", new), *FAST, "--format", "text").out
    lines = [line[2:] for line in out.splitlines() if line[:2] in ("! ", "~ ", "→ ")]
    before = re.sub(r"\{\+.*?\+\}|\[-|-\]", "", lines[0])
    after = re.sub(r"\[-.*?-\]|\{\+|\+\}", "", lines[-1])
    assert [text.replace(" ", "") for text in (before, after)] == [
        text.replace(" ", "") for text in (old, new)
    ]


def test_the_terminal_view(leaflets, monkeypatch):
    plain = cli("diff", *leaflets, "--format", "text").out
    assert "~ The [-colour-]{+color+} of the cap is red." in plain and "\x1b" not in plain
    assert "… 5 unchanged sentences" in plain and KEPT[2] not in plain
    assert plain.endswith("1 changed, 1 added, 1 removed, 1 reworded, 6 same, 1 moved\n")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    coloured = cli("diff", *leaflets, "--format", "text").out
    assert "[-" not in coloured and "\x1b[32mcolor" in coloured and "\x1b[1;7;32m" in coloured


def test_sheets(file):
    both = file("a", "\n".join(["=1+1", *OLD])), file("b", "\n".join(REVISED))
    for name in ("d.csv", "d.xlsx", "d.parquet"):
        cli("diff", *both, *FAST, "--split", "lines", "-o", name)
    rows = list(csv.DictReader(Path("d.csv").read_text("utf-8").splitlines()))
    assert (rows[0]["source"], rows[0]["target"], rows[0]["status"]) == (" =1+1", "", "removed")
    assert rows[8]["edits"].endswith("[-colour-]{+color+}")
    assert openpyxl.load_workbook("d.xlsx").active.max_row == len(rows) + 1
    stored = duckdb.sql("SELECT status, edits[1].target_text FROM 'd.parquet'").fetchall()
    assert stored[8] == ("reworded", "color")


def test_folders_with_files_that_only_one_has(file):
    for name, text in {"a/x": OLD[1], "b/x": REVISED[0], "a/y": GONE, "b/z": NEW}.items():
        Path(name).parent.mkdir(exist_ok=True)
        file(name, text)
    run = cli("diff", "a", "b", *FAST)
    found = [(row["id"], row["document"], row["status"]) for row in run.rows]
    assert found == [("1", "x", "changed"), ("2", "y", "removed"), ("3", "z", "added")]
    assert len(run.warnings) == 2


def test_a_sentence_past_the_limit_is_never_called_reworded(file):
    words = " ".join(f"w{k}" for k in range(2001))
    both = file("a", f"{words} end"), file("b", f"{words} stop"), *FAST
    with fails("a, sentence 1.*limit of 2,000"):
        cli("diff", *both)
    assert [row["status"] for row in cli("diff", *both, "--on-error", "skip").rows] == ["changed"]


def test_the_exit_status(file):
    old, flags = file("a", " ".join([*KEPT, OLD[-1]])), (*FAST, "--exit-code")
    reworded = file("b", " ".join([REVISED[-3], *KEPT]))
    assert program("diff", old, reworded, *flags).returncode == 0
    assert program("diff", old, file("c", " ".join(KEPT)), *flags).returncode == 1
    assert program("diff", old, "missing.txt", *flags).returncode == 2


def test_as_git_difftool(file):
    need(shutil.which("git"), "needs git")
    manual = (ROOT / "docs/changes.md").read_text("utf-8")
    setting, use = map(shlex.split, re.findall(r"^git .*", manual, re.M))
    setting[-1] = setting[-1].replace("aligncombo diff", shlex.join(command("diff", *FAST)))
    commit = "git -c user.name=a -c user.email=a@example.org commit -qm terms".split()
    subprocess.run(["git", "init", "-q"], check=True)
    for text in (f"# Terms\n\n{KEPT[0]} {GONE}", f"# Terms\n\n*{KEPT[0]}*"):
        subprocess.run(["git", "add", file("terms.md", text)], check=True)
        subprocess.run(commit, check=True)
    subprocess.run(setting, check=True)
    for line in (use, [*use[:2], "--dir-diff", *use[2:]]):
        shown = subprocess.run(line, check=True, capture_output=True, text=True).stdout
        assert f"- {GONE}" in shown and "0 changed, 0 added, 1 removed" in shown


def test_the_page_filters_and_steps(leaflets, visit):
    cli("diff", *leaflets, "-o", "diff.html")
    page = visit("diff.html")

    def shown():
        return [row.get_attribute("id") for row in page.locator(".row:visible").all()]

    assert shown() == ["was9", "d1", "d2", "d6", "d7", "d8", "d9", "d10"]
    for key in "nnnp":
        page.keyboard.press(key)
    assert (page.inner_text("#position"), page.inner_text(".row.here .old")) == ("2 of 5", GONE)
    page.click(".chip.changed")
    page.click(".chip.moved")
    page.click("#next")
    assert shown() == ["was9", "d1", "d9"] and page.inner_text("#position") == "1 of 2"
    page.click(".chip.changed")
    page.click(".chip.moved")
    page.select_option("#kind", page.get_attribute("#d8 ins", "data-kind"))
    assert shown() == ["d8"]
    page.set_viewport_size({"width": 400, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 400


def test_text_stays_text(file, visit):
    old, new = f"We saw {HOSTILE} in the old log.", f"We saw \x1b[2J{HOSTILE} in the new log."
    both = file("<b>a", old), file("b", new), *FAST, "--split", "lines"
    cli("diff", *both, "-o", "diff.html")
    page = visit("diff.html")
    assert page.title() == "<b>a → b"
    sides = ["".join(page.locator(side).all_text_contents()) for side in (".old", ".new")]
    assert sides == [old, new]
    assert "\x1b" not in cli("diff", *both, "--format", "text").out


MANUAL = """# Use

## Do

{}

## Do not

- Take more than {} tablets.
{}

| Who | Dose |
|---|---|
{}
See [this](javascript:alert(1)) and [that](https://example.org/).
"""


@pytest.fixture
def manuals(file):
    rows = "".join(f"| Group {k} | {k} mg |\n" for k in range(20))
    kept, moved = "\n".join(f"- {own}" for own in KEPT), f"\n- {MOVED}"
    for folder in "ab":
        Path(folder).mkdir()
    file("a/use.md", MANUAL.format(kept + moved, 2, "", rows))
    file("b/use.md", MANUAL.format(kept, 8, moved, rows.replace("| 9 mg", "| 90 mg")))
    file("b/words.txt", NEW)
    cli("diff", "a", "b", *FAST, "-o", "diff.html")
    return "diff.html"


def test_the_page_keeps_headings_in_view_and_back_restores_the_filters(manuals, visit):
    page = visit(manuals)

    def shown(selector):
        return page.locator(f"{selector}:visible").all_text_contents()

    assert shown("#files tbody th") == ["use.md", "words.txt added"]
    assert shown(".new.heading") == ["Use", "Do", "Do not"] and KEPT[0] not in shown(".new")
    assert shown("tr.row > :nth-child(2)") == ["Who ", "Group 9 "]
    assert page.locator("main a:not([href^='#'])").all_text_contents() == ["that"] * 2
    page.click(".chip.moved")
    assert shown(".new") == ["Use", "Do", "Do not", MOVED]
    page.click(".row.changed .onward a")
    assert page.inner_text(".row.here.trace .old") == MOVED
    page.check("#whole")
    assert KEPT[0] in shown(".new") and len(shown("tr.row")) == 21
    page.evaluate("history.back()")
    page.wait_for_selector(".chip.moved[aria-pressed=true]")
    assert shown(".new") == ["Use", "Do", "Do not", MOVED]
