"""`em` beside eflomal, on the Hansards gold plus 100,000 Europarl pairs.

Needs `pip install eflomal`.
"""

import sys
import tempfile
from itertools import chain, islice
from pathlib import Path

from aligncombo.alignment.evaluating import evaluate
from aligncombo.evaluation.gold import gold_records
from aligncombo.formats.reading import Reading
from aligncombo.language.en import ENGLISH
from aligncombo.language.fr import FRENCH
from aligncombo.language.tokens import tokenize
from benchmarks.timing import ALIGNCOMBO, timed
from training.corpora import data, europarl, hansards


def main() -> None:
    gold = gold_records(
        data("alignment/hansards/enfr.gold"), Reading(one_based=True, sentences=hansards())
    )
    more = (
        (tokenize(r.source, ENGLISH).words, tokenize(r.target, FRENCH).words) for r in europarl()
    )
    pairs = chain(((r.source, r.target) for r in gold), islice(filter(all, more), 100_000))
    with tempfile.TemporaryDirectory() as folder:
        corpus, ours, forward, reverse = (Path(folder, name) for name in "cofr")
        with corpus.open("w", encoding="utf-8") as out:
            for pair in pairs:
                print(" ||| ".join(" ".join(side).lower() for side in pair), file=out)
        flags = "--aligners em --no-validate --adapt --tokenized --format pharaoh -o".split()
        em = timed(*ALIGNCOMBO, "align", corpus, *flags, ours)
        peer = timed(
            Path(sys.executable).with_name("eflomal-align"),
            "-i",
            corpus,
            "-f",
            forward,
            "-r",
            reverse,
        )
        for name, usage, files in (("em", em, [ours]), ("eflomal", peer, [forward, reverse])):
            rows = zip(*(path.read_text().split("\n")[: len(gold)] for path in files), strict=True)
            common = (set.intersection(*(set(line.split()) for line in row)) for row in rows)
            corpus.write_text("".join(" ".join(links) + "\n" for links in common))
            aer = evaluate(gold, corpus).aer
            print(f"{name}: AER {aer:.2f}, {usage.cpu:.0f} CPU s, {usage.megabytes:.0f} MB")
    print(f"em takes {em.cpu / peer.cpu:.2f} of eflomal's CPU time")


if __name__ == "__main__":
    main()
