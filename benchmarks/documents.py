"""`pair` on English documents that its judges did not see, and on the whole New Testament.

python -m benchmarks.documents [accuracy|testament]
"""

import json
import random
import sys
import tempfile
from pathlib import Path

import aligncombo
from aligncombo.alignment.sentence_matching.matching import Match
from benchmarks.timing import ALIGNCOMBO, timed
from training.documents import ROMANS, Counts, Example, counted, disturbed, verses


def measured(examples: list[Example], preset: str) -> Counts:
    return counted((example, _matches(example, preset)) for example in examples)


def _matches(example: Example, preset: str) -> list[Match]:
    found = aligncombo.pair(example.source, example.target, preset=preset)
    places = [(own.source_places, own.target_places, own.score) for own in found]
    return [Match(range(a[0], a[-1] + 1), range(b[0], b[-1] + 1), score) for a, b, score in places]


def epistles() -> list[Example]:
    """Other books and other versions than those of training."""
    pairs, rng = verses("NHEB", "OEB"), random.Random(1)
    starts = range(ROMANS + 100, len(pairs) - 30, 200)
    return [disturbed(pairs[start : start + 30], 0, rng) for start in starts]


def accuracy() -> None:
    related = epistles()
    unrelated = [
        Example("unrelated", 0, one.source, other.target, frozenset())
        for one, other in zip(related[:4], related[-4:], strict=True)
    ]
    for preset in ("fast", "best"):
        for name, examples in (("related", related), ("unrelated", unrelated)):
            print(f"{preset}, {len(examples)} {name} documents: {measured(examples, preset)}")


def testament() -> None:
    """A verse is a paragraph, so a pair is right if its two sides share a verse."""
    pairs = verses("NHEB", "OEB")
    texts = ["\n".join(side) for side in zip(*pairs, strict=True)]
    with tempfile.TemporaryDirectory() as folder:
        old, new, out = (Path(folder, name) for name in ("old.txt", "new.txt", "pairs.jsonl"))
        old.write_text(texts[0], "utf-8")
        new.write_text(texts[1], "utf-8")
        for preset in ("best", "fast"):
            usage = timed(*ALIGNCOMBO, "pair", old, new, "--preset", preset, "-o", out)
            found = list(map(json.loads, out.read_text("utf-8").splitlines()))
            right = 0
            for own in found:
                a, b = (texts[0].count("\n", 0, at) for at in own["source_chars"])
                c, d = (texts[1].count("\n", 0, at) for at in own["target_chars"])
                right += a <= d and c <= b
            print(
                f"{preset}: {usage.cpu:.0f} CPU s, {usage.megabytes:.0f} MB, {len(found):,} pairs, "
                f"{right / len(found):.1%} within the same verse",
                flush=True,
            )


if __name__ == "__main__":
    for name in sys.argv[1:] or ("accuracy", "testament"):
        {"accuracy": accuracy, "testament": testament}[name]()
