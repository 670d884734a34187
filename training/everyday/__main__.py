"""Builds the learned files of `paraphrase`. Give a folder for what is found on the way.

A rule ships if the data proposes it and the model-labelled review lets it pass. The folder's
`proposed.*.txt` list all proposals in the review's notation, the most useful first.
"""

import gzip
import re
import sys
from collections.abc import Container, Iterator
from pathlib import Path

from aligncombo.core.slots import TAGGED
from aligncombo.formats.tables.reading import read_table
from aligncombo.generation.reading import FOLDER, lines_of, wording
from aligncombo.language.languages import language
from aligncombo.language.tokens import as_typed, tokenize
from aligncombo.lexicon.lexicons import shipped_rules
from training.everyday import phrases, shapes, swords, tagged, text
from training.everyday.phrases import Both, Usage

REVIEWED = {True: 0.95, False: 0.82}
"""By whether the review calls the rule safe."""
BORNE_OUT, UNTRIED, DOUBTED = 0.88, 0.82, 0.6
"""For a written rule, by what Tatoeba shows."""
_COMMON = 6


def passed(lang: str, proposed: Container[Both]) -> Iterator[tuple[str, str, bool]]:
    """A source, a target, and whether the rule is safe."""
    for line in lines_of(Path(__file__).with_name(f"review.{lang}.model-labelled.txt")):
        a, arrow, b = re.split(" (=|->) ", line.lstrip("~"))
        if (min(a, b), max(a, b)) in proposed:
            yield from ((*own, line[0] != "~") for own in [(a, b), (b, a)][: 1 + (arrow == "=")])


def written(
    lang: str, attested: Container[Both], reviewed: Container[Both], usage: Usage
) -> dict[Both, float]:
    """The rules of `training/rules`, but for contractions and those that the review has seen.

    They were written for news. If a phrase is common in Tatoeba and never gives way to the
    other, it has another sense there.
    """
    found = {}
    for rule in read_table(shipped_rules(lang)):
        sides = [tokenize(TAGGED.sub(r"\1", side), language(lang)).words for side in rule[:2]]
        a, b = sorted(map(" ".join, sides))
        spoken = {"".join(wording(side, lang)) for side in sides}
        if len(spoken) == 1 or (a, b) in reviewed:
            continue
        is_common = len(sides[0]) == 1 and usage.count(sides[0][0]) >= _COMMON
        score = BORNE_OUT if (a, b) in attested else DOUBTED if is_common else UNTRIED
        found[rule.source, rule.target] = score - (0 if (rule.score or 0) > 0.9 else 0.14)
    return found


def learn(lang: str, work: Path, out: Path) -> None:
    usage = Usage(lang, work)
    of_phrases = sorted(
        phrases.proposals(lang, work, usage), key=lambda both: -sum(map(usage.count, both))
    )
    of_shapes = shapes.proposals(lang, work)
    listed = [*of_phrases, *sorted(of_shapes, key=lambda both: -of_shapes[both])]
    (work / f"proposed.{lang}.txt").write_text("".join(f"{a} = {b}\n" for a, b in listed), "utf-8")

    learned = {
        (usage.tagged(a, b), b): REVIEWED[is_safe] for a, b, is_safe in passed(lang, {*of_phrases})
    }
    rules = written(lang, phrases.evidence(lang, work), {*of_phrases}, usage) | learned
    lines = (
        f"{a} -> {b}\t{score:.2f}\n" for (a, b), score in sorted(rules.items()) if score >= DOUBTED
    )
    (out / f"phrases.{lang}.gz").write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
    patterns = [
        f"{a} -> {'' if is_safe else '~'}{as_typed(b, lang)}\n"
        for a, b, is_safe in passed(lang, of_shapes)
    ]
    (out / f"learned-shapes.{lang}.txt").write_text("".join(sorted(patterns)), "utf-8")
    print(
        f"{lang}: of {len(of_phrases):,} pairs of phrases, {len(learned):,} rules; "
        f"of {len(of_shapes):,} pairs of shapes, {len(patterns):,} patterns"
    )


def main(work: Path, out: Path = FOLDER) -> None:
    work.mkdir(parents=True, exist_ok=True)
    swords.fit(out)
    for lang in text.LANGUAGES:
        tagged.write_verbs(lang, work, out)
        learn(lang, work, out)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python -m training.everyday FOLDER")
    main(Path(sys.argv[1]))
