"""An alignment model in its folder: the validator, and each plugin's options and state."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from aligncombo.alignment.external import External
from aligncombo.alignment.glossary import Glossary
from aligncombo.alignment.model import Model
from aligncombo.alignment.newcomers import Trust
from aligncombo.core.errors import AligncomboError
from aligncombo.plugin.base import Component
from aligncombo.plugin.building import blame, title
from aligncombo.storage.files import PathLike
from aligncombo.storage.models import reading_model, writing_model
from aligncombo.validation.validator import Validator


@dataclass(frozen=True)
class Part:
    """A plugin as the manifest lists it. `state` is its folder, if it saved anything."""

    name: str
    version: str
    options: dict[str, Any]
    state: Path | None
    state_version: int
    external: bool = False
    """Whether it was another program's stored links, which each run must be given."""
    glossary: bool = False
    trust: Trust | None = None
    """Only a newcomer has one."""


@dataclass(frozen=True)
class Stored:
    lang: str
    aligners: dict[str, Part]
    groups: dict[str, Part]
    validator: Validator | None
    threshold: float
    training: dict[str, Any]
    seen: frozenset[int]
    target_lang: str | None = None

    @property
    def validated(self) -> list[str]:
        """The aligners that the validator was trained on."""
        return [name for name, part in self.aligners.items() if part.trust is None]


def save(model: Model, folder: PathLike) -> None:
    with writing_model(folder, "alignment") as (fresh, manifest):
        manifest |= {
            "lang": model.lang,
            "aligners": [_save_part(a, fresh / "aligners", model) for a in model.members],
            "feature_groups": [_save_part(g, fresh / "features", model) for g in model.groups],
            "features": model.validator.feature_names() if model.validator else None,
            "threshold": model.threshold,
            "training": model.training,
        }
        if model.target_lang:  # a reader of version 1 would take both sides for `lang`
            manifest |= {"format_version": 2, "target_lang": model.target_lang}
        if model.newcomers or model.glossary:  # an older reader would not hear them
            manifest |= {"format_version": 3}
        if model.validator:
            seen = np.array(sorted(model.seen), np.uint32)
            np.savez_compressed(fresh / "validator.npz", seen=seen, **model.validator.arrays())


def _save_part(part: Component, parent: Path, model: Model) -> dict[str, Any]:
    if part.name in model.fitted and type(part).save is Component.save:
        raise AligncomboError(
            f"{title(part)} has fit() but no save(), so what it learned would be lost; "
            "give it save(folder) and load(folder, state_version)"
        )
    folder = parent / part.name
    folder.mkdir(parents=True)
    with blame(part, "to save"):
        part.save(folder)
    if not (has_state := any(folder.iterdir())):
        folder.rmdir()
    if not any(parent.iterdir()):
        parent.rmdir()
    trusts = [trust for aligner, trust in model.newcomers if aligner is part]
    return {
        "name": part.name,
        "version": part.version,
        "options": dict(part.options),
        "state_version": part.state_version if has_state else None,
        **({"external": True} if isinstance(part, External) else {}),
        **({"glossary": True} if isinstance(part, Glossary) else {}),
        **({"trust": asdict(trusts[0])} if trusts else {}),
    }


def read(folder: Path) -> Stored:
    with reading_model(folder, "alignment") as manifest:
        validator, seen = None, frozenset[int]()
        if manifest["features"] is not None:
            with np.load(folder / "validator.npz") as arrays:
                validator, seen = Validator.from_arrays(arrays), frozenset(arrays["seen"].tolist())
        aligners = _parts(manifest["aligners"], folder / "aligners")
        groups = _parts(manifest["feature_groups"], folder / "features")
        threshold = float(manifest["threshold"])
        return Stored(
            manifest["lang"],
            aligners,
            groups,
            validator,
            threshold,
            manifest["training"],
            seen,
            manifest.get("target_lang"),
        )


def _parts(entries: list[dict[str, Any]], parent: Path) -> dict[str, Part]:
    parts = {}
    for entry in entries:
        name, state_version = entry["name"], entry["state_version"]
        state = None if state_version is None else parent / name
        parts[name] = Part(
            name,
            entry["version"],
            entry["options"],
            state,
            state_version or 1,
            entry.get("external", False),
            entry.get("glossary", False),
            Trust(**entry["trust"]) if "trust" in entry else None,
        )
    return parts
