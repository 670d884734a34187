"""The paraphraser that users hold: load it once, then generate or rank."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record, as_line
from aligncombo.core.rows import Row
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.formats.frames import frame_texts, with_results
from aligncombo.formats.objects import as_records, each_of
from aligncombo.generation.consensus import consensus
from aligncombo.generation.features import features
from aligncombo.generation.ranker import Ranker, load_rankers, method_of
from aligncombo.generation.rules import Rules, shipped_rules
from aligncombo.generation.search import Candidate, candidates
from aligncombo.generation.shapes import shapes_of
from aligncombo.generation.source import Source
from aligncombo.generation.substitutes import substitutes, trusted
from aligncombo.generation.terms import find_terms, read_terms
from aligncombo.generation.weights import Weights, weights_of
from aligncombo.language.annotator import Annotator
from aligncombo.language.invisible import visible
from aligncombo.language.languages import language
from aligncombo.lexicon.phrases import Phrases
from aligncombo.recognition import thesis
from aligncombo.runtime.batches import Notes, OnError, reporting, skips
from aligncombo.runtime.workers import Workers
from aligncombo.storage.files import PathLike

BEAM = 8
MAX_CANDIDATES = 1000
CONTEXT = "context"


class Paraphrase(NamedTuple):
    text: str
    score: float


@dataclass(frozen=True)
class Paraphrases:
    """A sentence's paraphrases, best first."""

    id: str
    source: str
    paraphrases: list[Paraphrase]
    row: Row = field(default_factory=Row, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The record that `aligncombo paraphrase` writes as one line of JSON."""
        listed = [paraphrase._asdict() for paraphrase in self.paraphrases]
        return {"id": self.id, "source": self.source, "paraphrases": listed}


@dataclass(frozen=True)
class Settings:
    """`ranker` serves a method that needs one, and `rank` under the method `context`."""

    lang: str
    method: str
    ranker: Ranker
    weights: Weights
    table: PathLike | None
    encoding: str | None
    keep: Phrases[None]


class Paraphraser:
    """Rules, and the ranker of their candidates. `load_paraphraser` makes one."""

    lang: str

    def __init__(self, settings: Settings) -> None:
        self._settings, self.lang = settings, settings.lang
        if settings.table:
            self._rules = Rules.load(settings.table, self.lang, settings.encoding)
        else:
            self._rules = shipped_rules(self.lang)

    def paraphrase(self, sentence: str, top: int = 5) -> list[Paraphrase]:
        """Up to `top` paraphrases, best first; none if no rule applies."""
        (found,) = self.paraphrase_all([sentence], top=top)
        return found.paraphrases

    def paraphrase_all(
        self,
        sentences: Iterable[str | Record],
        jobs: int = 1,
        *,
        top: int = 5,
        on_error: OnError = "fail",
        scheduler: str | None = None,
    ) -> Iterator[Paraphrases]:
        """A result for each sentence, lazily and in order."""
        if not 1 <= top <= MAX_CANDIDATES or self._settings.method == "bleu":
            raise AligncomboError(
                f"--top is from 1 to {MAX_CANDIDATES:,}; and --method bleu is for `rank` only"
            )
        given = each_of(sentences, "sentences")
        records = as_records(s if isinstance(s, Record) else (s, s) for s in given)
        run = partial(self._generate, top=top, skip=skips(on_error))
        return Workers(jobs, scheduler).run(run, records)

    def paraphrase_frame(self, frame: Any, column: Any = "source", **how: Any) -> Any:
        """A pandas or polars frame's rows and index, with the column's `paraphrases` added.

        Other keywords are those of `paraphrase_all`.
        """
        found = self.paraphrase_all(map(as_line, frame_texts(frame, column)), **how)
        return with_results(frame, found, ["paraphrases"])

    def rank(self, source: str, candidates: Iterable[str]) -> list[Paraphrase]:
        """Candidates from anywhere, best first, without repeats or copies of the source."""
        given = list(as_records((source, each) for each in each_of(candidates, "candidates")))
        return next(ranked_groups(self, [given], None, Workers())).paraphrases if given else []

    def __reduce__(self) -> tuple[Any, ...]:
        return Paraphraser, (self._settings,)

    @property
    def _annotator(self) -> Annotator:
        return Annotator(self.lang, () if self._settings.method == "bleu" else thesis.LAYERS)

    def _generate(
        self, batch: list[Record], top: int, skip: bool
    ) -> tuple[list[Paraphrases], Notes]:
        pairs, notes = self._annotator.annotate(list(map(_as_seen, batch)), skip)
        found = [
            Paraphrases(record.id, as_line(record.source), self._best(pair.source, top), record.row)
            for record, pair in zip(batch, pairs, strict=True)
        ]
        return found, [note for note in notes if note[0] != "with an empty side"]

    def _best(self, sentence: Sentence, top: int) -> list[Paraphrase]:
        settings, beam = self._settings, max(BEAM, top)
        terms = find_terms(settings.keep, sentence.words, self.lang)
        source = Source(sentence, language(self.lang), terms)
        edits, shapes = substitutes(source, self._rules), []
        if not settings.table:  # whose scores may be on any scale
            shapes = shapes_of(source)
            edits = trusted(edits, source, has_shapes=bool(shapes))
        found = candidates(source, edits, shapes, settings.weights, beam)
        if settings.method == CONTEXT:
            return [Paraphrase(own.text, round(own.score, 4)) for own in islice(found, top)]
        return self._ranked(sentence, list(islice(found, beam)))[:top]

    def _rank(self, pairs: Sequence[Record]) -> tuple[list[Paraphrase], Notes]:
        if len(pairs) > MAX_CANDIDATES:
            raise AligncomboError(
                f"{pairs[0].place}: the source has {len(pairs):,} candidates, past the limit of "
                f"{MAX_CANDIDATES:,}; give fewer"
            )
        _, notes = Annotator(self.lang).annotate(pairs)  # names a bad row's place
        (source,) = self._annotator.sentences([pairs[0].source])
        return self._ranked(source, [Candidate(as_line(pair.target)) for pair in pairs]), notes

    def _ranked(self, source: Sentence, made: Sequence[Candidate]) -> list[Paraphrase]:
        sentences = self._annotator.sentences([candidate.text for candidate in made])
        seen, found = {source.words, ()}, []
        votes = [sentence.words for sentence in sentences if sentence.words]
        agreed = consensus(source.words, votes) if self._settings.method == "bleu" else {}
        for sentence, (text, risk, _) in zip(sentences, made, strict=True):
            if sentence.words not in seen:
                seen.add(sentence.words)
                score = agreed[sentence.words] if agreed else self._score(source, sentence, risk)
                found.append(Paraphrase(text, round(score, 4)))
        return sorted(found, key=lambda paraphrase: (-paraphrase.score, paraphrase.text))

    def _score(self, source: Sentence, candidate: Sentence, risk: float) -> float:
        matches = list(self._rules.matches(Source(source, language(self.lang))))
        x = features(Pair(source, candidate), matches, self.lang)
        grammaticality, meaning, diversity = self._settings.ranker.predict(x[None])[0].clip(0, 1)
        return float(self._settings.weights.score(grammaticality, meaning, diversity, risk))


def ranked_groups(
    paraphraser: Paraphraser, groups: Iterable[list[Record]], top: int | None, workers: Workers
) -> Iterator[Paraphrases]:
    """Each group holds the pairs of one source."""
    return reporting(workers.map(partial(_ranked_group, paraphraser, top), enumerate(groups, 1)))


def _ranked_group(
    paraphraser: Paraphraser, top: int | None, group: tuple[int, list[Record]]
) -> tuple[list[Paraphrases], Notes]:
    number, pairs = group
    found, notes = paraphraser._rank(pairs)
    return [
        Paraphrases(pairs[0].group or str(number), as_line(pairs[0].source), found[:top])
    ], notes


class RankedRow(NamedTuple):
    """A candidate's row, with its place among those of its source. A copy of that has none."""

    row: Row
    score: float | None = None
    rank: int | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"score": self.score, "rank": self.rank}


