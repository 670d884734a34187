"""The pipeline that users hold: load it once, then align."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, TypeVar

from aligncombo.alignment import store
from aligncombo.alignment.model import Model, Notes, batches
from aligncombo.alignment.plan import DEFAULT_PRESET, AlignerChoice, build, plan
from aligncombo.alignment.spool import Annotated, Spool
from aligncombo.core.errors import AligncomboError, unknown, warn
from aligncombo.core.records import Record, Text, as_records
from aligncombo.core.results import Result
from aligncombo.formats.files import PathLike
from aligncombo.language.annotator import Annotator
from aligncombo.plugin.base import Component
from aligncombo.plugin.building import blame, learns_from_text
from aligncombo.plugin.registry import Extra

T = TypeVar("T")
Pairs = Iterable[Record | tuple[Text, Text]]
OnError = Literal["fail", "skip"]
_SHOWN_WARNINGS = 5


class Pipeline:
    """Aligners and the validator of their union. `load` and `train` make one."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def __repr__(self) -> str:
        return f"<Pipeline {self.signature}>"

    @property
    def name(self) -> str:
        """The preset or folder; without a validator, the aligners."""
        return self._model.name if self._model.validator else "+".join(self.aligners)

    @property
    def lang(self) -> str:
        return self._model.lang

    @property
    def aligners(self) -> tuple[str, ...]:
        return tuple(aligner.name for aligner in self._model.aligners)

    @property
    def training(self) -> Mapping[str, Any]:
        """What `train` recorded: the data's checksums and the cross-validated scores."""
        return self._model.training

    @property
    def signature(self) -> str:
        """The settings that a score depends on."""
        model = self._model
        parts = [f"model:{model.name}", f"lang:{model.lang}", f"aligners:{'+'.join(self.aligners)}"]
        for aligner in model.aligners:
            changed = [
                kv for kv in aligner.options.items() if kv not in type(aligner).options.items()
            ]
            parts += [f"{aligner.name}.{name}:{value}" for name, value in changed]
        parts.append(f"threshold:{model.threshold:g}" if model.validator else "validate:no")
        return "|".join(parts)

    def align(self, source: Text, target: Text) -> Result:
        """Align two sentences, each a string or a list of tokens."""
        (result,) = self.align_all([(source, target)])
        return result

    def align_all(
        self, pairs: Pairs, jobs: int = 1, *, tokenized: bool = False, on_error: OnError = "fail"
    ) -> Iterator[Result]:
        """A result for each pair, lazily and in order.

        `tokenized` splits strings on spaces only. With `on_error="skip"`, a bad row or a sentence
        past the limit gives an empty result and a warning.
        """
        skip, work = _skips(on_error), batches(as_records(pairs))
        if jobs < 1:
            raise AligncomboError(f"--jobs must be at least 1, not {jobs}")
        if jobs == 1:
            return reporting(self._model.run(batch, tokenized, skip) for batch in work)
        from aligncombo.alignment.workers import run_in_workers

        return reporting(run_in_workers(self._model, work, jobs, tokenized, skip))

    def adapt(self, pairs: Pairs, *, tokenized: bool = False, on_error: OnError = "fail") -> None:
        """Let the unsupervised aligners learn from these pairs, whatever their languages."""
        learners = [a for a in self._model.aligners if learns_from_text(a)]
        if not learners:
            raise AligncomboError(
                f"--adapt has no effect: none of {', '.join(self.aligners)} learns without gold; "
                "`em` does, as in --preset fast"
            )
        if isinstance(pairs, Spool):
            fit_on_text(self._model, learners, pairs, tokenized, _skips(on_error))
        else:
            with Spool(as_records(pairs)) as spool:
                fit_on_text(self._model, learners, spool, tokenized, _skips(on_error))

    def save(self, folder: PathLike) -> None:
        """Write a model folder, which `load` and `--model` read."""
        store.save(self._model, folder)


def fit_on_text(
    model: Model, parts: Sequence[Component], text: Iterable[Record], tokenized: bool, skip: bool
) -> None:
    for part in parts:
        with blame(part, "to learn"):
            part.fit(Annotated(text, Annotator(model.lang, part.layers), tokenized, skip))
        model.fitted.add(part.name)


def _skips(on_error: str) -> bool:
    if on_error not in ("fail", "skip"):
        raise unknown("value of on_error:", on_error, ("fail", "skip"))
    return on_error == "skip"


def reporting(outcomes: Iterable[tuple[list[T], Notes]]) -> Iterator[T]:
    """The results, with the first few warnings of each kind and then a count."""
    counts: Counter[str] = Counter()
    for results, notes in outcomes:
        for kind, message in notes:
            counts[kind] += 1
            if counts[kind] <= _SHOWN_WARNINGS:
                warn(message)
        yield from results
    for kind, count in counts.items():
        if count > _SHOWN_WARNINGS or kind == "skipped":
            warn(f"{count:,} {'pair' if count == 1 else 'pairs'} {kind} in all")


def load(
    model: PathLike | None = None,
    lang: str | None = None,
    *,
    aligners: Sequence[AlignerChoice] | None = None,
    validate: bool = True,
    threshold: float | None = None,
    options: Mapping[str, Any] | None = None,
    plugins: Iterable[Extra] = (),
) -> Pipeline:
    """Load a preset, by name, or a model folder.

    `lang` defaults to the folder's language, or to English. `aligners` are names or objects; to
    choose others than the model's, pass `validate=False`. `options` are like
    `{"edit.shifts": False}`. `plugins` are files, classes or objects that are not installed.
    """
    if model is None and (validate or aligners is None):
        model = DEFAULT_PRESET
    made = plan(model, lang, aligners, None if validate else (), plugins, options, join=True)
    return Pipeline(build(made, validate, threshold))
