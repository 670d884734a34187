"""Calls each aligner, checks what it proposes, and unites the candidates."""

from collections.abc import Iterable, Sequence
from operator import index

from aligncombo.core.errors import AligncomboError
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Box, Candidate, Link, Proposal
from aligncombo.plugin.base import Aligner
from aligncombo.plugin.building import blame, describe, title

Proposed = list[list[Candidate]]
"""What one aligner proposed for each pair."""


def propose(aligner: Aligner, pairs: Sequence[Pair]) -> Proposed:
    """The aligner's candidates for each pair; it never sees a pair with an empty side."""
    usable = [pair for pair in pairs if pair.source.tokens and pair.target.tokens]
    try:
        found = _call(aligner, usable) if usable else []
    except Exception as error:
        for pair in usable:  # find the pair that it fails on
            with blame(aligner, f"on {_name(pair)}"):
                _call(aligner, [pair])
        raise AligncomboError(
            f"{title(aligner)} failed on a batch from {_name(usable[0])}: {describe(error)}"
        ) from error
    results = iter(found)
    return [next(results) if pair.source.tokens and pair.target.tokens else [] for pair in pairs]


def _call(aligner: Aligner, pairs: Sequence[Pair]) -> Proposed:
    found = [[] if each is None else list(each) for each in aligner.propose_batch(pairs)]
    if len(found) != len(pairs):
        raise AligncomboError(f"propose_batch gave {len(found)} results for {len(pairs)} pairs")
    return found


def _name(pair: Pair) -> str:
    return f"pair {pair.id}" + ("" if pair.where.startswith("pair ") else f" ({pair.where})")


def unite(pairs: Sequence[Pair], proposed: dict[str, Proposed]) -> list[list[Proposal]]:
    """For each pair, every span pair that was proposed, with all its scores and the best links."""
    unions = []
    for k, pair in enumerate(pairs):
        union: dict[Box, Proposal] = {}
        for name, candidates in proposed.items():
            _add(union, name, candidates[k], pair)
        unions.append(list(union.values()))
    return unions


def _add(union: dict[Box, Proposal], name: str, found: Iterable[Candidate], pair: Pair) -> None:
    n, m = len(pair.source.tokens), len(pair.target.tokens)
    for candidate in found:
        try:
            (s0, s1), (t0, t1), score, links = candidate
            box = index(s0), index(s1), index(t0), index(t1)
            if not (0 <= s0 < s1 <= n and 0 <= t0 < t1 <= m):
                raise ValueError(f"a span is empty or out of range: the sides have {n} and {m} tokens")
            if not 0 <= score <= 1:
                raise ValueError("the score is not between 0 and 1")
            known = union.get(box)
            if known is None:
                union[box] = Proposal(box, _links(box, links, pair), {name: float(score)})
                continue
            if links != known.links:
                links = _links(box, links, pair)
                if score > max(known.scores.values()):
                    known.links = links
            if score > known.scores.get(name, -1):
                known.scores[name] = float(score)
        except (TypeError, ValueError) as error:
            cause = error if isinstance(candidate, Candidate) else "that is not a Candidate"
            raise AligncomboError(
                f"aligner {name!r} proposed {candidate!r:.200} for {_name(pair)}: {cause}"
            ) from None


def _links(box: Box, given: Iterable[Link] | None, pair: Pair) -> list[Link]:
    s0, s1, t0, t1 = box
    links = []
    for i, j in () if given is None else given:
        if not (s0 <= i < s1 and t0 <= j < t1):
            raise ValueError(f"the link {i}-{j} is outside its spans; count from the sentence's start")
        links.append((index(i), index(j)))
    if links:
        return links
    if pair.source.words[s0:s1] == pair.target.words[t0:t1]:
        return list(zip(range(s0, s1), range(t0, t1), strict=True))
    return [(i, j) for i in range(s0, s1) for j in range(t0, t1)]