def ranked_rows(
    records: list[Record], groups: list[list[Record]], ranked: Iterable[Paraphrases]
) -> Iterator[RankedRow]:
    """A row for each record, in the order of the input."""
    places = {
        (pairs[0].group, found.source, text): (score, rank)
        for pairs, found in zip(groups, ranked, strict=True)
        for rank, (text, score) in enumerate(found.paraphrases, 1)
    }
    for record in records:
        key = record.group, as_line(record.source), as_line(record.target)
        yield RankedRow(record.as_row(), *places.get(key, ()))


def _as_seen(record: Record) -> Record:
    """Rules edit the text itself, so they get it without its invisible characters."""
    source = record.source
    clean = visible(source) if isinstance(source, str) else tuple(map(visible, source))
    return replace(record, source=clean, target=clean)


def load_paraphraser(
    lang: str | None = None,
    *,
    table: PathLike | None = None,
    weights: str | Sequence[float] = "low-div",
    method: str | None = None,
    model: PathLike | None = None,
    encoding: str | None = None,
    keep_terms: PathLike | Iterable[str] = (),
) -> Paraphraser:
    """Load the shipped rules, or those of `table`, which may have any format and `encoding`.

    `weights` are `low-div`, `eq`, or three numbers for grammaticality, meaning and diversity.
    `method` orders the paraphrases: `context` (the default), `svr-rec`, `svr-base` or `me-rec`; or,
    for `rank` only, `bleu`. `model` is a folder from `aligncombo train --task generation`, whose
    rankers are then the methods. `keep_terms` are words and phrases that must stay as they are: a
    list, or a file with one on each line.
    """
    rankers, code = load_rankers(model, lang)
    valid = [*rankers.items, "bleu"] if model else [CONTEXT, *rankers.items, "bleu"]
    chosen = method_of(method or valid[0], valid)
    ranker = rankers.items.get(chosen) or next(iter(rankers.items.values()))
    keep = read_terms(keep_terms, code)
    return Paraphraser(Settings(code, chosen, ranker, weights_of(weights), table, encoding, keep))
