"""Word-aligns a bitext and pivots through its phrase translations."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from aligncombo.alignment.adapting import adapt
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.plan import load_model, offering
from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record, Text
from aligncombo.core.sentences import MAX_CHARACTERS
from aligncombo.formats.database import Connection
from aligncombo.language.languages import NEUTRAL, Language, language
from aligncombo.language.tokens import tokenize
from aligncombo.runtime.batches import OnError, Progress, silently, skips
from aligncombo.runtime.workers import Workers
from aligncombo.storage.spool import Spool
from aligncombo.tables.pivoting import MAX_LENGTH, count_translations, load_translations, pivot
from aligncombo.tables.store import Store

_USUAL_PIVOTS = ("en", "fr")


def table_from_bitext(
    entries: Iterable[Entry] | None,
    pairs: Iterable[Record],
    lang: str,
    *,
    pivot_lang: str | None,
    side: int,
    threshold: float,
    max_length: int | None,
    options: Mapping[str, Any] | None,
    on_error: OnError,
    workers: Workers,
    progress: Progress = silently,
) -> Store:
    """From a phrase table's entries if there are any, or else from the pairs."""
    longest = MAX_LENGTH if max_length is None else max_length
    if side not in (1, 2) or not 0 <= threshold <= 1 or not 1 <= longest <= 7:
        raise AligncomboError("side must be 1 or 2, threshold 0 to 1, and max_length 1 to 7")
    if entries is not None and (options or max_length or workers != Workers()):
        raise AligncomboError("options, max_length and workers have no effect on a table")
    store = Store(language(lang).code, "2GB")
    other = pivot_lang or next(code for code in _USUAL_PIVOTS if code != store.lang)
    langs = (store.lang, other) if side == 1 else (other, store.lang)
    with store.opened() as db:
        if entries is None:
            count_bitext(db, pairs, langs, longest, options, on_error, workers, progress)
        else:
            load_translations(db, entries)
        if not pivot(db, side == 2, threshold):
            raise AligncomboError("no two phrases share a translation; give a larger bitext")
        db.execute("ALTER TABLE paraphrases RENAME TO entries")
    return store


def count_bitext(
    db: Connection,
    records: Iterable[Record],
    langs: Sequence[str],
    longest: int = MAX_LENGTH,
    options: Mapping[str, Any] | None = None,
    on_error: OnError = "fail",
    workers: Workers | None = None,
    progress: Progress = silently,
) -> None:
    """Make the table `translations`. `langs` are the languages of the two sides."""
    workers = workers or Workers()
    model = load_model(None, NEUTRAL, [_aligner(options or {})], validate=False, options=options)
    with Spool(_tokenized(records, *map(language, langs))) as pairs:
        adapt(model, pairs, skips(on_error))
        results = Pipeline(model).align_all(
            pairs, workers.jobs, on_error=on_error, scheduler=workers.scheduler
        )
        count_translations(db, progress(results, "Aligning", len(pairs), "pairs"), longest)


def _aligner(options: Mapping[str, Any]) -> str:
    """The one that learns translations. Among several, the options say which is meant."""
    able = offering("translations")
    named = [name for name in able if any(key.startswith(f"{name}.") for key in options)]
    if not able:
        raise AligncomboError("no installed aligner learns translations; give a Moses table")
    return (named or able)[0]


def _tokenized(records: Iterable[Record], *languages: Language) -> Iterator[Record]:
    def tokens(text: Text, side: int) -> Text:
        too_long = len(text) > MAX_CHARACTERS  # left for the pipeline to refuse
        return text if too_long else tokenize(text, languages[side]).tokens

    for record in records:
        row = replace(record.row, columns={})
        yield Record(record.id, tokens(record.source, 0), tokens(record.target, 1), row)
