"""The recogniser that users hold: load it once, then ask."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from aligncombo.alignment.choosing import Chosen
from aligncombo.alignment.glossary import GlossarySource
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.core.arrays import Floats
from aligncombo.core.errors import AligncomboError
from aligncombo.core.labels import labels_of
from aligncombo.core.records import Record, Text, fingerprint, warn_if_seen
from aligncombo.core.rows import Row
from aligncombo.evaluation.gold import Gold
from aligncombo.evaluation.labelled import Accuracy, accuracy, labelled_records
from aligncombo.formats.frames import frame_texts, with_results
from aligncombo.formats.objects import as_records
from aligncombo.language.languages import DEFAULT, language, served
from aligncombo.plugin.registry import Extra
from aligncombo.recognition.classifier import TASKS, Classifiers
from aligncombo.recognition.methods import (
    ENCODERS,
    Measured,
    Measurer,
    aligning_with,
    measurer,
    method_of,
)
from aligncombo.runtime.batches import Notes, OnError, skips
from aligncombo.runtime.workers import Workers
from aligncombo.storage.files import PathLike
from aligncombo.storage.models import SHIPPED, task_of

_KEYS = "label", "probability", "unaligned", "changes"
_OF_SUPPORT = "unsupported", "unsupported_text"


@dataclass(frozen=True)
class Verdict:
    """`probability` is that the relation holds. Only `best` and `large` give the reasons.

    `unaligned` has the `source` and the `target` words that were left without a partner.
    `changes` names what seems to have changed, such as number, name, negation or order.
    For entailment, `unsupported` has the characters of the target that the source does not support,
    and `unsupported_text` their words.
    """

    id: str
    label: str
    probability: float
    unaligned: dict[str, tuple[str, ...]] | None = None
    changes: tuple[str, ...] | None = None
    unsupported: tuple[tuple[int, int], ...] | None = None
    unsupported_text: tuple[str, ...] | None = None
    row: Row = field(default_factory=Row, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The record that `aligncombo recognize` writes as one line of JSON."""
        keys = "id", *_KEYS, *(() if self.unsupported is None else _OF_SUPPORT)
        return {key: getattr(self, key) for key in keys}


_measurer = lru_cache(maxsize=2)(measurer)
"""joblib and Dask unpickle a recogniser for each task, and should load its encoder only once."""


class Recognizer:
    """Says whether pairs hold. `load_recognizer` and `train_recognizer` make one."""

    task: str
    lang: str
    method: str
    labels: tuple[str, ...]
    """The first is the one that holds."""

    def __init__(
        self,
        model: Classifiers,
        name: str,
        encoder: str | None,
        threshold: float | None = None,
        aligner: Pipeline | None = None,
    ) -> None:
        (((self.method, classes), self._classifier),) = model.items.items()
        self.task, self.lang, self.labels = model.task, model.lang, labels_of(model.task, classes)
        self._model, self._name, self._encoder, self._threshold = model, name, encoder, threshold
        self._aligner = aligner

    def __repr__(self) -> str:
        return f"<Recognizer {self.signature}>"

    @property
    def signature(self) -> str:
        """The settings that a score depends on."""
        parts = {"task": self.task, "classes": len(self.labels), "method": self.method}
        parts |= {"model": self._name, "lang": self.lang, "threshold": self._threshold}
        parts |= {"aligner": self._aligner and f"({self._aligner.signature})"}
        return "|".join(f"{name}:{value}" for name, value in parts.items() if value is not None)

    @property
    def training(self) -> Mapping[str, Any]:
        """What training recorded: the data's checksum, the accuracy, the curve, the features."""
        return {**self._classifier.training, "features": self._classifier.features}

    def recognize(self, source: Text, target: Text) -> Verdict:
        """For entailment, `source` is the text and `target` the hypothesis."""
        (verdict,) = self.recognize_all([(source, target)])
        return verdict

    def recognize_all(
        self,
        pairs: Iterable[Record | tuple[Text, Text] | Mapping[str, Any]],
        jobs: int = 1,
        *,
        tokenized: bool = False,
        on_error: OnError = "fail",
        scheduler: str | None = None,
    ) -> Iterator[Verdict]:
        """A verdict for each pair, lazily and in order. A pair with an empty side does not hold.

        The arguments are those of `Pipeline.align_all`.
        """
        run = partial(self._run, skip=skips(on_error))
        return Workers(jobs, scheduler).run(run, as_records(pairs, tokenized))

    def recognize_frame(
        self, frame: Any, source: Any = "source", target: Any = "target", **how: Any
    ) -> Any:
        """A pandas or polars frame's rows and index, with each verdict's keys added.

        `source` and `target` name the sentences' columns. Other keywords are `recognize_all`'s.
        """
        pairs = zip(frame_texts(frame, source), frame_texts(frame, target), strict=True)
        has_support = self.task == "entailment" and self.method in ENCODERS
        keys = _KEYS + _OF_SUPPORT if has_support else _KEYS
        return with_results(frame, self.recognize_all(pairs, **how), keys)

    def evaluate(
        self, gold: Gold, jobs: int = 1, *, tokenized: bool = False, scheduler: str | None = None
    ) -> Accuracy:
        """Score on files, or on a list of (source, target, label)."""
        records = labelled_records(gold, self.task, len(self.labels), tokenized)
        known = self._classifier.seen | self._measure.seen
        warn_if_seen(records, known)
        seen = sum(fingerprint(r.source, r.target) in known for r in records)
        answers = [v.label for v in self.recognize_all(records, jobs, scheduler=scheduler)]
        signature = f"{self.signature}|version:{version('aligncombo')}"
        labels = [r.label for r in records]
        return accuracy(self.method, signature, labels, answers, self.task, seen)

    def save(self, folder: PathLike) -> None:
        """Write a model folder, which `load_recognizer` and `--model` read. It holds no aligner."""
        self._model.save(folder)

    @cached_property
    def _measure(self) -> Measurer:
        measure = _measurer(self.method, self.task, self.lang, self._encoder)
        return aligning_with(measure, self._aligner._model) if self._aligner else measure

    def __reduce__(self) -> tuple[Any, ...]:
        return Recognizer, (self._model, self._name, self._encoder, self._threshold, self._aligner)

    def _run(self, batch: list[Record], skip: bool) -> tuple[list[Verdict], Notes]:
        measured, notes = self._measure(batch, skip)
        rows = (record.as_row() for record in batch)
        return list(map(self._verdict, measured, rows)), notes

    def _verdict(self, pair: Measured, row: Row) -> Verdict:
        chances = np.eye(len(self.labels))[1]
        if pair.features is not None:
            chances = self._classifier.probabilities(pair.features)
        ruling = pair.ruling
        if pair.identical and pair.features is not None:
            chances = _settled(chances, 1.0)
        elif ruling and ruling.probability is not None:
            chances = _settled(chances, ruling.probability)
        best = int(chances.argmax())
        if self._threshold is not None and pair.features is not None:
            best = 0 if chances[0] >= self._threshold else 1 + int(chances[1:].argmax())
        probability, changes = round(float(chances[0]), 4), ruling.changes if ruling else None
        verdict = Verdict(pair.id, self.labels[best], probability, pair.unaligned, changes, row=row)
        if (found := pair.unsupported) is None:
            return verdict
        return replace(verdict, unsupported=tuple(found), unsupported_text=tuple(found.values()))


