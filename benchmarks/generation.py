"""`paraphrase` on sentences that no rule was learned from: coverage, quality and speed.

    python -m benchmarks.generation [dev|final] [METHOD]

The judgements are model-labelled. Each is kept under a checksum of a sentence and its first choice,
and a choice that has none yet is printed.
"""

import csv
import gzip
import random
import sys
import time
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from rapidfuzz.distance import LCSseq, Levenshtein

import aligncombo
from aligncombo.generation.reading import wording
from aligncombo.language.languages import language
from aligncombo.language.tokens import tokenize
from training import corpora
from training.everyday import text

JUDGEMENTS = Path(__file__).with_name("generation.model-labelled.tsv")
UTTERANCES = Path(__file__).with_name("utterances.model-written.tsv")
SAMPLES = ("dev", "final")
_SHORT = 8


def sets(sample: str) -> Iterator[tuple[str, str, list[str]]]:
    """Each one's language, name and sentences."""

    def drawn(sentences: Iterable[str], size: int) -> list[str]:
        short = sorted({own for own in sentences if 2 < len(own.split()) <= _SHORT})
        return random.Random(0).sample(short, 2 * size)[SAMPLES.index(sample) :: 2]

    written = [row.split("\t") for row in UTTERANCES.read_text("utf-8").splitlines()]
    with gzip.open(corpora.data("piles/quora.tsv.gz"), "rt", encoding="utf-8") as file:
        questions = [row["question1"] for row in csv.DictReader(file, delimiter="\t")]
    yield "en", "questions", drawn(questions, 100)
    for lang in text.LANGUAGES:
        yield lang, "requests", [row[2] for row in written if row[:2] == [lang, sample]]
        yield lang, "Tatoeba", drawn(text.held_out(lang), 70)
    yield "en", "news", random.Random(0).sample(news(sample), 100)


def news(sample: str) -> list[str]:
    """NTREX's first half is for tuning, and its second, of other articles, for measuring."""
    lines = [str(record.source) for record in corpora.ntrex()]
    return lines[:1000] if sample == "dev" else lines[1050:]


def measure(lang: str, name: str, sentences: list[str], method: str) -> None:
    paraphraser = aligncombo.load_paraphraser(lang, method=method)

    def words(sentence: str) -> tuple[str, ...]:
        return wording(tokenize(sentence, language(lang)).words, lang)

    paraphraser.paraphrase("We bought a large house. Il est très content de sa voiture.")
    start = time.process_time()
    found = list(paraphraser.paraphrase_all(sentences))
    speed = len(sentences) / (time.process_time() - start)
    firsts = [(own.source, best.text) for own in found for best in own.paraphrases[:1]]
    firsts = [(old, new) for old, new in firsts if words(old) != words(new)]
    judged = dict(row.split("\t") for row in JUDGEMENTS.read_text("utf-8").splitlines()[1:])
    marks = []
    for old, new in firsts:
        if (key := f"{zlib.crc32(f'{old}|{new}'.encode()):08x}") in judged:
            marks.append(int(judged[key]))
        else:
            print(f"not judged: {key}\t{old}\t{new}", file=sys.stderr)
    both = [(words(old), words(new)) for old, new in firsts]
    several = sum(Levenshtein.distance(old, new) > 1 for old, new in both)
    lost = sum(len(old) - LCSseq.similarity(old, new) > 1 for old, new in both)
    print(
        f"{lang} {name}: {len(firsts)} of {len(sentences)} get a paraphrase; {sum(marks)} of "
        f"{len(marks)} judged are good; {several} differ by several words, and {lost} replace or "
        f"move several; {speed:.0f} sentences a CPU second"
    )


def main(sample: str = "final", method: str = "context") -> None:
    for lang, name, sentences in sets(sample):
        measure(lang, name, sentences, method)
    more = random.Random(0).sample(news(sample), 500)
    found = list(aligncombo.load_paraphraser(method=method).paraphrase_all(more, top=1))
    covered = sum(bool(own.paraphrases) for own in found)
    print(f"en news, a larger sample: {covered} of {len(found)} get a paraphrase")


if __name__ == "__main__":
    main(*sys.argv[1:])
