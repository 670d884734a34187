"""The default synonyms file of the WMT English references: its size, novelty and quality.

It prints the entries of the seeded sample that have no judgement yet. The judgements are
model-labelled, and no entry that the score or the filters were tuned on is drawn.
Needs Debian's wordnet-base.
"""

import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from aligncombo.formats.writing import write_records
from aligncombo.language.lexicons import index_key
from aligncombo.language.tokens import attached
from benchmarks.timing import ALIGNCOMBO, timed
from training.corpora import wmt_references
from training.interchange import labelled
from training.lexicons import forms, synsets

JUDGEMENTS = Path(__file__).with_name("synonyms.model-labelled.tsv")


def default_file() -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        write_records(wmt_references(), Path(folder, "pairs"), "jsonl")
        timed(*ALIGNCOMBO, "table", Path(folder, "pairs"), "-o", Path(folder, "synonyms.txt"))
        return Path(folder, "synonyms.txt").read_text("utf-8").splitlines()


def main() -> None:
    lines = Path(sys.argv[1]).read_text("utf-8").splitlines() if sys.argv[1:] else default_file()
    # By stems and irregular forms, so that an inflected pair of synonyms does not count as new.
    senses = defaultdict(set)
    for name, (lemmas, _) in synsets().items():
        for form in (form for lemma in lemmas for form in forms(lemma, name[0])):
            senses[index_key(form, "synonyms", "en")].add(name)
    both = ([senses[index_key(p, "synonyms", "en")] for p in line.split(", ", 1)] for line in lines)
    new = sum(not a & b for a, b in both)
    print(f"{len(lines)} entries, {new} of them ({new / len(lines):.0%}) not synonyms in WordNet")

    tuned = {f"{attached(row.source)}, {attached(row.target)}" for row, _ in labelled()}
    tuned.update(JUDGEMENTS.with_name("synonyms.tuned-on.txt").read_text("utf-8").splitlines())
    sample = random.Random(0).sample(sorted(set(lines) - tuned), 100)
    judged = dict(row.split("\t") for row in JUDGEMENTS.read_text("utf-8").splitlines()[1:])
    print(f"{sum(judged.get(line) == '1' for line in sample)} of 100 could be deployed as they are")
    for line in sample:
        if line not in judged:
            print(f"not judged: {line}")


if __name__ == "__main__":
    main()
