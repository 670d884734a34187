"""The options that choose an alignment model, and say how it runs."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Self

from typer import Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.groups import Group
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record

if TYPE_CHECKING:
    from aligncombo.alignment.choosing import Chosen
    from aligncombo.alignment.pipeline import Pipeline
    from aligncombo.plugin.registry import Extra


@dataclass(frozen=True)
class Adding(Group):
    """For the commands that use an aligner for a job of their own."""

    model: o.ModelFolder = None
    plugin: o.Plugins = None
    glossary: o.Glossaries = None
    trust: o.Trusts = None

    @property
    def chosen(self) -> "Chosen":
        from aligncombo.alignment.choosing import Chosen

        return Chosen(self.model, self.plugin or (), self.glossary or None, o.trusts(self.trust))


@dataclass(frozen=True)
class Choice(Group):
    preset: Annotated[str | None, o.text("P", "A shipped model: best, large, fast or paper.")] = (
        None
    )
    model: o.ModelFolder = None
    lang: o.Lang = None
    aligners: Annotated[str | None, o.text("A,B", "Use these aligners, not the model's.")] = None
    plugin: o.Plugins = None
    external: Annotated[
        list[str] | None,
        o.text("NAME=LINKS", "Use a program's stored links as an aligner. Implies --tokenized."),
        paths.ASSIGNED,
    ] = None
    set: o.Settings = None

    @property
    def start(self) -> str | Path | None:
        """The preset or the folder."""
        if self.preset and self.model:
            raise AligncomboError("give --preset or --model, not both")
        return self.model or (self.preset and self.preset.lower())

    def told(
        self, pairs: Iterable[Record], translations: bool = True
    ) -> tuple[Self, Iterable[Record]]:
        """These options with the pairs' language, unless one was named; and all the pairs."""
        from aligncombo.alignment.plan import language_for

        lang, pairs = language_for(self.start, self.lang, pairs, translations)
        return replace(self, lang=lang), pairs

    def extras(self, inputs: Sequence[Sequence[Record]], encoding: str | None) -> "list[Extra]":
        """The plugins that are not installed. External links belong to the `inputs`."""
        from aligncombo.alignment.external import external_aligners

        return [*(self.plugin or ()), *external_aligners(self.external or (), inputs, encoding)]


@dataclass(frozen=True)
class Aligning(Choice):
    lang: o.Langs = None
    glossary: o.Glossaries = None
    trust: o.Trusts = None
    no_validate: Annotated[
        bool, Option("--no-validate", help="Keep the whole union of candidates.")
    ] = False
    adapt: o.Adapt = False
    threshold: Annotated[
        float | None, o.text("T", "The least probability that is kept, 0 to 1.")
    ] = None
    tokenized: o.Tokenized = False

    @property
    def spaced(self) -> bool:
        """Whether only spaces split tokens."""
        return self.tokenized or bool(self.external)

    @property
    def names_aligner(self) -> bool:
        return bool(self.preset or self.model or self.aligners or self.plugin or self.glossary)

    def is_needed(self, links_given: bool, *allowed: str) -> bool:
        """Given links are used as they are, unless a model or any aligner is named."""
        if self.names_aligner or not links_given:
            return True
        self.refuse("on given links; add --preset to align afresh", "tokenized", *allowed)
        return False

    @contextmanager
    def loaded(
        self, pairs: Iterable[Record], encoding: str | None, skip: bool = False
    ) -> "Iterator[tuple[Pipeline, Iterable[Record]]]":
        """The pipeline, adapted if that was asked for; and the pairs, which it may have read."""
        from aligncombo.alignment.adapting import adapt
        from aligncombo.alignment.pipeline import Pipeline
        from aligncombo.alignment.plan import load_model
        from aligncombo.report.progress import working
        from aligncombo.storage.spool import Spool

        whole = list(pairs) if self.external else []
        told, pairs = self.told(whole or pairs)
        model = load_model(
            self.start,
            told.lang,
            o.names(self.aligners),
            not self.no_validate,
            self.threshold,
            o.settings(self.set),
            self.extras([whole], encoding),
            self.glossary or None,
            o.trusts(self.trust),
        )
        with ExitStack() as stack:
            if self.adapt:
                pairs = spool = stack.enter_context(Spool(pairs))
                with working(f"Learning from {len(spool):,} pairs"):
                    adapt(model, spool, skip)
            yield Pipeline(model), pairs
