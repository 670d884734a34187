"""A model's folder: `manifest.json` beside arrays. Reading one runs no code from it."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from aligncombo.core.errors import AligncomboError
from aligncombo.storage.files import PathLike, replacing
from aligncombo.storage.scratch import clear_abandoned, scratch_folder

FORMAT_VERSION = 3
"""The newest that is read. A model is written as version 1 unless that would be misread."""
SHIPPED = Path(__file__).parent.parent / "models"
_MANIFEST = "manifest.json"
_STATES = {"aligners": "aligners", "feature_groups": "features"}
"""The manifest's lists of plugins, and where each plugin has a folder for its state."""


def check_replaceable(folder: PathLike) -> None:
    path = Path(folder)
    clear_abandoned(path)  # or a killed run would leave an empty folder unusable
    if path.exists() and not is_model(path) and (not path.is_dir() or any(path.iterdir())):
        raise AligncomboError(f"{folder} exists and is not a model; choose a new or empty folder")


def is_model(folder: Path) -> bool:
    manifest = folder / _MANIFEST
    return manifest.is_file() and b'"aligncombo-model"' in manifest.read_bytes()


def task_of(folder: Path) -> str | None:
    """What the model in a folder is for, if it can be told."""
    with suppress(OSError, ValueError, AttributeError):
        return str(json.loads((folder / _MANIFEST).read_bytes()).get("task", "alignment"))
    return None


def model_paths(folder: Path) -> list[Path]:
    """The model's own files and folders, the manifest last. All else in `folder` is the user's."""
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        aligns = manifest.get("task", "alignment") == "alignment"
        own = [folder / ("validator.npz" if aligns else "weights.npz")]
        for key, parent in _STATES.items():
            saved = {p["name"] for p in manifest.get(key, ()) if p["state_version"] is not None}
            own += [path for path in (folder / parent).glob("*") if path.name in saved]
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        own = [folder / "validator.npz", folder / "weights.npz"]
    return [*own, folder / _MANIFEST]


def remove_if_empty(*folders: Path) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


@contextmanager
def writing_model(folder: PathLike, task: str) -> Iterator[tuple[Path, dict[str, Any]]]:
    """An empty folder and a manifest to fill. On success they replace the model in `folder`.

    Whatever else the user keeps there, such as a model card, is not touched.
    """
    check_replaceable(folder)
    with _replacing_model(Path(folder)) as fresh:
        fresh.mkdir()
        manifest = {"format": "aligncombo-model", "format_version": 1, "task": task}
        yield fresh, manifest
        (fresh / _MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")


@contextmanager
def _replacing_model(folder: Path) -> Iterator[Path]:
    if not folder.exists():
        with replacing(folder) as fresh:
            yield fresh
        return
    try:
        with scratch_folder(folder) as scratch:
            yield Path(scratch, "new")
            _exchange(folder, Path(scratch, "new"), Path(scratch, "old"))
    except OSError as error:
        raise AligncomboError(f"{folder}: cannot be written: {error.strerror or error}") from None
    remove_if_empty(*(folder / parent for parent in _STATES.values()))


def _exchange(folder: Path, new: Path, old: Path) -> None:
    """Move the earlier model out and the new one in, or else move everything back."""
    earlier = model_paths(folder)[::-1] if is_model(folder) else []
    moves = [(p, old / p.relative_to(folder)) for p in earlier if os.path.lexists(p)]
    moves += [(p, folder / p.relative_to(new)) for p in model_paths(new) if p.exists()]
    done = []
    try:
        for source, target in moves:
            if os.path.lexists(target):
                raise AligncomboError(f"{target} is not part of the earlier model; move it away")
            target.parent.mkdir(parents=True, exist_ok=True)
            done.append((source, target))
            source.rename(target)
    except BaseException:
        for source, target in reversed(done):
            if os.path.lexists(target):
                target.rename(source)
        raise


@contextmanager
def reading_model(folder: Path, *tasks: str) -> Iterator[dict[str, Any]]:
    """The manifest of a model for one of the tasks. A fault inside the block is called damage."""
    if not (folder / _MANIFEST).is_file():
        raise AligncomboError(
            f"{folder} is not a model folder: it has no {_MANIFEST}; `aligncombo train` makes one"
        )
    try:
        manifest = {"task": "alignment", **json.loads((folder / _MANIFEST).read_text("utf-8"))}
        if manifest["format_version"] > FORMAT_VERSION:
            raise AligncomboError(
                f"{folder}: the model has format version {manifest['format_version']}, and this "
                f"release reads up to {FORMAT_VERSION}; upgrade aligncombo"
            )
        if manifest["task"] not in tasks:
            raise AligncomboError(
                f"{folder} is a model for {manifest['task']}, not for {' or '.join(tasks)}; "
                f"use it for that, or make one with `aligncombo train --task {tasks[0]}`"
            )
        yield manifest
    except (
        *(ValueError, LookupError, TypeError, OSError, EOFError),
        *(zipfile.BadZipFile, zlib.error),
    ) as error:
        raise AligncomboError(
            f"{folder}: the model is damaged ({type(error).__name__}: {error}); "
            "copy it again, or train it again"
        ) from None