def _settled(chances: Floats, probability: float) -> Floats:
    """With that probability that the pair holds, unless the classifier already agrees."""
    if (chances[0] > 0.5) == (probability > 0.5):
        return chances
    others = chances[1:] + np.finfo(float).tiny
    return np.append(probability, others / others.sum() * (1 - probability))


def shipped_folder(task: str, method: str | None, lang: str) -> Path:
    """`large` is kept apart, so that it and the other methods can each be rebuilt alone."""
    return SHIPPED / (f"{task}-large" if method == "large" else task) / lang


def load_recognizer(
    task: str | None = None,
    method: str | None = None,
    lang: str | None = None,
    *,
    classes: int | None = None,
    model: PathLike | Pipeline | None = None,
    threshold: float | None = None,
    encoder: str | None = None,
    plugins: Sequence[Extra] = (),
    glossary: GlossarySource | None = None,
    trust: Mapping[str, float] | None = None,
) -> Recognizer:
    """Load a shipped recogniser, or the one in the folder `model`.

    The defaults are the folder's; or else paraphrase, `best`, English and two classes. With a
    `threshold`, a pair holds from that probability up. `encoder` is a local folder with the
    entailment encoder's files. `plugins`, `glossary` and `trust` go to its aligner, as in `load`.
    So does a `model` that is a pipeline, or a pipeline's folder.
    """
    aligning = Chosen(None, plugins, glossary, trust)
    if isinstance(model, Pipeline) or (model and task_of(Path(model)) == "alignment"):
        aligning, model = Chosen(model, plugins, glossary, trust), None
        lang = aligning.load(lang and language(lang).code).lang
    labels_of(task or "entailment", classes or 2)
    if not 0 <= (threshold or 0) <= 1:
        raise AligncomboError("--threshold takes a number from 0 to 1")
    code, method = lang and language(lang).code, method and method_of(method)
    folder = Path(model) if model else shipped_folder(task or TASKS[0], method, code or DEFAULT)
    if not model and lang:
        served(
            "recognition", lang, [path.name for path in folder.parent.iterdir() if path.is_dir()]
        )
    stored = Classifiers.read(folder, [task] if task else TASKS)
    labels_of(stored.task, classes or 2)
    fitting = [k for k in stored.items if method in (None, k[0]) and classes in (None, k[1])]
    if not fitting or code not in (None, stored.lang):
        held = ", ".join(f"{name} with {count} classes" for name, count in stored.items)
        raise AligncomboError(
            f"{folder} holds {held}, for {stored.lang!r}; leave out --method, --classes and --lang"
        )
    chosen = replace(stored, items={fitting[0]: stored.items[fitting[0]]})
    if aligning and fitting[0][0] not in ENCODERS:
        raise AligncomboError(
            f"the method {fitting[0][0]} aligns nothing, so an aligner's model, a plugin or a "
            "glossary has no effect on it; use --method best"
        )
    aligner = aligning.load(stored.lang) if aligning else None
    return Recognizer(chosen, str(model or "shipped"), encoder, threshold, aligner)
