"""`paraphrase` on NTREX: its coverage and speed, and the quality of 100 seeded first choices.

The judgements are model-labelled. Each is kept under the line's number and a checksum of the
paraphrase, and one that has none yet is printed.
"""

import json
import random
import re
import tempfile
import zlib
from pathlib import Path
from typing import Any

from benchmarks.timing import ALIGNCOMBO, timed
from training.corpora import data

JUDGEMENTS = Path(__file__).with_name("generation.model-labelled.tsv")


def reworded(lang: str, name: str) -> list[dict[str, Any]]:
    """The rows whose first choice changes a word."""
    with tempfile.TemporaryDirectory() as folder:
        one, out = Path(folder, "one"), Path(folder, "out")
        one.write_text("We bought a large house.")
        command = *ALIGNCOMBO, "paraphrase", "--lang", lang, "-o", out
        start, whole = (timed(*command, path) for path in (one, data(f"parallel/ntrex/{name}")))
        rows = list(map(json.loads, out.read_text("utf-8").splitlines()))
    words = re.compile(r"\w+").findall
    found = [
        row
        for row in rows
        if any(
            words(p["text"].lower()) != words(row["source"].lower()) for p in row["paraphrases"][:1]
        )
    ]
    print(
        f"{lang}: {len(found) / len(rows):.1%} of {len(rows):,} sentences are reworded, "
        f"{len(rows) / (whole.cpu - start.cpu):.1f} a CPU second, {whole.megabytes:.0f} MB"
    )
    return found


def main() -> None:
    sample = random.Random(0).sample(reworded("en", "newstest2019-src.eng.txt"), 100)
    judged = dict(row.split("\t") for row in JUDGEMENTS.read_text("utf-8").splitlines()[1:])
    good = 0
    for row in sample:
        text = row["paraphrases"][0]["text"]
        if (key := f"{row['id']}:{zlib.crc32(text.encode()):08x}") not in judged:
            print(f"not judged: {key}\t{row['source']}\t{text}")
        good += judged.get(key) == "1"
    print(f"{good} of 100 first choices are grammatical and keep the meaning")
    reworded("fr", "newstest2019-ref.fra.txt")


if __name__ == "__main__":
    main()
