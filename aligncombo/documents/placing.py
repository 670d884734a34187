"""Pairs two versions' sentences for `diff`, where a sentence's place is part of what it says."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from rapidfuzz import fuzz

from aligncombo.alignment.sentence_matching.matching import Match, match_sentences, select
from aligncombo.alignment.sentence_matching.windows import Encode
from aligncombo.documents.lining_up import equal_items
from aligncombo.documents.outline import Outline, is_heading, part_of
from aligncombo.documents.rewrites import rewrites
from aligncombo.documents.sections import NEW, OLD, Sections
from aligncombo.documents.splitting import WHOLE_KINDS, Document, among
from aligncombo.documents.tables import TablePair, pair_tables

Matcher = Callable[[Sequence[str], Sequence[str]], list[Match]]
Group = tuple[list[int], list[int]]
"""Some sentences of the old version, and some of the new."""
_BY_PLACE = 0.5
"""The score of a pair that only its place speaks for."""


@dataclass(frozen=True)
class Placing:
    """`matches` are in the old version's order. `displaced` has those under another heading."""

    matches: Sequence[Match]
    displaced: frozenset[range]
    tables: Sequence[TablePair]
    outlines: tuple[Outline, Outline]


def place_sentences(old: Document, new: Document, match: Matcher, encode: Encode | None) -> Placing:
    tables = pair_tables(old, new)
    placer = _Placer(old, new, tables, encode)
    placer.pair_running_text(match)
    placer.pair_cells()
    placer.pair_headings()
    placer.pair_twins()
    placer.pair_rewrites()
    sections, matches = placer.sections(), placer.in_order()
    displaced = [own._replace(moved=True) for own in matches if sections.is_displaced(own)]
    sources = frozenset(own.source for own in displaced)
    # A sentence that crosses a heading has moved, and the heading has not.
    others = select({}, (own for own in matches if own.source not in sources), 0)
    matches = sorted([*others, *displaced], key=lambda own: own.source.start)
    return Placing(matches, sources, tables, sections.outlines)


def _one(i: int, j: int, score: float = 1.0) -> Match:
    return Match(range(i, i + 1), range(j, j + 1), score)


def _members(match: Match) -> list[tuple[int, int]]:
    return [*((OLD, i) for i in match.source), *((NEW, j) for j in match.target)]


def _groups(keyed: Iterable[tuple[Hashable, int, int]]) -> list[Group]:
    """From each sentence's key, side and place. A group has sentences of both sides."""
    groups = defaultdict[Hashable, Group](lambda: ([], []))
    for key, side, place in keyed:
        groups[key][side].append(place)
    return [group for group in groups.values() if all(group)]


