"""Word-aligns a bitext and counts its phrase translations."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from aligncombo.alignment.adapting import adapt
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.plan import load_model
from aligncombo.core.records import Record, Text
from aligncombo.core.results import Result
from aligncombo.core.sentences import MAX_CHARACTERS
from aligncombo.formats.database import Connection
from aligncombo.language.languages import NEUTRAL, Language, language
from aligncombo.language.tokens import tokenize
from aligncombo.runtime.batches import OnError, skips
from aligncombo.storage.spool import Spool
from aligncombo.tables.pivoting import MAX_LENGTH, count_translations


def count_bitext(
    db: Connection,
    records: Iterable[Record],
    langs: Sequence[str],
    *,
    options: Mapping[str, Any] | None = None,
    longest: int = MAX_LENGTH,
    on_error: OnError = "fail",
    jobs: int = 1,
    scheduler: str | None = None,
    watch: Callable[[Iterable[Result], int], Iterable[Result]] = lambda results, total: results,
) -> None:
    """Make the table `translations`. `langs` are the languages of the two sides."""
    model = load_model(None, NEUTRAL, ["em"], validate=False, options=options)
    with Spool(_tokenized(records, *map(language, langs))) as pairs:
        adapt(model, pairs, skips(on_error))
        results = Pipeline(model).align_all(pairs, jobs, on_error=on_error, scheduler=scheduler)
        count_translations(db, watch(results, len(pairs)), longest)


def _tokenized(records: Iterable[Record], *languages: Language) -> Iterator[Record]:
    def tokens(text: Text, side: int) -> Text:
        too_long = len(text) > MAX_CHARACTERS  # left for the pipeline to refuse
        return text if too_long else tokenize(text, languages[side]).tokens

    for record in records:
        row = replace(record.row, columns={})
        yield Record(record.id, tokens(record.source, 0), tokens(record.target, 1), row)
