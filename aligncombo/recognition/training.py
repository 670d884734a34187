"""Trains a recogniser on labelled pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats, Ints, Mask
from aligncombo.core.errors import AligncomboError, unknown, warn
from aligncombo.core.labels import labels_of
from aligncombo.core.records import Record, checksum, fingerprint
from aligncombo.evaluation.gold import Gold
from aligncombo.evaluation.labelled import labelled_records
from aligncombo.language.languages import language
from aligncombo.language.telling import language_of_pairs
from aligncombo.learning.folds import assign_folds, out_of_fold, random_folds, splits
from aligncombo.learning.softmax import Softmax
from aligncombo.recognition import fitting, selection
from aligncombo.recognition.classifier import Classifier, Classifiers
from aligncombo.recognition.fitting import Fit
from aligncombo.recognition.methods import Measurer, measurer, method_of
from aligncombo.recognition.recognizer import Recognizer
from aligncombo.runtime.batches import batches, reporting

Direction = Literal["forward", "backward"]
_FITS: dict[str, Fit] = {
    "base1": fitting.always_holds,
    "base2": fitting.best_thresholds,
    "best": partial(fitting.maxent, penalty=2.0),
    "large": partial(fitting.maxent, penalty=2.0),
}


@dataclass(frozen=True)
class Examples:
    records: list[Record]
    names: Sequence[str]
    x: Floats

    @classmethod
    def of(cls, records: Sequence[Record], measure: Measurer) -> "Examples":
        fresh = [r for r in records if fingerprint(r.source, r.target) not in measure.seen]
        if known := len(records) - len(fresh):
            warn(f"{known:,} pairs that the encoder was itself trained on are left out")
        found = reporting(measure(batch, False) for batch in batches(fresh))
        rows = [
            (r, m.features) for r, m in zip(fresh, found, strict=True) if m.features is not None
        ]
        if len(rows) < 2:
            raise AligncomboError("training needs at least two new pairs that have no empty side")
        x = np.array([list(features.values()) for _, features in rows], float)
        return cls([record for record, _ in rows], list(rows[0][1]), x)

    def classes(self, labels: Sequence[str]) -> Ints:
        return np.array([labels.index(str(record.label)) for record in self.records])


class _Split(NamedTuple):
    x: Floats
    y: Ints
    held_x: Floats
    held_y: Ints


def train_recognizer(
    gold: Gold,
    task: str = "paraphrase",
    method: str = "best",
    lang: str | None = None,
    *,
    classes: int | None = None,
    select: Direction | None = None,
    beam: int = 1,
    dev: Gold | None = None,
    folds: int = 5,
    seed: int = 0,
    tokenized: bool = False,
    encoder: str | None = None,
) -> Recognizer:
    """Train on files, or on a list of (source, target, label).

    `classes` defaults to as many as the gold has. `select` searches for the features with the best
    cross-validated accuracy, keeping `beam` subsets a step. The result's `training` holds the
    accuracy and a learning curve, measured on `dev` or else across the folds.
    """
    labels_of(task, classes or 2)
    method = method_of(method)
    if select not in (None, "forward", "backward"):
        raise unknown("direction", select, ("forward", "backward"))
    if (select and method.startswith("base")) or (beam != 1 and not select):
        raise AligncomboError("--select has no effect on a baseline, nor --beam without --select")
    if folds < 2 or seed < 0 or beam < 1:
        raise AligncomboError("--folds must be at least 2, --seed at least 0, --beam at least 1")
    records = labelled_records(gold, task, classes, tokenized)
    lang = language(language_of_pairs(records, lang)[0]).code
    classes = classes or 2 + any(r.label in ("neutral", "contradiction") for r in records)
    held = None if dev is None else labelled_records(dev, task, classes, tokenized)
    measure = measurer(method, task, lang, encoder)
    examples = Examples.of(records, measure)
    tested = None if held is None else Examples.of(held, measure)
    labels = labels_of(task, classes)
    classifier = fit(examples, method, labels, tested, select, beam, folds, seed)
    return Recognizer(Classifiers(task, lang, {(method, classes): classifier}), "trained", encoder)


def fit(
    examples: Examples,
    method: str,
    labels: Sequence[str],
    dev: Examples | None = None,
    select: Direction | None = None,
    beam: int = 1,
    folds: int = 5,
    seed: int = 0,
) -> Classifier:
    y, classes, fitter = examples.classes(labels), len(labels), _FITS.get(method, fitting.maxent)
    assigned = assign_folds(examples.records, folds, seed)
    if not assigned.any():
        # As where the wrong pairs were made by shifting the right ones by a row.
        warn("shared sentences link all the pairs, so the cross-validated accuracy may be too high")
        assigned = random_folds(len(y), folds, seed)

    def merit(subset: selection.Subset) -> float:
        x = examples.x[:, sorted(subset)]

        def answers(train: Mask, held: Mask) -> Ints:
            return fitter(x[train], y[train], classes).answers(x[held])

        return float((out_of_fold(assigned, answers) == y).mean())

    columns = list(range(len(examples.names)))
    if select:
        columns = selection.select(len(columns), merit, select == "forward", beam)
    x = examples.x[:, columns]
    if dev:
        trials = [_Split(x, y, dev.x[:, columns], dev.classes(labels))]
    else:
        trials = [_Split(x[train], y[train], x[held], y[held]) for train, held in splits(assigned)]
    curve = _learning_curve(fitter, trials, classes, seed)
    model = fitter(x, y, classes)
    used = model.slopes.any(1) if method == "base2" else np.ones(len(columns), bool)
    training = {
        "gold": checksum(examples.records),
        "dev": dev and checksum(dev.records),
        "folds": None if dev else len(trials),
        "seed": seed,
        "selection": select and {"direction": select, "beam": beam},
        "accuracy": round(100 - curve["held_out_error"][-1], 2),
        "curve": curve,
    }
    return Classifier(
        [examples.names[k] for k in np.array(columns, int)[used]],
        Softmax(model.slopes[used], model.bias),
        frozenset(fingerprint(record.source, record.target) for record in examples.records),
        training,
    )


def _learning_curve(
    fitter: Fit, trials: Sequence[_Split], classes: int, seed: int
) -> dict[str, list[float]]:
    """For each tenth of the pairs: their number, and the error on them and on those held out."""
    curve: dict[str, list[float]] = {"pairs": [], "train_error": [], "held_out_error": []}
    for tenths in range(1, 11):
        wrong, held_wrong = [], []
        for x, y, held_x, held_y in trials:
            size = max(1, round(tenths / 10 * len(y)))
            rows = np.random.default_rng(seed).permutation(len(y))[:size]
            model = fitter(x[rows], y[rows], classes)
            wrong.append(model.answers(x[rows]) != y[rows])
            held_wrong.append(model.answers(held_x) != held_y)
        curve["pairs"].append(len(wrong[0]))
        for name, own in (("train_error", wrong), ("held_out_error", held_wrong)):
            curve[name].append(round(100 * float(np.concatenate(own).mean()), 2))
    return curve
