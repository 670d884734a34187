"""`best` and `large` beside SimAlign (mBERT, argmax) on the Hansards gold, one thread each.

Name systems to run only those; `documents` measures `pair`.
SimAlign needs `pip install --no-deps simalign`.
"""

import random
import sys
import tempfile
from pathlib import Path

from aligncombo.alignment.evaluating import evaluate
from aligncombo.evaluation.gold import gold_records
from aligncombo.formats.reading import Reading
from benchmarks.documents import measured
from benchmarks.timing import ALIGNCOMBO, timed
from training.corpora import data, hansards, ntrex
from training.documents import disturbed
from training.translation_gold import gold_of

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


def documents() -> None:
    """Six documents of 20 sentences in each language, some dropped, merged, split or moved."""
    texts = {"en,fr": [(str(r.source), str(r.target)) for r in ntrex()]}
    texts["en,bg"] = [(" ".join(r.source), " ".join(r.target)) for r in gold_of("bg")]
    for lang in ("ja", "zh"):
        texts[f"{lang},en"] = [("".join(r.source), " ".join(r.target)) for r in gold_of(lang)]
    rng = random.Random(1)
    for lang, pairs in texts.items():
        examples = [disturbed(pairs[k : k + 20], 0, rng) for k in range(0, 120, 20)]
        print(f"{lang}: {measured(examples, 'best', lang)}")


def main() -> None:
    gold = gold_records(
        data("alignment/hansards/enfr.gold"), Reading(one_based=True, sentences=hansards())
    )
    with tempfile.TemporaryDirectory() as folder:
        corpus, links = Path(folder, "corpus"), Path(folder, "links")
        lines = (f"{' '.join(r.source)} ||| {' '.join(r.target)}\n" for r in gold)
        corpus.write_text("".join(lines), "utf-8")
        flags = "--lang en,fr --tokenized --format pharaoh -o".split()
        commands = {
            "best": (*ALIGNCOMBO, "align", corpus, *flags, links),
            "large": (*ALIGNCOMBO, "align", corpus, *flags, links, "--preset", "large"),
            "simalign": (sys.executable, "-c", SIMALIGN, corpus, links),
        }
        for name in sys.argv[1:] or commands:
            usage = timed(*commands[name])
            aer = evaluate(gold, links).aer
            print(f"{name}: AER {aer:.2f}, {usage.cpu:.0f} CPU s, {usage.megabytes:.0f} MB")


if __name__ == "__main__":
    documents() if sys.argv[1:] == ["documents"] else main()
