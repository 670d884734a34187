"""`best` beside SimAlign (mBERT, argmax) on the Hansards gold, one thread each.

Name systems to run only those. SimAlign needs `pip install --no-deps simalign`.
"""

import sys
import tempfile
from pathlib import Path

from aligncombo.alignment.evaluating import evaluate
from aligncombo.evaluation.gold import gold_records
from aligncombo.formats.reading import Reading
from benchmarks.timing import ALIGNCOMBO, timed
from training.corpora import data, hansards

SIMALIGN = """
import sys, torch
from simalign import SentenceAligner

torch.set_num_threads(1)
aligner = SentenceAligner("bert-base-multilingual-cased", "bpe", matching_methods="a")
with open(sys.argv[1], encoding="utf-8") as lines, open(sys.argv[2], "w") as out:
    for line in lines:
        links = aligner.get_word_aligns(*(side.split() for side in line.split(" ||| ")))["inter"]
        print(*(f"{i}-{j}" for i, j in links), file=out)
"""


def main() -> None:
    gold = gold_records(
        data("alignment/hansards/enfr.gold"), Reading(one_based=True, sentences=hansards())
    )
    with tempfile.TemporaryDirectory() as folder:
        corpus, links = Path(folder, "corpus"), Path(folder, "links")
        lines = (f"{' '.join(r.source)} ||| {' '.join(r.target)}\n" for r in gold)
        corpus.write_text("".join(lines), "utf-8")
        flags = "--preset best --lang en,fr --tokenized --format pharaoh -o".split()
        commands = {
            "best": (*ALIGNCOMBO, "align", corpus, *flags, links),
            "simalign": (sys.executable, "-c", SIMALIGN, corpus, links),
        }
        for name in sys.argv[1:] or commands:
            usage = timed(*commands[name])
            aer = evaluate(gold, links).aer
            print(f"{name}: AER {aer:.2f}, {usage.cpu:.0f} CPU s, {usage.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
