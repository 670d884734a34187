"""The methods that learn nothing. A link's probability is the share of the members that give it."""

from collections import Counter
from itertools import chain

from aligncombo.combining.ballots import Ballot
from aligncombo.core.spans import Link
from aligncombo.core.symmetrising import symmetrise


def counted(ballot: Ballot, method: str) -> dict[Link, float]:
    members = [set(opinion.links) for opinion in ballot.opinions]
    votes = Counter(chain.from_iterable(members))
    needed = {"union": 1, "vote": len(members) // 2 + 1, "intersection": len(members)}
    if method in needed:
        links = {link for link, count in votes.items() if count >= needed[method]}
    else:
        forward, reverse = members
        links = symmetrise(forward, reverse, method)
    return {link: votes[link] / len(members) for link in sorted(links)}
