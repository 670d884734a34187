"""`diff` knows where a sentence stands: in which cell, under which heading, in which file."""

import random
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import aligncombo
from aligncombo.documents.comparing import Settings
from aligncombo.documents.diffing import revise
from aligncombo.report.diff_page import diff_page
from aligncombo.runtime.workers import Workers
from conftest import cli, fails, need
from sample_documents import png

FAST = "--preset", "fast"
WATER, FOOD = "Take the tablets with a glass of water.", "Eat a light meal beforehand."
DOSE, HEAT = "Take more than the stated dose.", "Leave the bottle in a hot car."
DOSES = [["Group", "Dose", "Limit"], ["Adults", "20 mg", "80 mg"], ["Children", "5 mg", "15 mg"]]


@pytest.fixture
def differing(file):
    def found(old, new, suffix="md", **options):
        both = file(f"a.{suffix}", old), file(f"b.{suffix}", new)
        every = aligncombo.diff(*both, preset="fast", lang="en", **options)
        return [own for own in every if own.status != "same"]

    return found


def table(rows):
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def told(differences):
    return [(own.status, own.source, own.target) for own in differences]


def test_rows_that_exchange_their_doses(differing):
    swapped = [DOSES[0], ["Adults", "5 mg", "80 mg"], ["Children", "20 mg", "15 mg"]]
    found = differing(table(DOSES), table(swapped))
    assert told(found) == [("changed", "20 mg", "5 mg"), ("changed", "5 mg", "20 mg")]
    assert found[0].where == "table 1, row “Adults”, column “Dose”"


@pytest.mark.parametrize(
    ("old", "new", "statuses"),
    [
        ("Run `ls -r` to list them.", "Run `ls -R` to list them.", ["changed"]),
        ('Type `"$x"` here.', "Type `'$x'` here.", ["changed"]),
        ("Run `rm ./build` now.", "Run `rm . /build` now.", ["changed"]),
        ("Run `ls -r` to list them.", "Run ls -r to list them.", []),
        ("Run `ls` to list the colours.", "Run `ls` to list the colors.", ["reworded"]),
    ],
)
def test_code_within_a_sentence_is_compared_exactly(old, new, statuses, differing):
    assert [own.status for own in differing(old, new)] == statuses


def test_a_ticked_task_is_a_change(differing):
    (found,) = differing("- [ ] Tested on children", "- [x] Tested on children")
    assert (found.target, found.same_meaning) == ("☒ Tested on children", 0)


def test_a_value_that_moves_to_the_next_column(differing):
    old, new = (table([DOSES[0], ["Adults", *cells]]) for cells in (["20 mg", ""], ["", "20 mg"]))
    found = [(own.status, own.where[-6:]) for own in differing(old, new)]
    assert found == [("removed", "“Dose”"), ("added", "Limit”")]


@pytest.mark.parametrize("seed", range(8))
def test_an_added_row_or_column_shifts_nothing(seed, differing):
    chance = random.Random(seed)
    names = chance.sample(["Rent", "Water", "Parking", "Heating", "Cleaning", "Keys", "Pets"], 6)
    rows = [[name, *(f"{chance.randrange(1, 4)}0 euros" for _ in "ab")] for name in names]
    header, added = ["Item", "Monthly", "Deposit"], chance.randrange(6)
    old = [header, *(list(row) for row in rows if row is not rows[added])]
    edited = chance.choice([row for row in rows if row is not rows[added]])
    was, edited[1] = edited[1], "99 euros"
    new, column = [header, *rows], []
    if seed % 2:
        column = ["Due", *(f"week {k}" for k in range(6))]
        new = [[row[0], cell, *row[1:]] for row, cell in zip(new, column, strict=True)]
    if seed > 3:
        old, new = ([[str(k or "No."), *row] for k, row in enumerate(own)] for own in (old, new))
    found = [own for own in differing(table(old), table(new)) if own.changes_meaning]
    assert told(own for own in found if own.source) == [("changed", was, "99 euros")]
    expected = [*rows[added], *column, *([str(added + 1)] if seed > 3 else [])]
    assert sorted(own.target for own in found if not own.source) == sorted(expected)


def test_a_merged_cell_that_covers_another_row(differing):
    page = "<table><tr><th>Who<th>Dose<tr><td>Adults<td{}>20 mg<tr><td>Children</table>"
    (found,) = differing(page.format(""), page.format(" rowspan=2"), "html")
    assert (found.status, found.note) == ("changed", "the cell spans other rows or columns")


