"""The features of a candidate: 15 for SVR-BASE, and the recogniser's 136 (section 4.5)."""

from difflib import SequenceMatcher

import numpy as np
from rapidfuzz.distance import Levenshtein

from aligncombo.core.arrays import Floats
from aligncombo.core.sentences import Pair
from aligncombo.generation.rules import Match
from aligncombo.lexicon.lexicons import lexicon
from aligncombo.lexicon.ngrams import language_model
from aligncombo.recognition import thesis

BASE = 15


def features(pair: Pair, matches: list[Match], lang: str) -> Floats:
    model = language_model(lang)
    source, candidate = (model.score(s.words)[0] / (len(s) + 1) for s in (pair.source, pair.target))
    scores = _rule_scores(pair, matches, lang)
    summaries = (summary(scores, axis=0) for summary in (np.max, np.min, np.mean))
    fluency = source, candidate, candidate - source
    return np.concatenate([fluency, *summaries, thesis.features(pair, lang)])


def diversity(pair: Pair) -> float:
    return float(Levenshtein.normalized_distance(pair.source.words, pair.target.words))


def _rule_scores(pair: Pair, matches: list[Match], lang: str) -> Floats:
    """A candidate may come from anywhere, so its rules are found from the stretches that differ.

    Each has the score of the best rule that gives it, both pivot probabilities, and their mean.
    """
    a, b = pair.source.words, pair.target.words
    changes = [
        op[1:] for op in SequenceMatcher(None, a, b, False).get_opcodes() if op[0] != "equal"
    ]
    if not changes:
        return np.ones((1, 4))
    own = [
        max(
            (
                match.rule.score
                for match in matches
                if match.span.start < s1 and s0 < match.span.end
                if t0 < t1 and set(b[t0:t1]) <= set(match.rule.target.lower().split())
            ),
            default=0.0,
        )
        for s0, s1, t0, t1 in changes
    ]
    phrases = [(" ".join(a[s0:s1]), " ".join(b[t0:t1])) for s0, s1, t0, t1 in changes]
    pivot = 1 + np.log10(lexicon("paraphrases", lang).scores(phrases).clip(1e-4)) / 4
    scores = np.column_stack([own, pivot])
    return np.column_stack([scores, scores.mean(1)])
