"""Trains the rankers on judged candidates, and measures them by ρ² (section 4.5)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aligncombo.core.arrays import Floats
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import checksum, fingerprint, warn_if_seen
from aligncombo.evaluation.folds import assign_folds
from aligncombo.formats.judgements import Judged
from aligncombo.generation.features import BASE, diversity, features, rule_matches
from aligncombo.generation.ranker import METHODS, Ranker, Rankers
from aligncombo.generation.rules import Rules
from aligncombo.generation.weights import GRID
from aligncombo.language.annotator import Annotator
from aligncombo.recognition import fitting, thesis
from aligncombo.runtime.batches import batches

_LANDMARKS = 300


def examples(gold: Sequence[Judged], lang: str) -> tuple[Floats, Floats]:
    """The features; and grammaticality, meaning and diversity."""
    annotator, x, distances = Annotator(lang, thesis.LAYERS), [], []
    rules = Rules.load(None, lang)
    for batch in batches(judged.record for judged in gold):
        for pair in annotator.annotate(batch)[0]:
            x.append(features(pair, rule_matches(pair.source, rules, lang), lang))
            distances.append(diversity(pair))
    marks = [(judged.grammaticality, judged.meaning) for judged in gold]
    return np.array(x), np.column_stack([marks, distances])


def train_rankers(
    gold: Sequence[Judged],
    lang: str,
    methods: Sequence[str] = METHODS,
    folds: int = 5,
    seed: int = 0,
) -> Rankers:
    """Their `training` holds ρ² on held-out sources, for each of the weights of `GRID`."""
    records = [judged.record for judged in gold]
    assigned = assign_folds(records, folds, seed)
    if not assigned.any():
        raise AligncomboError("training needs the candidates of at least two sources")
    x, y = examples(gold, lang)
    found = {}
    for method in methods:
        predicted = np.zeros_like(y)
        for held in (assigned == fold for fold in np.unique(assigned)):
            predicted[held] = fit(method, x[~held], y[~held], seed).predict(x[held])
        found[method] = rho_squared(predicted, y)
    training = {
        "gold": checksum(records),
        "folds": len(set(assigned)),
        "seed": seed,
        "rho_squared": found,
    }
    seen = frozenset(fingerprint(record.source, record.target) for record in records)
    return Rankers(lang, {method: fit(method, x, y, seed) for method in methods}, seen, training)


def measure_rankers(
    rankers: Rankers, methods: Sequence[str], gold: Sequence[Judged], lang: str
) -> dict[str, list[float]]:
    warn_if_seen([judged.record for judged in gold], rankers.seen)
    x, y = examples(gold, lang)
    return {method: rho_squared(rankers.items[method].predict(x), y) for method in methods}


def fit(method: str, x: Floats, y: Floats, seed: int) -> Ranker:
    """One model for each quality, so that any weights can be asked for later."""
    from sklearn.svm import LinearSVR

    x = x[:, :BASE] if method == "svr-base" else x
    blank = Ranker(x.mean(0), x.std(0) + 1e-6, x[:0], np.zeros(0))
    z = blank.basis(x)
    if method == "me-rec":
        above = (y >= y.mean(0)).astype(int)
        columns = [fitting.maxent(z, marks, 2)[:, 1] for marks in above.T]
        return replace(blank, weights=np.column_stack(columns))
    # A fixed sample stands in for the support vectors, so that time grows only as the gold does.
    rows = np.random.default_rng(seed).permutation(len(z))[:_LANDMARKS]
    blank = replace(blank, landmarks=z[rows].round(2))
    scale = np.append(np.full(z.shape[1], 0.2), np.ones(len(rows)))
    basis, columns = blank.basis(x) * scale, []
    for marks in y.T:
        svr = LinearSVR(epsilon=0.02, C=0.05, loss="squared_epsilon_insensitive", dual=False)
        svr.fit(basis, marks - marks.mean())
        columns.append(np.append(svr.coef_ * scale, svr.intercept_ + marks.mean()))
    return replace(blank, weights=np.column_stack(columns))


def rho_squared(predicted: Floats, wanted: Floats) -> list[float]:
    """In percent, for each of the weights of `GRID`."""
    a, b = ((values - values.mean(0)) @ np.array(GRID).T for values in (predicted, wanted))
    spread = ((a * a).sum(0) * (b * b).sum(0)).clip(1e-12)
    found: list[float] = (100 * (a * b).sum(0) ** 2 / spread).round(2).tolist()
    return found
