"""The default recogniser's accuracy on minimal pairs: `python -m benchmarks.minimal_pairs [SET]`.

The pairs are model-labelled. docs/measurements.md says which sets the rules have seen.
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

import aligncombo

PAIRS = Path(__file__).with_suffix(".model-labelled.tsv")


def main(*sets: str) -> None:
    with PAIRS.open(encoding="utf-8", newline="") as file:
        rows = [r for r in csv.DictReader(file, delimiter="\t") if not sets or r["set"] in sets]
    outcomes = defaultdict(list)
    for lang in sorted({row["lang"] for row in rows}):
        own = [row for row in rows if row["lang"] == lang]
        recognizer = aligncombo.load_recognizer(lang=lang)
        verdicts = recognizer.recognize_all((row["source"], row["target"]) for row in own)
        for row, verdict in zip(own, verdicts, strict=True):
            is_right = (verdict.label == recognizer.labels[0]) == (row["same"] == "1")
            if not is_right:
                print(f"wrong, {verdict.probability:.2f}: {row['source']} // {row['target']}")
            for group in ("all", lang, f"same={row['same']}", row["kind"]):
                outcomes[row["set"], group].append(is_right)
    for (name, group), right in sorted(outcomes.items()):
        share = 100 * sum(right) / len(right)
        print(f"{name:7} {group:11} {sum(right):3} of {len(right):3}  {share:5.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
