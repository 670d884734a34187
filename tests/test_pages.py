import json
import sys

import pytest

import aligncombo
from aligncombo.evaluation.gold import gold_records
from browsers import HOSTILE, only_chromium
from conftest import cli, fails


@only_chromium
def test_edit_reload_export_and_train(file, visit):
    rows = [
        "the cat slept\tthe cat slept\t0-0 1-1 2-2",
        "she gave up\tshe quit\t0-0",
        "dogs bark loudly\thounds bay\t0-0 1-1",
    ]
    cli("view", file("a.tsv", "\n".join(rows)), "-o", "a.html", "--edit")
    page = visit("a.html")
    assert page.inner_text("#about") == "Pair 2" and page.is_disabled(
        "#export"
    )  # the least certain
    page.click("[data-link='1-1']")
    for key in ("ArrowDown", "p", "ArrowLeft", "Space", "u", "Enter"):
        page.keyboard.press(key)
    page.click("[data-link='2-1']", modifiers=["Shift"])
    page.reload()
    assert (page.inner_text("#about"), page.inner_text("[data-link='2-1']")) == ("Pair 3", "○")
    page.check("#reviewed")
    assert page.inner_text("#progress") == "2 of 3 reviewed"
    with page.expect_download() as download:
        page.click("#export")
    download.value.save_as("gold.jsonl")
    assert [(r.id, r.links, r.possible) for r in gold_records("gold.jsonl")] == [
        ("2", {(0, 0), (1, 1), (2, 1)}, {(2, 1)}),
        ("3", {(0, 0), (1, 1), (2, 1)}, {(2, 1)}),
    ]
    assert "2 pairs" in cli("train", "gold.jsonl", "-o", "model", "--preset", "fast").out
    assert "2 pairs" in cli("evaluate", "gold.jsonl", "--model", "model").out


def test_an_unreviewed_or_newer_row_is_no_gold(file):
    row = {"source": "a", "target": "b", "links": [[0, 0]]}
    for more, message in (
        ({"reviewed": False}, "gold needs links"),
        ({"aligncombo_gold": 2}, "upgrade"),
    ):
        with fails(f"line 1.*{message}"):
            gold_records(file("gold.jsonl", json.dumps(row | more)))


def test_the_page_explains_and_markup_stays_text(file, visit):
    row = {
        "id": HOSTILE,
        "source": [HOSTILE, "she", "gave", "up"],
        "target": [HOSTILE, "she", "quit"],
    }
    cli("view", file("<i>.jsonl", json.dumps(row)), "-o", "a.html", "--preset", "fast")
    page = visit("a.html")
    assert page.title() == "<i>.jsonl" and page.inner_text("#source").startswith(HOSTILE)
    phrase, probability, aligners, reasons = page.locator(
        "#phrases tr:nth-child(2) td"
    ).all_inner_texts()
    assert phrase == "gave up = quit" and 0 < float(probability) < 1 and "edit" in aligners
    assert len(reasons.split(", ")) == 4
    cli("align", "<i>.jsonl", "-o", "out.jsonl", "--preset", "fast")
    cli("view", "out.jsonl", "-o", "b.html")
    assert visit("b.html").locator("#phrases tr:nth-child(2) td").all_inner_texts()[1:3] == [
        probability,
        aligners,
    ]


def test_a_thousand_pairs_and_a_long_one(file, visit):
    words = " ".join(f"w{k}" for k in range(900))
    rows = [f"{words}\t{words}\t899-899"] + [f"pair n{k}\tcouple n{k}\t0-0" for k in range(999)]
    cli("view", file("a.tsv", "\n".join(rows)), "-o", "a.html")
    page = visit("a.html")
    assert page.locator("#grid td").count() == 80 * 80
    page.fill("#search", "n998")
    assert page.inner_text("#about") == "Pair 1000"


def test_the_evaluation_report(file, visit):
    gold = file("gold.tsv", "cats gave up\tcat quit\t0-0 1-1 2-1\n")
    cli(
        "evaluate",
        gold,
        "--system",
        file("s.txt", "0-0 1-1 2-0\n"),
        "--preset",
        "fast",
        "--report",
        "r.html",
    )
    page = visit("r.html")
    assert [page.inner_text(f"[data-link='{link}']") for link in ("0-0", "2-0", "2-1")] == [
        "●",
        "✕",
        "△",
    ]
    kinds = page.locator(".beside table").first.inner_text()
    assert "inflection\t0\t0\t1\t1" in kinds and "other wording\t0\t0\t1\t1" not in kinds
    assert page.locator("figure svg").count() == 1 and page.locator("#chooser option").count() == 2


def test_two_annotators(file):
    first = file("a.tsv", "a b\tx y\t0-0 1-1\nonly here\tand there\t0-0\n")
    run = cli("agreement", first, file("b.tsv", "a b\tx y\t0-0\n"), "--json")
    assert (
        json.loads(run.out)["phrase"]["f1"] == pytest.approx(200 / 3)
        and "the 1 in both" in run.warnings[0]
    )


def test_notebooks(fast, monkeypatch):
    result = fast.align(["<script>", "she", "gave", "up"], ["<script>", "she", "quit"])
    assert "<script>" not in result._repr_html_() and "gave up = quit" in result._repr_html_()
    frame = aligncombo.to_dataframe([result, result])
    assert frame[["id", "source_text"]].values.tolist() == [["1", "gave up"]] * 2
    monkeypatch.setitem(sys.modules, "pandas", None)
    with fails("pip install pandas"):
        result.to_dataframe()
