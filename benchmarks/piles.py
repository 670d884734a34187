"""`pair` on a pile, beside sentence-transformers: `python -m benchmarks.piles [scale]`.

Average precision is over all pairs of distinct texts, so a true pair that is not listed counts
against a method. The check was fitted on none of these texts.
"""

import resource
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from sklearn.metrics import average_precision_score

from aligncombo.encoders.vectors import encoder
from aligncombo.piles.check import scored_pairs
from aligncombo.piles.groups import leaders
from aligncombo.piles.pairing import THRESHOLD, pair_pile
from aligncombo.piles.words import words_of
from training.corpora import tatoeba
from training.piles import TEST_ROWS, Labelled, chains, products, quora

Found = list[tuple[float, int, int]]
PEERS = ("all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2")


def ours(preset: str, texts: Sequence[str]) -> Found:
    pairs = pair_pile(texts, preset=preset, threshold=0)
    return [(pair.score, pair.source_places[0], pair.target_places[0]) for pair in pairs]


def peer(name: str, texts: Sequence[str]) -> Found:
    from sentence_transformers import SentenceTransformer, util

    model = SentenceTransformer(f"sentence-transformers/{name}", device="cpu")
    return [(score, int(a), int(b)) for score, a, b in util.paraphrase_mining(model, list(texts))]


def report(name: str, method: Callable[[Sequence[str]], Found], rows: Sequence[Labelled]) -> None:
    chain = chains(rows)
    texts, owners = list(chain), list(chain.values())
    gold = sum(size * (size - 1) // 2 for size in Counter(owners).values())
    start = time.process_time()
    found = method(texts)
    seconds = time.process_time() - start
    scores = np.array([score for score, _, _ in found])
    right = np.array([owners[a] == owners[b] for _, a, b in found])
    precision = average_precision_score(right, scores) * right.sum() / gold
    line = f"{name}: {len(texts):,} texts, AP {100 * precision:.1f}, {seconds:.0f} CPU s"
    if name not in PEERS:
        listed = right[scores >= THRESHOLD]
        line += f"; {len(listed):,} listed, P {listed.mean():.2f}, R {listed.sum() / gold:.2f}"
    print(line, flush=True)


def quality() -> None:
    methods = {preset: partial(ours, preset) for preset in ("best", "fast")}
    methods |= {name: partial(peer, name) for name in PEERS}
    for title, rows in (("Quora", quora()[:TEST_ROWS]), ("Abt-Buy", products("abt-buy"))):
        print(title)
        for name, method in methods.items():
            report(name, method, rows)


def scale(size: int = 100_000, encoded: int = 4000) -> None:
    """All but the encoding. Each text joins two sentences, and its vector is the sum of theirs."""
    sentences = list(dict.fromkeys(str(record.source) for record in tatoeba()))
    rng = np.random.default_rng(0)
    chosen = [sentences[k] for k in rng.choice(len(sentences), encoded, replace=False)]
    parts = encoder()(chosen)
    halves = np.column_stack(np.divmod(rng.choice(encoded**2, size, replace=False), encoded))
    vectors = parts[halves[:, 0]] + parts[halves[:, 1]]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    start = time.process_time()
    keys = [" ".join(words_of(f"{chosen[a]} {chosen[b]}", "en")) for a, b in halves]
    leaders(scored_pairs(keys, vectors, "en").best_first(THRESHOLD), size)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{size:,} texts: {time.process_time() - start:.0f} CPU s, {megabytes:.0f} MB")


if __name__ == "__main__":
    scale() if "scale" in sys.argv else quality()
