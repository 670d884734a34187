"""How much 50 marks improve the score of a table's other entries, on model-labelled product titles.

The labelled entries of one domain are marked in the sheet's order, and then in random orders; the
rest of them are judged by a synonyms file's default score. This is done with the shipped weights,
which were fitted on these very labels, and with weights from three small domains that have no
product titles.

Give a folder to keep the aligned corpora in; aligning them takes a few minutes.
"""

import csv
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np

import aligncombo
from aligncombo.core.arrays import Ints, Mask
from aligncombo.tables import interchange
from aligncombo.tables.features import Evidence
from aligncombo.tables.interchange import WEIGHED_KINDS, Interchange, logits
from aligncombo.tables.refitting import Agreement, refit
from training import interchange as recipe
from training.domains import DOMAINS

DOMAIN, OTHERS = "electronics", ("newswire", "everyday-fr", "science")
MARKS, DRAWS = 50, 50


def labelled(folder: Path) -> tuple[list[Evidence], Mask]:
    """In the order of the review sheet, with whether each is interchangeable."""
    rows = (line.split("\t") for line in recipe.LABELS.read_text("utf-8").splitlines())
    labels = {(a, b): relation == "same" for own, a, b, relation in rows if own == DOMAIN}
    table, sheet = aligncombo.build_table(folder / f"{DOMAIN}.jsonl"), folder / "review.csv"
    table.save(folder / "synonyms.txt", review=sheet)
    entries = {
        entry[:2]: Evidence(*entry[:2], entry.groups or 1, entry.evidence or {})
        for entry in table
        if entry[:2] in labels and entry.kind in WEIGHED_KINDS
    }
    with sheet.open(encoding="utf-8-sig", newline="") as lines:
        keys = [(min(row[1:3]), max(row[1:3])) for row in csv.reader(lines)]
    keys = [key for key in keys if key in entries]
    return [entries[key] for key in keys], np.array([labels[key] for key in keys])


def trial(entries: list[Evidence], accepted: Mask, order: Ints) -> list[float]:
    marked, rest = order[:MARKS], order[MARKS:]
    changes = refit([entries[k] for k in marked], accepted[marked], "en").changes
    before, after = (
        Agreement.of(logits(Interchange("en", own).weighed(entries))[rest], accepted[rest])
        for own in ({}, changes)
    )
    return [bool(changes), before.right, after.right, before.log_loss, after.log_loss]


def report(title: str, folder: Path) -> None:
    entries, accepted = labelled(folder)
    size, random = len(entries), np.random.default_rng(0)
    print(f"{title}: {size} labelled entries, {accepted.sum()} of them interchangeable")
    orders = {
        "the sheet's first": [np.arange(size)],
        f"random (mean of {DRAWS})": [random.permutation(size) for _ in range(DRAWS)],
    }
    for name, own in orders.items():
        found = np.mean([trial(entries, accepted, k) for k in own], axis=0)
        print(
            f"{MARKS} marks, {name}: refit used {found[0]:.0%}; right of {size - MARKS} others "
            f"{found[1]:.1f} -> {found[2]:.1f}; log loss {found[3]:.3f} -> {found[4]:.3f}"
        )


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    recipe.table_of(DOMAIN, folder)
    report("Shipped weights", folder)
    with patch.dict(DOMAINS, {name: DOMAINS[name] for name in OTHERS}, clear=True):
        sample = recipe.Sample(recipe.labelled(folder))
    weights = sample.fitted(np.ones(len(sample.y), bool))
    with patch.object(interchange, "_shipped", lambda: weights):
        report(f"Weights from {sample.is_whole.sum()} entries of {', '.join(OTHERS)}", folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
