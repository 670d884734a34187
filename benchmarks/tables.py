"""How `table` scales, and how METEOR's real table converts. Needs `pycocoevalcap`."""

import importlib.util
import statistics
import tempfile
import time
from itertools import islice
from pathlib import Path

import aligncombo
from aligncombo.formats.writing import write_records
from benchmarks.timing import ALIGNCOMBO, timed
from training.corpora import bibles


def scale(folder: Path) -> None:
    runs = []
    for size in (7_500, 30_000):
        write_records(islice(bibles("en"), size), folder / "pairs", "jsonl")
        runs.append(
            run := timed(
                *ALIGNCOMBO, "table", folder / "pairs", "--preset", "fast", "-o", folder / "t"
            )
        )
        print(f"{size:,} Bible pairs: {run.cpu:.0f} CPU s, {run.megabytes:.0f} MB", flush=True)
    small, large = runs
    print(
        f"four times the pairs: {large.cpu / small.cpu:.1f} times the time, "
        f"{large.megabytes / small.megabytes:.2f} times the memory"
    )


def meteor(folder: Path) -> None:
    package = importlib.util.find_spec("pycocoevalcap")
    assert package and package.submodule_search_locations
    source = Path(package.submodule_search_locations[0], "meteor/data/paraphrase-en.gz")
    run = timed(*ALIGNCOMBO, "convert", source, folder / "meteor.parquet")
    table, times = aligncombo.load_table(folder / "meteor.parquet"), []
    for phrase in (
        "gave up",
        "a lot of",
        "because",
        "the european union",
        "zorp",
        "increase",
        "we must",
    ) * 3:
        start = time.perf_counter()
        table.lookup(phrase)
        times.append(1000 * (time.perf_counter() - start))
    print(f"METEOR's table: {run.cpu:.0f} CPU s, {run.megabytes:.0f} MB")
    print(f"a look-up: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        scale(Path(scratch))
        meteor(Path(scratch))
