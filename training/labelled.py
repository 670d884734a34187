"""The labelled pairs that the recognisers learn from."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise

from aligncombo.core.records import Record
from aligncombo.evaluation.labelled import labelled_records
from aligncombo.language.annotator import Annotator
from aligncombo.language.languages import language
from aligncombo.lexicon.lexicons import lexicon
from training import corpora
from training.corpora import sample, twentieths
from training.overlap import without_test_text

_NEGATED = {
    "en": (r"\b(is|are|was|were|will|has|have|can|should|would|could|must) (?!not\b)", r"\1 not "),
    "fr": (r" (est|était|a|ont|avait) ", r" n'\1 pas "),
}
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*")


def paraphrases(lang: str, for_encoder: bool) -> list[Record]:
    """Three quarters are for the encoder, and the rest for the classifier that reads it."""
    most = range(15) if for_encoder else range(15, 20)
    msrp = twentieths(corpora.msrp("train"), most) if lang == "en" else []
    derived = twentieths(_derived(lang), range(18) if for_encoder else range(18, 20))
    swaps = corpora.pawsx(lang, range(9) if for_encoder else range(9, 12))
    return labelled_records(list(without_test_text([*msrp, *swaps, *derived])), "paraphrase", 2)


@cache
def _derived(lang: str) -> list[Record]:
    """MSRP has no short pairs, and none that one word spoils. These are labelled by rule."""
    rng = random.Random(0)
    longer = corpora.wmt_references() if lang == "en" else corpora.bibles("fr")
    good = sample((r for r in longer if 30 < len(r.source) < 220), 1500, rng)
    good += sample(corpora.tatoeba_paraphrases(lang), 2500, rng)
    good = list(without_test_text(good))  # now, since a spoilt copy would not be recognised
    copies = [replace(record, target=record.source) for record in good]
    bad = [
        replace(record, target=rng.choice(options))
        for record in sample(good, 3000, rng) + sample(copies, 1000, rng)
        if (options := list(spoilt(record, lang, rng)))
    ]
    bad += sample(near_misses(lang), 1800, rng)
    bad += [replace(a, target=b.target) for a, b in pairwise(good[::12])]
    return [
        Record("", record.source, record.target, label=label)
        for own, label in ((good + copies[::20], "yes"), (bad, "no"))
        for record in own
    ]


def spoilt(record: Record, lang: str, rng: random.Random) -> Iterator[str]:
    """The target with another number, a negation, another name, or two names exchanged."""
    source, text = str(record.source), str(record.target)
    if (number := re.search(r"\d+", text)) and number[0] in source:
        yield text.replace(number[0], str(int(number[0]) * 2 + rng.randint(1, 9)), 1)
    if not language(lang).negations & {*re.findall(r"n't|n'|\w+", text.lower())}:
        negated, count = re.subn(*_NEGATED[lang], text, count=1)
        yield from [negated] * count
    names = [name for name in _NAME.finditer(text) if name[0] in source]
    if names:
        other = rng.choice(["Martin", "Anna", "Berlin", "Canada", "Nokia", "Lyon", "Sarah Cole"])
        yield text.replace(rng.choice(names)[0], other)
    for a, b in pairwise(names):
        if a[0] != b[0] and len((between := text[a.end() : b.start()]).split()) > 1:
            yield text[: a.start()] + b[0] + between + a[0] + text[b.end() :]


def near_misses(lang: str) -> Iterator[Record]:
    """Tatoeba's neighbours that differ in content words which no lexicon relates."""
    meanings = defaultdict(set)
    for record in corpora.tatoeba():
        own = record.swapped() if lang == "fr" else record
        meanings[str(own.source)].add(own.target)
    order = sorted(meanings)
    near = [Record("", a, b) for a, b in pairwise(order) if not meanings[a] & meanings[b]][::6]
    small = language(lang).function_words
    for record, pair in zip(near, Annotator(lang, ["stems"]).annotate(near)[0], strict=True):
        a, b = (
            {stem for stem, word in zip(s.stems, s.words, strict=True) if word not in small}
            for s in (pair.source, pair.target)
        )
        if a - b and b - a and a & b:
            boxes = (
                b for k in ("paraphrases", "synonyms") for b in lexicon(k, lang).matches(pair)[0]
            )
            left, right = a - b, b - a
            if not any(
                left & {*pair.source.stems[s0:s1]} and right & {*pair.target.stems[t0:t1]}
                for s0, s1, t0, t1 in boxes
            ):
                yield record
