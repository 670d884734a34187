"""The weights that judge an untrained aligner's proposals, from made-up aligners on held-out gold.

The precise ones know some of the gold's phrase pairs, as a glossary would. The careless ones match
words by their looks, or by chance. The shipped aligners stand for other programs' links.
"""

import json
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import product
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
from aligncombo.validation.weighing import CONDUCT, WEIGHTS
from training import splits

_ALIKE: dict[str, Callable[[str, str], bool]] = {
    "first letters": lambda a, b: a[:2] == b[:2],
    "last letters": lambda a, b: a[-2:] == b[-2:] and a != b,
    "length": lambda a, b: len(a) == len(b) > 5 and a != b,
}
_AGAINST = ("to_copy", "to_small_copy", "elsewhere", "both_taken", "nearest", "distance", *CONDUCT)


def precise(pair: Pair, wanted: Sequence[Box], rng: random.Random) -> Iterator[Box]:
    """Wherever the words of a known phrase pair stand, as a lookup finds them."""
    small = function_words("en")
    ours, theirs = pair.source.words, pair.target.words
    for s0, s1, t0, t1 in wanted:
        a, b = ours[s0:s1], theirs[t0:t1]
        are_terms = all(any(w.isalnum() and w not in small for w in side) for side in (a, b))
        if a != b and are_terms and max(len(a), len(b)) <= 5 and rng.random() < 0.7:
            places = Phrases([(a, 0)]).find(ours), Phrases([(b, 0)]).find(theirs)
            yield from ((*source, *target) for (source, _), (target, _) in product(*places))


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


def made_up(pairs: Sequence[Pair], wanted: Sequence[Sequence[Box]]) -> dict[str, Proposed]:
    rng = random.Random(0)
    found = {name: _proposed([alike(p, test) for p in pairs]) for name, test in _ALIKE.items()}
    for count in (1, 4):
        found[f"chance {count}"] = _proposed([by_chance(pair, count, rng) for pair in pairs])
    for aligner in load_model(None, "en", ["em", "edit"], validate=False).aligners:
        found[aligner.name] = propose(aligner, pairs)
    return found | {
        "precise": _proposed([precise(p, own, rng) for p, own in zip(pairs, wanted, strict=True)])
    }


def examples(preset: str, gold: list[Record]) -> Iterator[tuple[dict[str, float], bool, float]]:
    """The features, label and importance of each proposal that the preset would not keep."""
    model = load_model(preset, "en")
    pairs, _ = model.annotator.annotate(gold)
    batch, (_, probabilities, kept, _) = model.validate(pairs)
    opinions = opinions_of(batch, probabilities, kept)
    wanted = [list(atoms(record.links)) for record in gold]
    right = list(map(with_composites, wanted))
    aligners = made_up(pairs, wanted)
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
    gold = [record for own in splits.held_out().values() for record in own]
    found = [example for preset in ("best", "fast") for example in examples(preset, gold)]
    rows, labels, importance = zip(*found, strict=True)
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    signs = dict.fromkeys(_AGAINST, -1)
    fitted = fit_linear(columns, np.array(labels), importance=np.array(importance), signs=signs)
    out.write_text(json.dumps(fitted.rounded(2), indent=2) + "\n", "utf-8")
    print(f"{len(rows):,} proposals in {len(gold):,} pairs: {fitted.rounded(2)}")


if __name__ == "__main__":
    main()
