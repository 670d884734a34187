"""Finds the likely paraphrases in a pile of texts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from aligncombo.core.errors import AligncomboError, warn
from aligncombo.core.records import Record, as_line
from aligncombo.core.rows import UNNAMED, Row
from aligncombo.documents.comparing import Settings
from aligncombo.documents.encoding import encoded
from aligncombo.documents.pairs import Pair
from aligncombo.documents.respelling import LOOSELY, respeller
from aligncombo.language.languages import language
from aligncombo.language.parts import plain_words
from aligncombo.language.telling import language_of_pairs
from aligncombo.meaning.judge import Judge
from aligncombo.piles.check import Scored, scored_pairs
from aligncombo.piles.groups import group_name, leaders
from aligncombo.piles.near_copies import judged
from aligncombo.runtime.batches import Progress, silently
from aligncombo.runtime.workers import Workers

THRESHOLD = 0.3
_MAX_CHARACTERS = 10_000


def pair_pile(
    rows: Iterable[Record], settings: Settings, workers: Workers, progress: Progress = silently
) -> Iterator[Pair]:
    """Best first. A repeat is paired with the first row that has its words, and with no other."""
    records = [_checked(record, settings.skip) for record in rows]
    lang = language(language_of_pairs(records, settings.lang)[0]).code
    texts = [as_line(record.source) for record in records]

    def loose_pairs() -> Iterator[tuple[str, str]]:
        _, copies, found = _search(texts, lang, settings.preset, workers, progress)
        for a, b in found.best_first(LOOSELY).pairs:
            yield texts[copies[a][0]], texts[copies[b][0]]

    if settings.chosen:
        texts = respeller(settings.pipeline(lang), loose_pairs)(texts)
    keys, copies, found = _search(texts, lang, settings.preset, workers, progress)
    judge = Judge(lang, offline=settings.preset == "fast")
    found = judged(found, [texts[own[0]] for own in copies], keys, judge, progress)
    found = found.best_first(THRESHOLD if settings.threshold is None else settings.threshold)
    groups = [group_name(keys[leader]) for leader in leaders(found, len(keys))]

    def pairs() -> Iterator[Pair]:
        for (first, *repeats), group in zip(copies, groups, strict=True):
            yield from (_pair(records, first, repeat, 1.0, group) for repeat in repeats)
        for (a, b), score in zip(found.pairs, found.scores, strict=True):
            yield _pair(records, copies[a][0], copies[b][0], float(score), groups[a])

    return pairs()


def _search(
    texts: Sequence[str], lang: str, preset: str, workers: Workers, progress: Progress
) -> tuple[list[str], list[list[int]], Scored]:
    """The words of each distinct text, the places of its copies, and the pairs among them."""
    places: dict[str, list[int]] = {}
    for place, text in enumerate(texts):
        if words := plain_words(text, lang):
            places.setdefault(" ".join(words), []).append(place)
    keys, copies = list(places), list(places.values())
    if len(keys) < 2:
        return keys, copies, Scored(np.zeros((0, 2), np.int64), np.zeros(0))
    distinct = [texts[own[0]] for own in copies]
    vectors = None if preset == "fast" else encoded(distinct, lang, workers, progress)
    return keys, copies, scored_pairs(keys, vectors, lang, progress)


def _checked(record: Record, skip: bool) -> Record:
    """A bad row that is skipped becomes an empty one, which keeps its place and gets no pair."""
    problem, length = record.row.problem, len(as_line(record.source))
    if not problem and length > _MAX_CHARACTERS:
        problem = (
            f"a text of a pile has at most {_MAX_CHARACTERS:,} characters, not {length:,}; "
            "put one sentence on each line, or give two documents"
        )
    if not problem:
        return record
    if not skip:
        raise AligncomboError(f"{record.row.origin}: {problem}")
    warn(f"{record.row.origin}: {problem}; skipped")
    return Record(record.id, "", "")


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
