"""What a synonyms file is worth, by two model-labelled lists.

`terms.model-labelled.tsv` was written before any aligner ran on the corpora, from a plain count of
the n-grams that only one side of a pair has. `pairs` counts the pairs that share no sentence and
exchange the two phrases. A `term` is a domain's synonym, abbreviation or other name; a `harmful`
pair must not be two-way; a `general` pair is plain English or a spelling, and is not measured.

`entries.model-labelled.tsv` says of an entry, `a, b` or `a => b`, whether it could be deployed
as it is (1) or not (0).
"""

import csv
import random
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from aligncombo.core.slots import TAGGED
from aligncombo.formats.tables.reading import read_table
from aligncombo.language.languages import language
from aligncombo.language.stems import stemmer
from aligncombo.lexicon.lexicons import index_key, lexicon, shipped_rules

Rule = tuple[str, str]
"""A search for the first phrase also finds the second. A two-way entry is two rules."""

SAMPLE = 100


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def stems(phrase: str) -> str:
    return " ".join(map(stemmer("en"), words(phrase)))


def is_spelling(first: str, second: str) -> bool:
    def letters(phrase: str) -> str:
        for pattern, plain in language("en").spellings:
            phrase = re.sub(pattern, plain, phrase)
        return "".join(words(phrase))

    return letters(first) == letters(second)


def is_shipped(first: str, second: str) -> bool:
    """By stems, so that an inflected pair of synonyms does not count as new."""
    keys = index_key(first, "synonyms", "en"), index_key(second, "synonyms", "en")
    in_lexicon = bool(lexicon("synonyms", "en").scores([keys]).any())
    return in_lexicon or frozenset((stems(first), stems(second))) in _shipped_rules()


@cache
def _shipped_rules() -> set[frozenset[str]]:
    return {
        frozenset((stems(TAGGED.sub(r"\1", rule.source)), stems(rule.target)))
        for rule in read_table(shipped_rules("en"))
    }


def _labels(name: str, corpus: str) -> list[dict[str, str]]:
    lines = Path(__file__).with_name(f"{name}.model-labelled.tsv").read_text("utf-8").splitlines()
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return [row for row in rows if row["corpus"] == corpus]


def listed(corpus: str, label: str, frequent: bool) -> list[Rule]:
    """Those that are exchanged in 3 or more independent pairs, or else in just 2."""
    return [
        (row["first"], row["second"])
        for row in _labels("terms", corpus)
        if row["label"] == label and (int(row["pairs"]) >= 3) == frequent
    ]


def directions(pairs: Iterable[Rule], rules: set[Rule]) -> list[int]:
    """In how many directions each pair is written, in any inflection: 0, 1 or 2."""
    written = {(stems(source), stems(target)) for source, target in rules}
    keys = [(stems(first), stems(second)) for first, second in pairs]
    return [(key in written) + (key[::-1] in written) for key in keys]


def entries(rules: set[Rule]) -> dict[str, Rule]:
    """Each pair of phrases once, under the name that it is judged by."""
    named = {}
    for source, target in sorted(rules):
        if (target, source) not in rules:
            named[f"{source} => {target}"] = source, target
        elif source < target:
            named[f"{source}, {target}"] = source, target
    return named


def new_entries(rules: set[Rule]) -> list[str]:
    """Those that are in no shipped list and are no spelling."""
    return [
        name
        for name, pair in entries(rules).items()
        if not (is_spelling(*pair) or is_shipped(*pair))
    ]


def judged_sample(corpus: str, names: list[str]) -> dict[str, bool | None]:
    """Each entry draws its own lot, so a file that changes a little keeps most of its sample."""
    sample = sorted(names, key=lambda name: random.Random(name).random())[:SAMPLE]
    judged = {row["entry"]: row["deployable"] == "1" for row in _labels("entries", corpus)}
    return {name: judged.get(name) for name in sample}