class _Placer:
    """Each step adds pairs, and may take sentences away from an earlier step's."""

    def __init__(
        self, old: Document, new: Document, tables: Sequence[TablePair], encode: Encode | None
    ) -> None:
        self._documents, self._tables, self._encode = (old, new), tables, encode
        self._wordings = [[own.wording for own in side.sentences] for side in (old, new)]
        self._held: tuple[dict[int, Match], dict[int, Match]] = {}, {}
        in_tables = (
            {place for both in tables for own in both.old.places.values() for place in own},
            {place for both in tables for own in both.new.places.values() for place in own},
        )
        self._running = [
            [place for place in document.filled() if place not in cells]
            for document, cells in zip((old, new), in_tables, strict=True)
        ]

    def in_order(self) -> list[Match]:
        return select({}, dict.fromkeys(self._held[OLD].values()), 0)

    def sections(self) -> Sections:
        return Sections(*self._documents, self._held[OLD].values())

    def pair_running_text(self, match: Matcher) -> None:
        self._pair_among((self._running[OLD], self._running[NEW]), match)

    def pair_cells(self) -> None:
        """A cell goes with the cell of the same row and column, however little they share."""
        for both in self._tables:
            for old_slot, new_slot in both.shared_cells():
                ours, theirs = group = both.old.places[old_slot], both.new.places[new_slot]
                is_kept = both.old.texts[old_slot] == both.new.texts[new_slot]
                if len(ours) != len(theirs) or not (is_kept or len(ours) == 1):
                    self._pair_among(group, match_sentences)
                    ours, theirs = self._free(OLD, ours), self._free(NEW, theirs)
                if len(ours) == len(theirs):
                    self._add(map(_one, ours, theirs))
                elif (ours, theirs) == group and all(map(_is_run, group)):
                    runs = range(ours[0], ours[-1] + 1), range(theirs[0], theirs[-1] + 1)
                    self._add([Match(*runs, 1.0)])

    def pair_headings(self) -> None:
        """A heading that was reworded is known by what stands under it."""
        outlines = self.sections().outlines
        firsts = [{own.block: k for k, own in enumerate(d.sentences)} for d in self._documents]
        votes, sizes = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
        for match in self.in_order():
            above = [
                firsts[side][heading]
                for side, run in enumerate((match.source, match.target))
                for heading in outlines[side].parents[self._block(side, run[0])].headings[-1:]
            ]
            if len(above) == 2:
                votes[above[OLD], above[NEW]] += 1
                sizes.update(enumerate(above))
        for (i, j), count in votes.items():
            if 2 * count > max(sizes[OLD, i], sizes[NEW, j]):
                is_kept = self._wordings[OLD][i] == self._wordings[NEW][j]
                if is_kept or not (self._has_twin(OLD, i) or self._has_twin(NEW, j)):
                    self._add([_one(i, j, 1.0 if is_kept else self._score(i, j))])

    def pair_twins(self) -> None:
        """Equal sentences that are still free, or that were paired across a heading by chance."""
        sections = self.sections()
        strays = {own.source for own in self.in_order() if sections.is_displaced(own)}
        for ours, theirs in _groups(
            ((sections.section(side, k), self._wordings[side][k]), side, k)
            for side in (OLD, NEW)
            for k in self._running[side]
            if k not in self._held[side] or self._held[side][k].source in strays
        ):
            self._add(map(_one, ours, theirs))
        # Lines of code, such as a lone bracket, recur by chance.
        ours, theirs = (
            [k for k in self._free(side, self._running[side]) if own.block_at(k).kind != "code"]
            for side, own in enumerate(self._documents)
        )
        found = equal_items(self._texts(OLD, ours), self._texts(NEW, theirs))
        self._add(_one(ours[i], theirs[j]) for i, j in found.items())

    def pair_rewrites(self) -> None:
        """Headings come first, since the other sentences must share one."""
        old = self._documents[OLD]
        for headings in (True, False):
            for ours, theirs in self._gaps(headings):
                may_join = all(
                    _is_run(own) and self._block(side, own[0]) == self._block(side, own[-1])
                    for side, own in enumerate((ours, theirs))
                )
                if old.block_at(ours[0]).kind == "unread" and len(ours) == len(theirs):
                    self._add(_one(i, j, _BY_PLACE) for i, j in zip(ours, theirs, strict=True))
                    continue
                texts = self._texts(OLD, ours), self._texts(NEW, theirs)
                self._add(
                    Match(among(ours, a), among(theirs, b), _BY_PLACE)
                    for a, b in rewrites(*texts, old.lang, self._encode, may_join)
                )

    def _gaps(self, headings: bool) -> list[Group]:
        """The free sentences of one kind and one section, between the same paired neighbours."""
        sections = self.sections()
        stayed = [match for match in self.in_order() if not match.moved]

        def keyed(side: int) -> Iterator[tuple[Hashable, int, int]]:
            starts = [(match.source, match.target)[side].start for match in stayed]
            for place in self._free(side, self._running[side]):
                block = self._documents[side].block_at(place)
                if is_heading(block) == headings:
                    kind = block.kind if block.kind in WHOLE_KINDS else "text"
                    gap = bisect_left(starts, place)
                    yield (gap, kind, sections.section(side, place)), side, place

        return _groups([*keyed(OLD), *keyed(NEW)])

    def _pair_among(self, group: Group, match: Matcher) -> None:
        ours, theirs = group
        for source, target, score, _ in match(self._texts(OLD, ours), self._texts(NEW, theirs)):
            runs = [ours[k] for k in source], [theirs[k] for k in target]
            # A sentence that was kept is no part of a merge.
            for end in (0, -1):
                while all(runs) and len({self._wordings[k][runs[k][end]] for k in (OLD, NEW)}) == 1:
                    self._add([_one(runs[OLD].pop(end), runs[NEW].pop(end))])
            if all(runs):
                self._add(self._within_bounds(runs, score))

    def _within_bounds(self, runs: Group, score: float) -> Iterator[Match]:
        """A match may not run across a heading, a table or a part. Its best piece is kept."""
        ours, theirs = (self._pieces(side, runs[side]) for side in (OLD, NEW))
        pairs = [(a, b) for a in ours for b in theirs]
        a, b = pairs[0] if len(pairs) == 1 else max(pairs, key=lambda own: self._likeness(*own))
        old, new = self._documents
        if (old.block_at(a[0]).kind == "unread") == (new.block_at(b[0]).kind == "unread"):
            yield Match(range(a[0], a[-1] + 1), range(b[0], b[-1] + 1), score)

    def _pieces(self, side: int, run: list[int]) -> list[list[int]]:
        document = self._documents[side]
        if len(run) == 1:
            return [run]
        # What lies between the run's sentences, and is not of it, is in a table.
        places = [k for k in range(run[0], run[-1] + 1) if document.sentences[k].text]

        def bound(place: int) -> Hashable:
            block = document.block_at(place)
            is_alone = block.kind in WHOLE_KINDS or place not in run
            note = document.sentences[place].block if part_of(block) != "body" else None
            return place if is_alone else (part_of(block), note)

        pieces = (list(piece) for _, piece in groupby(places, bound))
        return [piece for piece in pieces if piece[0] in run]

    def _likeness(self, ours: list[int], theirs: list[int]) -> float:
        return fuzz.ratio(" ".join(self._texts(OLD, ours)), " ".join(self._texts(NEW, theirs)))

    def _add(self, matches: Iterable[Match]) -> None:
        for match in matches:
            rivals = {self._held[side].get(place) for side, place in _members(match)}
            for rival in filter(None, rivals):
                for side, place in _members(rival):
                    del self._held[side][place]
            for side, place in _members(match):
                self._held[side][place] = match

    def _has_twin(self, side: int, place: int) -> bool:
        """Whether it is paired with the same words."""
        match = self._held[side].get(place)
        return bool(match and self._texts(OLD, match.source) == self._texts(NEW, match.target))

    def _score(self, i: int, j: int) -> float:
        match = self._held[OLD].get(i)
        return max(_BY_PLACE, match.score if match and j in match.target else 0)

    def _free(self, side: int, places: Iterable[int]) -> list[int]:
        return [place for place in places if place not in self._held[side]]

    def _texts(self, side: int, places: Iterable[int]) -> list[str]:
        return [self._wordings[side][place] for place in places]

    def _block(self, side: int, place: int) -> int:
        return self._documents[side].sentences[place].block


def _is_run(places: Sequence[int]) -> bool:
    return places[-1] - places[0] < len(places)
