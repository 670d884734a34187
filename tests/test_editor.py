"""The editor in a browser: as `view --edit` writes it, and as `annotate` serves it."""

import json
import random
from pathlib import Path

from aligncombo.core.atoms import atoms
from aligncombo.editor.gold_file import GoldFile
from aligncombo.evaluation.gold import gold_records
from browsers import only_chromium
from conftest import ROOT, cli, fails
from editing import (
    CELL,
    click_cell,
    drawn,
    export,
    gold_row,
    phrases,
    press,
    rows,
    start,
    unpacked,
    until,
)
from serving import annotating, own_state  # noqa: F401

PAIRS = "she gave up\tshe quit\t0-0\nthe cat slept\tthe cat dozed\t0-0 1-1 2-2\n"
TEN = "".join(gold_row(f"n{k}", f"car {k}", f"auto {k}", [[1, 1]], note=k) for k in range(10))


def page_of(*inputs, name="a.html"):
    cli("view", *inputs, "-o", name, "--edit")
    return name


def test_each_person_has_their_own_work_and_it_outlasts_a_new_pair(file, visit):
    page = start(visit(page_of(file("a.tsv", PAIRS))))
    assert page.inner_text("#about") == "Pair 1" and page.is_disabled("#export")
    click_cell(page, 1, 1)
    press(page, "ArrowDown", "p", "ArrowLeft", "Space", "u", "Enter")
    page.reload()  # which does not ask for the name again
    page.wait_for_selector("#pair")
    assert page.inner_text("#progress") == "1 of 2 reviewed"
    export(page, "ann.jsonl")
    assert [(r.id, r.links, r.possible) for r in gold_records("ann.jsonl")] == [
        ("1", {(0, 0), (1, 1), (2, 1)}, {(2, 1)})
    ]

    # Firefox gives each path a storage of its own, so only the same path is a test there.
    start(visit("a.html", page), "Bob")
    assert (drawn(page), page.inner_text("#progress")) == ("0-0", "0 of 2 reviewed")
    press(page, "Enter")
    export(page, "bob.jsonl")
    assert json.loads(cli("agreement", "ann.jsonl", "bob.jsonl", "--json").out)["link"]["f1"] == 50

    start(visit(page_of(file("a.tsv", "a new\tpair\t0-0 1-0\n" + PAIRS)), page), " ann")
    assert [(row["id"], row["possible"]) for row in export(page, "again.jsonl")] == [
        ("2", [[2, 1]])
    ]


def test_the_browser_and_the_file_differ(file, visit):
    page = start(visit(page_of(file("a.tsv", PAIRS))))
    press(page, "Enter", "b")
    export(page, "gold.jsonl")
    click_cell(page, 1, 1)
    page_of("gold.jsonl")
    start(visit("a.html", page), answer="Take the file's")
    assert "differs from the file in 1 pair: 1" in page.text_content("#question-text")
    assert drawn(page) == "0-0" and not page.is_visible("#changed")
    press(page, "u")
    assert drawn(page) == "0-0 1-1" and page.is_visible("#changed")
    # This work began from the export itself, and is still not shown in silence.
    assert drawn(start(visit("a.html", page), answer="Keep the browser's")) == "0-0 1-1"


def test_an_export_is_reopened_beside_new_pairs(file, visit):
    new = file("new.txt", "car 3 ||| auto 3\nShe gave up. ||| She quit.\n")
    page = start(visit(page_of(file("gold.jsonl", TEN), new, "--preset", "fast")))
    assert (page.inner_text("#progress"), phrases(page)) == (
        "10 of 11 reviewed",
        ["gave up = quit"],
    )
    page.fill("#search", "n3")
    click_cell(page, 0, 0)
    wanted = rows("gold.jsonl")
    wanted[3]["links"] = [[0, 0], [1, 1]]
    assert export(page, "fixed.jsonl") == wanted


