"""The evaluation's, the experiment's and the diff's pages: narrow, dark and on paper."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest

import aligncombo
from aligncombo.evaluation.gold import gold_records
from aligncombo.evaluation.scores import Measure, Score
from aligncombo.experiment.findings import Findings
from aligncombo.report.feature_words import GROUPS
from aligncombo.validation.features import GROUPS as BUILT_IN
from browsers import only_chromium
from conftest import cli, need

URL = "https://example.org/" + "a" * 77
ALIGNERS = ["em", "pivot", "variant", "fusion", "edit", "edit →P", "[a_b] 5% <c> \\d~^"]
ALIGNERS += ["links_of_another_program_with_a_long_name"]
ODD_NAMES = ["*a&b #1 $2 {3} |4|", "équivalence", "größe"]
A4 = 688  # pixels between the margins
SENTENCES = 40

# Text that leaves the window, or that a box cuts off.
CUT = """() => [...document.querySelectorAll("body *")].filter((element) => {
  const clips = getComputedStyle(element).overflowX !== "visible";
  const isClipped = clips && element.scrollWidth > element.clientWidth + 1;
  const isOutside = element.getBoundingClientRect().right > innerWidth + 1;
  return element.checkVisibility() && (isClipped || isOutside);
}).map((element) => element.outerHTML.slice(0, 80))"""

# The words and numbers of tables that lie on two lines. A name may wrap where it says so.
BROKEN = """() => [...document.querySelectorAll(".numbers :is(th, td, a, b, span)")]
  .flatMap((element) => [...element.childNodes]).filter((node) => node.nodeType === Node.TEXT_NODE)
  .flatMap((node) => [...node.data.matchAll(/[\\w.]+/g)].filter((word) => {
    const range = new Range();
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    return range.getClientRects().length > 1;
  }).map(String))"""

# Whether the current change is in the window, once the browser has laid out what is near it.
IN_SIGHT = """async () => {
  for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
  const { top, bottom } = document.querySelector(".row.here").getBoundingClientRect();
  return 0 < top && bottom <= innerHeight;
}"""

# The least contrast with the page's ground, of what a selector finds (WCAG 2).
CONTRAST = """([selector, property]) => {
  const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
  const light = (colour) => colour.match(/\\d+/g).slice(0, 3)
    .reduce((sum, c, k) => sum + [0.2126, 0.7152, 0.0722][k] * linear(c / 255), 0.05);
  const ground = light(getComputedStyle(document.body).backgroundColor);
  const ratios = [...document.querySelectorAll(selector)]
    .map((e) => light(getComputedStyle(e)[property]) / ground);
  return ratios.length && Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


def findings():
    names = [*ALIGNERS, "union", "validation"]
    p_values = {name: {"phrase": 0.01} for name in names}
    scores = [
        Score(name, "", 300, *[Measure(50, 50, 50.0 + k, (45, 65))] * 4, 9, p_values)
        for k, name in enumerate(names)
    ]
    groups = ["all features", *(f"without {group.name}" for group in BUILT_IN), "without MINE"]
    curves = {name: [40.0 + k + size for size in range(6)] for k, name in enumerate(groups)}
    gains = {a: dict.fromkeys([*ALIGNERS, "all others"], 10.0) for a in ALIGNERS}
    sizes = [50, 100, 200, 400, 700, 1000]
    found = Findings(1000, 300, 0.3, scores, "edit", gains, sizes, curves, dict.fromkeys(groups, 1))
    return replace(found, title=URL, descriptions=dict.fromkeys(ALIGNERS, "An aligner."))


@pytest.fixture(scope="module")
def pages(tmp_path_factory, fast):
    """Each has a long name and a long word, and as many columns as a user might ask for."""
    folder = tmp_path_factory.mktemp("pages")
    gold = [(r.source, r.target, r.links) for r in gold_records("sample-en")[:5]]
    gold.insert(0, ([URL, "x"], ["y", URL + "b"], [(0, 1)]))
    names = [*(f"system_number_{k}_of_many" for k in range(4)), "averylongname" * 5]
    systems = {name: [(a, b, [(0, 0)]) for a, b, _ in gold] for name in names}
    aligncombo.compare(gold, {**systems, "fast": fast}, report=folder / "errors.html")
    findings().save(folder)
    old, new = folder / f"{'old' * 40}.txt", folder / "new.txt"
    for path, dose in ((old, "mg"), (new, "g")):
        rows = [f"Patient {k} takes 10 {dose} from {URL}.\n" for k in range(SENTENCES)]
        path.write_text("".join(rows))
    cli("diff", old, new, "--preset", "fast", "--split", "lines", "-o", folder / "diff.html")
    return [f"{folder}/{name}" for name in ("errors.html#order=input", "report.html", "diff.html")]


def check_narrow(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach((fold) => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for figure in page.locator("#scores b").all():
        assert figure.evaluate("(figure) => figure.getBoundingClientRect().right") < 360
    page.set_viewport_size({"width": 400, "height": 700})
    for chart in page.locator("figure svg").all():  # its text stays above 9 pixels
        assert 12 * chart.bounding_box()["width"] / float(chart.get_attribute("width")) > 9


def check_dark(page):
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(CONTRAST, ["h1, .quiet, .label, dd, a", "color"]) > 4.5
    if page.locator("figure").count():
        assert page.evaluate(CONTRAST, ["figure text", "fill"]) > 7
        assert page.evaluate(CONTRAST, ["figure [id^=marks] use", "fill"]) > 3
        assert page.evaluate(CONTRAST, ["figure #patch_1 path", "fill"]) == 1


def check_print(page):
    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4, "height": 1000})
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(CUT) == [] and not page.locator(".printed:not([open])").count()
    assert page.evaluate(BROKEN) == []
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"


def test_narrow_dark_and_on_paper(pages, visit, request):
    for page in map(visit, pages):
        if "chromium" in request.node.name:  # Firefox cannot be made to emulate these
            check_dark(page)
            check_print(page)
            page.emulate_media(media="screen")
        check_narrow(page)


@only_chromium
def test_the_experiment_gives_its_answer_and_explains_its_abbreviations(pages, visit):
    page = visit(pages[1])
    assert page.inner_text("#answer").startswith("validation is better than edit, by 5.0 points")
    used = set(re.findall(r"\b[A-Z]{3,}\b", page.inner_text("#curves")))
    assert used | {"em", "edit →P", "p"} < set(page.locator("dt").all_inner_texts())
    assert {group.name for group in BUILT_IN} <= GROUPS.keys()


def test_a_long_diff_steps_to_rows_that_were_not_laid_out(pages, visit):
    page = visit(pages[2])
    page.keyboard.press("p")
    assert page.inner_text("#position") == f"{SENTENCES} of {SENTENCES}"
    assert page.evaluate(IN_SIGHT)
    page.locator("#map span").nth(30).click()
    page.keyboard.press("n")
    assert page.inner_text(".row.here .old").startswith("Patient 31 ")
    assert page.evaluate(IN_SIGHT)


def test_latex_gets_names_as_text(tmp_path):
    findings().save(tmp_path)
    escaped = r"{[}a\_b] 5\% $<$c$>$ \textbackslash{}d\~{}\^{} & 50.00"
    assert escaped in (tmp_path / "table2.tex").read_text()


def test_latex_compiles_the_tables_with_no_package_and_they_fit_the_page(tmp_path):
    need(shutil.which("pdflatex"), "needs pdflatex, as in Debian's texlive-latex-base")
    found = findings()
    odd = [replace(found.systems[0], name=name) for name in ODD_NAMES]
    own = {a: found.complementarity[a] for a in ALIGNERS[:5]}
    notes = {"ids": "^a\n\\b{", "warnings": ["5% were seen"]}
    replace(found, systems=found.systems + odd, complementarity=own, **notes).save(tmp_path)
    tables = "".join(rf"\noindent\input{{{name}}}\par" for name in ("table2", "table3", "figure2"))
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\textwidth=18cm\begin{{document}}{tables}\end{{document}}"
    )
    run = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert run.returncode == 0 and "Overfull" not in run.stdout, run.stdout
    assert (tmp_path / "paper.pdf").stat().st_size
