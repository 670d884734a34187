"""The features that need a tagger or a corpus."""

from collections.abc import Iterable
from pathlib import Path

from aligncombo.core.sentences import Pair
from aligncombo.language.languages import tagged_languages
from aligncombo.lexicon.contexts import Contexts, build_contexts, shipped_contexts
from aligncombo.plugin.base import FeatureGroup
from aligncombo.plugin.batch import Batch, Column
from aligncombo.validation.features.wording import spread, unordered


class Tags(FeatureGroup):
    """Which sequence of parts of speech is rewritten as which."""

    name = "POS"
    languages = tagged_languages()
    layers = ("tags",)

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        tags = [
            (pair.source.tags[slice(*p.source)], pair.target.tags[slice(*p.target)])
            for pair, p in batch
        ]
        return {
            "sequences": [unordered(" ".join(a), " ".join(b)) for a, b in tags],
            "first": [unordered(a[0], b[0]) for a, b in tags],
            "last": [unordered(a[-1], b[-1]) for a, b in tags],
        }


class Context(FeatureGroup):
    """The cosine of the two phrases' context vectors."""

    name = "CTXT"
    pretrained = True
    _own: Contexts | None = None

    def fit(self, pairs: Iterable[Pair]) -> None:
        self._own = build_contexts(
            lambda: (side.words for pair in pairs for side in (pair.source, pair.target)), self.lang
        )

    def save(self, folder: Path) -> None:
        if self._own:
            self._own.save(folder / "contexts.npz")

    def load(self, folder: Path, state_version: int) -> None:
        self._own = Contexts.load(folder / "contexts.npz")

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        contexts = self._own or shipped_contexts(self.lang)
        phrases = [tuple(batch.words[start:end]) for start, end in batch.different.tolist()]
        sides = list(zip(phrases[::2], phrases[1::2], strict=True))
        return {"cosine": spread(batch, contexts.cosines(sides, self.lang), 1)}