def test_work_that_the_first_release_stored(file, visit):
    stored = ROOT / "tests/stored/v1"
    page = visit(unpacked(stored / "editor.html.gz", "a.html"))
    page.click("[data-link='1-1']")
    press(page, "ArrowDown", "p", "Enter")
    page.click("[data-link='2-2']")
    page_of(file("a.tsv", (stored / "editor.tsv").read_text("utf-8") + "one\tmore\t0-0\n"))
    start(visit("a.html", page), "Bob", "No, start afresh")
    assert page.inner_text("#progress") == "0 of 3 reviewed"
    start(visit("a.html", page), "Ann", "Yes, carry it over")
    assert (page.inner_text("#about"), drawn(page)) == ("Pair 1", "0-0 1-1 2-2")
    (row,) = export(page, "gold.jsonl")
    assert (row["id"], row["links"], row["possible"]) == ("2", [[0, 0], [1, 1], [2, 1]], [[2, 1]])
    assert start(visit("a.html", page), "Cy").inner_text("#progress") == "0 of 3 reviewed"


def undo_in_one_of_two_tabs(first, second):
    click_cell(first, 1, 1)
    second.bring_to_front()
    until(second, "0-0 1-1")
    click_cell(second, 2, 1)
    first.bring_to_front()
    press(first, "Control+z")
    until(first, "0-0 2-1")


def test_undo_takes_back_only_its_own_edit(file, visit):
    second = start(visit(page_of(file("a.tsv", PAIRS))))
    undo_in_one_of_two_tabs(start(visit("a.html")), second)


def test_held_and_stray_keys(file, visit):
    page = start(visit(page_of(file("a.tsv", "a b\tx y\t0-0\n" * 12))))
    for _ in range(11):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    assert page.inner_text("#progress") == "1 of 12 reviewed"
    export(page, "gold.jsonl")
    press(page, "ArrowDown", "Space")
    assert (drawn(page), page.evaluate("offered.length")) == ("0-0 1-0", 1)


def test_selecting_words_and_the_table_follows_the_grid(file, visit):
    source, target = list("abcdefgh"), list("Abstuvwx")
    page = start(visit(page_of(file("a.tsv", f"{' '.join(source)}\t{' '.join(target)}\t0-0 3-7"))))
    page.hover("#source .word >> nth=2")
    page.mouse.down()
    page.hover("#source .word >> nth=4")
    page.mouse.up()
    page.click("#target .word >> nth=3")
    press(page, "p")
    assert (drawn(page), phrases(page)) == ("0-0 2p3 3p3 4p3", ["c d e = t"])
    page.click("#source .word >> nth=4")
    page.click("#unlink")
    assert (drawn(page), phrases(page)) == ("0-0 2p3 3p3", ["c d = t"])
    page.click("#phrases button")
    assert (drawn(page), phrases(page)) == ("0-0", [])

    links, chance = {(0, 0)}, random.Random(3)
    for _ in range(9):
        link = chance.randrange(8), chance.randrange(8)
        click_cell(page, *link)
        links ^= {link}
        texts = [(source[a:b], target[c:d]) for a, b, c, d in sorted(atoms(links))]
        texts = [(" ".join(one), " ".join(other)) for one, other in texts]
        assert phrases(page) == [f"{a} = {b}" for a, b in texts if a.lower() != b.lower()]


def test_the_grid_holds_still_and_all_of_it_can_be_reached(file, visit):
    url, words = "https://example.org/" + "x" * 77, " ".join(f"word{k}" for k in range(120))
    text = f"see {url} for more\tvisit {url} now\t\n{words}\t{words}\t0-0\n"
    page = start(visit(page_of(file("a.tsv", "source\ttarget\tlinks\n" + text))))
    x, y = page.evaluate(CELL, [3, 2])
    assert x < 1280 and y < 800
    for link in (3, 2), (1, 0), (3, 2):
        click_cell(page, *link)
        assert page.evaluate(CELL, [3, 2]) == [x, y]
    assert drawn(page) == "1-0"

    press(page, "n")
    page.evaluate("frame.scrollTo(1e6, 1e6); scrollTo(0, 1e6)")
    corner = page.evaluate(CELL, [119, 119])
    for link in (119, 119), (118, 119), (119, 119):  # the last shortens the page
        click_cell(page, *link)
        assert page.evaluate(CELL, [119, 119]) == corner
    assert drawn(page) == "0-0 118-119"

    page.set_viewport_size({"width": 400, "height": 400})
    press(page, *["ArrowUp", "ArrowLeft"] * 18)
    assert page.inner_text("#cell") == "word101 = word101: no link"
    cursor, down, across = (
        page.locator(f"#{k}").bounding_box() for k in ("cursor", "down", "across")
    )
    assert max(0, across["y"] + across["height"]) <= cursor["y"] <= 400 - cursor["height"]
    assert down["x"] + down["width"] <= cursor["x"] <= 400 - cursor["width"]


