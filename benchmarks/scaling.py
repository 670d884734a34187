"""Each command's time and memory at a usual size, and at ten times that. Start-up is included."""

import sys
import tempfile
from dataclasses import replace
from itertools import islice
from pathlib import Path

from aligncombo.evaluation.gold import gold_records
from aligncombo.formats.writing import write_records
from benchmarks.timing import ALIGNCOMBO, timed
from training import corpora

# The input, its usual size, and the command, in which IN stands for the input.
JOBS = (
    ("pairs", 2000, "align IN --preset fast"),
    ("pairs", 200, "align IN"),
    ("pairs", 2000, "table IN --preset fast -o OUT.parquet"),
    ("pairs", 500, "view IN --preset fast -o OUT.html"),
    ("pairs", 200, "stats IN"),
    ("pairs", 5000, "convert IN OUT.tsv"),
    ("pairs", 100, "recognize IN"),
    ("pairs", 200, "rank IN"),
    ("sentences", 50, "paraphrase IN --method svr-rec"),
    ("bitext", 1000, "pivot IN -o OUT.parquet"),
    ("gold", 230, "evaluate IN --preset fast"),
    ("gold", 230, "agreement IN IN"),
    ("gold", 230, "train IN --preset fast -o OUT.model"),
    ("gold", 100, "experiment IN IN --preset fast -o OUT.report"),
    ("labelled", 300, "train IN --task paraphrase --method init -o OUT.recogniser"),
    ("table", 50_000, "convert IN OUT.moses"),
    ("table", 50_000, "lookup IN phrase7"),
)


def write(kind: str, size: int, path: Path) -> None:
    if kind == "table":
        rows = (
            f"phrase{k // 3} ||| other{k} ||| 0.3 0.3 0.3 0.3 ||| 0-0 ||| 3 3 1\n"
            for k in range(size)
        )
        path.write_text("".join(rows))
    elif kind == "sentences":
        path.write_text("".join(f"{r.source}\n" for r in islice(corpora.news(), size)), "utf-8")
    else:
        sources = {
            "pairs": lambda: corpora.bibles("en"),
            "bitext": corpora.news,
            "gold": lambda: gold_records("mtref-train"),
            "labelled": lambda: corpora.msrp("train"),
        }
        records = (replace(r, id=str(k), group=None) for k, r in enumerate(sources[kind]()))
        write_records(islice(records, size), path, "jsonl")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        for kind, size, line in JOBS:
            if line.split()[0] in sys.argv[1:] or not sys.argv[1:]:
                command = [
                    w.replace("IN", str(path)).replace("OUT", f"{folder}/o") for w in line.split()
                ]
                runs = []
                for times in (1, 10):
                    write(kind, size * times, path)
                    runs.append(timed(*ALIGNCOMBO, *command))
                cpu, memory = (" → ".join(f"{run[k]:.0f}" for run in runs) for k in (0, 2))
                print(f"| `{line}` | {size:,} | {cpu} | {memory} |", flush=True)


if __name__ == "__main__":
    main()
