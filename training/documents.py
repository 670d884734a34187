"""Fits the judges of `pair OLD NEW`, and reports their F1 on documents that they did not see.

python -m training.documents
"""

import gzip
import json
import random
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from aligncombo.alignment.sentence_matching.boxes import Grid
from aligncombo.alignment.sentence_matching.copies import find_copies
from aligncombo.alignment.sentence_matching.judging import WEIGHTS, Judge, in_context
from aligncombo.alignment.sentence_matching.matching import THRESHOLD, Match, placed, select
from aligncombo.alignment.sentence_matching.windows import Encode, windows
from aligncombo.core.arrays import Floats32, Ints
from aligncombo.core.records import sentence_key
from aligncombo.encoders.vectors import encoder
from aligncombo.language.languages import NEUTRAL
from aligncombo.learning.folds import splits
from aligncombo.learning.network import fit_network
from training.corpora import data

FOLDS = 4
ROMANS = 4780
"""The verses before this one are for training, and the epistles for the benchmark."""
_NEGATIVE_SHARE = 0.12
_VERSIONS = [("ASV", "BBE"), ("BBE", "Webster"), ("BBE", "ASV"), ("FreCrampon", "FreStapfer1889")]


@dataclass(frozen=True)
class Example:
    """Two documents. `pairs` has the letters of the passages that belong together."""

    kind: str
    fold: int
    source: list[str]
    target: list[str]
    pairs: frozenset[tuple[str, str]]

    def swapped(self) -> "Example":
        pairs = frozenset((b, a) for a, b in self.pairs)
        return Example("swapped", self.fold, self.target, self.source, pairs)

    def letters(self, match: Match) -> tuple[str, str]:
        ours, theirs = (
            [self.source[i] for i in match.source],
            [self.target[j] for j in match.target],
        )
        return sentence_key(ours), sentence_key(theirs)


def deplain() -> list[Example]:
    """Simplifications of one text share a fold."""
    found = []
    for line in data("documents/deplain.de.jsonl").read_text("utf-8").splitlines():
        own = json.loads(line)
        fold = zlib.crc32(max(own["source"], key=len).encode()) % FOLDS
        pairs = frozenset((sentence_key(a), sentence_key(b)) for a, b in own["pairs"])
        found.append(Example("DEplain", fold, own["source"], own["target"], pairs))
    return found


def verses(first: str, second: str) -> list[tuple[str, str]]:
    versions = []
    for name in (first, second):
        with gzip.open(data(f"parallel/bibles/{name}.nt.tsv.gz"), "rt", encoding="utf-8") as file:
            versions.append(dict(line.rstrip("\n").split("\t") for line in file))
    return [(text, versions[1][key]) for key, text in versions[0].items() if key in versions[1]]


def disturbed(pairs: Sequence[tuple[str, str]], fold: int, rng: random.Random) -> Example:
    """Two documents from pairs of verses, some of them dropped, merged, split or moved."""
    units: list[list[list[str]]] = []
    dropping, waiting = rng.choice([0, 0.1, 0.2, 0.4]), list(pairs)
    while waiting:
        unit, side, draw = [[text] for text in waiting.pop(0)], rng.randrange(2), rng.random()
        if rng.random() < dropping:
            unit[side] = []
        elif draw < 0.12 and waiting:
            unit = [[*own, text] for own, text in zip(unit, waiting.pop(0), strict=True)]
            unit[side] = [" ".join(unit[side])]
        elif draw < 0.3:
            unit[side] = re.split(r"(?<=.{15}[.;:?!]) (?=.{15})", unit[side][0], maxsplit=3)
        units.append(unit)
    reordered = list(units)
    for _ in range(round(len(units) * rng.choice([0, 0.05, 0.15]))):
        reordered.insert(rng.randrange(len(units)), reordered.pop(rng.randrange(len(units))))
    source = [text for unit in units for text in unit[0]]
    target = [text for unit in reordered for text in unit[1]]
    gold = frozenset((sentence_key(a), sentence_key(b)) for a, b in units if a and b)
    return Example("Bible", fold, source, target, gold)


def training_set() -> list[Example]:
    rng, german = random.Random(0), deplain()
    bible = []
    versions = [verses(*names) for names in _VERSIONS]
    for k, start in enumerate(range(20, ROMANS - 60, 50)):
        size = rng.choice([1, 2, 3, 6, 12, 24, 30])
        bible.append(disturbed(rng.choice(versions)[start : start + size], k % FOLDS, rng))
    unrelated = []
    for examples in (german, bible):
        for one in examples:
            other = rng.choice([own for own in examples if own.fold == one.fold])
            if {a for a, _ in one.pairs}.isdisjoint(a for a, _ in other.pairs):
                sides = one.source[: rng.choice([2, 8, 30])], other.target[: rng.choice([2, 8, 30])]
                unrelated.append(Example("unrelated", one.fold, *sides, frozenset()))
    return german + [own.swapped() for own in german[::3]] + bible + unrelated


