"""In a browser: work outlasts a stopped program, another page of the same pairs, and a release."""

from pathlib import Path

from browsers import only_chromium
from conftest import ROOT, cli
from editing import click_cell, drawn, export, press, rows, start, unpacked, until
from serving import annotate_here, annotating, own_state  # noqa: F401

PAIRS = "she gave up\tshe quit\t0-0\nthe cat slept\tthe cat dozed\t0-0 1-1 2-2\n"
STORED = ROOT / "tests/stored/v2"


def own_page(file):
    """Firefox gives each path a storage of its own, so every page here has the same."""
    cli("view", file("a.tsv", PAIRS), "-o", "a.html", "--edit")
    return "a.html"


def settling_page(file, ann, bob):
    golds = [PAIRS.replace("0-0", links, 1) for links in (ann, bob)]
    cli("agreement", file("ann.tsv", golds[0]), file("bob.tsv", golds[1]), "--settle", "a.html")
    return "a.html"


def saved():
    return [(row["links"], row["reviewed"]) for row in rows("gold.jsonl")]


def test_settling_is_kept_apart_from_ones_own_work(file, visit):
    page = start(visit(own_page(file)))
    click_cell(page, 1, 1)
    press(page, "Enter", "Enter")
    own = export(page, "own.jsonl")

    start(visit(settling_page(file, "0-0 1-1", "0-0 2-1"), page))
    assert (drawn(page), page.inner_text("#progress")) == ("0-0", "1 of 2 reviewed")
    page.click("text=Take B's links")
    press(page, "Enter")
    page.fill("#search", "cat")
    page.select_option("#filter", "all")
    click_cell(page, 0, 0)
    assert start(visit("a.html", page), answer="Keep the").inner_text("#progress").startswith("2 ")

    start(visit(settling_page(file, "0-0 1-1", "0-0 2-0"), page), answer="Take the file's")
    page.select_option("#filter", "open")
    assert (page.inner_text("#about"), drawn(page)) == ("Pair 1", "0-0")
    assert export(start(visit(own_page(file), page)), "again.jsonl") == own


def test_work_that_the_second_release_stored(file, visit):
    page = start(visit(unpacked(STORED / "editor.html.gz", "a.html")))
    click_cell(page, 1, 1)
    press(page, "Enter")
    start(visit(unpacked(STORED / "settle.html.gz", "a.html"), page), "Cy")
    page.click("text=Take A's links")
    press(page, "Enter")

    start(visit(settling_page(file, "0-0 1-1 2-1", "0-0 1-1"), page), "Cy", "Yes, go on")
    assert (drawn(page), page.inner_text("#progress")) == ("0-0 1-1 2-1", "2 of 2 reviewed")
    assert start(visit("a.html", page), "Ann").inner_text("#progress") == "1 of 2 reviewed"
    (row,) = export(start(visit(own_page(file), page), "Ann"), "ann.jsonl")
    assert row["links"] == [[0, 0], [1, 1]]


def test_an_open_tab_finds_a_restarted_annotate(file, visit):
    arguments = file("a.tsv", PAIRS), "-o", "gold.jsonl"
    with annotating(*arguments) as first:
        page = visit(first)
    click_cell(page, 1, 1)
    page.wait_for_selector("#trouble")
    with annotating(*arguments) as second:
        page.wait_for_selector("#saving >> text='Saved'")
        assert second != first and saved() == [([[0, 0], [1, 1]], False)]
        press(page, "u")
        page.wait_for_selector("#saving >> text='Saved'")
    click_cell(page, 2, 1)
    page.wait_for_selector("#trouble")
    with annotating(file("b.tsv", "a new\tpair\t0-0\n"), *arguments):  # the places have changed
        page.wait_for_selector("#progress >> text=0 of 3 reviewed")
        assert saved() == [([[0, 0], [2, 1]], False)]


@only_chromium
def test_edits_made_after_a_stop_reach_the_gold_by_an_export(file, visit, annotate):
    with annotating(file("a.tsv", PAIRS), "-o", "gold.jsonl") as address:
        page = visit(address)
        press(page, "Enter")
        page.wait_for_selector("#saving >> text='Saved'")
    click_cell(page, 2, 2)
    press(page, "b")
    click_cell(page, 1, 1)
    export(page, "export.jsonl")
    page.on("dialog", leave := lambda dialog: dialog.accept())
    page.goto("about:blank")
    page.remove_listener("dialog", leave)

    tab = annotate("export.jsonl")
    assert saved() == [([[0, 0], [1, 1]], True), ([[0, 0], [1, 1]], False)]
    tab.edit(0, {"1-1": None})
    assert annotate("export.jsonl").pairs[0]["work"] == {
        "links": [[0, 0]],
        "possible": [],
        "reviewed": True,
    }


@only_chromium
def test_an_open_tab_follows_a_corrected_word(file, visit):
    with annotating(file("a.tsv", PAIRS), "-o", "gold.jsonl") as address:
        page = visit(address)
        click_cell(page, 1, 1)
        page.wait_for_selector("#saving >> text='Saved'")
        file("gold.jsonl", Path("gold.jsonl").read_text().replace("gave", "gives"))
        page.wait_for_selector("#source >> text=gives")
        until(page, "0-0 1-1")
        assert page.inner_text("#listed") == "2"
