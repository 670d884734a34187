"""Clauses and notes that have a new number, and whether what refers to them has followed."""

import re
from collections import Counter
from collections.abc import Iterator

from aligncombo.documents.outline import Outline
from aligncombo.documents.placing import Placing
from aligncombo.documents.splitting import Document, Sentence

_NUMBER = r"(?:\d+(?:\.\d+)*|[A-Z]\b|[IVX]+\b|\(\w{1,4}\))(?:\s?\(\w{1,4}\))*"
_CLAUSE = re.compile(r"(?<![(\w])\d+(?:\.\d+)*")
_NOUNS = (
    r"(?:sub-?)?(?:clause|section|paragraph|article|item|step|point|rule|part|chapter|schedule"
    r"|annex|appendix|condition|number|paragraphe|alinéa|étape|chapitre|annexe|partie|règle)s?"
    r"|(?:art|para|sec|cl|no)s?\.|see|voir"
)
_REFERENCE = re.compile(
    rf"(?:\b(?i:{_NOUNS})|§+|n°)\s*({_NUMBER}(?:\s*(?:,|–|-|and|or|to|et|ou|à)\s*{_NUMBER})*)"
    rf"|\b(?:in|under|of|per|with|to|au|du)\s+(\d+(?:\.\d+)+(?:\(\w+\))*)(?=[,;:)]|\.?$|\.\s)"
    rf"|({_NUMBER})\s+(?:above|below|ci-dessus|ci-dessous)"
)


class Numbering:
    def __init__(self, old: Document, new: Document, placing: Placing) -> None:
        self._old, self._outline = old, placing.outlines[0]
        pairs = [(old.sentences[m.source[0]], new.sentences[m.target[0]]) for m in placing.matches]
        numbered = [(a, b) for a, b in pairs if a.label and b.label]
        self._notes = {a.label: b.label for a, b in numbered if old.blocks[a.block].part == "note"}
        self._new_notes = set(self._notes.values())
        self._labels = [Counter(_bare(k.label) for k in side.sentences) for side in (old, new)]
        self._clauses = {
            _bare(a.label): _bare(b.label)
            for a, b in numbered
            if self._labels[0][_bare(a.label)] == 1 and self.only_counts(a.label, b.label)
        }
        changed = any(a.label != b.label for a, b in pairs)
        self._kept_references: dict[str, str] = {}
        for match in placing.matches if changed else ():
            if ours := dict(_references(old, match.source)):
                theirs = dict(_references(new, match.target))
                self._kept_references |= {key: ours[key] for key in ours if key in theirs}

    def only_counts(self, old_label: str, new_label: str) -> bool:
        """Whether both are numbers in a series. Without a 2.4, 2.6 or 2, `2.5` may be a dose."""
        for label, labels in zip((old_label, new_label), self._labels, strict=True):
            if decimal := re.fullmatch(r"(\d+)\.(\d+)", label):
                whole, last = decimal[1], int(decimal[2])
                neighbours = whole, f"{whole}.{last - 1}", f"{whole}.{last + 1}"
                if not any(map(labels.get, neighbours)):
                    return False
        return True

    def followed(self, text: str) -> str:
        """An old text, as it would be if its references had followed their clauses."""

        def renumbered(reference: re.Match[str]) -> str:
            return _CLAUSE.sub(lambda own: self._clauses.get(own[0], own[0]), reference[0])

        return _REFERENCE.sub(renumbered, text) if self._clauses else text

    def stale_reference(self, sentence: Sentence) -> str | None:
        """Words that refer to this old sentence's number in both versions."""
        names = _names(self._old, self._outline, sentence.block) if self._kept_references else []
        return next(filter(None, map(self._kept_references.get, names)), None)

    def note(self, side: int, label: str) -> str:
        """The number in the new version of either side's note, if that has a partner."""
        if side:
            return label if label in self._new_notes else ""
        return self._notes.get(label, "")


def _references(document: Document, places: range) -> Iterator[tuple[str, str]]:
    """Each number that is referred to, with the words that do so. `4.2(a)` refers to `4.2` too."""
    for sentence in map(document.sentences.__getitem__, places):
        for found in _REFERENCE.finditer(sentence.text, len(sentence.label)):
            for number in re.findall(_NUMBER, found[found.lastindex or 0]):
                parts = re.findall(r"[\w.]+", number)
                yield from ((" ".join(parts[: k + 1]), found[0]) for k in range(len(parts)))


def _names(document: Document, outline: Outline, number: int) -> list[str]:
    """How a block may be referred to: by its own number, or with those above it."""
    headings, leads = outline.parents[number]
    labels = [document.blocks[k].label for k in (*headings, *leads, number)]
    if document.blocks[number].part == "note":
        return []
    bare = [_bare(label) for label in labels if label]
    return [" ".join(bare[start:]) for start in range(len(bare))]


def _bare(label: str) -> str:
    """`3` for `Article 3.`, and `a` for `(a)`."""
    return label.strip(" .:–—-").rpartition(" ")[2].strip("()")
