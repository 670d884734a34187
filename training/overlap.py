"""The test sets, and the filter that keeps their sentences out of what a recipe learns from."""

from collections.abc import Iterable, Iterator
from functools import cache

from aligncombo.core.records import Record, sentence_key
from aligncombo.evaluation.gold import gold_records
from training import corpora


def reported_sets() -> dict[str, list[Record]]:
    """Every set that a score is reported on, but for the French gold, which is cross-validated."""
    aligned = ("edinburgh-test", "mtref-test", "wiki-dev", "msr-rte-dev")
    return {name: gold_records(name) for name in aligned} | {
        "Hansards": corpora.hansards(),
        "MSRP test": corpora.msrp("test"),
        "RTE-3 test": corpora.rte3("test", "en"),
        "French RTE-3 test": corpora.rte3("test", "fr"),
        "PAWS-X English": corpora.pawsx("en"),
        "PAWS-X French": corpora.pawsx("fr"),
        "NTREX": corpora.ntrex(),
    }


def sentences(records: Iterable[Record]) -> set[str]:
    """Without case, spaces and punctuation, so that tokenised and raw copies are equal."""
    return {sentence_key(side) for r in records for side in (r.source, r.target)} - {""}


def apart_from(records: Iterable[Record], others: Iterable[Record]) -> list[Record]:
    taken = sentences(others)
    return [record for record in records if taken.isdisjoint(sentences([record]))]


@cache
def _test_sentences() -> set[str]:
    return sentences(record for records in reported_sets().values() for record in records)


def has_test_text(record: Record) -> bool:
    return not _test_sentences().isdisjoint(sentences([record]))


def without_test_text(records: Iterable[Record]) -> Iterator[Record]:
    return (record for record in records if not has_test_text(record))
