"""How long the viewer and the editor take to answer a click among 5,000 pairs, in Chromium.

    python -m benchmarks.editor_clicks FOLDER

Clicks are timed as in `report_clicks`. The last line is the time that `annotate` takes to save an
edit into gold of as many pairs, which the page does not wait for.
"""

import shutil
import sys
import time
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import sync_playwright

from aligncombo.core.records import Record
from aligncombo.editor.annotation import Annotation, Edit
from aligncombo.editor.gold_file import GoldFile
from aligncombo.evaluation.gold import gold_records
from aligncombo.formats.editor_rows import with_work, work_on
from aligncombo.formats.jsonl import line_of
from benchmarks.report_clicks import PAIRS, RUNS, measure
from benchmarks.timing import ALIGNCOMBO, timed

CLICKS = {
    "view.html": ["#next", "#why summary"],
    "edit.html": ["#next", "#cells", "#undo", "#accept"],
}


def time_clicks(folder: Path, records: list[Record]) -> None:
    pairs = folder / "pairs.tsv"
    pairs.write_text("".join(f"{' '.join(r.source)}\t{' '.join(r.target)}\n" for r in records))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, selectors in CLICKS.items():
            path, flags = folder / name, ["--edit"] * (name == "edit.html")
            if not path.exists():
                timed(*ALIGNCOMBO, "view", pairs, "--preset", "fast", "-o", path, *flags)
            print(f"{name}, {path.stat().st_size / 1e6:.1f} MB")
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(path.resolve().as_uri(), timeout=0)
            if flags:
                page.fill("#name", "Ann")
                page.keyboard.press("Enter")
            page.wait_for_selector("#pair")
            measure(page, selectors)


def time_saving(folder: Path, records: list[Record]) -> None:
    gold = GoldFile(folder / "gold.jsonl")
    gold.write(line_of(dict(with_work(r, work_on(r)).row.columns)) for r in records)
    annotation, start = Annotation(gold, []), time.process_time()
    for pair in range(RUNS):
        annotation.apply([Edit(pair, {}, reviewed=True)])
    print(f"saving an edit: {1000 * (time.process_time() - start) / RUNS:.0f} ms of CPU")


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    records = list(islice(cycle(gold_records("mtref-train")), PAIRS))
    time_clicks(folder, records)
    time_saving(folder, records)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
