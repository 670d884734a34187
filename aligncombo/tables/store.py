"""A table's entries, in a temporary database that lasts as long as they are in use."""

import tempfile
import threading
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import duckdb

from aligncombo.core.entries import Entry
from aligncombo.formats.database import Connection, database, literal, load
from aligncombo.formats.tables.beside import Beside
from aligncombo.formats.tables.parquet import COLUMNS, entries_in
from aligncombo.tables.merging import delete_rejected, has_repeats, merge_repeats
from aligncombo.tables.scoring import score_entries


class Store:
    """The database's table `entries` is filled once, and then never changes. It pickles.

    `pairs` counts the sentence pairs behind it, and `left_out` what counting dropped, by reason.
    `beside` has what else the files held from which it was read.
    """

    def __init__(self, lang: str, memory: str = "500MB") -> None:
        self.lang, self.pairs, self.left_out = lang, 0, Counter[str]()
        self.may_repeat, self.beside = False, Beside()
        self._lock, self._stack = threading.RLock(), ExitStack()
        self.db = self._stack.enter_context(database(memory))
        weakref.finalize(self, self._stack.close)

    @contextmanager
    def opened(self) -> Iterator[Connection]:
        """For one thread at a time."""
        with self._lock:
            try:
                yield self.db
            except duckdb.Error:
                with self._stack:  # `database` closes, and puts the failure in plain words
                    raise

    @classmethod
    def of(cls, entries: Iterable[Entry], lang: str, beside: Beside | None = None) -> "Store":
        store = cls(lang)
        store.may_repeat, store.beside = True, beside or Beside()
        with store.opened() as db:
            load(db, "entries", COLUMNS, entries)
            if store.beside.rejected and (size := delete_rejected(db, store.beside.rejected)):
                store.left_out["entries rejected in review"] = size
        return store

    def merge(self, several: bool) -> "Store":
        """The last step of filling it: join the entries that have the same two phrases."""
        with self.opened() as db:
            if (several or has_repeats(db)) and merge_repeats(db):
                score_entries(db, self.lang, "evidence IS NOT NULL")
        self.may_repeat = False
        return self

    def completed(self, scored: bool) -> "Store":
        """These entries without repeats and, if `scored`, all with a kind and a score."""
        with self.opened() as db:
            self.may_repeat = self.may_repeat and has_repeats(db)
            unscored = scored and db.sql("FROM entries WHERE kind IS NULL LIMIT 1").fetchall()
        if not self.may_repeat and not unscored:
            return self
        copy = self._copy().merge(several=False)
        if unscored:
            with copy.opened() as db:
                score_entries(db, self.lang, "kind IS NULL")
        return copy

    def scored(self, view: str) -> "Store":
        """The rows of a view, all with a kind and a score."""
        copy = self._copy(view)
        with copy.opened() as db:
            score_entries(db, self.lang, "kind IS NULL")
        return copy

    def _copy(self, view: str = "entries") -> "Store":
        copy = Store(self.lang)
        copy.pairs, copy.left_out, copy.beside = self.pairs, self.left_out, self.beside
        with _scratch_file() as path:
            self._dump(path, view)
            copy._fill(path)
        return copy

    def _dump(self, path: Path, view: str = "entries") -> None:
        with self.opened() as db:
            db.execute(f"COPY (FROM {view}) TO {literal(str(path))} (FORMAT parquet)")

    def _fill(self, path: Path) -> None:
        with self.opened() as db:
            db.execute(f"CREATE TABLE entries AS {entries_in(db, path)}")

    def __getstate__(self) -> tuple[Any, ...]:
        with _scratch_file() as path:
            self._dump(path)
            facts = self.may_repeat, self.pairs, self.left_out, self.beside
            return self.lang, path.read_bytes(), *facts

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        Store.__init__(self, state[0])
        _, content, self.may_repeat, self.pairs, self.left_out, self.beside = state
        with _scratch_file() as path:
            path.write_bytes(content)
            self._fill(path)


@contextmanager
def _scratch_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="aligncombo-") as folder:
        yield Path(folder, "entries.parquet")
