"""A fitted ranker, and the model folder that holds one for each method."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from aligncombo.core.arrays import Floats
from aligncombo.core.errors import unknown
from aligncombo.language import languages
from aligncombo.learning.linear import sigmoid
from aligncombo.lexicon.lexicons import DATA
from aligncombo.storage.files import PathLike
from aligncombo.storage.models import SHIPPED, reading_model, writing_model

METHODS = ("svr-rec", "svr-base", "me-rec")


@dataclass(frozen=True)
class Ranker:
    """Predicts grammaticality, meaning and diversity, from as many features as `mean` has.

    It reads the standardised features, and their RBF kernel with each of the `landmarks`.
    `weights` has a row for each of those and one for the bias. MaxEnt has no landmarks.
    """

    mean: Floats
    scale: Floats
    landmarks: Floats
    weights: Floats

    def basis(self, x: Floats) -> Floats:
        z = ((x[:, : len(self.mean)] - self.mean) / self.scale).clip(-5, 5)
        products = np.einsum("nf,kf->nk", z, self.landmarks)
        distances = (z * z).sum(1)[:, None] - 2 * products + (self.landmarks**2).sum(1)
        return np.hstack([z, np.exp(-distances / (2 * z.shape[1]))])

    def predict(self, x: Floats) -> Floats:
        sums: Floats = np.einsum("nf,fk->nk", self.basis(x), self.weights[:-1]) + self.weights[-1]
        return sums if len(self.landmarks) else sigmoid(sums)


@dataclass(frozen=True)
class Rankers:
    lang: str
    items: Mapping[str, Ranker]
    seen: frozenset[int]
    training: dict[str, Any]

    def save(self, folder: PathLike) -> None:
        with writing_model(folder, "generation") as (fresh, manifest):
            manifest |= {"lang": self.lang, "rankers": list(self.items), "training": self.training}
            arrays: dict[str, Any] = {
                f"{method}.{field.name}": getattr(ranker, field.name)
                for method, ranker in self.items.items()
                for field in fields(ranker)
            }
            np.savez_compressed(fresh / "weights.npz", seen=np.array(sorted(self.seen)), **arrays)

    @classmethod
    def read(cls, folder: Path) -> "Rankers":
        with (
            reading_model(folder, "generation") as manifest,
            np.load(folder / "weights.npz") as own,
        ):
            items = {
                method: Ranker(*(own[f"{method}.{field.name}"] for field in fields(Ranker)))
                for method in manifest["rankers"]
            }
            return cls(
                manifest["lang"], items, frozenset(own["seen"].tolist()), manifest["training"]
            )


def load_rankers(model: PathLike | None, lang: str | None) -> tuple[Rankers, str]:
    """With the language that they are to serve. The shipped ones serve every language."""
    rankers = Rankers.read(Path(model) if model else SHIPPED / "generation")
    return rankers, served(lang or rankers.lang)


def served(lang: str) -> str:
    """Generation needs a tagger and a language model."""
    codes = [
        code for code in languages.tagged_languages() if (DATA / f"ngrams.{code}.npz").exists()
    ]
    return languages.served("generation", lang, codes)


def method_of(name: str, valid: Collection[str] = METHODS) -> str:
    if (plain := name.lower().replace("_", "-")) not in valid:
        raise unknown("method", name, valid)
    return plain
