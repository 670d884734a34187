"""A fitted linear classifier, and the model folder that holds one for each method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from aligncombo.core.arrays import Floats
from aligncombo.core.labels import labels_of
from aligncombo.learning.softmax import Softmax
from aligncombo.storage.files import PathLike
from aligncombo.storage.models import reading_model, writing_model

TASKS = ("paraphrase", "entailment")


@dataclass(frozen=True)
class Classifier:
    features: Sequence[str]
    model: Softmax
    seen: frozenset[int] = frozenset()
    training: dict[str, Any] = field(default_factory=dict)

    def probabilities(self, values: Mapping[str, float]) -> Floats:
        """Of each class, for one pair."""
        row = [values.get(name, 0.0) for name in self.features]
        return np.ravel(self.model.probabilities(np.array([row])))


@dataclass(frozen=True)
class Classifiers:
    """By method and number of classes."""

    task: str
    lang: str
    items: Mapping[tuple[str, int], Classifier]

    def save(self, folder: PathLike) -> None:
        with writing_model(folder, self.task) as (fresh, manifest):
            manifest |= {"lang": self.lang, "classifiers": []}
            arrays: dict[str, Any] = {}
            for k, ((method, classes), own) in enumerate(self.items.items()):
                labels, features = labels_of(self.task, classes), " ".join(own.features)
                entry = {"method": method, "labels": labels, "features": features}
                manifest["classifiers"].append(entry | {"training": own.training})
                arrays[f"weights{k}"] = np.vstack([own.model.slopes, own.model.bias])
                arrays[f"seen{k}"] = np.array(sorted(own.seen))
            np.savez_compressed(fresh / "weights.npz", **arrays)

    @classmethod
    def read(cls, folder: Path, tasks: Sequence[str] = TASKS) -> "Classifiers":
        with reading_model(folder, *tasks) as manifest, np.load(folder / "weights.npz") as arrays:
            items = {}
            for k, entry in enumerate(manifest["classifiers"]):
                features, classes = entry["features"].split(), len(entry["labels"])
                weights = arrays[f"weights{k}"].reshape(len(features) + 1, classes)
                seen = frozenset(arrays[f"seen{k}"].tolist())
                items[entry["method"], classes] = Classifier(
                    features, Softmax(weights[:-1], weights[-1]), seen, entry["training"]
                )
            return cls(manifest["task"], manifest["lang"], items)
