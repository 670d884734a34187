"""How well `score`, with no corpus, agrees with people's ratings of words and of phrases."""

import csv
import tempfile
from pathlib import Path

from scipy.stats import spearmanr

from aligncombo.formats.tables.reading import read_table
from benchmarks.timing import ALIGNCOMBO, timed
from training import ratings
from training.likeness import multi_simlex


def report(title: str, rated: list[ratings.Rated], lang: str, scratch: Path) -> str:
    pairs, scored = scratch / "rated.csv", scratch / "rated.parquet"
    with pairs.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([("source", "target"), *(row[:2] for row in rated)])
    everything = "--keep", "all", "--min-score", 0
    timed(*ALIGNCOMBO, "convert", pairs, scored, *everything, "--lang", lang)
    scores = {_key(entry.source, entry.target): entry.score for entry in read_table(scored)}
    both = [(scores[key], rating) for a, b, rating in rated if (key := _key(a, b)) in scores]
    spearman = spearmanr(*zip(*both, strict=True)).statistic
    return f"{title}: Spearman {spearman:.3f}, on {len(both):,} of {len(rated):,} pairs"


def _key(first: str, second: str) -> tuple[str, str]:
    return first.replace(" ", ""), second.replace(" ", "")


def main() -> None:
    sets = {"PPDB, held out": (ratings.ppdb(held_out=True), "en")}
    for lang in ("en", "fr"):
        rated = [(*pair, rating) for pair, rating in zip(*multi_simlex(lang), strict=True)]
        sets[f"Multi-SimLex, {lang}, SEEN IN FITTING"] = rated, lang
    with tempfile.TemporaryDirectory() as folder:
        for title, (rated, lang) in sets.items():
            print(report(title, rated, lang, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
