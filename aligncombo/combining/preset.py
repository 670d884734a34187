"""One of our own models as a member."""

from collections.abc import Iterator, Sequence

from aligncombo.alignment.model import Model
from aligncombo.combining.ballots import Opinion, chances_in
from aligncombo.core.records import Record
from aligncombo.runtime.batches import batches


def opinions(model: Model, records: Sequence[Record], skip: bool = False) -> Iterator[Opinion]:
    """An aligner's grid says more than the result, since it covers the links left out."""
    for batch in batches(records):
        pairs, _ = model.annotator.annotate(batch, skip)
        for pair, result in zip(pairs, model.decide(pairs).results, strict=True):
            if pair.grids:
                *_, grid = pair.grids.values()
                chances = chances_in(grid)
            else:
                chances = dict(zip(result.links, result.link_probabilities, strict=True))
            yield Opinion(result.links, chances)
