"""The features that need a tagger or a corpus."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from aligncombo.core.sentences import Pair
from aligncombo.language.languages import tagged_languages
from aligncombo.lexicon.contexts import build_contexts, shipped_contexts
from aligncombo.lexicon.vectors import NO_VECTORS, WordVectors, read_vectors
from aligncombo.plugin.base import FeatureGroup
from aligncombo.plugin.batch import Batch, Column
from aligncombo.plugin.own_lexicons import copy_name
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
    """The cosine of the two phrases' context vectors.

    `vectors` names a word2vec or fastText file to use in their place. A saved model keeps a copy.
    """

    name = "CTXT"
    pretrained = True
    options = {"vectors": ""}
    _own = NO_VECTORS

    def prepare(self) -> None:
        if self.options["vectors"] and not self._own.rows:
            self._own = read_vectors(Path(self.options["vectors"]))

    def fit(self, pairs: Iterable[Pair]) -> None:
        def sentences() -> Iterable[Sequence[str]]:
            return (side.words for pair in pairs for side in (pair.source, pair.target))

        if not self.options["vectors"]:
            self._own = build_contexts(sentences, self.lang)

    def save(self, folder: Path) -> None:
        if self._own.rows:
            self._own.save(folder / self._file)

    def load(self, folder: Path, state_version: int) -> None:
        if (folder / self._file).exists():  # it is not, after another --set
            self._own = WordVectors.load(folder / self._file)

    @property
    def _file(self) -> str:
        given = self.options["vectors"]
        return copy_name("vectors", given) if given else "contexts.npz"

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        contexts = self._own if self._own.rows else shipped_contexts(self.lang)
        phrases = [tuple(batch.words[start:end]) for start, end in batch.different.tolist()]
        sides = list(zip(phrases[::2], phrases[1::2], strict=True))
        return {"cosine": spread(batch, contexts.cosines(sides, self.lang), 1)}
