"""The pipeline that users hold: load it once, then align."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

from aligncombo.alignment import store
from aligncombo.alignment.adapting import adapt
from aligncombo.alignment.model import Model
from aligncombo.alignment.plan import AlignerChoice, build, load_model, plan
from aligncombo.alignment.spool import Spool
from aligncombo.alignment.workers import Run, run_batches
from aligncombo.core.batches import OnError, batches, skips
from aligncombo.core.records import Record, Text, as_records
from aligncombo.core.results import Result
from aligncombo.plugin.registry import Extra
from aligncombo.storage.files import PathLike

Pairs = Iterable[Record | tuple[Text, Text]]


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
        scratch = tempfile.TemporaryDirectory(prefix="aligncombo-") if jobs > 1 else None
        if scratch:
            self.save(scratch.name)
        rebuild = partial(_rebuilt, scratch and scratch.name, self._model.extras)
        work = batches(as_records(pairs))
        return _holding(
            scratch, run_batches(self._model.run, rebuild, work, jobs, tokenized, skips(on_error))
        )

    def adapt(self, pairs: Pairs, *, tokenized: bool = False, on_error: OnError = "fail") -> None:
        """Let the unsupervised aligners learn from these pairs, whatever their languages."""
        with Spool(as_records(pairs)) as spool:
            adapt(self._model, spool, tokenized, skips(on_error))

    def save(self, folder: PathLike) -> None:
        """Write a model folder, which `load` and `--model` read."""
        store.save(self._model, folder)


def _rebuilt(folder: Any, extras: Sequence[Extra]) -> Run[Result]:
    return build(plan(folder, None, plugins=extras), validate=True).run


def _holding(scratch: Any, results: Iterator[Result]) -> Iterator[Result]:
    """The workers read the model from a temporary folder, which must last as long as they do."""
    with scratch or nullcontext():
        yield from results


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
    return Pipeline(load_model(model, lang, aligners, validate, threshold, options, plugins))
