"""Measures the default synonyms file on two held-out domains, beside two baselines."""

import argparse
import tempfile
from pathlib import Path

from aligncombo.core.records import Record
from aligncombo.formats.reading import Reading, read_records
from aligncombo.formats.tables.reading import read_table
from aligncombo.formats.writing import write_records
from benchmarks.synonyms import baselines, measures, similarity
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
    "New entries",
    "Deployable",
    "Not judged",
)


def paraphrases(corpus: str) -> list[Record]:
    records = read_records([data(CORPORA[corpus])], Reading())
    return [record for record in records if record.row.columns.get("duplicate") != "0"]


def aligned(records: list[Record], corpus: str, cache: Path, scratch: Path) -> Path:
    links = cache / f"{corpus}.{len(records)}.jsonl"
    if not links.exists():
        write_records(records, scratch / "pairs.jsonl", "jsonl")
        timed(*ALIGNCOMBO, "align", scratch / "pairs.jsonl", "-o", links)
    return links


def table(links: Path, output: Path, name: str, *options: object) -> set[Rule]:
    timed(*ALIGNCOMBO, "table", links, "-o", output, "--format", name, *options)
    return {(entry.source, entry.target) for entry in read_table(output, name)}


def methods(records: list[Record], links: Path, scratch: Path) -> dict[str, set[Rule]]:
    ours = table(links, scratch / f"{links.stem}.txt", "solr")
    everything = "--keep", "all", "--min-score", 0
    candidates = table(links, scratch / f"{links.stem}.parquet", "parquet", *everything)
    rankings = {
        "word2vec": baselines.word2vec(records),
        "bare cosine": baselines.bare_cosine(candidates),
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
        new = measures.new_entries(rules)
        sample = measures.judged_sample(corpus, new)
        judgements = [judged for judged in sample.values() if judged is not None]
        unjudged |= {name for name, judged in sample.items() if judged is None}
        quality = len(new), share(judgements), len(sample) - len(judgements)
        size = len(measures.entries(rules))
        print(method, size, *listed_shares(corpus, rules), *quality, sep=" | ", flush=True)
    return unjudged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="keeps align's output; empty it to align afresh")
    parser.add_argument("--pairs", type=int, help="try it on each corpus's first pairs only")
    parser.add_argument("--unjudged", action="store_true", help="print the entries to judge")
    given = parser.parse_args()
    given.cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for corpus in CORPORA:
            records = paraphrases(corpus)[: given.pairs]
            print(f"{corpus}, {len(records):,} pairs (model-labelled)", flush=True)
            links = aligned(records, corpus, given.cache, scratch)
            unjudged = report(corpus, methods(records, links, scratch))
            if given.unjudged:
                # In one order for all methods, so that the judge cannot tell whose an entry is.
                print(*(f"{corpus}\t{name}\t" for name in sorted(unjudged)), sep="\n")
            print()
        print("Multi-SimLex, SEEN IN FITTING (training.likeness gives the cross-validated figure)")
        for lang in ("en", "fr"):
            print(similarity.report(lang, scratch), flush=True)


if __name__ == "__main__":
    main()
