"""From the links that were chosen to results like those of `align`."""

from collections.abc import Mapping, Sequence

import numpy as np

from aligncombo.alignment.outcome import results_of
from aligncombo.combining.ballots import Ballot
from aligncombo.core.atoms import atoms
from aligncombo.core.results import Phrase, Result
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Box, Link
from aligncombo.language.sides import Sides
from aligncombo.plugin.batch import Batch


def results_from(
    pairs: Sequence[Pair], chosen: Sequence[Mapping[Link, float]], languages: Sides
) -> list[Result]:
    """A phrase is as likely as its least likely link."""
    owners, boxes, weakest = list[int](), list[Box](), list[float]()
    links: list[tuple[int, int, int]] = []
    for owner, chances in enumerate(chosen):
        for box, own in sorted(atoms(chances).items()):
            links += [(len(boxes), i, j) for i, j in own]
            owners.append(owner)
            boxes.append(box)
            weakest.append(min(chances[link] for link in own))
    probabilities = np.array(weakest)
    batch = Batch(
        pairs,
        ["combine"],
        np.array(owners, np.int64),
        np.array(boxes, np.int64).reshape(-1, 4),
        probabilities[:, None],
        np.array(links, np.int64).reshape(-1, 3),
    )
    results = results_of(
        batch, languages.lang, probabilities=probabilities, target_lang=languages.target_lang
    )
    for result, chances in zip(results, chosen, strict=True):
        result.links = list(chances)
        result.link_probabilities = [round(chance, 4) for chance in chances.values()]
    return results


def credited(phrase: Phrase, ballot: Ballot, names: Sequence[str]) -> Phrase:
    """Its `aligners` are the members that have a link in it."""
    rows, columns = range(*phrase.source_span), range(*phrase.target_span)
    backers = (
        name
        for name, opinion in zip(names, ballot.opinions, strict=True)
        if any(i in rows and j in columns for i, j in opinion.links)
    )
    return phrase._replace(aligners=tuple(backers))
