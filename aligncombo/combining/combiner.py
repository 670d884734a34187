"""`combine`: from pairs and several members' links to results, a block of pairs at a time."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aligncombo.alignment.phrasing import rephrase
from aligncombo.alignment.pipeline import Pairs, Pipeline, load
from aligncombo.alignment.plan import language_for
from aligncombo.combining import judging
from aligncombo.combining.ballots import Ballot, Opinion
from aligncombo.combining.cells import Cells
from aligncombo.combining.counting import counted
from aligncombo.combining.doubts import doubts
from aligncombo.combining.members import Links, Member, members_of
from aligncombo.combining.preset import opinions
from aligncombo.combining.results import credited, results_from
from aligncombo.combining.trust import Rates
from aligncombo.core.errors import AligncomboError, unknown, warn
from aligncombo.core.records import Record, split_tokens
from aligncombo.core.results import Result
from aligncombo.core.spans import Link
from aligncombo.core.symmetrising import SYMMETRISATIONS
from aligncombo.evaluation.datasets import locate
from aligncombo.formats.objects import as_records
from aligncombo.formats.reading import Reading, read_records
from aligncombo.language.annotator import Annotator
from aligncombo.language.sides import sides
from aligncombo.runtime.batches import Notes, OnError, reporting, skips
from aligncombo.storage.files import PathLike

METHODS = ("learned", "vote", *SYMMETRISATIONS)
_BLOCK_TOKENS = 16_000


class Trust(NamedTuple):
    """A member's share of the vote, and its precision and recall as estimated without gold."""

    name: str
    weight: float
    precision: float
    recall: float


class Combination(list[Result]):
    """A result for each pair. `trust` has an entry for each member, if the method is `learned`."""

    trust: list[Trust]


class Combiner:
    """Gives its results once, lazily. After that, `trust` covers all the pairs."""

    def __init__(
        self,
        pairs: Sequence[Record],
        members: Sequence[Member],
        lang: str | None,
        *,
        method: str = "learned",
        pipeline: Pipeline | None = None,
        threshold: float | None = None,
        on_error: OnError = "fail",
        encoding: str | None = None,
    ) -> None:
        self._names = [member.name for member in members] + ([pipeline.name] if pipeline else [])
        _check(method, len(self._names), threshold)
        self._pairs, self._method, self._pipeline = pairs, method, pipeline
        self._skip = skips(on_error)
        self._stored = zip(*(member.opinions(pairs, encoding) for member in members), strict=True)
        if pipeline:
            lang = ",".join(filter(None, (pipeline.lang, pipeline.target_lang)))
        self._languages = sides(str(language_for(None, lang, pairs, translations=True)[0]))
        usual = judging.default_threshold(translations=bool(self._languages.target_lang))
        self._threshold = usual if threshold is None else threshold
        self._rates: list[Rates] = []
        self._doubted: set[str] = set()

    def __iter__(self) -> Iterator[Result]:
        yield from reporting(map(self._combined, _blocks(self._pairs)))
        next(self._stored, None)  # a file with too many pairs fails only now

    @property
    def trust(self) -> list[Trust]:
        if not self._rates:
            return []
        means = np.mean([(own.weights(), own.precision, own.recall) for own in self._rates], 0)
        columns = means.round(3).T.tolist()
        return [Trust(name, *own) for name, own in zip(self._names, columns, strict=True)]

    def _combined(self, records: Sequence[Record]) -> tuple[list[Result], Notes]:
        annotator = Annotator(self._languages.lang, target_lang=self._languages.target_lang)
        pairs, notes = annotator.annotate(records, self._skip)
        heard = [list(next(self._stored)) for _ in records]
        if self._pipeline:
            ours = opinions(self._pipeline._model, records, self._skip)
            heard = [[*theirs, own] for theirs, own in zip(heard, ours, strict=True)]
        silence = [Opinion(())] * len(self._names)
        ballots = [
            Ballot(pair.source.words, pair.target.words, own if pair.source.words else silence)
            for pair, own in zip(pairs, heard, strict=True)
        ]
        for name, doubt in doubts(ballots, self._names):
            if name not in self._doubted:
                self._doubted.add(name)
                warn(f"from {records[0].place} on, {name} {doubt}")
        results = results_from(pairs, self._chosen(ballots), self._languages)
        glossary = self._pipeline._model.glossary if self._pipeline else None
        rephrase(pairs, results, self._languages.lang, glossary)
        for result, record, ballot in zip(results, records, ballots, strict=True):
            result.row = record.as_row()
            result.phrases = [credited(phrase, ballot, self._names) for phrase in result.phrases]
        return results, notes

    def _chosen(self, ballots: Sequence[Ballot]) -> list[dict[Link, float]]:
        if self._method != "learned":
            return [counted(ballot, self._method) for ballot in ballots]
        cells = Cells(ballots)
        belief, rates = judging.judge(cells, judging.shipped())
        self._rates.append(rates)
        return judging.chosen(cells, belief, self._threshold)


def _check(method: str, members: int, threshold: float | None) -> None:
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    if members < 2:
        raise AligncomboError("give two files of links or more, or one and --preset")
    if method.startswith("grow") and members != 2:
        raise AligncomboError(
            f"{method} merges two directions, and there are {members} members; "
            "give the forward and the reverse links, or leave out --method"
        )
    if threshold is not None and method != "learned":
        raise AligncomboError(f"--threshold has no effect with --method {method}")
    if threshold is not None and not 0 <= threshold <= 1:
        raise AligncomboError(f"--threshold must be from 0 to 1, not {threshold}")


def _blocks(pairs: Sequence[Record]) -> Iterator[Sequence[Record]]:
    """They are of like size, so that the last has as much to learn from as the first."""
    sizes = [1 + len(split_tokens(pair.source)) + len(split_tokens(pair.target)) for pair in pairs]
    ends = np.cumsum(sizes)
    count = -(-sum(sizes) // _BLOCK_TOKENS)
    bounds = ends.searchsorted(np.linspace(0, sum(sizes), count + 1), "right")
    return (pairs[start:end] for start, end in pairwise(np.unique(bounds).tolist()))


def combine(
    pairs: PathLike | Pairs,
    links: Mapping[str, Links] | Iterable[Links],
    method: str = "learned",
    *,
    preset: PathLike | Pipeline | None = None,
    lang: str | None = None,
    threshold: float | None = None,
    one_based: Iterable[PathLike] = (),
    swap: Iterable[PathLike] = (),
    on_error: OnError = "fail",
) -> Combination:
    """Combine several aligners' links for the same tokenised pairs, with no gold.

    `links` lists the members, or names them in a dict. Each is a file, or has for each pair
    `"0-0 1-2"`, `[(0, 0), (1, 2)]`, scores like `{(0, 0): 0.9}`, or a `Result`. `preset` adds a
    preset, a model's folder or a pipeline as one more. `one_based` names the members that count
    from 1, and `swap` those that have the target first.
    """
    if isinstance(pairs, str | os.PathLike):
        records = list(read_records([locate(pairs)], Reading(tokenized=True)))
    else:
        records = list(as_records(pairs, tokenized=True))
    members = members_of(links, one_based, swap)
    if isinstance(preset, str | os.PathLike):
        preset = load(preset, language_for(preset, lang, records, translations=True)[0])
    combiner = Combiner(
        records,
        members,
        lang,
        method=method,
        pipeline=preset,
        threshold=threshold,
        on_error=on_error,
    )
    combination = Combination(combiner)
    combination.trust = combiner.trust
    return combination
