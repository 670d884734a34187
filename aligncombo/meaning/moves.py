"""A way through a lattice cannot cross itself, so what moved is first a deletion and an insertion.

Here the two are joined again.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Link, Span
from aligncombo.language.languages import function_words, is_punctuation

_TIED = 0.7
"""The share of a deletion and an insertion that links must join for them to be a replacement."""


class Cut(NamedTuple):
    """An edit's tokens. An absent side is None; moved words are the same on both sides."""

    source: Span | None
    target: Span | None
    moved: bool = False


def rejoined(cuts: list[Cut], pair: Pair, links: Sequence[Link], lang: str) -> list[Cut]:
    """The cuts with their moves and crossing replacements, each where its first half was."""
    ranks = _ranks([own.source for own in cuts]), _ranks([own.target for own in cuts])
    deleted = [own.source for own in cuts if own.source and not own.target]
    inserted = [own.target for own in cuts if own.target and not own.source]
    joined = [own for own in cuts if own.source and own.target]
    for join in (_repeated, _moved_runs, _replaced):
        if deleted and inserted:
            joined += join(deleted, inserted, pair, links, lang)
            deleted = _without(deleted, [own.source for own in joined])
            inserted = _without(inserted, [own.target for own in joined])
    joined += [Cut(span, None) for span in deleted] + [Cut(None, span) for span in inserted]

    def place(own: Cut) -> Link:
        sides = zip(ranks, (own.source, own.target), strict=True)
        return min((rank[span.start], span.start) for rank, span in sides if span)

    return sorted(joined, key=place)


def _ranks(spans: Sequence[Span | None]) -> dict[int, int]:
    """For each token, which of the spans holds it."""
    return {token: k for k, span in enumerate(spans) if span for token in range(*span)}


def _without(spans: list[Span], taken: Sequence[Span | None]) -> list[Span]:
    gone, left = _ranks(taken), []
    for span in spans:
        for is_gone, run in groupby(range(*span), gone.__contains__):
            if not is_gone:
                tokens = list(run)
                left.append(Span(tokens[0], tokens[-1] + 1))
    return left


def _says_something(words: Sequence[str], lang: str) -> bool:
    small = function_words(lang)
    return any(word not in small and not is_punctuation(word) for word in words)


def _repeated(
    deleted: list[Span], inserted: list[Span], pair: Pair, links: Sequence[Link], lang: str
) -> Iterator[Cut]:
    """The very same words. A comma or an article counts only if it is linked."""
    waiting, linked = defaultdict(list), set(links)
    for new in inserted:
        waiting[pair.target.words[slice(*new)]].append(new)
    for old in deleted:
        words = pair.source.words[slice(*old)]
        found = [new for new in waiting[words] if (old.start, new.start) in linked]
        if not found and _says_something(words, lang):
            found = waiting[words]
        if found:
            yield Cut(old, found[0], moved=True)
            waiting[words].remove(found[0])


def _moved_runs(
    deleted: list[Span], inserted: list[Span], pair: Pair, links: Sequence[Link], lang: str
) -> Iterator[Cut]:
    """Runs of linked, equal words that are only part of a deletion or an insertion."""
    source, target = pair.source.words, pair.target.words
    old, new = _ranks(deleted), _ranks(inserted)
    same = {(i, j) for i, j in links if i in old and j in new and source[i] == target[j]}
    for i, j in sorted(same):
        size = 0
        while (i + size, j + size) in same and i + size in old and j + size in new:
            del old[i + size], new[j + size]
            size += 1
        if _says_something(source[i : i + size], lang):
            yield Cut(Span(i, i + size), Span(j, j + size), moved=True)


def _replaced(
    deleted: list[Span], inserted: list[Span], pair: Pair, links: Sequence[Link], lang: str
) -> Iterator[Cut]:
    old, new = _ranks(deleted), _ranks(inserted)
    ties = defaultdict(list)
    for i, j in links:
        if i in old and j in new:
            ties[deleted[old[i]], inserted[new[j]]].append((i, j))
    taken: tuple[set[Span], set[Span]] = set(), set()
    for (first, second), own in sorted(ties.items(), key=lambda tie: -len(tie[1])):
        tied = len({i for i, _ in own}) + len({j for _, j in own})
        size = first.end - first.start + second.end - second.start
        if tied >= _TIED * size and first not in taken[0] and second not in taken[1]:
            taken[0].add(first)
            taken[1].add(second)
            same = pair.source.words[slice(*first)] == pair.target.words[slice(*second)]
            yield Cut(first, second, same)
