"""Adapters that make the judge's encoder tell whether one term can stand for another.

`python -m training.terms` teaches them on the shipped terms of trades, in about a quarter of an
hour. The pairs that a table's score is fitted on are left out, so that it meets them as new.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from aligncombo.encoders.checkpoints import Checkpoint
from aligncombo.encoders.entailment import SMALL
from aligncombo.encoders.vectors import encoder
from aligncombo.language.stems import stemmer
from aligncombo.lexicon.trades import CLASS, RIVALS, SAME, Line, Trades, trades
from aligncombo.meaning.network import LANGUAGES
from aligncombo.meaning.terms import ADAPTERS
from aligncombo_neural.descent import optimise
from training.interchange import labels
from training.pretrained import attach, entailment_logits, load, named_arrays

RANK, BATCH = 16, 96
_NEIGHBOUR, _MEMBER = 0.05, 0.5
"""The answers for a near term that no list joins, and from a class to its member."""
Pair = tuple[str, str]


def _neighbours(known: Trades, lines: Sequence[Line], lang: str) -> Iterator[Pair]:
    """For each term, a near one of its trade with which it shares no synonym."""
    rng, by_trade = random.Random(0), defaultdict[int, set[str]](set)
    for line in lines:
        by_trade[line.trade].update(line.terms)
    vectors = dict(zip(known.lines, encoder(lang)(list(known.lines)), strict=True))
    for terms in map(sorted, by_trade.values()):
        table = np.array([vectors[term] for term in terms])
        for term, cosines in zip(terms, table @ table.T, strict=True):
            own, nearest = known.partners(term) | {term}, np.argsort(-cosines)[:8]
            near = (terms[k] for k in nearest)
            others = [other for other in near if own.isdisjoint({other, *known.partners(other)})]
            if others:
                other = rng.choice(others[:3])
                yield min(term, other), max(term, other)


def lessons(lang: str) -> dict[Pair, float]:
    known, rng = trades(lang), random.Random(0)
    lines = sorted({line for own in known.lines.values() for line in own})
    found = dict.fromkeys(_neighbours(known, lines, lang), _NEIGHBOUR)
    for sign, answer in ((RIVALS, 0), (SAME, 1)):
        for line in (line for line in lines if line.sign == sign):
            found |= dict.fromkeys(combinations(sorted(line.terms), 2), answer)
    found = {pair if rng.random() < 0.5 else pair[::-1]: own for pair, own in found.items()}
    for kind, *members in (line.terms for line in lines if line.sign == CLASS):
        for member in members:
            found[kind, member], found[member, kind] = _MEMBER, 0

    def key(pair: Sequence[str]) -> frozenset[str]:
        stem = stemmer(lang)
        return frozenset(" ".join(map(stem, term.replace("-", " ").split())) for term in pair)

    held_out = {key(row[1:]) for row in labels()}
    return {pair: answer for pair, answer in found.items() if key(pair) not in held_out}


def teach(taught: dict[Pair, float], out: Path) -> None:
    torch.manual_seed(0)
    rng, files = random.Random(0), Checkpoint(SMALL.name, SMALL.revision)
    model = load(files, "AutoModelForSequenceClassification").requires_grad_(False)
    names, adapters = attach(model, RANK)
    rows = [(files.tokenizer.encode(*pair).ids, answer) for pair, answer in taught.items()]
    rows.sort(key=lambda row: len(row[0]) + rng.random())
    batches = [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]

    def losses() -> Iterator[Tensor]:
        for batch in rng.sample(batches, len(batches)):
            pieces, answers = zip(*batch, strict=True)
            wanted = 0.02 + 0.96 * torch.tensor(answers)
            yield functional.binary_cross_entropy_with_logits(
                entailment_logits(model, pieces), wanted
            )

    optimise({adapters: 1.5e-3}, losses(), len(batches))
    np.savez_compressed(out, version=1, **named_arrays(names, adapters))


if __name__ == "__main__":
    teach({pair: own for lang in LANGUAGES for pair, own in lessons(lang).items()}, ADAPTERS)
