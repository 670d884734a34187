"""The presets beside SimAlign (mBERT, argmax) on the WMT English references, one thread each.

Start-up, the time for one pair, is subtracted. Needs `pip install simalign`.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from aligncombo.formats.writing import write_records
from benchmarks.timing import ALIGNCOMBO, Usage, timed
from training.corpora import wmt_references

# Every n-th pair, so that each system sees the same mix of lengths.
STRIDES = {"simalign": 60, "fast": 1, "best": 5, "large": 60, "paper": 20}
SIMALIGN = """
import json, sys, torch
from simalign import SentenceAligner
from aligncombo.language.en import ENGLISH
from aligncombo.language.tokens import tokenize

torch.set_num_threads(1)
aligner = SentenceAligner("google-bert/bert-base-multilingual-cased", "bpe", matching_methods="a")
for row in map(json.loads, open(sys.argv[1], encoding="utf-8")):
    aligner.get_word_aligns(*(list(tokenize(row[k], ENGLISH).tokens) for k in ("source", "target")))
"""
IMPORTS = sys.executable, "-c", "import numpy, onnxruntime, tokenizers, typer"


class System(NamedTuple):
    name: str
    command: Sequence[object]
    sample: Path
    size: int


class Run(NamedTuple):
    start: Usage
    whole: Usage
    rate: float
    imports: float
    """The seconds that Python takes to import the libraries alone, just before `start`."""


def command_of(name: str, checkout: Path | None = None) -> Sequence[object]:
    if name == "simalign":
        return sys.executable, "-c", SIMALIGN
    own = *ALIGNCOMBO, "align", "--preset", name, "--jobs", 1
    if checkout is None:
        return own
    path = os.pathsep.join(str(checkout / part) for part in ("", "plugins", "gold"))
    return "env", "PYTHONSAFEPATH=1", f"PYTHONPATH={path}", *own


def measure(system: System, one: Path) -> Run:
    imports = median(timed(*IMPORTS).wall for _ in range(3))
    start, whole = timed(*system.command, one), timed(*system.command, system.sample)
    return Run(start, whole, (system.size - 1) / (whole.cpu - start.cpu), imports)


def report(runs: dict[str, list[Run]]) -> None:
    """A ratio is the median over the rounds, since a shared machine's speed drifts."""
    for name, own in runs.items():
        parts = [
            f"{median(run.rate for run in own):.1f} pairs a CPU second",
            f"{max(run.whole.megabytes for run in own):.0f} MB",
            f"one pair in {median(run.start.wall for run in own):.2f} s",
            f"{median(run.start.wall / run.imports for run in own):.1f} times the imports",
        ]
        for peer in ("simalign", f"{name}, before"):
            if peer in runs:
                ratio = median(a.rate / b.rate for a, b in zip(own, runs[peer], strict=True))
                parts.append(f"{ratio:.2f} times {peer}")
        print(f"{name}: {', '.join(parts)}")


def first_run(one: Path) -> float:
    with tempfile.TemporaryDirectory() as cache:
        return timed("env", f"ALIGNCOMBO_CACHE={cache}", *command_of("best"), one).wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", default=list(STRIDES))
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--before", type=Path, help="also time `fast` and `best` of this checkout")
    given, pairs = parser.parse_args(), list(wmt_references())
    with tempfile.TemporaryDirectory() as folder:
        write_records(pairs[:1], one := Path(folder, "one"), "jsonl")
        systems = []
        for name in given.systems:
            write_records(sample := pairs[:: STRIDES[name]], many := Path(folder, name), "jsonl")
            systems.append(System(name, command_of(name), many, len(sample)))
            if given.before and name in ("fast", "best"):
                command = command_of(name, given.before.resolve())
                systems.append(System(f"{name}, before", command, many, len(sample)))
        # These fill the caches. Only a whole batch makes every kernel compile.
        write_records(pairs[:200], batch := Path(folder, "batch"), "jsonl")
        for system in systems:
            timed(*system.command, batch if system.size > 200 else one)
        runs = {system.name: list[Run]() for system in systems}
        for _ in range(given.rounds):
            for system in systems:
                runs[system.name].append(measure(system, one))
        report(runs)
        print(f"best, with an empty cache: one pair in {first_run(one):.1f} s")


if __name__ == "__main__":
    main()