@pytest.mark.parametrize(
    ("layout", "suffix", "places"),
    [
        ("## Do\n\n{}\n\n## Do not\n\n{}", "md", ("Do", "Do not")),
        ("Do\n\n{}\n\nDo not\n\n{}", "txt", ("Do", "Do not")),
        ("You may:\n\n- {}\n\nYou may not:\n\n- {}", "md", ("You may:", "You may not:")),
    ],
)
@pytest.mark.parametrize("moved", [DOSE, "Drive."])
def test_a_sentence_under_another_heading(layout, suffix, places, moved, differing):
    glue = "\n- " if "-" in layout else " "
    old = layout.format(glue.join([WATER, FOOD, moved]), HEAT)
    new = layout.format(glue.join([WATER, FOOD]), glue.join([moved, HEAT]))
    (found,) = differing(old, new, suffix)
    assert (found.status, found.target, found.moved) == ("changed", moved, True)
    assert (found.where_before, found.where, found.same_meaning) == (*places, 0)
    shown = cli("diff", f"a.{suffix}", f"b.{suffix}", *FAST, "--format", "text").out
    assert f"# {places[1]}\n! {moved}\n    moved: {places[0]} → {places[1]}\n" in shown


@pytest.mark.parametrize("heading", ["## 2. How to take it", "## Directions", "### Use"])
def test_a_heading_that_is_only_reworded_moves_nothing(heading, differing):
    text = f"# Leaflet\n\n{{}}\n\n{WATER} {FOOD}\n\n## Storage\n\n{HEAT}"
    (found,) = differing(text.format("## 1. How to take it"), text.format(heading))
    assert (found.source, found.target) == ("1. How to take it", heading.lstrip("# "))


def test_a_new_section_that_repeats_a_sentence_moves_nothing(differing):
    section = f"## {{}}\n\n{WATER}\n\n".format
    old = section("Adults") + section("Children")
    new = section("Adults") + section("The elderly") + section("Children")
    assert [(own.status, own.where) for own in differing(old, new)] == [
        ("added", "The elderly")
    ] * 2


def test_plain_text_against_markdown_moves_nothing(file):
    text = f"# Why this matters, in short.\n\n{WATER}\n\n# Is it safe?\n\n{FOOD}"
    found = aligncombo.diff(
        file("a.txt", text.replace("# ", "")), file("b.md", text), preset="fast"
    )
    assert [own.status for own in found] == ["reworded", "same"] * 2


@pytest.mark.parametrize(("reference", "status"), [("2", "changed"), ("3", "reworded")])
def test_a_number_that_is_referred_to(reference, status, differing):
    clauses = [WATER, FOOD, "Children must follow clause {}."]
    old = "".join(f"1. {own}\n" for own in clauses).format(2)
    new = "".join(f"1. {own}\n" for own in [HEAT, *clauses]).format(reference)
    found = differing(old, new)
    assert [own.status for own in found] == ["added", "reworded", status, "reworded"]
    assert ("clause 2" in (found[2].note or "")) == (status == "changed")


def test_a_quantity_is_no_clause_number(differing):
    text = "{} Tablets are taken each day.\n\n1.{} Litres are drunk with them."
    found = differing(text.format(2.5, 5), text.format(7.5, 8), "txt")
    assert not any(edit.same_meaning == 1 for own in found for edit in own.edits)


def test_edits_after_a_new_number_keep_their_offsets(differing):
    old = f"1. {WATER}\n2. Pay 10 euros for each key that is lost."
    found = differing(old, f"9. {WATER}\n10. Pay 20 euros for each key that is lost.")[-1]
    spans = [(e.target_span, found.target[slice(*e.target_chars)]) for e in found.edits]
    assert spans == [((0, 1), "10"), ((3, 4), "20")] and found.status == "changed"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("You shall not pay the fee.", "You shall ~~not~~ pay the fee."),
        ("Use 10<sup>5</sup> cells a dish.", "Use 105 cells a dish."),
        ("Read [the terms](https://a.example/T).", "Read [the terms](https://a.example/t)."),
        ("```\nif x:\n    stop()\n```", "```\nif x:\nstop()\n```"),
        ("```\ncolour = 1\n```", "```\ncolor = 1\n```"),
        ("![A plan](one.png)", "![A plan](two.png)"),
        (
            f"{WATER}[^a] {FOOD}[^b]\n\n[^a]: It is free.\n[^b]: Ask your doctor first.",
            f"{WATER}[^b] {FOOD}[^a]\n\n[^a]: It is free.\n[^b]: Ask your doctor first.",
        ),
        (
            f"One.[^a] Two.[^b]\n\n[^a]: {WATER} {DOSE}\n[^b]: {FOOD}",
            f"One.[^a] Two.[^b]\n\n[^a]: {WATER}\n[^b]: {FOOD} {DOSE}",
        ),
    ],
)
def test_what_no_judge_may_call_a_rewording(old, new, differing):
    assert "changed" in [own.status for own in differing(old, new)]


@pytest.mark.parametrize("around", [("", ""), (WATER, FOOD)])
def test_a_rewrite_in_place_is_paired_unless_it_is_about_something_else(around, differing):
    text = "{} {{}} {}".format(*around).format
    old, new = "Consult a physician if symptoms persist.", "See a doctor when you stay unwell."
    assert [(own.source, own.target) for own in differing(text(old), text(new))] == [(old, new)]
    found = differing(text(old), text("Jazz quartets play upstairs."))
    assert [(own.status, own.same_meaning) for own in found] == [("removed", None), ("added", None)]


