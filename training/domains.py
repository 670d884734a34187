"""The corpora that a table's score is fitted on: pairs and raw text, in three languages."""

import csv
import gzip
import json
import random
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import aligncombo
from aligncombo.core.records import Record, as_line
from aligncombo.formats.reading import Reading, read_records
from training import corpora

Rows = list[dict[str, str]]
_QUERIES = Path(__file__).with_name("queries")


class Domain(NamedTuple):
    """`read` gives pairs or, if it `is_raw`, rows with a `text` and perhaps a `label`."""

    read: Callable[[], Any]
    lang: str = "en"
    is_raw: bool = False
    use_labels: bool = False
    preset: str = "best"

    def table(self) -> aligncombo.Table:
        column, label = "text" if self.is_raw else None, "label" if self.use_labels else None
        return aligncombo.build_table(
            self.read(), self.preset, column=column, label=label, lang=self.lang, on_error="skip"
        )


def written_queries(path: Path) -> Rows:
    """A line `# name` starts an intent."""
    rows, label = [], ""
    for line in filter(None, path.read_text("utf-8").splitlines()):
        if line.startswith("# "):
            label = line[2:]
        else:
            rows.append({"text": line, "label": label})
    return rows


def banking(size: int, seed: int) -> Rows:
    with gzip.open(corpora.data("piles/banking.train.csv.gz"), "rt", encoding="utf-8") as lines:
        rows = [{"text": row["text"], "label": row["category"]} for row in csv.DictReader(lines)]
    return random.Random(seed).sample(rows, size)


def abstracts(half: int) -> list[dict[str, Any]]:
    with gzip.open(corpora.data("terms/abstracts.jsonl.gz")) as file:
        return list(map(json.loads, file))[half::2]


def unpaired(pairs: Iterable[Record]) -> Rows:
    return [{"text": as_line(side)} for pair in pairs for side in (pair.source, pair.target)]


def titles(name: str) -> Iterable[Record]:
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


def _queries(name: str, **how: Any) -> Domain:
    return Domain(
        partial(written_queries, _QUERIES / f"{name}.model-written.txt"), is_raw=True, **how
    )


_PAIRS = {
    "electronics": Domain(partial(titles, "abt-buy")),
    "software": Domain(partial(titles, "amazon-google")),
    "german": Domain(_simplified_german, "de"),
    "science": Domain(_revisions),
    "news": Domain(corpora.wmt_references),
    "newswire": Domain(lambda: [r for r in corpora.msrp("train") if r.label == "1"]),
    "everyday-fr": Domain(partial(_everyday, "fr"), "fr"),
    "bible-fr": Domain(partial(_verses, "FreCrampon", "FreStapfer1889"), "fr"),
    "bible": Domain(partial(_verses, "BBE", "NHEB")),
    "clinic": Domain(lambda: read_records([_QUERIES / "clinic.model-written.tsv"], Reading())),
}
_RAW = {
    "banking": Domain(partial(banking, 3000, 0), is_raw=True),
    "banking/labels": Domain(partial(banking, 6000, 1), is_raw=True, use_labels=True),
    "electronics/raw": Domain(lambda: unpaired(titles("abt-buy")), is_raw=True),
    "software/raw": Domain(lambda: unpaired(titles("amazon-google")), is_raw=True),
    "abstracts": Domain(partial(abstracts, 0), is_raw=True),
    "boutique": _queries("boutique.fr", lang="fr"),
    **{name: _queries(name) for name in "telecom patients shopping helpdesk sailing".split()},
    **{name: _queries(name) for name in "orders chores brewing".split()},
    **{name: _queries(name, use_labels=True) for name in "assistant travel garage".split()},
    **{f"{name}/labels": _queries(name, use_labels=True) for name in ("chores", "brewing")},
    **{f"{name}/fast": _queries(name, preset="fast") for name in ("orders", "garage")},
    "abstracts/fast": Domain(partial(abstracts, 0), is_raw=True, preset="fast"),
}
DOMAINS = _PAIRS | _RAW
"""What stands before a slash names the text, whose labels serve all its tables."""
