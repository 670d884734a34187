"""The substitutes that fit a sentence, by the language model and the encoder.

`training/everyday/swords.py` fits the judge's weights to people's judgements.
"""

import json
import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from aligncombo.core.spans import Span
from aligncombo.encoders.vectors import encoder
from aligncombo.generation.edits import Edit, edit_of
from aligncombo.generation.grammar import find
from aligncombo.generation.reading import FOLDER, grammar_of, units_of
from aligncombo.generation.rules import Match, Rules
from aligncombo.generation.source import Source
from aligncombo.generation.terms import find_terms, listed_terms
from aligncombo.language.languages import language
from aligncombo.language.tokens import tokenize
from aligncombo.learning.features import Columns
from aligncombo.learning.linear import Linear
from aligncombo.lexicon.ngrams import language_model

WEIGHTS = "substitutes.json"
WINDOW = 4
"""The words that are read on either side."""
_MOST_GAIN = 0.7
"""Of the logit. A context can speak against a rule more surely than for it."""
_MOST_JUDGED = 20
_SURE, _LIKELY = 0.75, 0.6
_USUAL_SURPRISE, _MOST_SURPRISE = 1.0, 2.5
"""In nats. Past the first an edit loses confidence, and past the second it is dropped."""
_LOSS = 1.5
"""Of the logit, for each nat of surprise."""


class Substitution(NamedTuple):
    before: str
    old: str
    new: str
    after: str

    @classmethod
    def of(cls, text: str, edit: Edit, window: int = WINDOW) -> "Substitution":
        before = " ".join(text[: edit.start].lower().split(" ")[-window - 1 :])
        after = " ".join(text[edit.end :].lower().split(" ")[: window + 1])
        return cls(before, text[edit.start : edit.end].lower(), edit.text.lower(), after)

    def surprise(self, lang: str) -> float:
        words = (tokenize(part, language(lang)).words for part in self)
        return language_model(lang).surprise(*words)


def substitutes(source: Source, rules: Rules) -> list[Edit]:
    """The edits of the best rules that cut no fixed term and suit their neighbours, judged."""
    text, lang = source.sentence.text, source.language.code
    terms = _fixed_terms(source)
    edits: dict[tuple[int, int, str], Edit] = {}
    for match in sorted(rules.matches(source), key=lambda match: -match.rule.score):
        if len(edits) == _MOST_JUDGED:
            break
        if any(_cuts(match, term) for term in terms):
            continue
        edit = edit_of(match, source)
        if edit and Substitution.of(text, edit).surprise(lang) < _MOST_SURPRISE:
            edits.setdefault((edit.start, edit.end, edit.text), edit)
    return judged(text, list(edits.values()), lang) if edits else []


def trusted(edits: Sequence[Edit], source: Source, has_shapes: bool) -> list[Edit]:
    """The sure ones; or, for a sentence that would get no paraphrase, the best likely one.

    A short sentence gives the judge too little context to tell which that is.
    """
    sure = [edit for edit in edits if edit.confidence >= _SURE]
    if sure or has_shapes or len(source.sentence) <= 2 * WINDOW + 1:
        return sure
    likely = [edit for edit in edits if edit.confidence >= _LIKELY]
    return sorted(likely, key=lambda edit: -edit.confidence)[:1]


def _fixed_terms(source: Source) -> list[Span]:
    """Such as `credit card` and `give up`."""
    lang = source.language.code
    # A tag counts as a name, and makes no compound with the word that it marks up.
    code = {span.start for span in source.verbatim}
    units = [u._replace(label="X") if u.span.start in code else u for u in units_of(source)]
    compounds = find(grammar_of(lang).compile("TERM"), units)
    return [*compounds, *find_terms(listed_terms(lang), source.sentence.words, lang)]


def _cuts(match: Match, term: Span) -> bool:
    """Whether the rule has some words of the term, and not all. A slot may hold a whole term."""
    words = set(range(*term))
    own = set(range(*match.span)).difference(*(range(*span) for span in match.fillers.values()))
    ends_inside = term.start < match.span.end < term.end
    return ends_inside or 0 < len(own & words) < len(words)


def judged(text: str, edits: Sequence[Edit], lang: str) -> list[Edit]:
    """Moves each rule's score by how its context differs from that of a usual good substitute."""
    substitutions = [Substitution.of(text, edit) for edit in edits]
    gains = _judge().logits(features(substitutions, lang)).clip(None, _MOST_GAIN)
    gains -= [_LOSS * max(0, own.surprise(lang) - _USUAL_SURPRISE) for own in substitutions]
    chances = expit(logit(np.clip([edit.confidence for edit in edits], 1e-6, 0.99)) + gains)
    return [e._replace(confidence=p) for e, p in zip(edits, chances.tolist(), strict=True)]


@cache
def _judge() -> Linear:
    stored = json.loads((FOLDER / WEIGHTS).read_text("utf-8"))
    usual = sum(weight * stored["usual"][name] for name, weight in stored["weights"].items())
    return Linear({**stored["weights"], "bias": -usual})


def features(substitutions: Sequence[Substitution], lang: str) -> Columns:
    model, rows = language_model(lang), []
    for before, old, new, after in substitutions:
        texts = before + old + after, before + new + after
        was, now, old_vector, new_vector = encoder(lang)([*texts, old, new])
        (chance, alone), (new_chance, new_alone) = (
            model.score(tokenize(text, language(lang)).words) for text in texts
        )
        found = {
            "drift": math.log(1.005 - float(was @ now)),
            "distance": math.log(1.005 - float(old_vector @ new_vector)),
            "share": math.log((1 + len(old.split())) / (1 + len(texts[0].split()))),
            "sense": float((new_vector - old_vector) @ was),
            "fit": np.clip((new_chance - new_alone) - (chance - alone), -15, 4),
            "commonness": np.clip(new_alone - alone, -8, 0),
        }
        rows.append(found)
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}
