"""How often the judge of meaning is right, and how well it is calibrated.

`python -m benchmarks.meaning`. docs/measurements.md says what the judge saw of each set.
"""

import csv
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.calibration import calibration_curve

from aligncombo.core.arrays import Floats
from aligncombo.core.edits import THRESHOLD
from aligncombo.meaning.judge import Judge
from aligncombo.meaning.network import LANGUAGES
from training import corpora
from training.judge.examples import examples
from training.judge.written import Example

FOLDER = Path(__file__).parent
MOST = 150
HELD_OUT = ("Wikipedia facts", "captions", "fluency", "translations", "substitutes", "wordings")


def minimal_pairs() -> dict[tuple[str, str], list[Example]]:
    """By set and language. They are model-labelled."""
    found = defaultdict(list)
    with (FOLDER / "minimal_pairs.model-labelled.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            name = "hard cases" if row["set"] == "hard" else "minimal pairs"
            found[name, row["lang"]].append(Example(row["source"], row["target"], int(row["same"])))
    return found


def parabank() -> list[Example]:
    """As many that people rated 90 or more as 50 or less, of the grammatical ones."""
    rated = [own for own in corpora.parabank() if own.grammaticality > 0.7]
    same, other = [r for r in rated if r.meaning >= 0.9], [r for r in rated if r.meaning <= 0.5]
    return [
        Example(str(own.record.source), str(own.record.target), own.meaning >= 0.9)
        for side in (same, other)
        for own in random.Random(0).sample(side, MOST)
    ]


def sets() -> Iterator[tuple[str, str, list[Example]]]:
    for lang in LANGUAGES:
        held_out = examples(lang, held_out=True)
        written = held_out["written, edited"] + held_out["written, rewritten"]
        held_out["wordings"] = random.Random(0).sample(written, MOST)
        yield from ((name, lang, held_out[name][:MOST]) for name in HELD_OUT if name in held_out)
    yield from ((*key, own) for key, own in minimal_pairs().items())
    yield "ParaBank", "en", parabank()


def calibration_error(same: Floats, chances: Floats) -> float:
    bins = (chances * 10).astype(int).clip(0, 9)
    return float(np.abs(np.bincount(bins, chances - same)).sum() / len(same))


def main() -> None:
    figure = Figure(figsize=(5.2, 4.4), layout="constrained")
    curves = defaultdict[str, list[tuple[bool, float]]](list)
    for name, lang, own in sets():
        chances = Judge(lang).of_texts((e.source, e.target) for e in own)
        same = np.array([example.same > 0.5 for example in own])
        for label, rows in (("changed", ~same), ("kept", same)):
            if rows.any():
                right = np.mean((chances >= THRESHOLD)[rows] == same[rows])
                print(f"{name}, {lang}, {label}: {right:.0%} of {rows.sum()}", flush=True)
        if name not in HELD_OUT:
            curves[name if name == "ParaBank" else "model-labelled pairs"] += zip(
                same, chances, strict=True
            )
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], "--", color="grey", linewidth=1)
    for name, points in curves.items():
        same, chances = np.array(points).T
        print(label := f"{name}: ECE {calibration_error(same, chances):.3f}")
        axes.plot(*calibration_curve(same, chances, n_bins=5)[::-1], "o-", label=label)
    axes.set(xlabel="same_meaning", ylabel="share that mean the same")
    axes.legend(frameon=False)
    figure.savefig(FOLDER.parent / "docs/meaning.png", dpi=110)


if __name__ == "__main__":
    main()
