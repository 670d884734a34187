"""What the default synonyms file finds in raw text.

    python -m benchmarks.raw_text FOLDER [queries] [labelled] [abstracts] [all-queries]

A file that is already in FOLDER is measured, and not built again.
"""

import csv
import gzip
import json
import random
import re
import sys
from itertools import permutations
from pathlib import Path

import aligncombo
from aligncombo.language.stems import stemmer
from benchmarks.timing import ALIGNCOMBO, timed
from training.corpora import data

SAMPLE = 3000
BANKING = "piles/banking.train.csv.gz"


def built(file: Path, *arguments: str | Path) -> set[tuple[str, str]]:
    if not file.exists():
        run = timed(*ALIGNCOMBO, "table", *arguments, "-o", file)
        print(f"{file.stem}: {run.cpu:.0f} CPU s, {run.megabytes:.0f} MB")
    print(f"{file.stem}: {len(file.read_text('utf-8').splitlines())} lines")
    return {(entry.source, entry.target) for entry in aligncombo.load_table(file)}


def stems(phrase: str) -> str:
    return " ".join(map(stemmer("en"), phrase.lower().split()))


def report_terms(entries: set[tuple[str, str]]) -> None:
    """A group is found if a rule joins two of its terms, in any inflection."""
    lines = data("piles/banking.terms.model-labelled.txt").read_text().splitlines()
    groups = [line.split(", ") for line in lines if not line.startswith("#")]
    have = {(stems(source), stems(target)) for source, target in entries}
    found = [own[0] for own in groups if not have.isdisjoint(permutations(map(stems, own), 2))]
    print(f"  {len(found)} of {len(groups)} groups: {', '.join(found)}")


def sample(folder: Path) -> Path:
    with gzip.open(data(BANKING), "rt", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    with (folder / "sample.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *random.Random(0).sample(rows, SAMPLE)])
    return folder / "sample.csv"


def abstracts(folder: Path) -> None:
    """Every second abstract. The rules for definitions were written on the others."""

    def letters(phrase: str) -> str:
        return re.sub(r"\W", "", phrase.lower())

    with gzip.open(data("terms/abstracts.jsonl.gz")) as file:
        rows = list(map(json.loads, file))[1::2]
    (folder / "abstracts").mkdir(exist_ok=True)
    for number, row in enumerate(rows):
        (folder / f"abstracts/{number}.txt").write_text(row["text"], "utf-8")
    entries = built(folder / "abstracts.solr", folder / "abstracts")
    have = {frozenset(map(letters, entry)) for entry in entries}
    defined = {frozenset(map(letters, both)) for row in rows for both in row["abbreviations"]}
    found = len(have & defined)
    print(f"  {found} of {len(defined)} abbreviations, {found / len(defined):.0%}")


def main(folder: Path, parts: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    piles = {
        "queries": (sample(folder),),
        "labelled": (folder / "sample.csv", "--label", "category"),
        "all-queries": (data(BANKING),),
    }
    for part in parts or [*piles, "abstracts"]:
        if part == "abstracts":
            abstracts(folder)
        else:
            report_terms(built(folder / f"{part}.solr", *piles[part], "--columns", "text"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
