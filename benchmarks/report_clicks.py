"""How long an evaluation report and a diff of 5,000 pairs take to answer a click, in Chromium.

    python -m benchmarks.report_clicks FOLDER

The pages are made in FOLDER, unless they are there already. The time is the CPU time of the page's
main thread from the click until the next frame is drawn, so a busy machine does not lengthen it.
"""

import shutil
import sys
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

import aligncombo
from aligncombo.core.records import Record
from aligncombo.documents.comparing import Settings
from aligncombo.documents.diffing import revise
from aligncombo.evaluation.gold import gold_records
from aligncombo.report.diff_page import diff_page
from aligncombo.runtime.workers import Workers

PAIRS, RUNS = 5000, 5
CLICKS = {
    "errors.html": ["#totals a", "#next", "#later", "#list a", "#by-kind a", "#clear"],
    "diff.html": [".chip.changed", "#next", "#map :last-child", ".chip.changed", "summary"],
}
CLICK = """(selector) => {
  document.querySelector(selector).click();
  return new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
}"""


def make_report(records: list[Record], path: Path) -> None:
    gold = [(r.source, r.target, r.links) for r in islice(cycle(records), PAIRS)]
    poor = [(source, target, [(0, 0)]) for source, target, _ in gold]
    aligncombo.compare(gold, {"poor": poor, "fast": aligncombo.load("fast")}, report=path)


def make_diff(records: list[Record], path: Path) -> None:
    """A short diff, repeated, in which all but ten sentences of a hundred were rewritten."""
    old = [" ".join(r.source) for r in records[::20][:100]]
    new = old[:10] + [" ".join(r.target) for r in records[::20][10:100]]
    (revision,) = revise(old, new, Settings("en", "fast", "lines"), Workers(1))
    repeated = islice(cycle(revision.differences), PAIRS)
    differences = [replace(own, id=str(k)) for k, own in enumerate(repeated)]
    page = diff_page([revision._replace(differences=differences)], ("old", "new"))
    path.write_text(page, "utf-8")


def measure(page: Page, selectors: list[str]) -> None:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def click(selector: str) -> float:
        before = spent()
        page.evaluate(CLICK, selector)
        return 1000 * (spent() - before)

    def spent() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(float(own["value"]) for own in metrics if own["name"] == "TaskDuration")

    page.evaluate(CLICK, "h1")  # to let the page finish drawing itself
    runs = [list(map(click, selectors)) for _ in range(RUNS)]
    for selector, times in zip(selectors, zip(*runs, strict=True), strict=True):
        print(f"  {selector:20} median {median(times):4.0f} ms, slowest {max(times):4.0f} ms")


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, make in zip(CLICKS, (make_report, make_diff), strict=True):
        if not (folder / name).exists():
            make(gold_records("mtref-train"), folder / name)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, selectors in CLICKS.items():
            print(f"{name}, {(folder / name).stat().st_size / 1e6:.1f} MB")
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto((folder / name).resolve().as_uri(), timeout=0)
            measure(page, selectors)
            page.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
