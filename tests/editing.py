"""What a person does in the editor, and sees there."""

import gzip
import json
from pathlib import Path

CELL = """([i, j]) => {
    const middle = (id, k) => {
        const box = document.getElementById(id).children[k].getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2];
    };
    return [middle("across", j)[0], middle("down", i)[1]];
}"""
# Playwright is not told of Firefox's downloads, so there the file is read as the page offers it.
OFFERED = """() => {
    const create = URL.createObjectURL;
    window.offered ??= [];
    URL.createObjectURL = (blob) => { offered.push(blob); return create(blob); };
}"""


def start(page, name="Ann", answer=None):
    """Gives a name to a page of `view --edit`, and the answer to its question if one is due."""
    page.fill("#name", name)
    page.keyboard.press("Enter")
    if answer:
        page.click(f"#answers >> text={answer}")
    page.wait_for_selector("#pair")
    return page


def click_cell(page, i, j):
    """Clicks where the row of one word meets the column of the other."""
    page.mouse.click(*map(round, page.evaluate(CELL, [i, j])))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def drawn(page):
    """The links in the grid, with `p` for a possible one."""
    script = "all => all.map((dot) => [dot.cy, dot.cx].map((at) => at.baseVal.value - 0.5)"
    script += ".join(dot.matches('.possible') ? 'p' : '-'))"
    return " ".join(sorted(page.eval_on_selector_all("#drawing circle", script)))


def until(page, wanted):
    """Waits for another tab's work to show."""
    for _ in range(1200):
        if drawn(page) == wanted:
            return
        page.wait_for_timeout(100)
    assert drawn(page) == wanted


def phrases(page):
    return page.locator("#phrases .prose").all_text_contents()


def export(page, name):
    page.evaluate(OFFERED)
    if page.context.browser.browser_type.name == "chromium":
        with page.expect_download() as download:
            page.click("#export")
        download.value.save_as(name)
    else:
        page.click("#export")
        Path(name).write_text(page.evaluate("offered.at(-1).text()"), "utf-8")
    return rows(name)


def rows(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def gold_row(id, source, target, links, reviewed=True, **more):
    pair = {"id": id, "source": source.split(), "target": target.split()}
    work = {"links": links, "possible": [], "reviewed": reviewed, "aligncombo_gold": 1}
    return json.dumps(pair | work | more) + "\n"


def unpacked(page, name):
    """A page that an earlier release wrote."""
    Path(name).write_bytes(gzip.decompress(page.read_bytes()))
    return name
