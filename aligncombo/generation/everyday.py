"""The method `context`: shapes and judged substitutes, combined into candidates that differ."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

from aligncombo.core.sentences import Pair, Sentence
from aligncombo.core.spans import Span
from aligncombo.formats.tables.reading import read_table
from aligncombo.generation.checking import changes_a_fact
from aligncombo.generation.edits import Edit, apply, edit_of
from aligncombo.generation.grammar import Grammar, Unit, find
from aligncombo.generation.rules import Match, Rules
from aligncombo.generation.search import combined, words_changed
from aligncombo.generation.shapes import Shape, Shapes
from aligncombo.generation.source import Source
from aligncombo.generation.substitutes import Judge
from aligncombo.generation.tagging import Tagger
from aligncombo.generation.terms import listed_terms
from aligncombo.generation.weights import Weights
from aligncombo.language.languages import is_punctuation, language
from aligncombo.language.tokens import tokenize
from aligncombo.storage.models import SHIPPED

FOLDER = SHIPPED / "generation-context"
_MOST_JUDGED, _MOST_SHAPES, _BEAM = 8, 8, 4
_LEAST_CONFIDENCE = 0.75
_SAMENESS = 0.1
"""What a candidate loses if all its changes are in a better one."""


class Candidate(NamedTuple):
    """`words` are written out, and `changes` are the words and pairs of words that are new."""

    text: str
    score: float
    sentence: Sentence
    changes: frozenset[tuple[str, ...]]


class Reader:
    """Tags a language's sentences, and parts them into the units of its grammar."""

    def __init__(self, lang: str, folder: Path = FOLDER) -> None:
        self.language, self.tagger = language(lang), Tagger.load(folder, lang)
        self.grammar = Grammar(lines_of(FOLDER / f"grammar.{lang}.txt"))

    def source(self, sentence: Sentence, terms: Iterable[Span] = ()) -> tuple[Source, list[Unit]]:
        labels = self.tagger(sentence.words)
        sentence.layers["tags"] = tuple(label.partition(".")[0] for label in labels)
        source = _Unparsed(sentence, self.language)
        source.protect(terms)
        code = {k for span in source.verbatim for k in range(*span)} | source.variables
        inner = {k for a, b in (*source.verbatim, *source.terms) for k in range(a + 1, b)}
        units: list[Unit] = []
        for k, (word, label) in enumerate(zip(sentence.words, labels, strict=True)):
            label = "PROPN" if k in code or source.is_name(k) and word.isalpha() else label
            if k in inner:
                _, first, (start, _) = units.pop()
                units.append(Unit("", first if "VERB" in first else label, Span(start, k + 1)))
            else:
                units.append(
                    Unit(word if source.may_change(k, False) else "", label, Span(k, k + 1))
                )
        return source, self.grammar.expanded(units)

    def spoken(self, words: Sequence[str]) -> list[Unit]:
        """Without tags or contractions, so that `I'm` is no paraphrase of `I am`."""
        units = [Unit(word, "AUX", Span(k, k + 1)) for k, word in enumerate(words)]
        return self.grammar.expanded(units)


class _Unparsed(Source):
    def is_bound(self, first: int, last: int) -> bool:
        return False


