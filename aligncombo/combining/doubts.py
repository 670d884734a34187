"""Warns of links that are in range, and still seem not to be for these pairs."""

from collections.abc import Iterator, Sequence

from aligncombo.combining.ballots import Ballot

_ENOUGH_LINKS = 30
_LEAST_SHARED = 0.25


def doubts(ballots: Sequence[Ballot], names: Sequence[str]) -> Iterator[tuple[str, str]]:
    """A member's name, and what seems wrong with it."""
    members = [
        {(k, i, j) for k, ballot in enumerate(ballots) for i, j in ballot.opinions[m].links}
        for m in range(len(names))
    ]
    for name, own in zip(names, members, strict=True):
        others = set().union(*(links for links in members if links is not own))
        # Turning changes nothing on the diagonal, so that is left out of the comparison.
        straight = sum(i != j for _, i, j in own & others)
        turned = sum(i != j and (k, j, i) in others for k, i, j in own)
        fewest = min(len(own), len(others))
        if not own and len(others) >= _ENOUGH_LINKS:
            yield name, "has no links"
        elif len(own) >= _ENOUGH_LINKS and not any(0 in link[1:] for link in own):
            yield name, f"has no index 0; if it counts from 1, pass --one-based-file {name}"
        elif turned > 2 * straight + 5:
            advice = f"if it has the target first, pass --swap-file {name}"
            yield name, f"fits the rest far better turned round; {advice}"
        elif fewest >= _ENOUGH_LINKS and len(own & others) < _LEAST_SHARED * fewest:
            yield name, "hardly agrees with the rest; check that it is for these pairs, in order"
