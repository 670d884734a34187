"""The text that `neural` is distilled on: a teacher gives its links."""

import random
from collections.abc import Iterable, Iterator, Sequence

from aligncombo.core.alignments import NO_LINKS
from aligncombo.core.records import Record
from aligncombo.evaluation.gold import gold_records
from aligncombo.language.languages import language
from aligncombo.language.tokens import tokenize
from training import corpora, splits
from training.corpora import sample
from training.overlap import apart_from, without_test_text

LONGEST = 52


def unrelated(records: Sequence[Record], count: int, seed: int = 0) -> list[Record]:
    """Sentences from different pairs, with no links: the gold itself has no such pairs."""
    rng = random.Random(seed)
    couples = (rng.sample(records, 2) for _ in range(count))
    cut = ((a.source[: rng.randint(2, 14)], b.target[: rng.randint(2, 14)]) for a, b in couples)
    return [Record("", a, b, alignment=NO_LINKS) for a, b in cut if not {*a} & {*b}]


def drawn(lang: str) -> list[Record]:
    """Whole pairs, which share no sentence with held-out gold but may with other test sets."""
    rng = random.Random(0)
    pairs = sample(corpora.tatoeba_paraphrases(lang), 1000, rng)
    pairs += sample(corpora.bibles(lang), 1000, rng)
    if lang == "fr":
        return tokenised(pairs, lang)
    judged = sample((each.record for each in corpora.parabank()), 1500, rng)
    pairs += [*corpora.wmt_references(), *corpora.msrp("train"), *judged]
    held_out = gold_records(["edinburgh-test", "mtref-test", "wiki-dev"])
    held_out += [record for corpus in splits.held_out(keep=list).values() for record in corpus]
    return apart_from(tokenised(pairs, lang), held_out)


def text(lang: str) -> list[Record]:
    whole = list(without_test_text(drawn(lang)))
    if lang == "fr":
        return whole
    # Without its own habits, MTRef train is more text of the kind that the gold has.
    gold = splits.for_neural()
    near = gold["edinburgh"] + gold["mtref-train"][::2]
    fragments = [*_cropped(near, random.Random(0)), *unrelated(whole, 400)]
    return [*whole, *without_test_text(fragments)]  # a fragment may be a short test sentence


def tokenised(records: Iterable[Record], lang: str) -> list[Record]:
    sides = ([tokenize(s, language(lang)).words for s in (r.source, r.target)] for r in records)
    return [Record("", a, b) for a, b in sides if a != b and max(len(a), len(b)) <= LONGEST]


def _cropped(records: Sequence[Record], rng: random.Random) -> Iterator[Record]:
    """About the same stretch of each side, so that some words lose their partners."""
    for record in records:
        start, end = (rng.random() * 0.5 * (rng.random() < 0.6) for _ in range(2))
        sides = []
        for words in (record.source, record.target):
            first, last = (
                round(len(words) * share * rng.uniform(0.7, 1.3)) for share in (start, end)
            )
            sides.append(words[first : len(words) - last])
        yield Record("", sides[0], sides[1])
