"""The presets beside SimAlign (mBERT, argmax) on the WMT English references, one thread each.

Start-up, the time for one pair, is subtracted. Needs `pip install simalign`.
"""

import sys
import tempfile
from pathlib import Path

from aligncombo.formats.writing import write_records
from benchmarks.timing import ALIGNCOMBO, timed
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


def main() -> None:
    pairs, rates = list(wmt_references()), dict[str, float]()
    with tempfile.TemporaryDirectory() as folder:
        one, many = Path(folder, "one"), Path(folder, "many")
        write_records(pairs[:1], one, "jsonl")
        for name in sys.argv[1:] or STRIDES:
            sample = pairs[:: STRIDES[name]]
            write_records(sample, many, "jsonl")
            ours = (*ALIGNCOMBO, "align", "--preset", name, "--jobs", 1)
            command = (sys.executable, "-c", SIMALIGN) if name == "simalign" else ours
            timed(*command, one)  # fills the caches
            start, whole = timed(*command, one), timed(*command, many)
            rates[name] = rate = (len(sample) - 1) / (whole.cpu - start.cpu)
            print(
                f"{name}: {rate:.1f} pairs a CPU second "
                f"({len(sample) / whole.cpu:.1f} with start-up), "
                f"{whole.megabytes:.0f} MB, one pair in {start.wall:.2f} s"
                + (
                    f", {rate / rates['simalign']:.1f} times SimAlign"
                    if "simalign" in rates
                    else ""
                ),
                flush=True,
            )
            if name == "best":
                start_two, two = (timed(*command, path, "--jobs", 2) for path in (one, many))
                gain = (whole.wall - start.wall) / (two.wall - start_two.wall)
                print(f"best --jobs 2: {gain:.2f} times the throughput")


if __name__ == "__main__":
    main()
