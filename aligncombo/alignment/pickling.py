"""A model as bytes, for workers and for whoever pickles a pipeline.

Plugins need not pickle: the bytes are those of the model's folder, from which it is built again.
"""

import os
import pickle
import tempfile
import warnings
import weakref
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from aligncombo.alignment import store
from aligncombo.alignment.model import Model
from aligncombo.alignment.plan import build, plan
from aligncombo.core.errors import AligncomboWarning


class Packed(NamedTuple):
    name: str
    files: tuple[tuple[str, bytes], ...]
    plugins: bytes


def pack(model: Model) -> Packed:
    """The same model always gives the same bytes, so that caches know it again."""
    import cloudpickle

    with tempfile.TemporaryDirectory(prefix="aligncombo-") as folder:
        store.save(model, folder)
        paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
        files = tuple((path.relative_to(folder).as_posix(), path.read_bytes()) for path in paths)
    plugins = [Path(e).resolve() if isinstance(e, str | os.PathLike) else e for e in model.extras]
    return Packed(model.name, files, cloudpickle.dumps(plugins))


def unpack(packed: Packed) -> Model:
    folder = tempfile.TemporaryDirectory(prefix="aligncombo-")
    for name, content in packed.files:
        path = Path(folder.name, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    with warnings.catch_warnings(action="ignore", category=AligncomboWarning):
        made = plan(
            Path(folder.name), None, plugins=pickle.loads(packed.plugins), translations=True
        )
        model = build(made, validate=True)
    model.name = packed.name
    weakref.finalize(model, folder.cleanup)  # a plugin may read its state late
    return model


shared = lru_cache(maxsize=2)(unpack)
"""joblib and Dask unpickle a pipeline for each task, and should load its model only once."""