class Measured:
    """An example with the boxes and features of each of its windows."""

    def __init__(self, example: Example, encode: Encode | None) -> None:
        self.example = example
        self.copies = find_copies(example.source, example.target)
        grids = map(Grid, windows(example.source, example.target, self.copies, encode))
        self.parts = [(g, boxes, g.features(boxes)) for g in grids if len(boxes := g.boxes())]
        self.labels = [self.label(grid, boxes) for grid, boxes, _ in self.parts]

    def label(self, grid: Grid, boxes: Ints) -> Ints:
        sides = grid.window.source, grid.window.target
        ours, theirs = ([sentence_key(text) for text in side.texts] for side in sides)
        keys = (("".join(ours[a:b]), "".join(theirs[c:d])) for a, b, c, d in boxes.tolist())
        return np.array([key in self.example.pairs for key in keys], int)

    def matches(self, judge: Judge) -> list[Match]:
        found = [m for part in self.parts for m in placed(part[0].window, *judge(*part))]
        return select(self.copies, found, THRESHOLD)


def fit(measured: Sequence[Measured]) -> Judge:
    rng = np.random.default_rng(0)
    rows, labels = [], []
    for own in measured:
        for (_, _, features), y in zip(own.parts, own.labels, strict=True):
            is_drawn = (y == 1) | (rng.random(len(y)) < _NEGATIVE_SHARE)
            rows.append(features[is_drawn])
            labels.append(y[is_drawn])
    alone = fit_network(np.vstack(rows), np.hstack(labels), members=2, epochs=10)
    alone = replace(alone, out_bias=alone.out_bias + np.log(_NEGATIVE_SHARE))
    rows, labels = [], []
    for own in measured:
        for grid, boxes, features in own.parts:
            boxes, features = in_context(grid, boxes, features, alone.probabilities(features))
            rows.append(features)
            labels.append(own.label(grid, boxes))
    return Judge(alone, fit_network(np.vstack(rows), np.hstack(labels), members=4, epochs=12))


class Counts(NamedTuple):
    right: int
    found: int
    wanted: int

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.found + self.wanted)

    def __str__(self) -> str:
        if not self.wanted:
            return f"{self.found} pairs"
        precision, recall = self.right / self.found, self.right / self.wanted
        return f"P {precision:.1%}  R {recall:.1%}  F1 {self.f1:.1%}"


def counted(results: Iterable[tuple[Example, list[Match]]]) -> Counts:
    right = found = wanted = 0
    for example, matches in results:
        letters = set(map(example.letters, matches))
        right += len(letters & example.pairs)
        found, wanted = found + len(letters), wanted + len(example.pairs)
    return Counts(right, found, wanted)


def report(measured: Sequence[Measured]) -> None:
    held = []
    for trained, tested in splits(np.array([own.example.fold for own in measured])):
        judge = fit(list(compress(measured, trained)))
        held += [(own.example, own.matches(judge)) for own in compress(measured, tested)]
    for kind, count in Counter(example.kind for example, _ in held).items():
        print(f"  {kind}, {count} documents: {counted(own for own in held if own[0].kind == kind)}")
    judged = np.array(
        [
            (m.score, own.letters(m) in own.pairs)
            for own, found in held
            for m in found
            if m.score < 1
        ]
    )
    for low, high in ((THRESHOLD, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1)):
        within = judged[(judged[:, 0] >= low) & (judged[:, 0] < high)]
        print(f"  {len(within)} scores from {low} to {high}: {within[:, 1].mean():.0%} right")


def main(out: Path = WEIGHTS) -> None:
    examples = training_set()
    texts = list(dict.fromkeys(text for own in examples for text in own.source + own.target))
    vectors = dict(zip(texts, encoder(NEUTRAL)(texts), strict=True))

    def encode(texts: Sequence[str]) -> Floats32:
        return np.array([vectors[text] for text in texts])

    arrays: dict[str, Floats32] = {}
    for preset, own_encode in (("best", encode), ("fast", None)):
        print(preset)
        measured = [Measured(example, own_encode) for example in examples]
        report(measured)
        judge = fit(measured)
        arrays |= judge.alone.arrays(f"{preset}.alone.")
        arrays |= judge.together.arrays(f"{preset}.together.")
    np.savez_compressed(out, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
