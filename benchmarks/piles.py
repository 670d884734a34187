"""`pair` on a pile, beside sentence-transformers: `python -m benchmarks.piles [SIZE]`.

Average precision is over all pairs of distinct texts, so a true pair that is not listed counts
against a method. The check was fitted on none of these texts.
"""

import csv
import gzip
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.metrics import average_precision_score

import aligncombo
from aligncombo.core.records import as_line
from aligncombo.piles.pairing import THRESHOLD
from benchmarks.timing import ALIGNCOMBO, timed
from training.corpora import data, tatoeba
from training.piles import TEST_ROWS, Labelled, chains, products, quora

Found = list[tuple[float, int, int]]
PEERS = ("all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2")


def ours(preset: str, texts: Sequence[str]) -> Found:
    pairs = aligncombo.pair(texts, preset=preset, threshold=0)
    return [(pair.score, pair.source_places[0], pair.target_places[0]) for pair in pairs]


def peer(name: str, texts: Sequence[str]) -> Found:
    from sentence_transformers import SentenceTransformer, util

    model = SentenceTransformer(f"sentence-transformers/{name}", device="cpu")
    return [(score, int(a), int(b)) for score, a, b in util.paraphrase_mining(model, list(texts))]


class Figures(NamedTuple):
    """Precision and recall are those of the default threshold."""

    average_precision: float
    precision: float
    recall: float


def measured(method: Callable[[Sequence[str]], Found], rows: Sequence[Labelled]) -> Figures:
    chain = chains(rows)
    texts, owners = list(chain), list(chain.values())
    gold = sum(size * (size - 1) // 2 for size in Counter(owners).values())
    found = method(texts)
    scores = np.array([score for score, _, _ in found])
    right = np.array([owners[a] == owners[b] for _, a, b in found])
    listed = right[scores >= THRESHOLD]
    average = average_precision_score(right, scores) * right.sum() / gold
    return Figures(average, listed.mean(), listed.sum() / gold)


def quality() -> None:
    methods = {preset: partial(ours, preset) for preset in ("best", "fast")}
    methods |= {name: partial(peer, name) for name in PEERS}
    for title, rows in (("Quora", quora()[:TEST_ROWS]), ("Abt-Buy", products("abt-buy"))):
        print(title)
        for name, method in methods.items():
            start = time.process_time()
            average, precision, recall = measured(method, rows)
            line = f"{name}: AP {100 * average:.1f}, {time.process_time() - start:.0f} CPU s"
            print(line if name in PEERS else f"{line}; P {precision:.2f}, R {recall:.2f}")


def scale(size: int) -> None:
    """The whole command, on real texts: questions, and then everyday sentences to fill the pile."""
    texts = list(chains(quora()))
    with gzip.open(data("piles/banking.train.csv.gz"), "rt", encoding="utf-8") as file:
        texts += [row["text"] for row in csv.DictReader(file)]
    texts += [as_line(record.source) for record in tatoeba()]
    distinct = list(dict.fromkeys(" ".join(text.split()) for text in texts))[:100_000]
    with tempfile.TemporaryDirectory() as folder:
        pile = Path(folder, "pile.txt")
        pile.write_text("\n".join(random.Random(0).sample(distinct, size)), "utf-8")
        for preset in ("best", "fast"):
            usage = timed(*ALIGNCOMBO, "pair", pile, "--preset", preset)
            print(f"{preset}: {usage.cpu:.0f} CPU s, {usage.megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    scale(int(sys.argv[1])) if sys.argv[1:] else quality()
