"""Filters the table `entries` and writes it, with a summary of what was left out."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from aligncombo.formats.database import Connection
from aligncombo.formats.tables.parquet import FIELDS
from aligncombo.formats.tables.writing import write_table
from aligncombo.storage.files import PathLike
from aligncombo.tables.filters import Filters, dropped
from aligncombo.tables.replacing import Replaced
from aligncombo.tables.review import KEY_SQL, Review


@dataclass
class Summary:
    """An entry is one direction of a phrase pair."""

    pairs: int = 0
    written: int = 0
    left_out: Counter[str] = field(default_factory=Counter)

    def describe(self, path: PathLike) -> str:
        origin = f" from {self.pairs:,} sentence pairs" if self.pairs else ""
        lines = [f"Wrote {self.written:,} entries{origin} to {path}, counting each direction."]
        lines += ["Left out:"] if self.left_out else []
        return "\n".join(
            lines + [f"{count:>10,}  {why}" for why, count in self.left_out.most_common()]
        )


class Export:
    """Where a table goes. The review sheet is read at once, so that a mistake shows early."""

    def __init__(
        self,
        path: PathLike,
        name: str,
        filters: Filters,
        review: Path | None = None,
        replaced: Replaced | None = None,
    ) -> None:
        self.path, self.name, self.filters = path, name, filters
        self.replaced = replaced
        self.review = Review(review) if review else None

    def run(self, db: Connection, lang: str, summary: Summary) -> Summary:
        soft, hard = self.filters.reasons(db, self.name)
        source = "entries"
        if self.review:
            self.review.refresh()
            self.review.load_marks(db)
            source = f"entries LEFT JOIN marks ON key = {KEY_SQL}"
            soft = f"""CASE mark WHEN 'accept' THEN NULL WHEN 'reject' THEN 'rejected in review'
                ELSE {soft} END"""
        db.execute(
            f"CREATE VIEW judged AS "
            f"SELECT {FIELDS}, coalesce({soft}, {hard}) AS reason FROM {source}"
        )
        kept = f"SELECT {FIELDS} FROM judged WHERE reason IS NULL"
        if self.review:
            self.review.write(db)
        if self.replaced:
            unfit = self.replaced.write(db, kept, self.name, lang)
        else:
            unfit = write_table(db, kept, self.path, self.name, lang)
        summary.written = db.sql(f"SELECT count(*) FROM ({kept})").fetchall()[0][0] - unfit.total()
        summary.left_out += dropped(db) + unfit
        return summary