def test_disagreements_are_settled(file, visit):
    ann = file("ann.tsv", "she gave up\tshe quit\t0-0 1-1 2-1\na b\tx y\t0-0\n")
    bob = file("bob.tsv", "a b\tx y\t0-0\nshe gave up\tshe quit\t0-0 1-1\nonly\tBob\t0-0\n")
    cli("agreement", bob, ann, "--settle", "a.html")
    page = start(visit("a.html"), "Cy")
    assert page.locator("#dispute div > span").all_inner_texts() == [
        "A, ann: gave up = quit",
        "B, bob: gave = quit",
    ]
    assert (drawn(page), page.inner_text("#listed")) == ("0-0 1-1", "1")
    page.click("text=Take A's links")
    page.click("#accept")
    assert [len(row["links"]) for row in export(page, "gold.jsonl")] == [3, 1, 1]


def test_a_browser_that_cannot_store_says_so(file, visit):
    page = start(visit(page_of(file("a.tsv", PAIRS))))
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    click_cell(page, 1, 1)
    press(page, "Enter")
    assert "cannot store" in page.inner_text("#trouble")
    assert export(page, "gold.jsonl")[0]["links"] == [[0, 0], [1, 1]]


def test_annotate_saves_each_edit(file, visit):
    arguments = file("a.tsv", PAIRS), "-o", "gold.jsonl"
    with annotating(*arguments) as address:
        with fails("another `annotate` is saving into gold.jsonl"):
            cli("annotate", *arguments)
        second, page = visit(address), visit(address)
        undo_in_one_of_two_tabs(page, second)
        second.goto("about:blank")
        press(page, "n", "Enter")
        page.wait_for_selector("#saving >> text='Saved'")
        saved = [(row["id"], row["links"], row["reviewed"]) for row in rows("gold.jsonl")]
        assert saved == [("1", [[0, 0], [2, 1]], False), ("2", [[0, 0], [1, 1], [2, 2]], True)]
        page.reload()
        assert (drawn(page), page.inner_text("#progress")) == ("0-0 2-1", "1 of 2 reviewed")
    assert "not being saved" in page.locator("#trouble:visible").inner_text()
    with GoldFile(Path("gold.jsonl")).locked():  # the killed program has let go of it
        assert len(rows("gold.jsonl")) == 2


@only_chromium  # Playwright gives Firefox two single clicks, which only their timing joins
def test_a_double_click_acts_once(file, visit):
    page = start(visit(page_of(file("a.tsv", "a b\tx y\t0-0 1-1\n" * 3))))
    page.dblclick("#accept")
    assert page.inner_text("#progress") == "1 of 3 reviewed"
    page.dblclick("#phrases button >> nth=0")
    assert drawn(page) == "1-1"


def test_selecting_and_unlinking_by_keyboard(file, visit):
    page = start(visit(page_of(file("a.tsv", "a b c d\tw x y z\t0-0 1-3\n"))))
    press(page, "x")
    assert drawn(page) == "1-3"
    press(page, "ArrowDown", "ArrowRight", "Shift+ArrowDown", "Space")
    assert drawn(page) == "1-1 2-1"
    press(page, "ArrowDown", "s", "ArrowLeft", "t", *["ArrowRight"] * 3, "t", "p")
    assert drawn(page) == "1-1 2-1 3p0 3p3"
    press(page, "s", "Delete")
    assert drawn(page) == "1-1 2-1"
