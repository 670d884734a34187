"""Combines the best rules for a sentence into candidates, with a beam (section 4.2)."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from aligncombo.generation.edits import Edit, apply, edit_of
from aligncombo.generation.rules import Rules
from aligncombo.generation.source import Source
from aligncombo.generation.weights import Weights
from aligncombo.language.tokens import tokenize
from aligncombo.lexicon.ngrams import language_model

MAX_RULES = 20
_CONTEXT = 60
"""The characters on either side of an edit that the language model reads."""
_FIT = 0.3
"""How far the logit of a rule moves for each nat by which its words fit their neighbours better."""


class Candidate(NamedTuple):
    """`risk` is the expected number of its rules that are wrong here."""

    text: str
    risk: float = 0.0


def candidates(source: Source, rules: Rules, weights: Weights, beam: int) -> list[Candidate]:
    text, edits = source.sentence.text, _best_edits(source, rules)
    size = len(source.sentence)
    gains = [weights.of_edit(1 - e.confidence, words_changed(text, e) / size) for e in edits]
    distinct: dict[str, Candidate] = {}
    for own in combined(edits, gains, beam):
        made = apply(text, own)
        distinct.setdefault(made, Candidate(made, sum(1 - edit.confidence for edit in own)))
        if len(distinct) == beam:
            break
    return list(distinct.values())


def combined(edits: Sequence[Edit], gains: Sequence[float], beam: int) -> Iterator[list[Edit]]:
    """Sets of edits that do not overlap, those with the greatest gain first."""
    found: dict[tuple[int, ...], float] = {}
    frontier: list[tuple[int, ...]] = [()]
    while frontier:
        grown = {
            tuple(sorted((*chosen, k)))
            for chosen in frontier
            for k, edit in enumerate(edits)
            if not any(edit.overlaps(edits[other]) for other in chosen)
        }
        merits = {chosen: sum(gains[k] for k in chosen) for chosen in sorted(grown)}
        frontier = sorted(merits, key=merits.__getitem__, reverse=True)[:beam]
        found |= {chosen: merits[chosen] for chosen in frontier}
    for chosen in sorted(found, key=found.__getitem__, reverse=True):
        yield [edits[k] for k in chosen]


def words_changed(text: str, edit: Edit) -> int:
    old, new = (set(side.lower().split()) for side in (text[edit.start : edit.end], edit.text))
    return max(1, len(old - new), len(new - old))


def _best_edits(source: Source, rules: Rules) -> list[Edit]:
    matches = sorted(rules.matches(source), key=lambda match: -match.rule.score)[: 5 * MAX_RULES]
    edits = {edit[:3]: edit for match in matches[::-1] if (edit := edit_of(match, source))}
    judged = sorted(_in_context(edit, source) for edit in edits.values())
    return sorted(judged, key=lambda edit: -edit.confidence)[:MAX_RULES]


def _in_context(edit: Edit, source: Source) -> Edit:
    """A rule's score knows nothing of this sentence: `prime minister` is no `main minister`."""
    text, model = source.sentence.text, language_model(source.language.code)
    before, after = text[max(0, edit.start - _CONTEXT) : edit.start], text[edit.end :][:_CONTEXT]
    (old, old_alone), (new, new_alone) = (
        model.score(tokenize(before + middle + after, source.language).words)
        for middle in (text[edit.start : edit.end], edit.text)
    )
    # A rarer word is no worse a word, so only the fit to the neighbours counts.
    fit = min(max((new - new_alone) - (old - old_alone), -15), 2)
    chance = min(max(edit.confidence, 1e-6), 0.99)
    return edit._replace(confidence=1 / (1 + (1 / chance - 1) * math.exp(-_FIT * fit)))
