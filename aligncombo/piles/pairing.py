"""Finds the likely paraphrases in a pile of texts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from aligncombo.core.arrays import Floats32
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record, as_line
from aligncombo.core.rows import UNNAMED, Row
from aligncombo.documents.pairs import Pair
from aligncombo.encoders.vectors import encoder
from aligncombo.language.languages import language
from aligncombo.language.telling import language_of_pairs
from aligncombo.piles.check import Scored, scored_pairs
from aligncombo.piles.groups import group_name, leaders
from aligncombo.piles.words import words_of
from aligncombo.runtime.batches import Progress, silently
from aligncombo.runtime.workers import Workers

THRESHOLD = 0.3
MAX_CHARACTERS = 10_000
_TEXTS_A_TASK = 1000
_HERE = Workers()


def pair_pile(
    rows: Iterable[str | Record],
    *,
    lang: str | None = None,
    preset: str = "best",
    threshold: float | None = None,
    workers: Workers = _HERE,
    progress: Progress = silently,
) -> Iterator[Pair]:
    """Best first. A repeat is paired with the first row that has its words, and with no other."""
    records = [_record(place, row) for place, row in enumerate(rows)]
    lang = language(language_of_pairs(records, lang)[0]).code
    places: dict[str, list[int]] = {}
    for place, record in enumerate(records):
        if words := words_of(as_line(record.source), lang):
            places.setdefault(" ".join(words), []).append(place)
    keys, copies = list(places), list(places.values())
    texts = [as_line(records[own[0]].source) for own in copies]

    found = Scored(np.zeros((0, 2), np.int64), np.zeros(0))
    if len(texts) > 1:
        vectors = None if preset == "fast" else _vectors(texts, lang, workers, progress)
        found = scored_pairs(keys, vectors, lang, progress)
    found = found.best_first(THRESHOLD if threshold is None else threshold)
    groups = [group_name(keys[leader]) for leader in leaders(found, len(keys))]

    def pairs() -> Iterator[Pair]:
        for (first, *repeats), group in zip(copies, groups, strict=True):
            yield from (_pair(records, first, repeat, 1.0, group) for repeat in repeats)
        for (a, b), score in zip(found.pairs, found.scores, strict=True):
            yield _pair(records, copies[a][0], copies[b][0], float(score), groups[a])

    return pairs()


def _record(place: int, row: str | Record) -> Record:
    record = Record(str(place + 1), row, row) if isinstance(row, str) else row
    origin = record.row.origin or f"text {place + 1}"
    if record.row.problem:
        raise AligncomboError(f"{origin}: {record.row.problem}")
    if (length := len(as_line(record.source))) > MAX_CHARACTERS:
        raise AligncomboError(
            f"{origin}: a text of a pile has at most {MAX_CHARACTERS:,} characters, not "
            f"{length:,}; put one sentence on each line, or give two documents"
        )
    return record


def _vectors(texts: Sequence[str], lang: str, workers: Workers, progress: Progress) -> Floats32:
    tasks = (texts[k : k + _TEXTS_A_TASK] for k in range(0, len(texts), _TEXTS_A_TASK))
    rows = (row for part in workers.map(partial(_encoded, lang), tasks) for row in part)
    return np.array(list(progress(rows, "Encoding", len(texts), "texts")))


def _encoded(lang: str, texts: Sequence[str]) -> Floats32:
    return encoder(lang)(texts)


def _pair(records: Sequence[Record], a: int, b: int, score: float, group: str) -> Pair:
    source, target = records[a], records[b]
    columns = _columns("source", source.row) | _columns("target", target.row)
    texts = as_line(source.source), as_line(target.source)
    row = Row(source.row.origin, columns)
    return Pair(f"{source.id}-{target.id}", *texts, score, (a,), (b,), group=group, row=row)


def _columns(side: str, row: Row) -> dict[str, Any]:
    """A plain line has none."""
    if row.header is UNNAMED:
        return {}
    return {f"{side}_{name}": cell for name, cell in row.columns.items()}
