"""The pipeline that users hold: load it once, then align."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from aligncombo.alignment import pickling, store
from aligncombo.alignment.adapting import adapt
from aligncombo.alignment.external import External
from aligncombo.alignment.glossary import GlossarySource
from aligncombo.alignment.model import Model
from aligncombo.alignment.plan import AlignerChoice, load_model
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record, Text
from aligncombo.core.results import RESULT_KEYS, Result
from aligncombo.evaluation.gold import Gold, gold_records
from aligncombo.formats.frames import frame_texts, with_results
from aligncombo.formats.objects import as_records
from aligncombo.language.sides import Sides
from aligncombo.plugin.registry import Extra
from aligncombo.runtime.batches import Notes, OnError, skips
from aligncombo.runtime.workers import Workers
from aligncombo.storage.files import PathLike
from aligncombo.storage.spool import Spool

Pairs = Iterable[Record | tuple[Text, Text] | Mapping[str, Any]]


class Pipeline:
    """Aligners and the validator of their union. `load` and `train` make one. It pickles."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._is_shared = False
        """Whether other unpickled copies hold the same model."""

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
    def target_lang(self) -> str | None:
        """The target's language, where it is not `lang`."""
        return self._model.target_lang

    @property
    def _sides(self) -> Sides:
        return Sides(self.lang, self.target_lang)

    @property
    def aligners(self) -> tuple[str, ...]:
        return tuple(aligner.name for aligner in self._model.members)

    @property
    def trust(self) -> dict[str, float]:
        """How far each aligner is trusted that the validator was not trained on, from 0 to 1."""
        return {aligner.name: trust.value for aligner, trust in self._model.newcomers}

    @property
    def training(self) -> Mapping[str, Any]:
        """What `train` recorded: the data's checksums and the cross-validated scores."""
        return self._model.training

    @property
    def signature(self) -> str:
        """The settings that a score depends on."""
        model = self._model
        parts = [f"model:{model.name}", f"lang:{model.lang}"]
        if model.target_lang:
            parts.append(f"target_lang:{model.target_lang}")
        parts.append(f"aligners:{'+'.join(self.aligners)}")
        for aligner in model.members:
            changed = [
                kv for kv in aligner.options.items() if kv not in type(aligner).options.items()
            ]
            parts += [f"{aligner.name}.{name}:{value}" for name, value in changed]
        if model.glossary:
            parts.append(f"glossary:{model.glossary.checksum}")
        parts += [f"trust.{name}:{value:g}" for name, value in self.trust.items()]
        parts.append(f"threshold:{model.threshold:g}" if model.validator else "validate:no")
        return "|".join(parts)

    def align(self, source: Text, target: Text, *, edits: bool = False) -> Result:
        """Align two sentences, each a string or a list of tokens."""
        (result,) = self.align_all([(source, target)], edits=edits)
        return result

    def align_all(
        self,
        pairs: Pairs,
        jobs: int = 1,
        *,
        tokenized: bool = False,
        on_error: OnError = "fail",
        scheduler: str | None = None,
        edits: bool = False,
    ) -> Iterator[Result]:
        """A result for each pair, lazily and in order.

        A pair is (source, target), or a dict with those keys, whose others reach `result.row`.
        `tokenized` splits strings on spaces only. With `on_error="skip"`, a bad row or a sentence
        past the limit gives an empty result and a warning. The work is shared among `jobs`
        processes, or done on the cluster of a Dask `scheduler`. With `edits`, each result also
        lists what was inserted, deleted, replaced and moved.
        """
        if edits and self.target_lang:
            raise AligncomboError(
                f"edits are found within one language, not between {self.lang} and "
                f"{self.target_lang}; leave out --edits"
            )
        run = partial(self._run, skip=skips(on_error), edits=edits)
        return Workers(jobs, scheduler).run(run, as_records(pairs, tokenized))

    def align_frame(
        self, frame: Any, source: Any = "source", target: Any = "target", **how: Any
    ) -> Any:
        """A pandas or polars frame's rows and index, with the keys of `align`'s records added.

        `source` and `target` name the sentences' columns. Other keywords are those of `align_all`.
        """
        pairs = zip(frame_texts(frame, source), frame_texts(frame, target), strict=True)
        keys = [*RESULT_KEYS, *(["edits"] if how.get("edits") else [])]
        return with_results(frame, self.align_all(pairs, **how), keys)

    def adapt(self, pairs: Pairs, *, tokenized: bool = False, on_error: OnError = "fail") -> None:
        """Let the unsupervised aligners learn from these pairs, whatever their languages."""
        if self._is_shared:
            self._model, self._is_shared = pickling.unpack(self._packed), False
        vars(self).pop("_packed", None)
        with Spool(as_records(pairs, tokenized)) as spool:
            adapt(self._model, spool, skips(on_error))

    def save(self, folder: PathLike) -> None:
        """Write a model folder, which `load` and `--model` read."""
        store.save(self._model, folder)

    def _run(
        self, records: list[Record], skip: bool, edits: bool = False
    ) -> tuple[list[Result], Notes]:
        return self._model.run(records, skip, edits)

    @cached_property
    def _packed(self) -> pickling.Packed:
        return pickling.pack(self._model)

    def __getstate__(self) -> pickling.Packed:
        return self._packed

    def __setstate__(self, packed: pickling.Packed) -> None:
        self._model, self._packed, self._is_shared = pickling.shared(packed), packed, True


def load(
    model: PathLike | None = None,
    lang: str | None = None,
    *,
    aligners: Sequence[AlignerChoice] | None = None,
    validate: bool = True,
    threshold: float | None = None,
    options: Mapping[str, Any] | None = None,
    plugins: Iterable[Extra] = (),
    glossary: GlossarySource | None = None,
    trust: Mapping[str, float] | None = None,
    external: Mapping[str, Gold] | None = None,
) -> Pipeline:
    """Load a preset, by name, or a model folder.

    `lang` defaults to the folder's language, or to English; for translations it is like `"en,fr"`.
    `aligners` are names or objects; to leave out any of the model's, pass `validate=False`.
    `options` are like `{"edit.shifts": False}`. `plugins` are files, classes or objects that are
    not installed. `glossary` is a file, a dict or a list of (term, term). `external` names other
    programs' links, each a file or a list of (source, target, links). None of these needs training;
    `trust`, like `{"rhyme": 0.2}`, overrides how often one is taken to be right.
    """
    stored = [External(name, gold_records(links)) for name, links in (external or {}).items()]
    extras = [*plugins, *stored]
    return Pipeline(
        load_model(model, lang, aligners, validate, threshold, options, extras, glossary, trust)
    )
