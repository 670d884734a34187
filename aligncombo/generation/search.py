"""The one search: shapes and substitutes, combined into checked candidates that differ."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

from aligncombo.core.sentences import Pair, Sentence
from aligncombo.generation.checking import faults
from aligncombo.generation.edits import Edit, apply
from aligncombo.generation.reading import wording
from aligncombo.generation.shapes import Shape
from aligncombo.generation.source import Source
from aligncombo.generation.weights import Weights
from aligncombo.language.tokens import tokenize
from aligncombo.meaning.finding import plainly_differ

_SAMENESS = 0.1
"""What a candidate loses if all its changes are in a better one."""


class Candidate(NamedTuple):
    """`risk` is the expected number of its rules that are wrong here."""

    text: str
    risk: float = 0.0
    score: float = 0.0


def candidates(
    source: Source, edits: Sequence[Edit], shapes: Sequence[Shape], weights: Weights, beam: int
) -> Iterator[Candidate]:
    """Best first. Each in turn has the best score, less what it shares with one before it."""
    lang, sentence = source.language.code, source.sentence
    old, old_faults = wording(sentence.words, lang), faults(sentence, lang)
    made = sorted(_made(sentence, edits, shapes, weights, beam), key=lambda own: own.risk)
    waiting, changes, seen = [], {}, {old}
    for text, risk, _ in made:
        new = wording(tokenize(text, source.language).words, lang)
        if new not in seen:
            seen.add(new)
            waiting.append(Candidate(text, risk, weights.score(1, 1, _diversity(old, new), risk)))
            changes[text] = _grams(new) ^ _grams(old)

    shared = dict.fromkeys(changes, 0.0)
    while waiting:
        best = max(waiting, key=lambda own: own.score - _SAMENESS * shared[own.text])
        waiting.remove(best)
        pair = Pair(sentence, tokenize(best.text, source.language))
        if faults(pair.target, lang) > old_faults or plainly_differ(pair, lang):
            continue
        yield best._replace(score=max(0, best.score - _SAMENESS * shared[best.text]))
        for other in waiting:
            ours, theirs = changes[best.text], changes[other.text]
            share = len(ours & theirs) / max(1, min(len(ours), len(theirs)))
            shared[other.text] = max(shared[other.text], share)


def _made(
    sentence: Sentence, edits: Sequence[Edit], shapes: Sequence[Shape], weights: Weights, beam: int
) -> Iterator[Candidate]:
    """Each edit alone and their best sets; then each shape, alone and with its two best sets."""
    gains = {
        edit: weights.of_edit(_risk([edit]), _words_changed(sentence.text, edit) / len(sentence))
        for edit in edits
    }
    for chosen in (*([edit] for edit in edits), *_combined(gains, beam)):
        yield Candidate(apply(sentence.text, chosen), _risk(chosen))
    for shape in shapes:
        allowed = {edit: gain for edit, gain in gains.items() if shape.allows(edit)}
        for chosen in ([], *_combined(allowed, 2)):
            yield Candidate(shape.apply(chosen), _risk([shape, *chosen]))


def _combined(gains: dict[Edit, float], beam: int) -> list[list[Edit]]:
    """The sets of edits that do not overlap and have the greatest gain, by a beam search."""

    def best(sets: set[tuple[Edit, ...]]) -> list[tuple[Edit, ...]]:
        return sorted(sets, key=lambda own: (-sum(gains[edit] for edit in own), own))[:beam]

    found: set[tuple[Edit, ...]] = set()
    frontier: list[tuple[Edit, ...]] = [()]
    while frontier:
        grown = {
            tuple(sorted((*chosen, edit)))
            for chosen in frontier
            for edit in gains
            if not any(map(edit.overlaps, chosen))
        }
        frontier = best(grown)
        found.update(frontier)
    return [list(chosen) for chosen in best(found)]


def _risk(steps: Sequence[Edit | Shape]) -> float:
    return sum(1 / step.confidence - 1 for step in steps)


def _words_changed(text: str, edit: Edit) -> int:
    old, new = (set(side.lower().split()) for side in (text[edit.start : edit.end], edit.text))
    return max(1, len(old - new), len(new - old))


def _diversity(old: Sequence[str], new: Sequence[str]) -> float:
    """Words that were only added count for less than those that were changed or moved."""
    lost = 1 - LCSseq.similarity(old, new) / max(1, len(old))
    return float(2 * lost + Levenshtein.normalized_distance(old, new)) / 3


def _grams(words: Sequence[str]) -> set[tuple[str, ...]]:
    return {*zip(words, strict=True), *zip(words, words[1:], strict=False)}
