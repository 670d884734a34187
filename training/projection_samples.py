"""Pairs whose spans are known on both sides, for `training.projection` and its benchmark."""

import csv
import gzip
import json
import random
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from aligncombo.core.records import Record
from aligncombo.core.spans import Span
from aligncombo.evaluation.gold import gold_records
from aligncombo.formats.reading import Reading, read_records
from aligncombo.language.languages import function_words, is_punctuation
from training.corpora import data

XL_WA = ("bg", "da", "es", "hu", "it", "sl")
_SPANS_A_PAIR = 4
_LONGEST = 6
_SMALL_WORDS = 40
_FROM_A_SMALL_WORD = 0.6


class Drawn(NamedTuple):
    """Spans of tokens. A source span whose words have no link has None as its target."""

    record: Record
    spans: list[tuple[Span, Span | None]]


def rows(name: str, held_out: bool) -> list[dict[str, Any]]:
    """`opinion-targets` or `inline-tags`. A checksum of the text holds a third of each out."""
    with gzip.open(data(f"translations/{name}.en-fr.jsonl.gz"), "rt", encoding="utf-8") as lines:
        found = list(map(json.loads, lines))
    return [row for row in found if (zlib.crc32(str(row["source"]).encode()) % 3 == 0) == held_out]


def written(lang: str) -> list[dict[str, str]]:
    """Model-written: compounds, capitalised nouns and no articles, which the French data lacks."""
    with open(Path(__file__).with_name("projection.model-written.tsv"), encoding="utf-8") as lines:
        return [row for row in csv.DictReader(lines, delimiter="\t") if row["lang"] == lang]


def xl_wa(lang: str) -> list[Drawn]:
    silver = read_records([data(f"translations/xl-wa/{lang}.silver.tsv.gz")], Reading())
    counts = Counter(word.lower() for record in silver for word in record.checked().target)
    small = [word for word, _ in counts.most_common() if len(word) <= 5][:_SMALL_WORDS]
    gold = gold_records(data(f"translations/xl-wa/{lang}.dev.tsv"))
    # Where people linked a word to nothing, a freer wording mostly stands for it all the same.
    return [
        Drawn(record, [both for both in spans if both[1]])
        for record, spans in drawn(gold, frozenset(small))
    ]


def with_omissions(lang: str) -> list[Drawn]:
    """Pairs whose translation has lost one of the spans, or belongs to another sentence."""
    whole = xl_wa(lang)
    found = [
        Drawn(Record(own.id, own.source, other.target), [(source, None) for source, _ in spans[:2]])
        for (own, spans), (other, _) in zip(whole[25:31], whole[60:66], strict=True)
    ]
    for record, spans in whole[:25]:
        for source, target in spans[-1:]:
            assert target
            rest = (*record.target[: target.start], *record.target[target.end :])
            found.append(Drawn(Record(record.id, record.source, rest), [(source, None)]))
    return found


def drawn(gold: Sequence[Record], small_targets: frozenset[str]) -> list[Drawn]:
    """Spans as people mark them: short, mostly between content words, and closed by the links."""
    rng = random.Random(0)
    found = []
    for record in gold:
        spans = list(_closed_spans(record, small_targets, rng))
        # Short spans are the usual ones.
        spans.sort(key=lambda both: rng.random() * (both[0].end - both[0].start))
        chosen: list[tuple[Span, Span | None]] = []
        for source, target in spans:
            is_free = all(source.end <= s.start or s.end <= source.start for s, _ in chosen)
            if is_free and len(chosen) < _SPANS_A_PAIR:
                chosen.append((source, target))
        found.append(Drawn(record, sorted(chosen, key=lambda both: both[0])))
    return found


def _closed_spans(
    record: Record, small: frozenset[str], rng: random.Random
) -> Iterator[tuple[Span, Span | None]]:
    source, target = ([word.lower() for word in side] for side in (record.source, record.target))
    words = [k for k, word in enumerate(source) if not is_punctuation(word)]
    content = [k for k in words if source[k] not in function_words("en")]
    linked = {i for i, _ in record.links}
    for first in (k for k in words if k in content or rng.random() < _FROM_A_SMALL_WORD):
        for last in (k for k in content if first <= k < first + _LONGEST):
            partners = sorted({j for i, j in record.links if first <= i <= last})
            if not partners:
                yield Span(first, last + 1), None
                continue
            # Gold joins an article to its noun, and people who mark a noun leave it out.
            kept = [j for j in partners if target[j] not in small and target[j][-1] != "'"]
            start = (kept or partners)[0] if first in content else partners[0]
            end = (kept or partners)[-1] + 1
            is_closed = all(first <= i <= last for i, j in record.links if start <= j < end)
            if is_closed and {first, last} <= linked and end - start <= len(partners) + 2:
                yield Span(first, last + 1), Span(start, end)
