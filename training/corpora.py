"""Where the training data is, and the corpora in it that have no links."""

import os
import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from aligncombo.core.records import Record
from aligncombo.evaluation.labelled import labelled_records
from aligncombo.formats.judgements import Judged, read_judgements
from aligncombo.formats.reading import Reading, read_records
from aligncombo.learning.folds import assign_folds

ROOT = Path(__file__).parent.parent


def data(relative: str = "") -> Path:
    if "ALIGNCOMBO_DATA" not in os.environ:
        sys.exit("set ALIGNCOMBO_DATA to the data folder; docs/models.md describes it")
    return Path(os.environ["ALIGNCOMBO_DATA"], relative)


def sample(records: Iterable[Record], most: int, rng: random.Random) -> list[Record]:
    listed = list(records)
    return rng.sample(listed, min(most, len(listed)))


def twentieths(
    records: Sequence[Record], which: range, like: Sequence[Record] = ()
) -> list[Record]:
    """Some of 20 folds that share no sentence; with `like`, the same rows as of those records."""
    assigned = assign_folds(like or records, 20, 0)
    return [record for record, fold in zip(records, assigned, strict=True) if fold in which]


def _line_aligned(folder: str) -> Iterator[Record]:
    """The files of a folder, taken two by two in the order of their names."""
    files = sorted(data(folder).iterdir())
    for both in zip(files[::2], files[1::2], strict=True):
        yield from read_records(both, Reading(format="lines", encoding="utf-8"))


def wmt_references() -> Iterator[Record]:
    return _line_aligned("parallel/wmt-english-references")


def bibles(lang: str) -> Iterator[Record]:
    files = sorted(data("parallel/bibles").glob("*.tsv.gz"))
    own = [path for path in files if path.name.startswith("Fre") == (lang == "fr")]
    return read_records(own, Reading())


def europarl() -> Iterator[Record]:
    return read_records(sorted(data("bitext/europarl").glob("*.gz")), Reading())


def news() -> Iterator[Record]:
    return _line_aligned("bitext/wmt-news")


def tatoeba() -> Iterator[Record]:
    return read_records([data("bitext/tatoeba/fra.txt.gz")], Reading())


def bitext() -> Iterator[Record]:
    """Every English-French pair."""
    yield from news()
    yield from tatoeba()
    yield from europarl()


def hansards() -> list[Record]:
    return list(read_records([data("alignment/hansards/enfr.src-tgt")], Reading()))


def ntrex() -> list[Record]:
    files = [data(f"parallel/ntrex/newstest2019-{name}.txt") for name in ("src.eng", "ref.fra")]
    return list(read_records(files, Reading(format="lines", encoding="utf-8")))


def parabank() -> list[Judged]:
    return read_judgements([data("ranking/parabank")])


def tatoeba_paraphrases(lang: str) -> list[Record]:
    """Sentences that have the same translation."""
    wordings = defaultdict(list)
    for record in tatoeba():
        own = record.swapped() if lang == "fr" else record
        wordings[own.target].append(own.source)
    return [Record("", a, b) for own in wordings.values() for a, b in pairwise(own)]


def _labelled(path: str) -> list[Record]:
    return list(read_records([data(f"recognition/{path}")], Reading(labelled=True)))


def msrp(split: str) -> list[Record]:
    return _labelled(f"msrp/msr_paraphrase_{split}.txt")


def pawsx(lang: str, which: range = range(12, 20)) -> list[Record]:
    """Some twentieths of its dev set, the same rows in each language; by default, the test part."""
    rows = twentieths(_labelled(f"pawsx/dev-{lang}.tsv"), which, _labelled("pawsx/dev-en.tsv"))
    return labelled_records([r for r in rows if "NS" not in (r.source, r.target)], "paraphrase", 2)


def rte(name: str) -> list[Record]:
    return _labelled(f"rte/rte{name}.xml")


def rte3(split: str, lang: str) -> list[Record]:
    """In three classes. An English pair that is no entailment has the French pair's class."""
    french = _labelled(
        f"rte3-french/RTE3-FR-{split}-{'set' if split == 'dev' else 'gold'}-3class.tsv"
    )
    opposed = {record.id for record in french if record.label == "contradiction"}
    english = [
        r
        if r.label == "YES"
        else replace(r, label="contradiction" if r.id in opposed else "neutral")
        for r in rte(f"3_{split}")
    ]
    return french if lang == "fr" else english
