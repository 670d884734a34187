"""What a user adds to the aligner inside `diff`, `pair`, `table` or `recognize`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from aligncombo.alignment.glossary import GlossarySource
from aligncombo.alignment.pipeline import Pipeline, load
from aligncombo.core.errors import AligncomboError
from aligncombo.plugin.registry import Extra
from aligncombo.storage.files import PathLike


@dataclass
class Chosen:
    """`model` is a preset, a folder or a pipeline. The other fields are those of `load`."""

    model: PathLike | Pipeline | None = None
    plugins: Sequence[Extra] = ()
    glossary: GlossarySource | None = None
    trust: Mapping[str, Any] | None = None
    _loaded: dict[str | None, Pipeline] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if isinstance(self.model, Pipeline) and self.adds:
            raise AligncomboError(
                "a pipeline is used as it is; give plugins, glossary and trust to load()"
            )

    @property
    def adds(self) -> bool:
        return bool(self.plugins or self.trust) or self.glossary is not None

    def __bool__(self) -> bool:
        return self.model is not None or self.adds

    def load(self, lang: str | None, preset: str | None = None) -> Pipeline:
        """`preset` serves where no model was named."""
        if lang not in self._loaded:
            pipeline = self._load(lang, preset)
            self._loaded[lang] = self._loaded[pipeline.lang] = pipeline
        return self._loaded[lang]

    def _load(self, lang: str | None, preset: str | None) -> Pipeline:
        if not isinstance(self.model, Pipeline):
            model = self.model or preset
            return load(model, lang, plugins=self.plugins, glossary=self.glossary, trust=self.trust)
        if lang not in (None, self.model.lang, str(self.model._sides)):
            raise AligncomboError(
                f"the pipeline is for {self.model.lang}, not {lang}; load it with lang={lang!r}"
            )
        return self.model
