"""The text that the teachers label for `neural`. None of it is in a test set or held-out gold."""

import random
from collections.abc import Iterable, Iterator, Sequence

from aligncombo.core.records import Record, sentence_key
from aligncombo.evaluation.gold import gold_records
from aligncombo.formats.judgements import read_judgements
from aligncombo.language.languages import language
from aligncombo.language.tokens import tokenize
from training import corpora, splits


def unrelated(records: Sequence[Record], count: int) -> list[Record]:
    """Sentences from different pairs, with no links: the gold itself has no such pairs."""
    rng = random.Random(0)
    drawn = (rng.sample(records, 2) for _ in range(count))
    cut = ((a.source[: rng.randint(2, 14)], b.target[: rng.randint(2, 14)]) for a, b in drawn)
    return [Record("", a, b, frozenset()) for a, b in cut if not {*a} & {*b}]


def english() -> list[Record]:
    rng = random.Random(0)
    gold = splits.for_neural()
    own = [*gold["edinburgh"] * 4, *gold["mtref"] * 2, *gold["wiki"], *splits.mtref("train")]
    judged = read_judgements([corpora.data("ranking/parabank")])
    modern = [*corpora.wmt_references(), *corpora.msrp("train"), *(j.record for j in judged)]
    modern = _unseen(_tokenised([*modern, *corpora.rte("1_dev"), *corpora.rte("3_dev")], "en"))
    other = rng.sample(list(corpora.bibles("en")), 25_000)
    other += corpora.tatoeba_paraphrases("en")
    near = own + modern
    crops = list(_cropped(near * 2, rng))
    return [*near, *modern, *crops, *_tokenised(other, "en"), *unrelated(near, 3000)]


def french() -> list[Record]:
    """With news beside its translation, since there are no French paraphrases of news."""
    rng = random.Random(0)
    pairs = rng.sample(list(corpora.bibles("fr")), 25_000)
    own = _tokenised(pairs + rng.sample(corpora.tatoeba_paraphrases("fr"), 18_000), "fr")
    news = _tokenised(rng.sample(list(corpora.news()), 9000), "en", "fr")
    return [*own, *news, *_cropped(own[:4000], rng), *unrelated(own, 1500)]


def _tokenised(records: Iterable[Record], lang: str, other: str = "") -> list[Record]:
    first, second = language(lang), language(other or lang)
    return [
        Record("", tokenize(r.source, first).words, tokenize(r.target, second).words)
        for r in records
    ]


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