class Everyday:
    def __init__(self, lang: str, folder: Path = FOLDER) -> None:
        self._lang, self._folder, self._reader = lang, folder, Reader(lang, folder)
        grammar = self._reader.grammar
        files = FOLDER / f"shapes.{lang}.txt", folder / f"learned-shapes.{lang}.txt"
        lines = (line for path in files for line in lines_of(path))
        self._shapes = Shapes(lines, grammar, self._reader.tagger.verbs)
        self._term, self._fault = grammar.compile("TERM"), grammar.compile("FAULT")
        self._judge = Judge(folder, lang)

    def paraphrases(
        self,
        sentence: Sentence,
        terms: Iterable[Span],
        own: Rules | None,
        weights: Weights,
        top: int,
    ) -> list[tuple[str, float]]:
        """Best first. A user's `own` rules take the place of all the shipped ones."""
        source, units = self._reader.source(sentence, terms)
        matches = (own or _phrases(self._folder, self._lang)).matches(source)
        edits = self._substitutes(source, units, matches)
        shapes = () if own or sentence.text.isupper() else self._shapes.matches(source, units)
        best = sorted(shapes, key=lambda shape: -shape.confidence)[:_MOST_SHAPES]
        made = _made(sentence, edits, best, weights, max(_BEAM, top))
        return list(islice(self._chosen(sentence, self._scored(sentence, made, weights)), top))

    def _substitutes(
        self, source: Source, units: Sequence[Unit], matches: Iterable[Match]
    ) -> list[Edit]:
        # A tag counts as a name, and makes no compound with the word that it marks up.
        code = {span.start for span in source.verbatim}
        plain = [u._replace(label="X") if u.span.start in code else u for u in units]
        fixed = [*find(self._term, plain), *listed_terms(self._lang).find(source.sentence.words)]
        whole = (match for match in matches if not any(_cuts(match, term) for term in fixed))
        edits: dict[tuple[int, int, str], Edit] = {}
        for match in sorted(whole, key=lambda match: -match.rule.score):
            if len(edits) < _MOST_JUDGED and (edit := edit_of(match, source)):
                edits.setdefault(edit[:3], edit)
        judged = self._judge(source.sentence.text, list(edits.values()))
        return [edit for edit in judged if edit.confidence >= _LEAST_CONFIDENCE]

    def _scored(
        self, source: Sentence, made: Iterable[tuple[str, float]], weights: Weights
    ) -> list[Candidate]:
        """One for each new wording that has no new fault."""
        old, faults = self._read(source)
        found, old_grams = {}, _grams(old)
        for text, risk in sorted(made, key=lambda both: both[1]):
            sentence = tokenize(text, self._reader.language)
            new, new_faults = self._read(sentence)
            if new != old and new not in found and new_faults <= faults:
                score = weights.score(1, 1, _diversity(old, new), risk)
                found[new] = Candidate(text, score, sentence, _grams(new) ^ old_grams)
        return list(found.values())

    def _read(self, sentence: Sentence) -> tuple[tuple[str, ...], int]:
        units = self._reader.spoken(sentence.words)
        words = tuple(unit.word for unit in units if not is_punctuation(unit.word))
        return words, len(list(find(self._fault, units)))

    def _chosen(self, source: Sentence, waiting: list[Candidate]) -> Iterator[tuple[str, float]]:
        """Each in turn is the best, less what it shares with one before it."""
        shared = dict.fromkeys((candidate.text for candidate in waiting), 0.0)
        while waiting:
            best = max(waiting, key=lambda own: own.score - _SAMENESS * shared[own.text])
            waiting.remove(best)
            if changes_a_fact(Pair(source, best.sentence), self._lang):
                continue
            yield best.text, round(max(0, best.score - _SAMENESS * shared[best.text]), 4)
            for other in waiting:
                fewest = max(1, min(len(best.changes), len(other.changes)))
                shared[other.text] = max(
                    shared[other.text], len(best.changes & other.changes) / fewest
                )


def _made(
    sentence: Sentence, edits: Sequence[Edit], shapes: Sequence[Shape], weights: Weights, beam: int
) -> Iterator[tuple[str, float]]:
    """Texts, each with the expected number of its rules that are wrong."""
    text = sentence.text
    for shape in (None, *shapes):
        own = [edit for edit in edits if not shape or shape.allows(edit)]
        gains = [
            weights.of_edit(_risk(e.confidence), words_changed(text, e) / len(sentence))
            for e in own
        ]
        if shape:
            sets = [[], *islice(combined(own, gains, 2), 2)]
        else:
            sets = [*([edit] for edit in own), *islice(combined(own, gains, beam), beam)]
        for chosen in sets:
            risk = sum(_risk(each.confidence) for each in chosen)
            if shape:
                yield shape.apply(chosen), risk + _risk(shape.confidence)
            else:
                yield apply(text, chosen), risk


def _risk(confidence: float) -> float:
    return 1 / confidence - 1


def _cuts(match: Match, term: Span) -> bool:
    """Whether the rule has some words of the term, and not all. Slots may hold a term."""
    own = set(range(*match.span)).difference(*(range(*span) for span in match.fillers.values()))
    return 0 < len(own.intersection(range(*term))) < term.end - term.start


def _diversity(old: Sequence[str], new: Sequence[str]) -> float:
    """Words that were only added count for less than those that were changed or moved."""
    lost = 1 - LCSseq.similarity(old, new) / max(1, len(old))
    return float(2 * lost + Levenshtein.normalized_distance(old, new)) / 3


def _grams(words: Sequence[str]) -> frozenset[tuple[str, ...]]:
    return frozenset([*zip(words, strict=True), *zip(words, words[1:], strict=False)])


def lines_of(path: Path) -> list[str]:
    """Without comments. An indented line goes on from the one before."""
    lines = re.sub(r"\n +", " ", path.read_text("utf-8")).splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@cache
def _phrases(folder: Path, lang: str) -> Rules:
    return Rules(read_table(folder / f"phrases.{lang}.gz"), lang)


everyday = cache(Everyday)
