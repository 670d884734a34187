"""Trains the rankers on judged candidates, and measures them by ρ² (section 4.5)."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from aligncombo.core.arrays import Floats, Mask
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import checksum, fingerprint, warn_if_seen
from aligncombo.evaluation.given import paths_or_items
from aligncombo.evaluation.gold import Gold
from aligncombo.formats.judgements import Judged, read_judgements
from aligncombo.formats.sheet_writing import SheetRow, write_sheet
from aligncombo.generation.features import BASE, diversity, features
from aligncombo.generation.ranker import METHODS, Ranker, Rankers, load_rankers, method_of, served
from aligncombo.generation.rules import shipped_rules
from aligncombo.generation.source import Source
from aligncombo.generation.weights import GRID
from aligncombo.language.annotator import Annotator
from aligncombo.language.languages import language
from aligncombo.learning.folds import assign_folds, out_of_fold
from aligncombo.learning.linear import fit_linear
from aligncombo.recognition import thesis
from aligncombo.runtime.batches import batches
from aligncombo.storage.files import PathLike

_LANDMARKS = 300
_PENALTY = 20.0
_COLUMNS = ("source", "candidate", "grammaticality", "meaning")


def examples(gold: Sequence[Judged], lang: str) -> tuple[Floats, Floats]:
    """The features; and grammaticality, meaning and diversity."""
    annotator, x, distances = Annotator(lang, thesis.LAYERS), [], []
    for batch in batches(judged.record for judged in gold):
        for pair in annotator.annotate(batch)[0]:
            matches = list(shipped_rules(lang).matches(Source(pair.source, language(lang))))
            x.append(features(pair, matches, lang))
            distances.append(diversity(pair))
    marks = [(judged.grammaticality, judged.meaning) for judged in gold]
    return np.array(x), np.column_stack([marks, distances])


def _judged(judgements: Gold) -> list[Judged]:
    paths, given = paths_or_items(judgements)
    items = list(given)
    if paths or not items:
        return read_judgements(paths)
    if isinstance(items[0], Judged):
        return items
    rows = []
    for item in items:
        if not isinstance(item, Mapping):
            if not isinstance(item, tuple | list) or len(item) != len(_COLUMNS):
                raise AligncomboError(f"expected {', '.join(_COLUMNS)}; found {item!r:.100}")
            item = dict(zip(_COLUMNS, item, strict=True))
        rows.append(SheetRow(item))
    # Through a sheet, so that the rows are checked and averaged as a file's are.
    with tempfile.TemporaryDirectory(prefix="aligncombo-") as folder:
        path = Path(folder, "judgements.parquet")
        write_sheet(rows, path, "parquet")
        try:
            return read_judgements([path])
        except AligncomboError as error:
            raise AligncomboError(str(error).replace(str(path), "the judgements")) from None


def train_rankers(
    judgements: Gold,
    lang: str = "en",
    methods: Sequence[str] = METHODS,
    folds: int = 5,
    seed: int = 0,
) -> Rankers:
    """Train on files, a frame, dicts or tuples of source, candidate, grammaticality and meaning.

    The result has `save(folder)`, and its `training` holds ρ² on held-out sources.
    """
    methods = list(map(method_of, [methods] if isinstance(methods, str) else methods))
    lang, gold = served(lang), _judged(judgements)
    records = [judged.record for judged in gold]
    assigned = assign_folds(records, folds, seed)
    if not assigned.any():
        raise AligncomboError("training needs the candidates of at least two sources")
    x, y = examples(gold, lang)

    def held_out(method: str, train: Mask, held: Mask) -> Floats:
        return fit(method, x[train], y[train], seed).predict(x[held])

    found = {
        method: rho_squared(out_of_fold(assigned, partial(held_out, method)), y)
        for method in methods
    }
    training = {
        "gold": checksum(records),
        "folds": len(set(assigned)),
        "seed": seed,
        "rho_squared": found,
    }
    seen = frozenset(fingerprint(record.source, record.target) for record in records)
    return Rankers(lang, {method: fit(method, x, y, seed) for method in methods}, seen, training)


def evaluate_rankers(
    judgements: Gold,
    model: PathLike | None = None,
    lang: str | None = None,
    methods: Sequence[str] | None = None,
) -> dict[str, list[float]]:
    """Each method's ρ² in percent, for each setting of the weights; by default the shipped ones."""
    rankers, lang = load_rankers(model, lang)
    names = [methods] if isinstance(methods, str) else methods or rankers.items
    methods = [method_of(name, rankers.items) for name in names]
    gold = _judged(judgements)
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
        named = {str(k): column for k, column in enumerate(z.T)}
        models = [fit_linear(named, above, penalty=_PENALTY) for above in (y >= y.mean(0)).T]
        weights = [[model.weights[name] for model in models] for name in (*named, "bias")]
        return replace(blank, weights=np.array(weights))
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
