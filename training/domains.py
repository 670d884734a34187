"""The corpora that a table's score is fitted on: several domains, in three languages."""

import csv
import gzip
import json
import random
from collections.abc import Callable, Iterable
from typing import NamedTuple

from aligncombo.core.records import Record
from aligncombo.formats.reading import Reading, read_records
from aligncombo.runtime.workers import Workers
from aligncombo.tables.teaching import Teacher
from training import corpora


class Domain(NamedTuple):
    lang: str
    pairs: Callable[[], Iterable[Record]]


def _titles(name: str) -> Iterable[Record]:
    return read_records([corpora.data(f"products/{name}.tsv")], Reading())


def _verses(*versions: str) -> list[Record]:
    files = [corpora.data(f"parallel/bibles/{name}.nt.tsv.gz") for name in versions]
    return corpora.sample(read_records(files, Reading()), 2500, random.Random(0))


def _simplified_german() -> Iterable[Record]:
    for line in corpora.data("documents/deplain.de.jsonl").read_text("utf-8").splitlines():
        yield from (Record("", *both) for both in json.loads(line)["pairs"])


def _revisions() -> Iterable[Record]:
    revised = json.loads(corpora.data("documents/arxivedits.train.json").read_text("utf-8"))
    return (Record("", own["sentence-1"], own["sentence-2"]) for own in revised.values())


def _everyday(lang: str) -> list[Record]:
    return corpora.sample(corpora.tatoeba_paraphrases(lang), 5000, random.Random(0))


def _support_queries() -> list[Record]:
    """The pairs that `table` chooses among 3,000 raw queries."""
    with gzip.open(corpora.data("piles/banking.train.csv.gz"), "rt", encoding="utf-8") as lines:
        texts = random.Random(0).sample([row["text"] for row in csv.DictReader(lines)], 3000)
    return Teacher("en", True, Workers(1, None)).choose(Record("", t, t) for t in texts).pairs


def _short_news() -> list[Record]:
    return [r for r in corpora.wmt_references() if len(str(r.source).split()) <= 16][:1500]


DOMAINS = {
    "electronics": Domain("en", lambda: _titles("abt-buy")),
    "software": Domain("en", lambda: _titles("amazon-google")),
    "german": Domain("de", _simplified_german),
    "science": Domain("en", _revisions),
    "news": Domain("en", corpora.wmt_references),
    "newswire": Domain("en", lambda: [r for r in corpora.msrp("train") if r.label == "1"]),
    "everyday-fr": Domain("fr", lambda: _everyday("fr")),
    "bible-fr": Domain("fr", lambda: _verses("FreCrampon", "FreStapfer1889")),
    "bible": Domain("en", lambda: _verses("BBE", "NHEB")),
}
TRIED_DOMAINS = {
    "banking": Domain("en", _support_queries),
    "electronics": DOMAINS["electronics"],
    "software": DOMAINS["software"],
    "short-news": Domain("en", _short_news),
}
"""Those whose labelled entries are also tried out, for the score's second stage."""
