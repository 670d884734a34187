"""Which headings of two versions are the same, and so which sentences came under another."""

from collections.abc import Hashable, Iterable

from aligncombo.alignment.sentence_matching.matching import Match
from aligncombo.documents.outline import Outline, is_heading, part_of
from aligncombo.documents.splitting import Document

OLD, NEW = 0, 1


class Sections:
    """The two versions' outlines, joined by the sentences that are paired."""

    def __init__(self, old: Document, new: Document, matches: Iterable[Match]) -> None:
        self._documents = old, new
        self._pairs = {
            (old.sentences[i].block, new.sentences[j].block)
            for match in matches
            for i in match.source
            for j in match.target
        }
        self._paired = {i for i, _ in self._pairs}, {j for _, j in self._pairs}
        headings = [
            (i, j) for i, j in self._pairs if is_heading(old.blocks[i]) or is_heading(new.blocks[j])
        ]
        self._old_headings = {j: i for i, j in headings}
        # Plain text and PDF may not show a heading as one, though the other version does.
        ours = {i: new.blocks[j].level for i, j in headings if not is_heading(old.blocks[i])}
        theirs = {j: old.blocks[i].level for i, j in headings if not is_heading(new.blocks[j])}
        self.outlines = Outline(old, ours), Outline(new, theirs)

    def section(self, side: int, place: int) -> Hashable:
        """Equal for sentences of either version that are in one part and under one heading."""
        document = self._documents[side]
        number = document.sentences[place].block
        part = part_of(document.blocks[number])
        for heading in self.outlines[side].parents[number].headings[-1:]:
            if side == NEW and heading in self._old_headings:
                return part, OLD, self._old_headings[heading]
            return part, side, heading
        return part

    def is_displaced(self, match: Match) -> bool:
        """Whether it is in another part, or under another heading, or in another list.

        A section that moves whole displaces only its heading. Nor is a sentence displaced if it
        stays where it was, while a subheading above it comes or goes.
        """
        old, new = self._documents
        i, j = old.sentences[match.source[0]].block, new.sentences[match.target[0]].block
        if part_of(old.blocks[i]) != part_of(new.blocks[j]):
            return True
        ours, theirs = self.outlines[OLD].parents[i], self.outlines[NEW].parents[j]
        headings = [ours.headings, theirs.headings]
        # A heading may run on into its first paragraph.
        is_head = [k in outline.levels for k, outline in zip((i, j), self.outlines, strict=True)]
        if is_head[OLD] != is_head[NEW]:
            headings[is_head[NEW]] += ((i, j)[is_head[NEW]],)
        if not self._end_alike(headings[OLD], headings[NEW], match.moved):
            return True
        is_listed = [document.blocks[k].level > 0 for document, k in ((old, i), (new, j))]
        if all(is_listed) or (match.moved and any(is_listed)):
            return not self._end_alike(ours.leads, theirs.leads, match.moved)
        return False

    def _end_alike(self, ours: tuple[int, ...], theirs: tuple[int, ...], has_moved: bool) -> bool:
        lasts = [ours[-1:] + theirs[-1:]]
        if not has_moved:
            ours = tuple(k for k in ours if k in self._paired[OLD])
            theirs = tuple(k for k in theirs if k in self._paired[NEW])
            lasts.append(ours[-1:] + theirs[-1:])
        return any(not both or both in self._pairs for both in lasts)
