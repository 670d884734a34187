"""How long an evaluation report and a diff of 5,000 pairs take to answer a click, in Chromium.

    python -m benchmarks.report_clicks FOLDER

The pages are made in FOLDER, unless they are there already. The time is the CPU time of the page's
main thread from the click until the next frame is drawn, so a busy machine does not lengthen it.
"""

import shutil
import sys
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from aligncombo.evaluation.gold import gold_records
from benchmarks.timing import ALIGNCOMBO, timed

PAIRS, RUNS = 5000, 5
FAST = "--preset", "fast"
CLICKS = {
    "errors.html": ["#totals a", "#next", "#later", "#list a", "#by-kind a", "#clear"],
    "diff.html": [".chip.changed", "#next", "#map :last-child", ".chip.changed", "summary"],
}
CLICK = """(selector) => {
  document.querySelector(selector).click();
  return new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
}"""


def make_pages(folder: Path) -> None:
    records = list(islice(cycle(gold_records("mtref-train")), PAIRS))
    sides = [(" ".join(r.source), " ".join(r.target)) for r in records]
    links = [" ".join(f"{i}-{j}" for i, j in r.links) for r in records]
    files = {
        "gold.tsv": [f"{a}\t{b}\t{own}" for (a, b), own in zip(sides, links, strict=True)],
        "first-words.txt": ["0-0 1-1"] * PAIRS,
        "old.txt": [f"{k} {a}" for k, (a, _) in enumerate(sides)],
        "new.txt": [f"{k} {b if k > 10 else a}" for k, (a, b) in enumerate(sides)],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines), "utf-8")
    gold, system, old, new = (folder / name for name in files)
    report, diff = (folder / name for name in CLICKS)
    if not report.exists():
        print(timed(*ALIGNCOMBO, "evaluate", gold, "--system", system, *FAST, "--report", report))
    if not diff.exists():
        print(timed(*ALIGNCOMBO, "diff", old, new, "--split", "lines", *FAST, "-o", diff))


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
    make_pages(folder)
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
