"""Rules with tag slots from an aligned pair, after Zhao et al. (2009).

Beside or inside a rewording, a run of words that both sentences share becomes a slot.
"""

from collections.abc import Iterator, Sequence

from aligncombo.core.sentences import Pair
from aligncombo.core.slots import PENN
from aligncombo.core.spans import Link
from aligncombo.language.languages import is_punctuation
from aligncombo.tables.pivoting import consistent_phrases

_OPEN_CLASSES = ("NOUN", "PROPN", "ADJ", "NUM")
_LONGEST, _MOST_SLOTS, _MOST_WORDS = 8, 2, 4


def slotted_rules(pair: Pair, links: Sequence[Link]) -> Iterator[tuple[str, str]]:
    """Each rule once, with its slots numbered from the left of the side that sorts first."""
    source, target = pair.source, pair.target
    runs: list[list[Link]] = []
    for i, j in sorted(links):
        alone = sum(a == i or b == j for a, b in links) == 1
        if alone and source.words[i] == target.words[j] and source.tags[i] in _OPEN_CLASSES:
            if runs and runs[-1][-1] == (i - 1, j - 1) and source.tags[i - 1] == source.tags[i]:
                runs[-1].append((i, j))
            elif source.tags[i] == target.tags[j]:
                runs.append([(i, j)])
    found = set()
    for s0, s1, t0, t1 in consistent_phrases(links, len(source), len(target), _LONGEST):
        inside = [run for run in runs if s0 <= run[-1][0] and run[0][0] < s1]
        if not 0 < len(inside) <= _MOST_SLOTS or inside[0][0][0] < s0 or inside[-1][-1][0] >= s1:
            continue
        sides: list[list[str | int]] = [list(source.words[s0:s1]), list(target.words[t0:t1])]
        for side, start in enumerate((s0, t0)):
            for k in sorted(range(len(inside)), key=lambda k: -inside[k][0][side]):
                at = inside[k][0][side] - start
                sides[side][at : at + len(inside[k])] = [k]
        if _is_rule(*sides):
            tags = [PENN[source.tags[run[0][0]]] for run in inside]
            found.add(_named(sides, tags))
    return iter(sorted(found))


def _is_rule(first: list[str | int], second: list[str | int]) -> bool:
    """A rule has words, few of them, and no shared one at its edge, which would only be context."""
    words = [[item for item in side if isinstance(item, str)] for side in (first, second)]
    return (
        first != second
        and 0 < max(map(len, words)) <= _MOST_WORDS
        and not any(is_punctuation(word) for side in words for word in side)
        and not any(first[k] == second[k] and isinstance(first[k], str) for k in (0, -1))
    )


def _named(sides: list[list[str | int]], tags: list[str]) -> tuple[str, str]:
    def text(side: list[str | int], order: list[int]) -> str:
        return " ".join(x if isinstance(x, str) else f"{tags[x]}{order.index(x) + 1}" for x in side)

    orders = ([item for item in side if isinstance(item, int)] for side in sides)
    order = min(orders, key=lambda order: sorted(text(side, order) for side in sides))
    return text(sides[0], order), text(sides[1], order)
