"""The text that is labelled for `neural`. None of it is in a test set or in held-out gold."""

import random
from collections.abc import Iterable, Iterator, Sequence

from aligncombo.core.alignments import NO_LINKS
from aligncombo.core.records import Record, sentence_key
from aligncombo.evaluation.gold import gold_records
from aligncombo.formats.judgements import read_judgements
from aligncombo.language.languages import language
from aligncombo.language.tokens import tokenize
from training import corpora, splits

LONGEST = 52


def unrelated(records: Sequence[Record], count: int) -> list[Record]:
    """Sentences from different pairs, with no links: the gold itself has no such pairs."""
    rng = random.Random(0)
    drawn = (rng.sample(records, 2) for _ in range(count))
    cut = ((a.source[: rng.randint(2, 14)], b.target[: rng.randint(2, 14)]) for a, b in drawn)
    return [Record("", a, b, alignment=NO_LINKS) for a, b in cut if not {*a} & {*b}]


def text(lang: str) -> list[Record]:
    rng = random.Random(0)
    pairs = rng.sample(corpora.tatoeba_paraphrases(lang), 1000)
    pairs += rng.sample(list(corpora.bibles(lang)), 1000)
    if lang == "fr":
        return _tokenised(pairs, lang)
    judged = rng.sample(read_judgements([corpora.data("ranking/parabank")]), 1500)
    pairs += [*corpora.wmt_references(), *corpora.msrp("train"), *(j.record for j in judged)]
    own = _unseen(_tokenised(pairs, lang))
    # Without its own habits, MTRef train is more text of the kind that the gold has.
    near = splits.for_neural()["edinburgh"] + splits.mtref("train")[::2]
    return [*own, *_cropped(near, rng), *unrelated(own, 400)]


def _tokenised(records: Iterable[Record], lang: str) -> list[Record]:
    sides = ([tokenize(s, language(lang)).words for s in (r.source, r.target)] for r in records)
    return [Record("", a, b) for a, b in sides if a != b and max(len(a), len(b)) <= LONGEST]


def _unseen(records: Sequence[Record]) -> list[Record]:
    kept = gold_records(["edinburgh-test", "mtref-test", "wiki-dev"])
    kept += [record for corpus in splits.held_out().values() for record in corpus]
    taken = {sentence_key(side) for record in kept for side in (record.source, record.target)}
    return [r for r in records if not taken & {sentence_key(r.source), sentence_key(r.target)}]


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
