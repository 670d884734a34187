"""Filters the table `entries` and writes it, with a summary of what was left out."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from aligncombo.core.errors import AligncomboError
from aligncombo.formats.database import Connection
from aligncombo.formats.sheet_writing import check_sheet_output
from aligncombo.formats.tables.marked import KEY_SQL
from aligncombo.formats.tables.parquet import FIELDS
from aligncombo.formats.tables.reading import TABLE_FORMATS
from aligncombo.formats.tables.writing import table_format, write_table
from aligncombo.language.tokens import as_typed
from aligncombo.meaning.phrase_kinds import TRANSLATION
from aligncombo.storage.files import PathLike
from aligncombo.storage.outputs import check_outputs, holds_something
from aligncombo.tables.doubting import doubts
from aligncombo.tables.extending import Extended
from aligncombo.tables.filters import Filters
from aligncombo.tables.handwork import refuse_handwork
from aligncombo.tables.replacing import Replaced
from aligncombo.tables.review import Review
from aligncombo.tables.safety import made_safe, with_examples
from aligncombo.tables.store import Store


@dataclass
class Summary:
    """An entry is one direction of a phrase pair. Translations have only one."""

    pairs: int = 0
    written: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    are_translations: bool = False

    def describe(self, path: PathLike) -> str:
        origin = f" from {self.pairs:,} sentence pairs" if self.pairs else ""
        ways = "" if self.are_translations else ", counting each direction"
        lines = [f"Wrote {self.written:,} entries{origin} to {path}{ways}."]
        lines += ["Left out:"] if self.left_out else []
        return "\n".join(
            lines + [f"{count:>10,}  {why}" for why, count in self.left_out.most_common()]
        )


class Export:
    """Where a table goes. Its format and review sheet are checked at once, before any work."""

    def __init__(
        self,
        path: PathLike,
        name: str | None,
        filters: Filters,
        review: PathLike | None = None,
        replaced: Replaced | None = None,
        extend: PathLike | None = None,
    ) -> None:
        self.extended = Extended(extend, table_format(name, path)) if extend else None
        if self.extended:
            if replaced:
                raise AligncomboError(f"with --extend, leave {path} out of the inputs")
            name = self.extended.name
            check_outputs([review] if review else [], [self.extended.path])
        without_suffix = {Path(path).stem: "parquet", "-": "jsonl"}
        if not (chosen := table_format(name, path) or without_suffix.get(Path(path).name)):
            raise AligncomboError(
                f"{path}: the suffix names no format; pass --format: {', '.join(TABLE_FORMATS)}"
            )
        if chosen == "xlsx":
            check_sheet_output(path, chosen)
        check_outputs([path, review] if review else [path])
        refuse_handwork(path)
        self.path, self.name, self.filters, self.replaced = path, chosen, filters, replaced
        self.review = Review(Path(review)) if review else None

    def run(self, store: Store) -> Summary:
        """Other tools' entries get a kind and a score only if a filter needs them."""
        self._refuse_empty(store)
        store = store.completed(self.filters.need_scores)
        with store.opened() as db:
            self._judge(db, store.lang)
            if self.extended:
                self.extended.leave_out_known(db)
            if self.review:
                own = self.extended.entries if self.extended else []
                _write_review(store, self.review, doubts(db, own, store.lang) if own else [])
            kept = f"SELECT {FIELDS} FROM judged WHERE reason IS NULL"
            rules = store.beside.rules
            if self.extended:
                unfit = self.extended.write(db, kept, self.path, store.lang)
            elif self.replaced:
                unfit = self.replaced.write(db, kept, self.name, store.lang, rules)
            else:
                unfit = write_table(db, kept, self.path, self.name, store.lang, as_typed, rules)
            query = "SELECT reason, count(*) FROM judged GROUP BY 1 ORDER BY 1"
            sizes = dict(db.sql(query).fetchall())
            written = sizes.pop(None, 0) - unfit.total()
            dropped = Counter({f"entries {with_examples(db, why)}": n for why, n in sizes.items()})
            translated = db.sql(f"FROM entries WHERE kind = '{TRANSLATION}' LIMIT 1").fetchall()
        return Summary(store.pairs, written, store.left_out + dropped + unfit, bool(translated))

    def _refuse_empty(self, store: Store) -> None:
        with store.opened() as db:
            has_entries = bool(db.sql("FROM entries LIMIT 1").fetchall())
        if not has_entries and holds_something(self.path):
            raise AligncomboError(
                f"the table has no entries, so {self.path} is left as it is; "
                "check the input, or give the output another name"
            )

    def _judge(self, db: Connection, lang: str) -> None:
        """Make the view `judged`, which gives each entry its reason to go."""
        db.execute("DROP TABLE IF EXISTS lines")  # of an earlier export
        source = "entries"
        if self.review:
            self.review.load_marks(db)
            source = f"entries LEFT JOIN marks ON key = {KEY_SQL}"
        reason = self.filters.reason(self.name, reviewed=bool(self.review))
        accepted = "mark IS NOT DISTINCT FROM 'accept'" if self.review else "false"
        judged = f"""SELECT {FIELDS}, {reason} AS reason,
            rule IS NOT NULL OR {accepted} AS is_vouched_for FROM {source}"""
        if self.filters.wants_safety(self.name):
            judged = made_safe(db, judged, lang)
        db.execute(f"CREATE OR REPLACE VIEW judged AS SELECT {FIELDS}, reason FROM ({judged})")


def _write_review(store: Store, review: Review, first: list[dict[str, Any]]) -> None:
    """Entries with no score get one for the sheet alone, so that it decides nothing."""
    if store.db.sql("FROM entries WHERE kind IS NULL LIMIT 1").fetchall():
        store = store.scored("judged")
        store.db.execute("CREATE VIEW judged AS FROM entries")
    with store.opened() as db:
        review.write(db, store.lang, first)
