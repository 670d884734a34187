"""Fits the networks of `aligncombo combine`: python -m training.combining WORK_FOLDER

They learn from made-up committees: a few members at a time, on one pair or on many, either way
round, and now and then with a careless member or a near copy among them.
"""

import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from aligncombo.combining.ballots import Ballot, Opinion
from aligncombo.combining.cells import Cells
from aligncombo.combining.features import Features
from aligncombo.combining.judging import ROUNDS, WEIGHTS, judge
from aligncombo.core.arrays import Mask
from aligncombo.core.records import Record
from aligncombo.language.tokens import normal_form
from aligncombo.learning.features import as_table
from aligncombo.learning.network import Network, fit_network
from training.combining_members import CORPORA, PARAPHRASES, Corpus, Member, corpus

COMMITTEES = 32
"""For each corpus of translations. There are fewer corpora of paraphrases, so each gets more."""
SIZES = (1, 3, 8, 12, 20, 30, 80)
ROWS = 250_000
_USUAL = ("labse", "mbert", "eflomal", "edit", "best", "best")
"""These come up more often than our variations on one aligner."""
_FOREIGN = str.maketrans(ascii_lowercase, "абвгдежзиклмнопрстуфхцчшэю")
Example = tuple[Cells, Mask]


def ballots(gold: Sequence[Record], members: Sequence[Member]) -> list[Ballot]:
    return [
        Ballot(list(map(normal_form, record.source)), list(map(normal_form, record.target)), own)
        for record, *own in zip(gold, *members, strict=True)
    ]


def spoiled(
    gold: Sequence[Record], member: Member, lost: float, added: float, rng: random.Random
) -> Member:
    """The member without a share of its links, and with some at random."""
    found = []
    for record, opinion in zip(gold, member, strict=True):
        n, m = len(record.source), len(record.target)
        kept = {link for link in sorted(opinion.links) if rng.random() >= lost}
        wild = {(i, rng.randrange(m)) for i in range(n) if rng.random() < added}
        found.append(Opinion(kept | wild))
    return found


def _as_stored(member: Member, rng: random.Random) -> Member:
    """A file has no scores, or has them only for its links."""
    draw = rng.random()
    if draw < 0.2:
        return [Opinion(own.links) for own in member]
    if draw < 0.35:
        return [
            Opinion(links, chances and {k: p for k, p in chances.items() if k in links})
            for links, chances in member
        ]
    return member


def _committee(own: Corpus, rng: random.Random) -> tuple[list[Record], list[Member]]:
    names = [*own.members, *[name for name in _USUAL if name in own.members] * 5]
    size, picked = rng.choice((2, 3, 3, 3, 4, 4, 5)), set[str]()
    while len(picked) < size:
        picked.add(rng.choice(names))
    places = rng.sample(range(len(own.gold)), min(len(own.gold), rng.choice(SIZES)))
    gold = [own.gold[k] for k in places]
    members = [_as_stored([own.members[name][k] for k in places], rng) for name in sorted(picked)]
    rng.shuffle(members)
    if rng.random() < 0.2:
        lost, added = rng.choice(((1, 1), (1, 0.3), (0.5, 0.5), (0.8, 0), (0, 0.5), (0.03, 0.02)))
        careless = spoiled(gold, members[0], lost, added, rng)
        members = [*members[rng.random() < 0.3 :], careless]
    return gold, members


def _foreign(ballot: Ballot) -> Ballot:
    """In other letters, so that the networks also meet pairs that have no English side."""
    source, target = ([word.translate(_FOREIGN) for word in side] for side in ballot[:2])
    return Ballot(source, target, ballot.opinions)


def examples(name: str, own: Corpus) -> Iterator[Example]:
    rng = random.Random(name)
    for _ in range(COMMITTEES * (3 if name in PARAPHRASES else 1)):
        gold, members = _committee(own, rng)
        cast = ballots(gold, members)
        if rng.random() < 0.4:
            cast, gold = [b.swapped() for b in cast], [record.swapped() for record in gold]
        cells = Cells(list(map(_foreign, cast)) if rng.random() < 0.15 else cast)
        places = np.column_stack([cells.owners, cells.source.positions, cells.target.positions])
        yield cells, np.array([(i, j) in gold[k].links for k, i, j in places.tolist()])


def fit(given: Iterable[Example], members: int = 3) -> list[Network]:
    listed = list(given)
    labels = np.concatenate([own for _, own in listed])
    networks: list[Network] = []
    for seed in range(ROUNDS):
        tables = []
        for cells, _ in listed:
            belief, rates = judge(cells, networks)
            tables.append(as_table(Features(cells).columns(rates, belief)))
        rows = np.random.default_rng(seed).permutation(len(labels))[:ROWS]
        table = np.concatenate(tables)[rows]
        networks.append(
            fit_network(table, labels[rows], units=48, members=members, epochs=3, penalty=0.05)
        )
    return networks


def main() -> None:
    folder = Path(sys.argv[1])
    networks = fit(own for name in CORPORA for own in examples(name, corpus(name, folder)))
    arrays = {k: v for n, own in enumerate(networks) for k, v in own.arrays(f"{n}.").items()}
    np.savez_compressed(WEIGHTS, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
