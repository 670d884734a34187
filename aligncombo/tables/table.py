"""The paraphrase table that users hold, and the three ways to get one."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError
from aligncombo.evaluation.given import given_records, paths_or_items
from aligncombo.evaluation.gold import Gold
from aligncombo.formats.database import stream
from aligncombo.formats.reading import Reading
from aligncombo.formats.tables.beside import Beside
from aligncombo.formats.tables.parquet import FIELDS, entry_of
from aligncombo.language.languages import language
from aligncombo.language.sides import refuse_translations, sides
from aligncombo.runtime.batches import OnError, skips
from aligncombo.runtime.workers import Workers
from aligncombo.storage.files import PathLike
from aligncombo.tables.doubting import keep_texts
from aligncombo.tables.exporting import Export
from aligncombo.tables.filters import Filters, Names
from aligncombo.tables.inputs import open_inputs
from aligncombo.tables.lookup import look_up, open_table
from aligncombo.tables.store import Store

if TYPE_CHECKING:
    from aligncombo.alignment.glossary import GlossarySource
    from aligncombo.alignment.pipeline import Pipeline
    from aligncombo.plugin.registry import Extra


class Table:
    """Entries that wait on disk. `build_table`, `pivot_table` and `load_table` make one.

    It has a length, is iterated in the order of its phrases, never changes, and pickles.
    """

    lang: str

    def __init__(self, store: Store, filters: Filters | None = None) -> None:
        self._store, self._filters, self.lang = store, filters or Filters(), store.lang
        self._kept = f"({self._filters.reason()}) IS NULL" if filters else "true"

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} entries, lang:{self.lang}>"

    def __len__(self) -> int:
        with self._store.opened() as db:
            return int(db.sql(f"SELECT count(*) FROM entries WHERE {self._kept}").fetchall()[0][0])

    def __iter__(self) -> Iterator[Entry]:
        query = f"SELECT {FIELDS} FROM entries WHERE {self._kept} ORDER BY source, target"
        yield from map(entry_of, stream(self._store.db, query))

    def lookup(self, phrase: str) -> list[Entry]:
        """The phrase's paraphrases, best first. It is sought as typed, and then in any case."""
        return look_up(self._store, phrase, self._kept)

    def filter(
        self,
        predicate: Callable[[Entry], object] | None = None,
        *,
        keep: Names | None = None,
        drop: Names | None = None,
        min_count: int | None = None,
        min_groups: int | None = None,
        min_score: float | None = None,
        stopwords: PathLike | Sequence[str] | None = None,
    ) -> "Table":
        """The entries that pass. `stopwords` is a file or a list of words.

        As on the command line, `keep` and `min_score` replace a format's defaults in `save`.
        """
        if predicate is not None and not callable(predicate):
            raise AligncomboError(f"expected a function of an entry, found {predicate!r:.100}")
        asked = Filters.of(keep, drop, min_count, min_groups, min_score, stopwords)
        table = Table(self._store.completed(asked.need_scores), self._filters.narrowed(asked))
        if predicate is None:
            return table
        store = Store.of(filter(predicate, table), self.lang, self._store.beside)
        return Table(store, table._filters)

    def merge(self, *others: "Table", lang: str | None = None) -> "Table":
        """One table of them all, in which counts add up."""
        if not all(isinstance(other, Table) for other in others):
            raise AligncomboError("merge takes tables; open a file with load_table")
        langs = sorted({table.lang for table in (self, *others)})
        if len(langs) > 1 and not lang:
            raise AligncomboError(f"the tables are in {' and '.join(langs)}; to merge, pass lang")
        beside = Beside()
        for table in (self, *others):
            beside.add(table._store.beside)
        store = Store.of(chain(self, *others), language(lang or self.lang).code, beside)
        return Table(store.merge(several=bool(others)))

    def save(
        self,
        path: PathLike,
        format: str | None = None,
        *,
        review: PathLike | None = None,
        extend: PathLike | None = None,
    ) -> int:
        """Write it as `aligncombo table` does, and give the number of entries written.

        The synonyms file `extend` is written first, byte for byte, and only what it lacks is added.
        """
        return Export(path, format, self._filters, review, extend=extend).run(self._store).written

    def to_dataframe(self) -> Any:
        """A pandas DataFrame with a row for each entry."""
        try:
            import pandas
        except ImportError:
            raise AligncomboError("a DataFrame needs pandas: pip install pandas") from None
        return pandas.DataFrame(list(self), columns=list(Entry._fields))


