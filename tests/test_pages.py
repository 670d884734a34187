"""The page that `view` writes, and a result in a notebook."""

import json
import sys

import aligncombo
from browsers import HOSTILE, only_chromium
from conftest import cli, fails
from editing import phrases, start


@only_chromium
def test_the_page_explains_and_markup_stays_text(file, visit):
    row = {
        "id": HOSTILE,
        "source": [HOSTILE, "she", "gave", "up"],
        "target": [HOSTILE, "she", "quit"],
    }
    cli("view", file("<i>.jsonl", json.dumps(row)), "-o", "a.html", "--preset", "fast")
    page = visit("a.html")
    assert page.title() == "<i>.jsonl" and page.inner_text("#source").startswith(HOSTILE)
    assert phrases(page) == ["gave up = quit"] and not page.is_visible("#reasons")
    page.click("#why summary")
    reasons = page.inner_text("#reasons .note >> nth=0")
    assert "edit" in reasons and "For it: " in reasons and not any(map(str.isdigit, reasons))

    cli("align", "<i>.jsonl", "-o", "out.jsonl", "--preset", "fast")
    cli("view", "out.jsonl", "-o", "b.html")
    with open("out.jsonl") as out:
        probability = f"{json.load(out)['phrases'][0]['probability']:.2f}"
    for name in "a.html", "b.html":
        assert visit(name, page).inner_text("#phrases td:nth-child(2)") == probability


@only_chromium
def test_the_viewer_shows_expressions_and_marks_and_the_editor_atoms(file, visit):
    file("a.tsv", "They hired us because of it.\tThey fired us due to it.\n")
    cli("align", "a.tsv", "-o", "a.jsonl")
    page = None
    for given in "a.tsv", "a.jsonl":
        cli("view", given, "-o", f"{given}.html")
        page = visit(f"{given}.html", page)
        assert phrases(page) == ["hired ≠ fired", "because of = due to"]
        assert page.locator("#phrases .differs").all_text_contents() == ["opposites"]
    cli("view", "a.jsonl", "-o", "edit.html", "--edit")
    assert "because of = due to" not in phrases(visit("edit.html", page))


def test_search_finds_what_was_typed_among_many_pairs(file, visit):
    many = "".join(f"pair n{k}\tcouple n{k}\t0-0\n" for k in range(999))
    last = "It does n't cause a reaction .\tLe café ( noir ) l’ a dit\t0-0\n"
    cli("view", file("a.tsv", many + last), "-o", "a.html")
    page = visit("a.html")
    for query in "doesn’t", "a reaction.", "CAFE (noir)", "l'a":
        page.fill("#search", query)
        assert page.inner_text("#about") == "Pair 1000"
        page.fill("#search", f"{query}*")
        assert page.is_visible("#nothing")


@only_chromium
def test_narrow_dark_and_printed(file, visit):
    words = " ".join(f"word{k}" for k in range(90))
    text = f"{'x' * 97} {words}\t{words}\t0-0 90-89\n"
    cli("view", file("a.tsv", text), "-o", "a.html", "--edit")
    page = start(visit("a.html"))
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400

    page.emulate_media(color_scheme="dark")
    ink = page.eval_on_selector("body", "body => getComputedStyle(body).color")
    assert page.eval_on_selector("circle", "dot => getComputedStyle(dot).fill") == ink
    assert ink == "rgb(228, 229, 231)"

    width, height = 688, 1017  # A4 within the margins
    page.set_viewport_size({"width": width, "height": height})
    page.emulate_media(media="print")
    grid = page.locator("#grid").bounding_box()
    assert grid["x"] + grid["width"] <= width and grid["height"] <= height
    assert page.evaluate("frame.scrollHeight - frame.clientHeight") <= 1
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_notebooks(fast, monkeypatch):
    result = fast.align(["<script>", "she", "gave", "up"], ["<script>", "she", "quit"])
    assert "<script>" not in result._repr_html_() and "gave up = quit" in result._repr_html_()
    frame = aligncombo.to_dataframe([result, result])
    assert frame[["id", "source_text"]].values.tolist() == [["1", "gave up"]] * 2
    monkeypatch.setitem(sys.modules, "pandas", None)
    with fails("pip install pandas"):
        result.to_dataframe()


@only_chromium
def test_the_page_lists_the_rewordings_that_align_does(file, visit):
    source, target = (
        "Do n't `` quit -LRB- café soft\u00adware",
        "do n’t “ stop ( cafe\u0301 software",
    )
    links = " ".join(f"{k}-{k}" for k in range(7))
    cli("view", file("a.tsv", f"{source}\t{target}\t{links}\n"), "-o", "a.html")
    page = visit("a.html")
    assert phrases(page) == ["quit = stop"]
