"""The weights that judge an untrained aligner's proposals, from made-up aligners on held-out gold.

The precise one looks terms up: the gold's own phrase pairs, and medical terms that were grafted
into it. The careless ones match words by their looks, or by chance. The shipped aligners stand for
other programs' links. Both kinds count alike, so a weighted sum is a log likelihood ratio.
"""

import gzip
import json
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations, product
from pathlib import Path

import numpy as np

from aligncombo.alignment.newcomers import boxes_of, features_of, opinions_of
from aligncombo.alignment.plan import load_model
from aligncombo.alignment.proposing import Proposed, as_arrays, propose
from aligncombo.alignment.union import unite
from aligncombo.core.atoms import atoms, with_composites
from aligncombo.core.records import Record
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Box, Candidate, Span
from aligncombo.language.languages import function_words
from aligncombo.learning.linear import fit_linear
from aligncombo.lexicon.phrases import Phrases
from aligncombo.validation.weighing import WEIGHTS
from training import splits
from training.corpora import data
from training.grafting import Entry, Grafted, grafted

_PLAIN, _GRAFTED = 300, 200
_ALIKE: dict[str, Callable[[str, str], bool]] = {
    "first letters": lambda a, b: a[:2] == b[:2],
    "last letters": lambda a, b: a[-2:] == b[-2:] and a != b,
    "length": lambda a, b: len(a) == len(b) > 5 and a != b,
    "long words": lambda a, b: min(len(a), len(b)) > 9 and a != b,
}


def medical_terms(rng: random.Random) -> list[Entry]:
    """Abbreviations with their long forms, and as many pairs of long forms that look unrelated."""
    with gzip.open(data("terms/abstracts.jsonl.gz"), "rt", encoding="utf-8") as lines:
        defined = [pair for line in lines for pair in json.loads(line)["abbreviations"]]
    entries = [(tuple(short.split()), tuple(long.split())) for short, long in defined]
    entries = [(short, long) for short, long in entries if len(long) <= 4]
    tails = [long[-rng.randint(1, 2) :] for _, long in entries]
    unrelated = zip(tails, rng.sample(tails, len(tails)), strict=True)
    return entries + [(a, b) for a, b in unrelated if a != b]


def precise(pair: Pair, known: Sequence[Box]) -> Iterator[Box]:
    """Wherever the words of a known phrase pair stand, in either direction, as a lookup goes."""
    ours, theirs = pair.source.words, pair.target.words
    for s0, s1, t0, t1 in known:
        for a, b in permutations([ours[s0:s1], theirs[t0:t1]]):
            places = Phrases([(a, 0)]).find(ours), Phrases([(b, 0)]).find(theirs)
            yield from ((*source, *target) for (source, _), (target, _) in product(*places))


def terms_of(record: Record, rng: random.Random) -> list[Box]:
    """Most of the gold's phrase pairs that a glossary could hold."""
    small, found = function_words("en"), []
    for s0, s1, t0, t1 in atoms(record.links):
        a, b = ([w.lower() for w in side] for side in (record.source[s0:s1], record.target[t0:t1]))
        are_terms = all(any(w.isalnum() and w not in small for w in side) for side in (a, b))
        if a != b and are_terms and max(len(a), len(b)) <= 5 and rng.random() < 0.7:
            found.append((s0, s1, t0, t1))
    return found


def alike(pair: Pair, test: Callable[[str, str], bool]) -> Iterator[Box]:
    for (i, a), (j, b) in product(enumerate(pair.source.words), enumerate(pair.target.words)):
        if test(a, b):
            yield i, i + 1, j, j + 1


def by_chance(pair: Pair, count: int, rng: random.Random) -> Iterator[Box]:
    n, m = len(pair.source), len(pair.target)
    for _ in range(count):
        i, j = rng.randrange(n), rng.randrange(m)
        yield i, min(n, i + rng.choice((1, 1, 2, 3))), j, min(m, j + rng.choice((1, 1, 2, 3)))


def _proposed(boxes: Sequence[Iterator[Box]]) -> Proposed:
    return [as_arrays(Candidate(Span(*b[:2]), Span(*b[2:])) for b in own) for own in boxes]


def made_up(pairs: Sequence[Pair], known: Sequence[Sequence[Box]]) -> dict[str, Proposed]:
    rng = random.Random(0)
    found = {name: _proposed([alike(p, test) for p in pairs]) for name, test in _ALIKE.items()}
    for count in (1, 4):
        found[f"chance {count}"] = _proposed([by_chance(pair, count, rng) for pair in pairs])
    for aligner in load_model(None, "en", ["em", "edit"], validate=False).aligners:
        found[aligner.name] = propose(aligner, pairs)
    return found | {
        "precise": _proposed([precise(p, own) for p, own in zip(pairs, known, strict=True)])
    }


def examples(preset: str, texts: list[Grafted]) -> Iterator[tuple[dict[str, float], bool, float]]:
    """The features, label and importance of each proposal that the preset would not keep."""
    gold = [text.record for text in texts]
    model = load_model(preset, "en")
    pairs, _ = model.annotator.annotate(gold)
    batch, (_, probabilities, kept, _) = model.validate(pairs)
    opinions = opinions_of(batch, probabilities, kept)
    right = [with_composites(atoms(record.links)) for record in gold]
    aligners = made_up(pairs, [text.terms + text.defined for text in texts])
    for name, proposed in aligners.items():
        offered = unite(pairs, {name: proposed})
        rows = features_of(offered, np.arange(len(offered)), opinions, model.langs)
        proposals = zip(rows, offered.owners, boxes_of(offered), strict=True)
        disputed = [
            (row, box in right[k]) for row, k, box in proposals if box not in opinions[k].kept
        ]
        # The careless ones together count as much as the precise one.
        share = 1 if name == "precise" else 1 / (len(aligners) - 1)
        yield from ((row, label, share * len(gold) / len(disputed)) for row, label in disputed)


def main(out: Path = WEIGHTS) -> None:
    rng = random.Random(0)
    gold = [record for own in splits.held_out().values() for record in own]
    gold, entries = rng.sample(gold, _PLAIN + _GRAFTED), medical_terms(rng)
    plain = [Grafted(record, terms_of(record, rng), []) for record in gold[:_PLAIN]]
    medical = [grafted(record, entries, rng) for record in gold[_PLAIN:]]
    found = [
        example
        for preset, texts in product(("best", "fast"), (plain, medical))
        for example in examples(preset, texts)
    ]
    rows, labels, importance = zip(*found, strict=True)
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    fitted = fit_linear(columns, np.array(labels), importance=np.array(importance))
    out.write_text(json.dumps(fitted.rounded(2), indent=2) + "\n", "utf-8")
    print(f"{len(rows):,} proposals in {len(gold):,} pairs: {fitted.rounded(2)}")


if __name__ == "__main__":
    main()
