"""The pivot paraphrase tables of both languages, from the English-French bitext."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from aligncombo.formats.database import database, stream
from aligncombo.lexicon.lexicons import DATA
from aligncombo.lexicon.phrase_index import PhraseIndex
from aligncombo.tables.bitext import count_bitext
from aligncombo.tables.pivoting import pivot
from training.corpora import bitext
from training.overlap import without_test_text

FREQUENT = """SELECT source, target, forward, backward FROM paraphrases
    WHERE least(source_count, target_count) >= 5 ORDER BY source, target"""
BEST = {1: 40, 2: 12, 3: 6, 4: 4}
"""How many paraphrases a phrase keeps, by its length."""


def pruned(rows: Iterable[tuple[Any, ...]]) -> Iterator[tuple[str, str, float]]:
    minimal = (row for row in rows if _is_minimal(*row[:2]))
    for phrase, own in groupby(minimal, lambda row: row[0]):
        best = sorted(own, key=lambda row: -row[2])[: BEST[phrase.count(" ") + 1]]
        for _, other, there, back in best:
            yield phrase, other, there
            yield other, phrase, back


def _is_minimal(first: str, second: str) -> bool:
    """Two longer phrases that begin or end alike only repeat a shorter pair."""
    a, b = first.split(" "), second.split(" ")
    return min(len(a), len(b)) == 1 or (a[0] != b[0] and a[-1] != b[-1])


def main(out: Path = DATA) -> None:
    with database("2GB") as db:
        pairs = without_test_text(bitext())
        count_bitext(db, pairs, ("en", "fr"), longest=max(BEST))
        for lang in ("en", "fr"):
            pivot(db, second_side=lang == "fr", threshold=1e-4)
            index = PhraseIndex.build(pruned(stream(db, FREQUENT)), "words")
            index.save(out / f"paraphrases.{lang}.npz")
            print(f"{lang}: {len(index):,} pairs")


if __name__ == "__main__":
    main()
