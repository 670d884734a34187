"""Runs each page's examples in order, on the shipped samples."""

import re
import shlex
from pathlib import Path

import pytest

from aligncombo.evaluation.gold import gold_records
from conftest import ROOT, cli

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
EXAMPLE = re.compile(
    r"^```python\n(?P<python>.*?)^```|^```console\n\$ (?P<shown>[^\n]*)\n(?P<output>.*?)^```"
    r"|^    (?P<command>(?:echo [^\n]*)?aligncombo [^\n]*)",
    re.S | re.M,
)
NOT_RUN = {"commands.md", "tutorial.md"}
"""One has only synopses. test_conformance.py follows the other, which installs a package."""
NEEDS_MORE = "HOST|aligncombo annotate|thesaurus=/|vectors=cc"
"""A cluster, a server, a WordNet or vectors: see test_tables, test_editor and test_own_words."""
RTE = '<c><pair id="1" entailment="YES"><t>Ann sold her farm.</t><h>Ann had a farm.</h></pair></c>'


@pytest.fixture
def samples(file):
    """Every file that the examples name and do not make."""
    gold = gold_records("sample-en")
    sources, targets = ([" ".join(getattr(r, side)) for r in gold] for side in ("source", "target"))
    rows = [
        *zip(sources, targets, [1] * 24, strict=True),
        *zip(sources, targets[1:], [0] * 23, strict=False),
    ]
    french = "".join(
        f"{' '.join(r.source)}\t{' '.join(r.target)}\n" for r in gold_records("sample-fr")
    )
    contents = {
        "pairs.tsv more.tsv big.tsv": "".join(f"{a}\t{b}\n" for a, b, _ in rows[:24]),
        "bitext.tsv": "a big car\tune grande voiture\na large car\tune grande voiture\n" * 3,
        "pairs.csv": "ref,question1,question2\n007,She gave up.,She quit.\n",
        "questions.csv": "title\n" + "".join(f'"{text}"\n' for text in sources + targets),
        "paires.tsv": french,
        "a.txt sentences.txt": "\n".join(sources),
        "b.txt via-german.txt via-spanish.txt": "\n".join(targets),
        "labelled.tsv": "".join(f"{a}\t{b}\t{y}\n" for a, b, y in rows),
        "judged.csv": "source;candidate;grammaticality;meaning\n"
        + "".join(f"{a};{b};1;{y}\n" for a, b, y in rows[:30]),
        "old.txt": "The shop opens at nine, and it closes at six. Parking is free. "
        "You may return any item within thirty days.",
        "new.txt": "The shop opens at nine. It closes at six. "
        "Items can be returned within 30 days.",
        "lease-1.txt": "The tenant shall pay the rent each month. The deposit is 500 euros. "
        "The flat has two rooms. It faces south. Pets are welcome. "
        "The landlord will fix the roof.",
        "lease-2.txt": "The tenant may pay the rent each month. The deposit is 800 euros. "
        "The flat has two rooms. It faces south. The landlord will repair the roof.",
        "train.conll": "Anna B-PER\nleft O\n",
        "train.fr.txt": "Anna est partie\n",
        "rte.xml": RTE,
        "theirs.moses": "car ||| auto ||| 0.5 0.5 0.5 0.5 ||| 0-0 ||| 4 4 2\n",
    }
    for names, content in contents.items():
        for name in names.split():
            file(name, content)
    for name in "gold.tsv gold.jsonl ann.jsonl bob.jsonl b.jsonl a.pharaoh gold.links".split():
        cli("convert", "sample-en", name)
    for name in ("labse.links", "mbert.links", "eflomal.links"):
        file(name, Path("a.pharaoh").read_text())


def run(line):
    words = shlex.split(re.sub(r"(edinburgh|mtref)-(train|test)", "sample-en", line), comments=True)
    if words[0] == "echo":
        Path("piped").write_text(words[1], "utf-8")
        words = ["piped" if word == "-" else word for word in words[3:]]
    return cli(*words[1:]).out


@pytest.mark.parametrize("page", [p for p in PAGES if p.name not in NOT_RUN], ids=lambda p: p.name)
def test_the_examples_run(page, samples):
    for example in EXAMPLE.finditer(page.read_text("utf-8")):
        if code := example["python"]:
            exec(code, {})
            if named := re.match(r"# (\w+\.py)\n", code):
                Path(named[1]).write_text(code)
        elif example["shown"]:
            printed, wanted = (
                re.sub(r"\d\.\d\d", "", text).split()
                for text in (run(example["shown"]), example["output"])
            )
            assert printed == wanted
        elif not re.search(NEEDS_MORE, example["command"]):
            run(example["command"])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
