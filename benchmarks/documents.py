"""`pair` on English documents that its judges did not see, and `pair` and `diff` on long ones.

python -m benchmarks.documents [accuracy|testament|contract]
"""

import json
import random
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import aligncombo
from aligncombo.alignment.sentence_matching.matching import Match
from benchmarks.timing import ALIGNCOMBO, timed
from training.documents import ROMANS, Counts, Example, counted, disturbed, verses


def measured(examples: list[Example], preset: str, lang: str | None = None) -> Counts:
    return counted((example, _matches(example, preset, lang)) for example in examples)


def _matches(example: Example, preset: str, lang: str | None) -> list[Match]:
    found = aligncombo.pair(example.source, example.target, preset=preset, lang=lang)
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


def _clause(rng: random.Random) -> str:
    """Its words recur all through the contract, as a real one's do."""
    party, other = rng.sample(["Supplier", "Customer", "Agent", "Guarantor", "Carrier"], 2)
    act = rng.choice(["deliver", "return", "inspect", "insure", "replace", "approve", "store"])
    things = rng.choice(["goods", "drawings", "samples", "records", "spare parts", "invoices"])
    event = rng.choice(["a written request", "the end of the term", "notice of a defect"])
    return (
        f"The {party} shall {act} the {things} of order {rng.randrange(10_000)} within "
        f"{rng.randrange(2, 90)} days of {event}, at no cost to the {other}."
    )


def write_contracts(pages: int, old: Path, new: Path) -> None:
    """A page has a heading and 500 words, and every tenth a table. Fifty sentences change."""
    import docx

    rng = random.Random(0)
    clauses = [[_clause(rng) for _ in range(3)] for _ in range(7 * pages)]
    document, paragraphs = docx.Document(), []
    heading = document.styles["Heading 1"]
    for page in range(pages):
        document.add_paragraph(f"Schedule {page + 1}", heading)
        for number, sentences in enumerate(clauses[7 * page : 7 * page + 7], 1):
            paragraphs.append(document.add_paragraph(f"{page + 1}.{number} {' '.join(sentences)}"))
        for row in document.add_table(8, 3).rows if page % 10 == 0 else ():
            for cell in row.cells:
                cell.text = f"{rng.randrange(1000)} euros"
    document.save(str(old))
    for paragraph in rng.sample(paragraphs, 50):
        paragraph.text = paragraph.text.replace(" days ", " weeks ", 1)
    document.save(str(new))


def contract(sizes: Sequence[int] = (100, 1000)) -> None:
    with tempfile.TemporaryDirectory() as folder:
        old, new, out = (Path(folder, name) for name in ("old.docx", "new.docx", "diff.html"))
        for pages in sizes:
            write_contracts(pages, old, new)
            usage = timed(*ALIGNCOMBO, "diff", old, new, "-o", out)
            counts = re.findall(r"<b>([\d,]+)</b> (\w+)</button>", out.read_text("utf-8"))
            print(
                f"{pages} pages: {usage.cpu:.1f} CPU s, {usage.megabytes:.0f} MB;",
                ", ".join(map(" ".join, counts)),
                flush=True,
            )


if __name__ == "__main__":
    for name in sys.argv[1:] or ("accuracy", "testament", "contract"):
        globals()[name]()
