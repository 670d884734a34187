"""How well `score`, with no corpus, agrees with people's ratings in Multi-SimLex."""

import csv
from pathlib import Path

from scipy.stats import spearmanr

from aligncombo.formats.tables.reading import read_table
from benchmarks.synonyms.measures import words
from benchmarks.timing import ALIGNCOMBO, timed
from training.corpora import data


def report(lang: str, scratch: Path) -> str:
    lines = data(f"similarity/multi-simlex.{lang}.tsv").read_text("utf-8").splitlines()
    rows = list(csv.DictReader(lines, delimiter="\t"))
    pairs, scored = scratch / f"simlex.{lang}.tsv", scratch / f"simlex.{lang}.parquet"
    table = ["source\ttarget\tforward", *(f"{row['word1']}\t{row['word2']}\t" for row in rows)]
    pairs.write_text("\n".join(table) + "\n", "utf-8")
    everything = "--keep", "all", "--min-score", 0
    timed(*ALIGNCOMBO, "convert", pairs, scored, *everything, "--lang", lang, "--format", "parquet")
    scores = {_key(entry.source, entry.target): entry.score for entry in read_table(scored)}
    both = [
        (scores[key], float(row["rating"]))
        for row in rows
        if (key := _key(row["word1"], row["word2"])) in scores
    ]
    spearman = spearmanr(*zip(*both, strict=True)).statistic
    return (
        f"{lang}: Spearman {spearman:.2f}, on the {len(both)} of {len(rows)} pairs that came back"
    )


def _key(first: str, second: str) -> tuple[str, str]:
    return "".join(words(first)), "".join(words(second))
