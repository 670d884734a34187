import re

import pytest

from conftest import ROOT, cli

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists()


@pytest.mark.parametrize(
    ("page", "printed"),
    [("README.md", "gave up"), ("docs/aligning.md", "gave up"), ("docs/tables.md", "quit")],
)
def test_python_examples_run(page, printed, file, capsys):
    cli("table", "sample-en", "-o", "table.parquet")
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
    exec(code, {})
    assert printed in capsys.readouterr().out


def test_the_plugin_guide_works_as_written(file):
    guide = (ROOT / "docs/plugins.md").read_text("utf-8")
    file("rhyme.py", re.search(r"```python\n(.*?)```", guide, re.S)[1])
    alone, trained = (
        cli(*line.split()) for line in re.findall(r"^    aligncombo (.*rhyme.*)", guide, re.M)
    )
    assert "rhyme: 24 pairs" in alone.out and "em+pivot+edit+rhyme" in trained.out
