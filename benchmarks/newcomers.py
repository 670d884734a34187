"""What an untrained plugin or a glossary finds of a domain's terms, and what a careless one costs.

A term is found if it is a phrase of the result, with just its own words. The weights saw none of
these terms and pairs.
"""

import csv
import random
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import aligncombo
from aligncombo.core.records import Record
from aligncombo.evaluation.gold import gold_records
from aligncombo.lexicon.phrases import Phrases
from aligncombo.sdk import Aligner, Candidate, Pair, Span
from training.grafting import Entry, Grafted, grafted

WRITTEN = Path(__file__).with_name("domains.model-written.tsv")
GRAFTED_PAIRS = 100


class Lookup(Aligner):
    """A precise plugin as a user would write it: every place of a term, with its partner's."""

    name = "lookup"

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = {*entries, *((b, a) for a, b in entries)}
        self._terms = Phrases((term, term) for term in {a for a, _ in self._entries})

    def propose(self, pair: Pair) -> Iterator[Candidate]:
        found = self._terms.find(pair.source.words), self._terms.find(pair.target.words)
        for (source, a), (target, b) in product(*found):
            if (a, b) in self._entries:
                yield Candidate(source, target)


class Alike(Aligner):
    def __init__(self, name: str, test: Callable[[str, str], bool]) -> None:
        self.name, self._test = name, test

    def propose(self, pair: Pair) -> Iterator[Candidate]:
        for (i, a), (j, b) in product(enumerate(pair.source.tokens), enumerate(pair.target.tokens)):
            if self._test(a, b):
                yield Candidate(Span(i, i + 1), Span(j, j + 1))


CARELESS = [
    Alike("rhyme", lambda a, b: a[-3:] == b[-3:]),
    Alike("capitals", lambda a, b: a.istitle() and b.istitle()),
]


def _marked(text: str) -> tuple[list[str], list[tuple[int, Span]]]:
    """The tokens of `a [1 b c] d`, and the number and span of each term."""
    tokens, terms = list[str](), []
    for number, term, other in re.findall(r"\[(\d) (.*?)\]|(\S+)", text):
        start = len(tokens)
        tokens += (term or other).split()
        if term:
            terms.append((int(number), Span(start, len(tokens))))
    return tokens, sorted(terms)


def written() -> list[Grafted]:
    found: list[Grafted] = []
    with WRITTEN.open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            (source, ours), (target, theirs) = _marked(row["source"]), _marked(row["target"])
            terms = [(*a, *b) for (_, a), (_, b) in zip(ours, theirs, strict=True)]
            found.append(Grafted(Record(str(len(found)), tuple(source), tuple(target)), terms, []))
    return found


def entries_of(texts: Sequence[Grafted]) -> list[Entry]:
    found = {
        (tuple(map(str.lower, record.source[s0:s1])), tuple(map(str.lower, record.target[t0:t1])))
        for record, terms, _ in texts
        for s0, s1, t0, t1 in terms
    }
    return sorted(found)


def share_found(pipeline: aligncombo.Pipeline, texts: Sequence[Grafted]) -> float:
    results = pipeline.align_all([text.record for text in texts])
    found = 0
    for text, result in zip(texts, results, strict=True):
        found += len({(*p.source_span, *p.target_span) for p in result.phrases} & set(text.terms))
    return 100 * found / sum(len(text.terms) for text in texts)


def main(preset: str = "best", gold_name: str = "mtref-test") -> None:
    gold, texts, rng = gold_records(gold_name), written(), random.Random(0)
    entries = entries_of(texts)
    sets = {
        "written": texts,
        "grafted": [grafted(record, entries, rng) for record in gold[:GRAFTED_PAIRS]],
    }
    routes: dict[str, dict[str, Any]] = {
        "alone": {},
        "plugin": {"plugins": [Lookup(entries)]},
        "glossary": {"glossary": [(" ".join(a), " ".join(b)) for a, b in entries]},
        **{aligner.name: {"plugins": [aligner]} for aligner in CARELESS},
    }
    print({name: sum(len(text.terms) for text in own) for name, own in sets.items()}, "terms")
    for route, added in routes.items():
        pipeline = aligncombo.load(preset, **added)
        shares = [f"{name} {share_found(pipeline, own):.1f}%" for name, own in sets.items()]
        phrase_f = aligncombo.evaluate(gold, pipeline).phrase.f1
        print(f"{route}: {', '.join(shares)}, phrase F {phrase_f:.2f}, trust {pipeline.trust}")


if __name__ == "__main__":
    main(*sys.argv[1:])
