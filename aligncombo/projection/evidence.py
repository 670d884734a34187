"""What any model says of a pair, as grids of source × target."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligncombo.alignment.model import Model, no_collection
from aligncombo.core.arrays import Floats32
from aligncombo.core.records import Record
from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair, Sentence


class Evidence(NamedTuple):
    """`links` has the probabilities of the result's links, and `grid` also those of weaker ones."""

    source: Sentence
    target: Sentence
    links: Floats32
    grid: Floats32


def evidence_for(
    model: Model, sides: Sequence[tuple[Sentence, Sentence]], records: Sequence[Record]
) -> list[Evidence]:
    """The sides are the records' own, as they are to be aligned."""
    as_tokens = [
        Record(record.id, source.tokens, target.tokens, record.row)
        for record, (source, target) in zip(records, sides, strict=True)
    ]
    with no_collection():
        pairs, _ = model.annotator.annotate(as_tokens)
        results = model.decide(pairs).results if pairs else []
    return [
        _evidence(*own, pair, result)
        for own, pair, result in zip(sides, pairs, results, strict=True)
    ]


def _evidence(source: Sentence, target: Sentence, pair: Pair, result: Result) -> Evidence:
    links = np.zeros((len(source), len(target)), np.float32)
    for link, probability in zip(result.links, result.link_probabilities, strict=True):
        links[link] = probability
    # Only networks give real probabilities. They offer corners, even where they are not `reliable`.
    networks = [name for name in pair.grids if name in (pair.reliable or pair.corners)]
    if not networks:
        return Evidence(source, target, links, links)
    grid = np.mean([pair.grids[name] for name in networks], 0)
    # The result has the last word: a glossary or another aligner may have overruled the networks.
    is_overruled = (links.max(1, keepdims=True, initial=0) > 0.5) & (links == 0)
    grid = np.maximum(np.where(is_overruled, np.minimum(grid, 0.5), grid), links)
    return Evidence(source, target, links, grid)
