"""Gathers the texts of a pile that are paraphrases of one another."""

import hashlib
from collections import defaultdict

from aligncombo.piles.check import Scored

_LEAST_MEAN = 0.1
"""Two groups join only if all the pairs between them score this on average, listed or not."""


def leaders(found: Scored, size: int) -> list[int]:
    """For each text, the first of its group. One stray pair cannot chain two groups together."""
    edges = list(zip(found.pairs.tolist(), found.scores.tolist(), strict=True))
    between: defaultdict[int, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for (a, b), score in edges:
        between[a][b] = between[b][a] = score
    leader, members = list(range(size)), [[text] for text in range(size)]
    for (a, b), _ in edges:
        kept, joining = sorted((leader[a], leader[b]))
        possible = len(members[kept]) * len(members[joining])
        if kept == joining or (possible > 1 and between[kept][joining] < _LEAST_MEAN * possible):
            continue
        for text in members[joining]:
            leader[text] = kept
        members[kept] += members[joining]
        for other, total in between.pop(joining).items():
            del between[other][joining]
            if other != kept:
                between[kept][other] += total
                between[other][kept] += total
    return leader


def group_name(first_text: str) -> str:
    """From the text, so that the groups of two piles stay apart when a table counts both."""
    return "g" + hashlib.blake2b(first_text.encode(errors="replace"), digest_size=6).hexdigest()
