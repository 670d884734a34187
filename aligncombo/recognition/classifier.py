"""A fitted linear classifier, and the model folder that holds one for each method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from aligncombo.core.arrays import Floats
from aligncombo.core.errors import AligncomboError
from aligncombo.core.labels import labels_of
from aligncombo.recognition import overruling
from aligncombo.storage.files import PathLike
from aligncombo.storage.models import reading_model, writing_model

TASKS = ("paraphrase", "entailment")


@dataclass(frozen=True)
class Classifier:
    """`weights` has a column for each class, and a row for each feature and then for the bias."""

    features: Sequence[str]
    weights: Floats
    seen: frozenset[int] = frozenset()
    training: dict[str, Any] = field(default_factory=dict)

    def probabilities(self, x: Floats) -> Floats:
        # einsum, unlike BLAS, gives a row the same sum whatever its neighbours are.
        logits = np.einsum("nf,fc->nc", x, self.weights[:-1]) + self.weights[-1]
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)


@dataclass(frozen=True)
class Classifiers:
    """By method and number of classes. With `overruled`, a pair's edits may settle a verdict."""

    task: str
    lang: str
    items: Mapping[tuple[str, int], Classifier]
    overruled: bool = True

    def save(self, folder: PathLike) -> None:
        with writing_model(folder, self.task) as (fresh, manifest):
            manifest |= {"lang": self.lang, "classifiers": []}
            if self.overruled:
                manifest["overruling_version"] = overruling.VERSION
            arrays: dict[str, Any] = {}
            for k, ((method, classes), own) in enumerate(self.items.items()):
                labels, features = labels_of(self.task, classes), " ".join(own.features)
                entry = {"method": method, "labels": labels, "features": features}
                manifest["classifiers"].append(entry | {"training": own.training})
                arrays |= {f"weights{k}": own.weights, f"seen{k}": np.array(sorted(own.seen))}
            np.savez_compressed(fresh / "weights.npz", **arrays)

    @classmethod
    def read(cls, folder: Path, tasks: Sequence[str] = TASKS) -> "Classifiers":
        with reading_model(folder, *tasks) as manifest, np.load(folder / "weights.npz") as arrays:
            version = manifest.get("overruling_version", 0)
            if version > overruling.VERSION:
                raise AligncomboError(f"{folder} was made by a later release; upgrade aligncombo")
            items = {}
            for k, entry in enumerate(manifest["classifiers"]):
                features, classes = entry["features"].split(), len(entry["labels"])
                weights = arrays[f"weights{k}"].reshape(len(features) + 1, classes)
                seen = frozenset(arrays[f"seen{k}"].tolist())
                items[entry["method"], classes] = Classifier(
                    features, weights, seen, entry["training"]
                )
            return cls(manifest["task"], manifest["lang"], items, bool(version))
