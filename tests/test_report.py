"""The evaluation report, as a reader uses it."""

import re
from pathlib import Path

import numpy as np
import pytest

import aligncombo
from aligncombo.alignment.evaluating import Scored
from aligncombo.evaluation.gold import gold_records
from aligncombo.evaluation.significance import gap_interval
from aligncombo.report.system_names import short_names
from browsers import HOSTILE, only_chromium
from conftest import cli

# Pair `b` is the worst for `new`, and `a` for `old`. They agree on `c` and on `d`.
GOLD = [
    ("a", "the cats gave up", "the cat quit", "0-0 1-1 2-2 3-2"),
    ("b", "big dogs bark loudly", "large hounds bay", "0-0 1-1 2-2"),
    ("c", "he does n't run", "he does not run", "0-0 1-1 2-2 3-3"),
    (HOSTILE, f"{HOSTILE} x", "y z", "0-0"),
]
OLD = ["0-0 2-2", "0-0 1-1 2-2", "0-0 1-1 2-2 3-3", "0-0 1-1"]
NEW = ["0-0 1-1 2-2 3-2", "0-0 3-2", "0-0 1-1 2-2 3-3", "0-0 1-1"]


def lines(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{row}\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    gold = lines(folder / "gold.tsv", ["id\tsource\ttarget\tlinks", *map("\t".join, GOLD)])
    old, new = lines(folder / "old.txt", OLD), lines(folder / "new.txt", NEW)
    cli("evaluate", gold, "--system", old, "--system", new, "--report", folder / "r.html")
    return folder / "r.html"


@pytest.fixture(scope="module")
def real(tmp_path_factory, fast):
    """A model against a system that links only the first two words, and their scores."""
    path, gold = tmp_path_factory.mktemp("real") / "r.html", gold_records("sample-en")
    poor = [(r.source, r.target, [(0, 0), (1, 1)]) for r in gold]
    return path, aligncombo.compare("sample-en", {"poor": poor, "fast": fast}, report=path)


def words(page, selector):
    texts = page.locator(selector).all_text_contents()
    return [" ".join(re.sub("[\u2068\u2069]", "", text).split()) for text in texts]


def state(page):
    return words(page, "#about, #found")


def test_it_opens_with_the_answer_and_what_was_scored(real, visit):
    path, (poor, fast) = real
    page = visit(path)
    (answer,) = words(page, "#answer")
    gap = fast.phrase.f1 - poor.phrase.f1
    assert answer.startswith(f"fast is better than poor, by {gap:.1f} points of phrase F.")
    low, high = map(float, re.search(r"is (\S+) to (\S+), and p < 0.001", answer).groups())
    assert 0 < low < gap < high and page.locator("#answer").bounding_box()["y"] < 100
    assert words(page, "#scored")[0].startswith("Scored on 24 sentence pairs, against the gold’s")
    assert words(page, "#signatures code") == [poor.signature, fast.signature]
    assert set(words(page, "#scores thead th")[1:]) < set(words(page, "#measures dt"))


def test_a_small_gap_is_called_not_significant_and_filters_are_named(file):
    gold = file("gold.tsv", "".join("\t".join(row[1:]) + "\n" for row in GOLD * 3))
    a, b = file("a", "\n".join(OLD * 3)), file("b", "\n".join(NEW * 3))
    systems = "--system", a, "--system", b
    cli("evaluate", gold, *systems, "--ids", "^([12569]|10)$", "--sure-only", "--report", "r.html")
    text = " ".join(re.sub("<[^>]*>", "", Path("r.html").read_text("utf-8")).split())
    # Of every 5 gold phrases each finds 3, and gives 4.
    assert "The gap between a and b, 0.0 points of phrase F, is not significant." in text
    assert "6 of 12 sentence pairs, those whose id matches ^([12569]|10)$, against" in text
    assert "against the gold’s sure links" in text


def test_the_interval_of_a_gap_is_paired():
    right = np.random.default_rng(0).integers(1, 10, 50)
    first, second = (np.array([[k, 10, k, 10] for k in own], float) for own in (right, right - 1))
    assert gap_interval(first, second) == pytest.approx((10, 10))


@only_chromium
def test_every_count_leads_to_as_many_phrases(real, visit):
    path, scores = real
    page = visit(path)
    followed = page.evaluate(
        """() => [...document.querySelectorAll("td a")].map((link) => {
          link.click();
          return [link.textContent, document.querySelector("#found").textContent.split(" ")[0]];
        })"""
    )
    assert len(followed) > 30 and all(count == found for count, found in followed)
    assert not [
        text
        for text in words(page, ".beside td:not(#sweeps td, :has(a))")
        if text not in ("", "0", "unknown")
    ]
    for column, score in enumerate(scores, 2):
        cells = words(page, f"#totals tbody td:nth-child({column})")
        given, right, wrong, gold, found, missed = map(int, cells[:6])
        assert (right + wrong, found + missed) == (given, gold)
        measured = score.phrase.precision, score.phrase.recall
        assert (100 * right / given, 100 * found / gold) == pytest.approx(measured)
    assert sum(map(int, cells[6:])) == missed


def test_order_filters_and_the_address(small, visit):
    page = visit(small)
    assert words(page, "#list b") == ["a", "b", HOSTILE, "c"]
    page.select_option("[name=system]", "new")
    assert words(page, "#list b") == ["b", HOSTILE, "a", "c"]
    page.select_option("[name=where]", "disagree")
    page.click("#next")
    kept = ["5 phrases in 2 pairs · new · Where systems disagree", "Pair a 2 of 2"]
    assert state(page) == kept
    page.reload()
    assert state(page) == kept

    page.click("#by-kind a[href='#system=old&show=missed&kind=inflection']")
    assert state(page) == ["1 phrase in 1 pair · old · Missed · Inflection", "Pair a 1 of 1"]
    assert words(page, "#sentences .picked") == ["cats", "cat"]
    assert 0 < page.locator("#source").bounding_box()["y"] < 400
    page.evaluate("history.back()")
    page.wait_for_selector("#about:has-text('2 of 2')")
    assert state(page) == kept

    page.click("#clear")
    page.fill("[name=search]", "Doesn’t")
    assert words(page, "#list b") == ["c"]
    page.fill("[name=search]", "no such words")
    assert words(page, "#found")[0].startswith("0 pairs") and page.is_hidden("#pair")


def test_a_pair_shows_the_gold_beside_every_system(small, visit):
    page = visit(f"{small}#pair=a&show=nonsense")
    assert words(page, "#phrases th") == ["Gold", "old", "new"]
    assert words(page, "#phrases td:first-child .prose") == ["cats = cat", "gave up = quit"]
    assert words(page, "#phrases td:nth-child(2) .phrase") == [
        "△ missed cats = cat",
        "△ missed gave up = quit",
        "✕ wrong gave = quit",
    ]
    assert words(page, "#phrases td:nth-child(3) .label") == ["✓ right"] * 2
    looks = page.evaluate(
        """() => ["right", "wrong", "missed"].map((verdict) =>
          getComputedStyle(document.querySelector(`.phrase.${verdict}`)).backgroundColor)"""
    )
    assert len(set(looks)) == 3
    assert words(page, "#links dd")[0] == "Wrong: none. Missed: cats = cat (1-1), up = quit (3-2)."
    for key in "nn":
        page.keyboard.press(key)
    assert words(page, "#source") == [f"{HOSTILE} x"] and page.title() == "Evaluation on gold.tsv"


PLUGIN = """
from aligncombo.sdk import Aligner, Candidate, Span, hookimpl

class Listed(Aligner):
    name = "listed"

    def propose(self, pair):
        links = [(0, 0, 0.9), (0, 1, 0.7), (2, 2, 0.1), (4, 4, 0.1), (5, 5, 0.9)]
        return [Candidate(Span(i, i + 1), Span(j, j + 1), score) for i, j, score in links]

@hookimpl
def aligncombo_aligners():
    return [Listed]
"""


@only_chromium
def test_a_miss_says_who_lost_it(file, visit):
    # The validator learns to trust the aligner's scores of 0.7 and 0.9, and not its 0.1.
    rows = [f"a{k} b c d e f\tu{k} v w x y z\t{'0-0' if k % 3 else '0-1'} 5-5\n" for k in range(30)]
    plugin = "--plugin", file("listed.py", PLUGIN)
    choice = "--aligners", "listed", "--features", "SRC", "--from-scratch"
    cli("train", file("train.tsv", "".join(rows)), "-o", "model", *plugin, *choice)
    gold = file("gold.tsv", "a b c d e f\tu v w x y z\t0-1 2-2 3-3 4-4 4-5 5-4 5-5\n")
    cli("evaluate", gold, "--model", "model", *plugin, "--threshold", "0.25", "--report", "r.html")
    page = visit("r.html")
    assert words(page, ".missed .prose") == ["a = v", "c = w", "d = x", "e f = y z"]
    rival, unlikely, nobody, parts = words(page, ".missed .cause")
    assert rival == "The validator dropped it for a likelier phrase that shares a word."
    assert re.fullmatch(
        r"The validator dropped it: 0\.[01]\d is under the threshold of 0.25.", unlikely
    )
    assert nobody == "Nobody proposed it."
    assert parts == "It was proposed in parts, and the validator dropped some."
    assert words(page, "#totals .cause > *") == [
        "nobody proposed it",
        "1",
        "the validator dropped it",
        "3",
    ]

    assert "Proposed by" not in page.inner_text("#phrases")
    page.locator(".missed summary").nth(1).click()
    why = page.inner_text(".why[open]")
    assert "Proposed by listed" in why and "Against it: the score from listed" in why

    alone = "--aligners", "listed", "--no-validate"
    cli("evaluate", gold, *plugin, *alone, "--report", "r.html")
    merged = "It was kept, but its links form other phrases."
    assert words(visit("r.html"), ".missed .cause") == [merged, nobody]


@only_chromium
def test_the_curve_shows_its_thresholds(real, visit):
    page = visit(real[0])
    assert {"0.2", "0.95"} < set(words(page, "figure [id^=note] text"))
    strict = aligncombo.evaluate("sample-en", aligncombo.load("fast", threshold=0.8)).phrase
    row = words(page, "#sweeps tr:has(th:text-is('0.8')) td")
    assert row == [f"{x:.1f}" for x in (strict.precision, strict.recall, strict.f1)]
    assert not re.search(r"\b[A-Z]{3,}\.\w", page.text_content("#pair"))


LONG = "experiment-of-the-first-of-may-lr{}-final-output"


@pytest.mark.parametrize(
    "paths, names",
    [
        (["runs/a.jsonl", "/data/b.txt"], ["a", "b"]),
        (["runs/a/out.txt", "runs/b/out.txt", "c.txt"], ["out (a)", "out (b)", "c"]),
        (["a.txt", "a.jsonl"], ["a (.txt)", "a (.jsonl)"]),
        (["a.txt", "a.txt", "a (2).txt"], ["a", "a (3)", "a (2)"]),
        ([f"{LONG.format(k)}.txt" for k in (1, 2)], ["lr1", "lr2"]),
        (["x" * 40], ["x" * 12 + "…" + "x" * 11]),
    ],
)
def test_files_get_short_distinct_names(paths, names):
    systems = {str(k): Scored([], np.zeros(0), "", path) for k, path in enumerate(paths)}
    assert short_names(systems) == names


@pytest.mark.parametrize("path, name", [("fast.txt", "fast.txt"), ("fast", "fast (file)")])
def test_a_model_keeps_its_name_beside_a_file_of_that_name(path, name, file):
    gold = file("gold.tsv", "a b\ta c\t0-0 1-1\n")
    cli("evaluate", gold, "--preset", "fast", "--system", file(path, "0-0"), "--report", "r.html")
    page = Path("r.html").read_text("utf-8")
    assert re.findall("<dt>(fast.*?)</dt>", page) == [name, "fast"]


def test_n_and_p_step_through_pairs_and_leave_the_menus_alone(file, visit):
    gold = [("two cats", "2 cat", [(0, 0), (1, 1)]), ("ten dogs", "10 dog", [(0, 0), (1, 1)])]
    aligncombo.compare(gold, {"new": gold, "past": gold}, report="r.html")
    page = visit("r.html")
    for menu in ("kind", "system"):
        page.focus(f"[name={menu}]")
        page.keyboard.press("n")
        assert state(page) == ["2 pairs", "Pair 2 2 of 2"]
        page.keyboard.press("p")
        assert state(page) == ["2 pairs", "Pair 1 1 of 2"]


def test_models_are_told_apart_by_their_settings(file, fast):
    systems = [fast, aligncombo.load("fast", threshold=0.9)]
    aligncombo.compare([("a b", "a c", [(0, 0)])], systems, report="r.html")
    page = Path("r.html").read_text("utf-8")
    assert "fast (threshold 0.9)" in page and "The gold has no phrase pair" in page
