"""Word-aligns a bitext and counts its phrase translations."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from aligncombo.alignment.adapting import adapt
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.plan import load_model
from aligncombo.alignment.spool import Spool
from aligncombo.core.batches import OnError, skips
from aligncombo.core.records import Record, Text
from aligncombo.core.results import Result
from aligncombo.core.sentences import MAX_CHARACTERS
from aligncombo.formats.database import Connection
from aligncombo.language.languages import NEUTRAL, Language, language
from aligncombo.language.tokens import tokenize
from aligncombo.tables.pivoting import MAX_LENGTH, count_translations


def count_bitext(
    db: Connection,
    records: Iterable[Record],
    langs: Sequence[str],
    *,
    options: Mapping[str, Any] | None = None,
    longest: int = MAX_LENGTH,
    tokenized: bool = False,
    on_error: OnError = "fail",
    jobs: int = 1,
    watch: Callable[[Iterable[Result], int], Iterable[Result]] = lambda results, total: results,
) -> None:
    """Make the table `translations`. `langs` are the languages of the two sides."""
    model = load_model(None, NEUTRAL, ["em"], validate=False, options=options)
    with Spool(_tokenized(records, *map(language, langs), tokenized=tokenized)) as pairs:
        adapt(model, pairs, False, skips(on_error))
        results = Pipeline(model).align_all(pairs, jobs, on_error=on_error)
        count_translations(db, watch(results, len(pairs)), longest)


def _tokenized(
    records: Iterable[Record], *languages: Language, tokenized: bool
) -> Iterator[Record]:
    def tokens(text: Text, side: int) -> Text:
        too_long = len(text) > MAX_CHARACTERS  # left for the pipeline to refuse
        return text if too_long else tokenize(text, languages[side], tokenized).tokens

    for record in records:
        yield replace(record, source=tokens(record.source, 0), target=tokens(record.target, 1))
