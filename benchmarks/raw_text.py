"""What the default synonyms file finds in raw text, and how much of it can be deployed.

    python -m benchmarks.raw_text FOLDER [TEXT...] [--unjudged]

A file that is already in FOLDER is measured, and not built again. In the model-labelled keys
beside the queries, `=` starts a group of obvious terms, and `!` a harmful pair.
"""

import argparse
import csv
import gzip
import json
import random
import re
import subprocess
from collections.abc import Callable
from functools import partial
from itertools import permutations
from pathlib import Path

import aligncombo
from aligncombo.formats.reading import Reading, read_records
from benchmarks.synonyms import measures
from benchmarks.synonyms.measures import Rule
from benchmarks.timing import ALIGNCOMBO, timed
from training import domains
from training.corpora import data
from training.domains import Rows

QUERIES = Path(__file__).with_name("queries")


def _written(name: str) -> Rows:
    return domains.written_queries(QUERIES / f"{name}.model-written.txt")


def _reviews() -> Rows:
    with gzip.open(data("translations/opinion-targets.en-fr.jsonl.gz")) as file:
        return [{"text": " ".join(json.loads(line)["source"])} for line in file]


def _packages() -> Rows:
    """The one-line descriptions of Debian's packages."""
    listing = subprocess.check_output(["apt-cache", "dumpavail"], text=True)
    texts = sorted({*re.findall("^Description: (.+)", listing, re.MULTILINE)})
    return [{"text": text} for text in random.Random(0).sample(texts, 4000)]


def _questions() -> Rows:
    pairs = list(read_records([data("piles/quora.tsv.gz")], Reading()))
    return domains.unpaired(random.Random(0).sample(pairs, 2500))


TEXTS: dict[str, Callable[[], Rows]] = {
    **{
        name + how: partial(_written, name)
        for name in ("insurance", "council", "campus")
        for how in ("", "+labels")
    },
    "packages": _packages,
    "reviews": _reviews,
    "questions": _questions,
    "titles": lambda: domains.unpaired(domains.titles("walmart-amazon")),
    **{f"banking{how}": partial(domains.banking, 3000, 0) for how in ("", "+labels")},
    "banking+all": partial(domains.banking, 10_003, 0),
}
"""What stands before a plus names the key."""


def built(file: Path, *arguments: str | Path) -> set[Rule]:
    if not file.exists():
        run = timed(*ALIGNCOMBO, "table", *arguments, "-o", file)
        print(f"{file.stem}: {run.cpu:.0f} CPU s, {run.megabytes:.0f} MB")
    print(f"{file.stem}: {len(file.read_text('utf-8').splitlines())} lines")
    return {(entry.source, entry.target) for entry in aligncombo.load_table(file)}


def pile(name: str, folder: Path) -> set[Rule]:
    rows, path = TEXTS[name](), folder / f"{name}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    label = ("--label", "label") if name.endswith("+labels") else ()
    return built(folder / f"{name}.solr", path, "--columns", "text", *label)


def abstracts(folder: Path) -> set[Rule]:
    """Every second abstract. The score and the rules for definitions were made on the others."""

    def letters(phrase: str) -> str:
        return re.sub(r"\W", "", phrase.lower())

    rows = domains.abstracts(1)
    (folder / "abstracts").mkdir(exist_ok=True)
    for number, row in enumerate(rows):
        (folder / f"abstracts/{number}.txt").write_text(row["text"], "utf-8")
    rules = built(folder / "abstracts.solr", folder / "abstracts")
    have = {frozenset(map(letters, rule)) for rule in rules}
    defined = {frozenset(map(letters, both)) for row in rows for both in row["abbreviations"]}
    print(f"  {len(have & defined)} of {len(defined)} abbreviations")
    return rules


def _key(text: str) -> list[str]:
    if text == "banking":
        lines = data("piles/banking.terms.model-labelled.txt").read_text().splitlines()
        return [f"= {line}" for line in lines[1:]]
    path = QUERIES / f"{text}.terms.model-labelled.txt"
    return path.read_text("utf-8").splitlines() if path.exists() else []


def report_key(text: str, rules: set[Rule]) -> None:
    """A group counts if a rule joins two of its terms, either way and in any inflection."""
    for sign, title in (("=", "groups of terms are found"), ("!", "harmful pairs are written")):
        if groups := [line[2:].split(", ") for line in _key(text) if line.startswith(sign)]:
            met = [own for own in groups if any(measures.directions(permutations(own, 2), rules))]
            print(f"  {len(met)} of {len(groups)} {title}: {', '.join(own[0] for own in met)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("texts", nargs="*", default=[*TEXTS, "abstracts"])
    parser.add_argument("--unjudged", action="store_true", help="print the lines to judge")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    for name in given.texts:
        rules = abstracts(given.folder) if name == "abstracts" else pile(name, given.folder)
        report_key(text := name.partition("+")[0], rules)
        verdicts = measures.judged_sample(text, list(measures.entries(rules)))
        judged = [own for own in verdicts.values() if own is not None]
        print(f"  {sum(judged)} of {len(judged)} judged lines can be deployed", flush=True)
        for line in (line for line, own in verdicts.items() if own is None and given.unjudged):
            print(f"{text}\t{line}\t")


if __name__ == "__main__":
    main()
