"""Word-aligns a bitext and pivots through its phrase translations."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from aligncombo.alignment.adapting import adapt
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.plan import load_model
from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record, Text
from aligncombo.core.results import Result
from aligncombo.core.sentences import MAX_CHARACTERS
from aligncombo.formats.database import Connection
from aligncombo.language.languages import NEUTRAL, Language, language
from aligncombo.language.tokens import tokenize
from aligncombo.runtime.batches import OnError, skips
from aligncombo.runtime.workers import Workers
from aligncombo.storage.spool import Spool
from aligncombo.tables.pivoting import MAX_LENGTH, count_translations, load_translations, pivot
from aligncombo.tables.store import Store

Watch = Callable[[Iterable[Result], int], Iterable[Result]]
_USUAL_PIVOTS = ("en", "fr")


@dataclass(frozen=True)
class Pivoting:
    """`side`, 1 or 2, is the column that is in `lang`."""

    lang: str
    pivot_lang: str | None
    side: int
    threshold: float
    max_length: int | None
    options: Mapping[str, Any] | None
    on_error: OnError
    workers: Workers
    watch: Watch = field(default=lambda results, total: results)

    def run(self, entries: Iterable[Entry] | None, pairs: Iterable[Record]) -> Store:
        """From a phrase table's entries if there are any, or else from the pairs."""
        longest = MAX_LENGTH if self.max_length is None else self.max_length
        if self.side not in (1, 2) or not 0 <= self.threshold <= 1 or not 1 <= longest <= 7:
            raise AligncomboError("side must be 1 or 2, threshold 0 to 1, and max_length 1 to 7")
        store = Store(language(self.lang).code, "2GB")
        other = self.pivot_lang or next(code for code in _USUAL_PIVOTS if code != store.lang)
        with store.opened() as db:
            if entries is None:
                count_bitext(
                    db,
                    pairs,
                    (store.lang, other) if self.side == 1 else (other, store.lang),
                    options=self.options,
                    longest=longest,
                    on_error=self.on_error,
                    watch=self.watch,
                    **vars(self.workers),
                )
            elif self.options or self.max_length or self.workers != Workers():
                raise AligncomboError("options, max_length and workers have no effect on a table")
            else:
                load_translations(db, entries)
            if not pivot(db, self.side == 2, self.threshold):
                raise AligncomboError("no two phrases share a translation; give a larger bitext")
            db.execute("ALTER TABLE paraphrases RENAME TO entries")
        return store


def count_bitext(
    db: Connection,
    records: Iterable[Record],
    langs: Sequence[str],
    *,
    options: Mapping[str, Any] | None = None,
    longest: int = MAX_LENGTH,
    idioms: bool = True,
    on_error: OnError = "fail",
    jobs: int = 1,
    scheduler: str | None = None,
    watch: Watch = lambda results, total: results,
) -> None:
    """Make the table `translations`. `langs` are the languages of the two sides."""
    model = load_model(None, NEUTRAL, ["em"], validate=False, options=options)
    with Spool(_tokenized(records, *map(language, langs))) as pairs:
        adapt(model, pairs, skips(on_error))
        results = Pipeline(model).align_all(pairs, jobs, on_error=on_error, scheduler=scheduler)
        count_translations(db, watch(results, len(pairs)), longest, idioms)


def _tokenized(records: Iterable[Record], *languages: Language) -> Iterator[Record]:
    def tokens(text: Text, side: int) -> Text:
        too_long = len(text) > MAX_CHARACTERS  # left for the pipeline to refuse
        return text if too_long else tokenize(text, languages[side]).tokens

    for record in records:
        row = replace(record.row, columns={})
        yield Record(record.id, tokens(record.source, 0), tokens(record.target, 1), row)
