"""The network by which `project` chooses a span's place. The argument is a folder for its work.

With `--held-out`, nothing is written: each language is scored by a network that did not see it.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from aligncombo.core.spans import Span
from aligncombo.learning.choice import fit_choice
from aligncombo.learning.features import Column, as_table, concatenate
from aligncombo.learning.network import Network
from aligncombo.projection.features import Places, Shapes
from aligncombo.projection.scoring import WEIGHTS, probabilities
from aligncombo.projection.words import covering
from training.projection_examples import SETS, Example, examples

_FOLDS = ("bg", "es", "hu", "de"), ("da", "it", "sl", "ru")
_WITH_LINKS_ALONE = 5
"""One example in so many is seen without its grid, as a model that has no network gives it."""


class Question(NamedTuple):
    """`answers` has what each row comes to in the target's tokens; `linked` is the baseline's."""

    columns: dict[str, Column]
    answers: list[Span | None]
    right: Span | None
    linked: Span | None


def questions(example: Example, links_alone: bool = False) -> Iterator[Question]:
    evidence, target, answers = example
    if links_alone:
        evidence = evidence._replace(grid=evidence.links)
    shapes = Shapes(evidence.source), Shapes(evidence.target)
    tokens = [covering(target.tokens, chars) for chars in evidence.target.offsets]

    def in_tokens(first: int, last: int) -> Span:
        return Span(tokens[first].start, tokens[last].end)

    for span, right in answers:
        places = Places(evidence, *shapes, span)
        rivals = map(in_tokens, places.starts, places.ends - 1)
        linked = np.flatnonzero(evidence.links[slice(*span)].any(0))
        smallest = in_tokens(linked[0], linked[-1]) if len(linked) else None
        yield Question(places.features(), [*rivals, None], right, smallest)


def fit(asked: Sequence[Question]) -> Network:
    asked = [own for own in asked if own.right in own.answers]
    table = as_table(concatenate(own.columns for own in asked))
    starts = np.cumsum([0, *(len(own.answers) for own in asked[:-1])])
    is_right = np.array([answer == own.right for own in asked for answer in own.answers])
    return fit_choice(table, starts, is_right)


def _is_right(network: Network, question: Question) -> bool:
    totals: dict[Span | None, float] = defaultdict(float)
    chances = probabilities(network, as_table(question.columns))
    for answer, chance in zip(question.answers, chances, strict=True):
        totals[answer] += chance
    return max(totals, key=totals.__getitem__) == question.right


def main() -> None:
    sets = {name: examples(name, Path(sys.argv[1])) for name in SETS}

    def asked(without: Sequence[str] = ()) -> list[Question]:
        kept = [own for name in sets if name.split("-")[0] not in without for own in sets[name]]
        return [q for k, own in enumerate(kept) for q in questions(own, k % _WITH_LINKS_ALONE == 0)]

    if "--held-out" not in sys.argv:
        everything = asked()
        arrays = fit(everything).arrays() | {"names": np.array(list(everything[0].columns))}
        np.savez_compressed(WEIGHTS, allow_pickle=False, **arrays)
        return
    for fold in _FOLDS:
        network = fit(asked(without=fold))
        for lang in fold:
            own = [question for example in sets[lang] for question in questions(example)]
            smallest = np.mean([question.linked == question.right for question in own])
            ours = np.mean([_is_right(network, question) for question in own])
            print(f"{lang}: {len(own)} spans, smallest span {smallest:.1%}, project {ours:.1%}")


if __name__ == "__main__":
    main()