def load_table(
    path: PathLike,
    lang: str | None = None,
    *,
    format: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Open a table of any format. Parquet opens fastest."""
    return Table(open_table(path, lang, format, encoding, sheet))


def build_table(
    pairs: Gold,
    model: "Pipeline | PathLike | None" = None,
    *,
    column: str | None = None,
    label: str | None = None,
    max_pairs: int | None = None,
    lang: str | None = None,
    plugins: "Sequence[Extra]" = (),
    glossary: "GlossarySource | None" = None,
    trust: Mapping[str, float] | None = None,
    slots: bool = False,
    min_pair_score: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    work: PathLike | None = None,
    tokenized: bool = False,
    on_error: OnError = "fail",
) -> Table:
    """Build a table from pairs (files, a frame, dicts, tuples or results), or from raw text.

    Raw text is a list of texts, a document, a folder of them, or the `column` of a file, a frame or
    dicts. Only rows with the same `label` are paired, and at most `max_pairs` pairs are aligned.
    `model` is a preset, a folder or a pipeline. `plugins`, `glossary` and `trust` are those of
    `load`. With none of these, pairs that have links are counted as they are.
    Translations give entries in one direction, with no `score`.
    A run that was stopped goes on from the finished shards in its `work` folder.
    Pairs that score under 0.3 give their surest phrases; those under `min_pair_score`, nothing.
    """
    from aligncombo.alignment.choosing import Chosen
    from aligncombo.alignment.pipeline import Pipeline
    from aligncombo.alignment.plan import language_for
    from aligncombo.tables.building import has_encoder, table_from_corpus
    from aligncombo.tables.raw import pairs_or_texts
    from aligncombo.tables.shards import Job
    from aligncombo.tables.teaching import MAX_PAIRS, Teacher
    from aligncombo.tables.work import WorkFolder

    workers, skip = Workers(jobs, scheduler), skips(on_error)
    if not 0 <= (min_pair_score or 0) <= 1:
        raise AligncomboError(f"min_pair_score must be from 0 to 1, not {min_pair_score}")
    records, raw = pairs_or_texts(pairs, column, label, tokenized, skip)
    if max_pairs is not None and (max_pairs < 1 or not raw):
        raise AligncomboError("max_pairs is for raw text, and must be 1 or more")
    first = list(islice(records, 1))
    pairs = chain(first, records)
    pipeline = model if isinstance(model, Pipeline) else None
    if not isinstance(model, Pipeline):
        lang, pairs = language_for(model, lang, pairs, translations=not raw)
    chosen = Chosen(model, plugins, glossary, trust)
    if not pipeline and (chosen or not all(r.alignment for r in first)):
        pipeline = chosen.load(lang)
    code, target_lang = asked = sides(lang or (str(pipeline._sides) if pipeline else "en"))
    if pipeline and pipeline._sides != asked:
        raise AligncomboError(f"the pipeline is for {pipeline._sides}, not {asked}; leave out lang")
    if raw:
        refuse_translations("a table from raw text", str(asked))
    if raw and pipeline:
        teacher = Teacher(code, has_encoder(pipeline), workers, max_pairs or MAX_PAIRS, skip)
        taught = teacher.choose(pairs)
        pairs = taught.pairs
    job = Job(code, skip, min_pair_score, slots, pipeline, target_lang, loose=raw)
    # A cluster's workers must see the folder, as they may the current one.
    with (
        tempfile.TemporaryDirectory(
            prefix="aligncombo-", dir="." if scheduler and not work else None
        ) as scratch,
        WorkFolder(Path(work or scratch)) as folder,
    ):
        store = table_from_corpus(pairs, job, folder, workers)
    if raw:
        keep_texts(store, taught.compared)
    return Table(store)


def pivot_table(
    bitext: Gold,
    lang: str = "en",
    *,
    pivot_lang: str | None = None,
    side: int = 1,
    threshold: float = 1e-4,
    max_length: int | None = None,
    options: Mapping[str, Any] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    tokenized: bool = False,
    on_error: OnError = "fail",
) -> Table:
    """Build a table from sentences with their translations, or from a Moses table's file.

    `side`, 1 or 2, is the column that is in `lang`. `options` go to the word aligner.
    """
    from aligncombo.tables.bitext import table_from_bitext

    paths, items = paths_or_items(bitext)
    if paths:
        entries, pairs = open_inputs(paths, Reading(tokenized=tokenized))
    else:
        entries, pairs = None, given_records(items, tokenized)
    store = table_from_bitext(
        entries,
        pairs,
        lang,
        pivot_lang=pivot_lang,
        side=side,
        threshold=threshold,
        max_length=max_length,
        options=options,
        on_error=on_error,
        workers=Workers(jobs, scheduler),
    )
    return Table(store)
