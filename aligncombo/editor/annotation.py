"""The pairs under annotation. The file is the truth: an edit counts once it is written there."""

from collections.abc import Sequence
from typing import NamedTuple

from aligncombo.alignment.inspection import Inspected, as_stored
from aligncombo.core.records import Record
from aligncombo.core.spans import Link
from aligncombo.editor.gold_file import GoldFile
from aligncombo.evaluation.matching import matches
from aligncombo.formats.editor_rows import Work, is_from_editor, with_work, work_on
from aligncombo.formats.jsonl import line_of


class Edit(NamedTuple):
    """Only what changed in one pair, so that it cannot undo what another tab did.

    `marks` has "sure", "possible", or None to remove the link.
    """

    pair: int
    marks: dict[Link, str | None]
    reviewed: bool | None = None


class Annotation:
    """`history` has the place of each pair that changed, in order, for tabs to catch up by."""

    def __init__(self, gold: GoldFile, pairs: Sequence[Inspected]) -> None:
        self.gold, self.pairs = gold, list(pairs)
        self.history: list[int] = []
        self._lines: dict[int, str] = {}
        self._load()
        # An input may bring work of its own, such as an export or two annotators' merged rows.
        records = enumerate(pair.record for pair in self.pairs)
        self._save({k: r for k, r in records if is_from_editor(r) and k not in self._lines})

    def refresh(self) -> None:
        """Take up what another program wrote into the file."""
        if self.gold.has_changed():
            self._load()

    def apply(self, edits: Sequence[Edit]) -> None:
        """Save all the edits, or raise and change nothing."""
        self.refresh()
        changed: dict[int, Record] = {}
        for edit in edits:
            before = changed.get(edit.pair) or self.pairs[edit.pair].record
            changed[edit.pair] = _edited(before, edit)
        self._save(changed)

    def work_since(self, seen: int) -> dict[int, Work]:
        return {place: work_on(self.pairs[place].record) for place in set(self.history[seen:])}

    def _load(self) -> None:
        saved = self.gold.read()
        places = matches(saved, [pair.record for pair in self.pairs])
        for place in self._lines.keys() - places.values():  # taken out of the file by hand
            self._set(place, _edited(self.pairs[place].record, Edit(place, {}, reviewed=False)))
        self._lines = {}
        for k, record in enumerate(saved):
            if k not in places:  # the inputs lack it, and it must stay in the file
                places[k] = len(self.pairs)
                self.pairs.append(as_stored(record))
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