def test_the_threshold(differing):
    old, new = "The colour of the cap is red.", "The color of the cap is blue."
    (found,) = differing(old, new)
    least = min(found.edits, key=lambda edit: edit.same_meaning)
    assert found.same_meaning == least.same_meaning
    for threshold, status in ((0, "reworded"), (0.0001, "changed")):
        (found,) = differing(old, new, threshold=least.same_meaning + threshold)
        assert (found.status, found.blames(least)) == (status, status == "changed")
    with fails("from 0 to 1"):
        cli("diff", "a.md", "b.md", "--threshold", "2")


def drawn_block(chance, words):
    def sentence():
        return " ".join(chance.sample(words, chance.randrange(1, 8))).capitalize() + "."

    cells = [[chance.choice(["", "Yes", sentence(), f"{sentence()} {sentence()}"]) for _ in "abc"]]
    return chance.choice(
        [
            f"{'#' * chance.randint(1, 3)} {sentence()[:-1]}",
            " ".join(sentence() for _ in range(chance.randint(1, 4))),
            f"{sentence()[:-1]}:\n\n1. {sentence()}\n   - {sentence()}\n2. {sentence()}",
            table([chance.sample(words, 3), *cells, chance.sample(words, 3)]),
            f"```\n{sentence()}\n```",
        ]
    )


@pytest.mark.parametrize("seed", range(6))
def test_each_sentence_is_in_one_record_and_on_the_page(seed, file):
    chance = random.Random(seed)
    words = ["".join(chance.choices("bdgklmnaeiou", k=7)) for _ in range(60)]
    old = [drawn_block(chance, words) for _ in range(12)]
    new = [own for own in old if chance.random() < 0.8] + [drawn_block(chance, words)]
    for _ in range(3):
        new.insert(chance.randrange(len(new)), new.pop())
    texts = "\n\n".join(old), "\n\n".join(new).replace(words[0], "x").replace(words[1], "")
    both = file("a.md", texts[0]), file("b.md", texts[1])
    (revision,) = revise(*both, Settings("en", "fast"), Workers())
    for side, document in (("source", revision.versions.old), ("target", revision.versions.new)):
        places = [k for own in revision.differences for k in getattr(own, f"{side}_places") or ()]
        assert sorted(places) == list(range(len(document.sentences)))
    page = diff_page([revision], both)
    shown = re.sub("<[^>]*>", "", page)
    assert all((own.target or own.source) in shown for own in revision.differences)
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall(' id="(.*?)"', page))


def folders(files):
    for name, content in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def test_files_that_cannot_be_read(file):
    folders({"a/x.md": WATER, "b/x.md": WATER, "a/logo.png": png("red"), "b/logo.png": png("red")})
    run = cli("diff", "a", "b", *FAST)
    assert [row["status"] for row in run.rows] == ["same", "same"] and not run.warnings
    folders({"b/logo.png": png("blue"), "a/y.docx": b"PK\x03\x04", "b/y.docx": b"PK\x03\x04!"})
    run = cli("diff", "a", "b", *FAST)
    assert [row["document"] for row in run.rows if row["status"] == "changed"] == [
        "logo.png",
        "y.docx",
    ]
    assert "logo.png: an image" in run.warnings[0] and "y.docx" in run.warnings[1]
    pages = []
    for _ in range(2):
        cli("diff", "a", "b", *FAST, "-o", "b/diff.html")
        pages.append(Path("b/diff.html").read_text("utf-8"))
    assert pages[0] == pages[1] and pages[0].count("differs, and is not compared") == 4


def test_a_renamed_file_is_compared_with_its_old_self(file):
    text = f"{WATER} {FOOD} {DOSE}"
    folders({"a/old.md": text, "b/new.md": f"{text} {HEAT}", "b/other.md": "Jazz is played."})
    rows = cli("diff", "a", "b", *FAST).rows
    assert [row["target"] for row in rows if row["status"] != "same"] == [HEAT, "Jazz is played."]


def test_git_on_commits_that_only_add_rename_and_delete(file):
    """Git's folders are kept, so that the program need not start for each."""
    need(shutil.which("git"), "needs git")

    def git(*arguments):
        who = "-c", "user.name=a", "-c", "user.email=a@example.org"
        subprocess.run(["git", *who, *arguments], check=True, capture_output=True)

    git("init", "-q")
    git("commit", "--allow-empty", "-m", "start")
    file("a.md", WATER)
    steps = {"added": "add a.md", "same": "mv a.md b.md", "removed": "rm b.md"}
    for status, step in steps.items():
        git(*step.split())
        git("commit", "-m", step)
        kept = shlex.quote(str(Path(status).resolve()))
        git("config", "difftool.keep.cmd", f'mkdir {kept} && cp -RL "$LOCAL" "$REMOTE" {kept}')
        git("difftool", "--dir-diff", "-t", "keep", "HEAD~1")
        rows = cli("diff", *sorted(Path(status).iterdir()), *FAST).rows
        assert [row["status"] for row in rows] == [status]
