"""Fits the check of a pile's candidate pairs: `python -m training.piles`.

Labelled pairs are poured into piles of many sizes. Two texts belong together if a chain of
labelled pairs joins them. No question of the first 5,000 Quora rows is used: they are the test.
"""

import gzip
import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from aligncombo.core.arrays import Floats32, Ints, Mask
from aligncombo.core.records import as_line, sentence_key
from aligncombo.encoders.vectors import encoder
from aligncombo.language.languages import NEUTRAL
from aligncombo.language.parts import plain_words
from aligncombo.learning.features import as_table
from aligncombo.learning.network import fit_network
from aligncombo.piles.check import HOPELESS, WEIGHTS
from aligncombo.piles.features import Candidates, graph_features
from training.corpora import data, tatoeba_paraphrases

Labelled = tuple[str, str, bool]
Encode = Callable[[Sequence[str]], Floats32]
TEST_ROWS = 5000
_UNITS = 24
_SMALL_PILES = {1: 150, 3: 100, 15: 40, 100: 8, 700: 1}
"""How many piles are drawn with each number of labelled pairs."""


class Example(NamedTuple):
    size: int
    pairs: Ints
    features: Floats32
    labels: Mask
    is_easy: Mask
    """Most candidates are wrong and share few words."""


def quora() -> list[Labelled]:
    with gzip.open(data("piles/quora.tsv.gz"), "rt", encoding="utf-8") as file:
        _, *rows = (line.rstrip("\n").split("\t") for line in file)
    return [(first, second, label == "1") for first, second, label in rows]


def products(name: str) -> list[Labelled]:
    _, *lines = data(f"products/{name}.tsv").read_text("utf-8").splitlines()
    return [(first, second, True) for first, second in (line.split("\t") for line in lines)]


def chains(rows: Sequence[Labelled], key: Callable[[str], str] = str) -> dict[str, int]:
    """Each distinct text, with a number that it shares with those that it is joined to."""
    ids = {text: k for k, text in enumerate(dict.fromkeys(key(t) for r in rows for t in r[:2]))}
    joined = np.array([(ids[key(a)], ids[key(b)]) for a, b, same in rows if same], int)
    ends = tuple(joined.reshape(-1, 2).T)
    graph = sparse.coo_array((np.ones(len(joined)), ends), (len(ids), len(ids)))
    return dict(zip(ids, connected_components(graph, directed=False)[1].tolist(), strict=True))


def corpora() -> Iterator[tuple[list[Labelled], str]]:
    """`abt-buy` is left for the benchmark."""
    rows = quora()
    tested = {sentence_key(text) for row in rows[:TEST_ROWS] for text in row[:2]}
    yield [r for r in rows[TEST_ROWS:] if tested.isdisjoint(map(sentence_key, r[:2]))], "en"
    yield products("amazon-google") + products("walmart-amazon")[:500], "en"
    for lang in ("en", "fr"):
        short = [(as_line(r.source), as_line(r.target), True) for r in tatoeba_paraphrases(lang)]
        yield random.Random(0).sample(short, 400), lang


def piles(rows: list[Labelled], lang: str, encode: Encode | None) -> Iterator[Example]:
    keys = {text: " ".join(plain_words(text, lang)) for row in rows for text in row[:2]}
    rows = [row for row in rows if keys[row[0]] and keys[row[1]]]
    chain = chains(rows, keys.__getitem__)
    vectors = dict(zip(keys.values(), encode(list(keys)), strict=True)) if encode else None
    rng, share = random.Random(0), min(1, len(rows) / 4000)
    sizes = [size for size, times in _SMALL_PILES.items() for _ in range(int(times * share))]
    for drawn in [rows, *(rng.sample(rows, size) for size in sizes)]:
        own = list(dict.fromkeys(keys[text] for row in drawn for text in row[:2]))
        if len(own) > 1:
            found = Candidates(own, np.array([vectors[k] for k in own]) if vectors else None, lang)
            ends = np.array([chain[key] for key in own])[found.pairs]
            columns, labels = found.features(slice(None)), ends[:, 0] == ends[:, 1]
            is_easy = ~labels & (columns["least_alike"] < 0.4)
            yield Example(len(own), found.pairs, as_table(columns).astype("f4"), labels, is_easy)


def fitted(preset: str, found: Sequence[Example]) -> dict[str, Floats32]:
    features = np.vstack([pile.features for pile in found])
    labels = np.hstack([pile.labels for pile in found])
    # A tenth of the easy ones stands for the rest.
    easy = np.hstack([pile.is_easy for pile in found])
    kept = ~easy | (np.random.default_rng(0).random(len(labels)) < 0.1)
    counts = np.where(easy, 10, 1)
    first = fit_network(features[kept], labels[kept], importance=counts[kept], units=_UNITS)
    rows, answers = [], []
    for pile in found:
        scores = first.probabilities(pile.features)
        kept = scores >= HOPELESS
        graph = graph_features(pile.pairs[kept], scores[kept], pile.size)
        rows.append(np.hstack([pile.features[kept], graph]))
        answers.append(pile.labels[kept])
    second = fit_network(np.vstack(rows), np.hstack(answers), units=_UNITS)
    return first.arrays(f"{preset}.first.") | second.arrays(f"{preset}.second.")


def main(encode: Encode) -> None:
    labelled = list(corpora())
    weights: dict[str, Floats32] = {}
    for preset, own in (("best", encode), ("fast", None)):
        weights |= fitted(preset, [p for rows, lang in labelled for p in piles(rows, lang, own)])
    np.savez_compressed(WEIGHTS, allow_pickle=False, **weights)


if __name__ == "__main__":
    main(encoder(NEUTRAL))
