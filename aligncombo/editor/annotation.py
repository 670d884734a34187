"""The pairs under annotation. The file is the truth: an edit counts once it is written there."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from aligncombo.alignment.inspection import Inspected, as_stored
from aligncombo.core.records import Record
from aligncombo.core.spans import Link
from aligncombo.editor.gathering import same_pairs
from aligncombo.editor.gold_file import GoldFile
from aligncombo.editor.merging import as_dispute, merged, replacing
from aligncombo.evaluation.matching import tokens
from aligncombo.formats.editor_rows import Work, annotators, digest, revision, with_work, work_on
from aligncombo.formats.jsonl import line_of


class Edit(NamedTuple):
    """Only what changed in one pair, so that it cannot undo what another tab did.

    `marks` has "sure", "possible", or None to remove the link.
    """

    pair: int
    marks: dict[Link, str | None]
    reviewed: bool | None = None


class Annotation:
    """`brought` has the inputs' own rows of work, such as an export's, by the pair's place.

    `history` has the place of each pair that changed, in order, for tabs to catch up by.
    `listing` is a digest of what a page cannot catch up on: the pairs and their disputes.
    `undecided` has the brought rows that a person must weigh against the file's. Until then the
    file keeps its own.
    """

    def __init__(
        self,
        gold: GoldFile,
        pairs: Sequence[Inspected],
        brought: Mapping[int, Sequence[Record]] | None = None,
    ) -> None:
        self.gold, self.pairs = gold, list(pairs)
        self.history = list(range(len(pairs)))  # for a tab that an earlier run served
        self.listing = ""
        self.undecided: dict[int, list[Record]] = {}
        self._brought = brought or {}
        self._lines: dict[int, str] = {}
        self._load()
        self._merge()
        self._list()

    def refresh(self) -> None:
        """Take up what another program wrote into the file."""
        if self.gold.has_changed():
            self._load()
            self._list()

    def apply(self, edits: Sequence[Edit]) -> None:
        """Save all the edits, or raise and change nothing. Call `refresh` first."""
        changed: dict[int, Record] = {}
        for edit in edits:
            before = changed.get(edit.pair) or self.pairs[edit.pair].record
            # With this, the same inputs do not undo the edit, or ask about it, in the next run.
            outdated = map(revision, self._brought.get(edit.pair, []))
            changed[edit.pair] = replacing(_edited(before, edit), outdated)
        self._save(changed)
        for place in changed:
            self.undecided.pop(place, None)

    def changed_since(self, seen: int) -> dict[int, Record]:
        return {place: self.pairs[place].record for place in set(self.history[seen:])}

    def _merge(self) -> None:
        changed = {}
        for place, rows in self._brought.items():
            record = before = self.pairs[place].record
            for row in rows:
                if later := merged(record, row):
                    record = later
                else:
                    self.undecided.setdefault(place, []).append(row)
            if record is not before or place not in self._lines:
                changed[place] = with_work(record, work_on(record))
        self._save(changed)

    def _list(self) -> None:
        for place, rivals in self.undecided.items():
            self._set(place, as_dispute(self.pairs[place].record, self.gold.path.name, rivals))
        records = (pair.record for pair in self.pairs)
        self.listing = digest([(r.id, r.source, r.target, annotators(r)) for r in records])

    def _load(self) -> None:
        saved = self.gold.read()
        places = same_pairs(saved, [pair.record for pair in self.pairs])
        for place in self._lines.keys() - places.values():  # taken out of the file by hand
            self._set(place, _edited(self.pairs[place].record, Edit(place, {}, reviewed=False)))
            self.undecided.pop(place, None)
        self._lines = {}
        for k, record in enumerate(saved):
            if k not in places:  # the inputs lack it, and it must stay in the file
                places[k] = len(self.pairs)
                self.pairs.append(as_stored(record))
            elif tokens(record) != tokens(self.pairs[places[k]].record):  # corrected by hand
                self.pairs[places[k]] = as_stored(record)
                self.undecided.pop(places[k], None)
            self._set(places[k], record)
            self._lines[places[k]] = _line(record)

    def _save(self, changed: dict[int, Record]) -> None:
        if not changed:
            return
        lines = self._lines | {place: _line(record) for place, record in changed.items()}
        self.gold.write(lines[place] for place in sorted(lines))
        self._lines = lines
        for place, record in changed.items():
            self._set(place, record)

    def _set(self, place: int, record: Record) -> None:
        self.pairs[place].record = record
        self.history.append(place)


def _line(record: Record) -> str:
    return line_of(dict(record.row.columns))


def _edited(record: Record, edit: Edit) -> Record:
    marks = dict.fromkeys(record.links, "sure") | dict.fromkeys(record.possible, "possible")
    after = marks | edit.marks
    work = Work(
        links=sorted(link for link, kind in after.items() if kind),
        possible=sorted(link for link, kind in after.items() if kind == "possible"),
        reviewed=work_on(record)["reviewed"] if edit.reviewed is None else edit.reviewed,
    )
    return with_work(record, work)
