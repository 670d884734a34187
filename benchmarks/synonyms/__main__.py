"""Measures the default synonyms file on two held-out domains, beside two baselines."""

import argparse
import tempfile
from pathlib import Path

from aligncombo.core.records import Record
from aligncombo.formats.reading import Reading, read_records
from aligncombo.formats.tables.reading import read_table
from aligncombo.formats.writing import write_records
from benchmarks.synonyms import baselines, measures
from benchmarks.synonyms.measures import Rule
from benchmarks.timing import ALIGNCOMBO, timed
from training.corpora import data

CORPORA = {"quora": "piles/quora.tsv.gz", "walmart-amazon": "products/walmart-amazon.tsv"}
GENEROUS = 1000
"""A baseline's second budget: this many entries, or twice ours if that is more."""
COLUMNS = (
    "Method",
    "Entries",
    "Terms found, 3+ pairs",
    "2 pairs",
    "Harmful not two-way, 3+ pairs",
    "2 pairs",
    "Deployable",
    "Of the new entries",
    "Not judged",
)


def paraphrases(corpus: str) -> list[Record]:
    records = read_records([data(CORPORA[corpus])], Reading())
    return [record for record in records if record.row.columns.get("duplicate") != "0"]


def built(records: list[Record], corpus: str, cache: Path, scratch: Path) -> Path:
    table = cache / f"{corpus}.{len(records)}.parquet"
    if not table.exists():
        write_records(records, scratch / "pairs.jsonl", "jsonl")
        timed(*ALIGNCOMBO, "table", scratch / "pairs.jsonl", "-o", table)
    return table


def rules_of(path: Path) -> set[Rule]:
    return {(entry.source, entry.target) for entry in read_table(path)}


def default_file(table: Path) -> set[Rule]:
    timed(*ALIGNCOMBO, "convert", table, table.with_suffix(".solr"))
    return rules_of(table.with_suffix(".solr"))


def with_baselines(ours: set[Rule], records: list[Record], table: Path) -> dict[str, set[Rule]]:
    rankings = {
        "word2vec": baselines.word2vec(records),
        "bare cosine": baselines.bare_cosine(rules_of(table)),
    }
    size = len(measures.entries(ours))
    found = {"aligncombo": ours}
    for name, ranking in rankings.items():
        found[name] = baselines.two_way(ranking[:size])
        found[f"{name}, generous"] = baselines.two_way(ranking[: max(GENEROUS, 2 * size)])
    return found


def share(hits: list[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} ({sum(hits) / len(hits):.0%})" if hits else "-"


def listed_shares(corpus: str, rules: set[Rule]) -> list[str]:
    cells = []
    for label, right in (("term", (1, 2)), ("harmful", (0, 1))):
        for frequent in (True, False):
            written = measures.directions(measures.listed(corpus, label, frequent), rules)
            cells.append(share([count in right for count in written]))
    return cells


def report(corpus: str, found: dict[str, set[Rule]]) -> set[str]:
    """Prints a row for each method, and returns the sampled entries that have no judgement."""
    print(*COLUMNS, sep=" | ")
    unjudged = set()
    for method, rules in found.items():
        every, new = list(measures.entries(rules)), measures.new_entries(rules)
        samples = [measures.judged_sample(corpus, names) for names in (every, new)]
        missing = {name for own in samples for name, judged in own.items() if judged is None}
        unjudged |= missing
        quality = [share([own for own in each.values() if own is not None]) for each in samples]
        cells = len(every), *listed_shares(corpus, rules), *quality, len(missing)
        print(method, *cells, sep=" | ", flush=True)
    return unjudged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="keeps the tables; empty it to build afresh")
    parser.add_argument("--pairs", type=int, help="try it on each corpus's first pairs only")
    parser.add_argument("--unjudged", action="store_true", help="print the entries to judge")
    parser.add_argument("--baselines", action="store_true", help="also word2vec and bare cosine")
    given = parser.parse_args()
    given.cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for corpus in CORPORA:
            records = paraphrases(corpus)[: given.pairs]
            print(f"{corpus}, {len(records):,} pairs (model-labelled)", flush=True)
            table = built(records, corpus, given.cache, scratch)
            ours = default_file(table)
            found = (
                with_baselines(ours, records, table) if given.baselines else {"aligncombo": ours}
            )
            unjudged = report(corpus, found)
            if given.unjudged:
                # In one order for all methods, so that the judge cannot tell whose an entry is.
                print(*(f"{corpus}\t{name}\t" for name in sorted(unjudged)), sep="\n")
            print()


if __name__ == "__main__":
    main()
