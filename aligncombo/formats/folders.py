"""A model's folder: `manifest.json` beside arrays. Reading one runs no code from it."""

import json
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from aligncombo.core.errors import AligncomboError
from aligncombo.storage.files import PathLike, replacing

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent.parent / "models"
_MANIFEST = "manifest.json"
_OURS = (_MANIFEST, "validator.npz", "weights.npz", "aligners", "features")


def check_replaceable(folder: PathLike) -> None:
    path, manifest = Path(folder), Path(folder, _MANIFEST)
    is_model = manifest.is_file() and b'"aligncombo-model"' in manifest.read_bytes()
    if path.exists() and not is_model and (not path.is_dir() or any(path.iterdir())):
        raise AligncomboError(f"{folder} exists and is not a model; choose a new or empty folder")


@contextmanager
def writing_model(folder: PathLike, task: str) -> Iterator[tuple[Path, dict[str, Any]]]:
    """An empty folder and a manifest to fill. They take the place of `folder` on success."""
    check_replaceable(folder)
    with replacing(folder) as fresh:
        fresh.mkdir()
        manifest = {"format": "aligncombo-model", "format_version": FORMAT_VERSION, "task": task}
        yield fresh, manifest
        (fresh / _MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
        # Whatever else the user keeps in the folder, such as a model card, stays.
        for path in Path(folder).glob("*"):
            if path.name not in _OURS:
                copy = shutil.copytree if path.is_dir() else shutil.copy2
                copy(path, fresh / path.name)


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
