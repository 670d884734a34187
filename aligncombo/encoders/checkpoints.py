"""A pretrained encoder's files: from the model hub at a pinned revision, a folder, or shipped."""

import json
import math
import re
import sys
import time
import zlib
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from aligncombo.core.arrays import Floats32
from aligncombo.core.errors import AligncomboError
from aligncombo.encoders import compact
from aligncombo.storage.cache import cache_folder, can_write, writable_cache

SHIPPED = "shipped"
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_BUSY = (429, 500, 502, 503, 504)
_PAUSES = (1, 3, 9)


class Checkpoint:
    """An encoder's files. `Encoder` runs them, and describes the arguments."""

    commit: str | None = None
    """The commit that `revision` led to, if the files are from the hub."""

    def __init__(self, name: str, revision: str = "main", advice: str = "") -> None:
        self.name = name
        self._compact = compact.Weights(compact.FOLDER) if name == SHIPPED else None
        if self._compact:
            self.folder = compact.FOLDER
            return
        self.folder = Path(name)
        if not self.folder.is_dir():
            self.folder = _fetched(name, revision, advice)
            self.commit = self.folder.name
        for file in (file for file in _FILES if not (self.folder / file).is_file()):
            raise AligncomboError(f"{name} has no {file}; an encoder needs {', '.join(_FILES)}")

    @cached_property
    def config(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / _FILES[0]).read_text("utf-8")))

    @property
    def is_deberta(self) -> bool:
        return self.config.get("model_type") == "deberta-v2"

    @property
    def version(self) -> str:
        """Changes when the weights do. The shipped config does that itself, by a checksum."""
        if self.commit or self._compact:
            return self.commit or SHIPPED
        path = (self.folder / _FILES[2]).resolve()
        return f"{path} {path.stat().st_mtime_ns}"

    @cached_property
    def tokenizer(self) -> Any:
        """A `tokenizers.Tokenizer` that neither pads nor cuts. It is shared: don't change it."""
        path = (self.folder / _FILES[1]).resolve()
        return _tokenizer(path, path.stat().st_mtime_ns)

    @cached_property
    def weights(self) -> Mapping[str, Floats32]:
        """The 32-bit arrays. Each is read only when it is used."""
        if self._compact:
            return self._compact
        from safetensors import SafetensorError

        path = self.folder / _FILES[2]
        try:
            arrays = _mapped(path)
        except SafetensorError:
            raise AligncomboError(f"{path} is cut short or damaged; fetch it again") from None
        # A file with a head names its encoder by family, which for XLM-R and CamemBERT is RoBERTa.
        family = self.config.get("model_type", "").split("-")[0]
        return {
            name.removeprefix(f"{family}.").removeprefix("roberta."): array
            for name, array in arrays.items()
        }

    def piece_vectors(self, ids: ArrayLike) -> Floats32:
        """These rows of the table of piece vectors. No others are read."""
        if self._compact:
            return self._compact.piece_vectors(ids)
        return self.weights[compact.PIECE_VECTORS][np.asarray(ids)]

    def unreadable(self, text: str) -> list[str]:
        """The runs of letters in a script that was cut from the encoder."""
        return compact.FOREIGN.findall(text) if self._compact and not text.isascii() else []

    def checksum(self, array: str) -> int:
        """Of one array, which is enough to tell one encoder from another.

        A compact copy answers as its original does, since what was fitted on one suits the other.
        """
        if self._compact and array in self.config["checksums"]:
            return int(self.config["checksums"][array])
        if array not in self.weights:
            raise AligncomboError(
                f"{self.folder} is another kind of encoder: it has no {array} in 32-bit floats"
            )
        return zlib.crc32(self.weights[array].tobytes())


@lru_cache(maxsize=4)
def _tokenizer(path: Path, changed: int) -> Any:
    """One for each file as it stands, since a multilingual one takes hundreds of megabytes."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def _mapped(path: Path) -> dict[str, Floats32]:
    """safetensors checks the file and lists its arrays, which lie end to end up to its last byte.

    Its own `get_tensor` would copy all the piece vectors, which are hundreds of megabytes.
    """
    from safetensors import safe_open

    with safe_open(path, "numpy") as file:
        data = np.memmap(path, np.uint8, "c").view(np.ndarray)
        arrays, end = {}, len(data)
        for name in reversed(file.offset_keys()):
            tensor = file.get_slice(name)
            kind, shape = tensor.get_dtype(), tensor.get_shape()
            bits = 8 if kind == "BOOL" else int(re.findall(r"\d+", kind)[0])
            start = end - math.prod(shape) * bits // 8
            if kind == "F32":
                arrays[name] = data[start:end].view("<f4").reshape(shape)
            end = start
    return dict(sorted(arrays.items()))


def _fetched(name: str, revision: str, advice: str) -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    shared = Path(HF_HUB_CACHE)
    for cache in (shared, cache_folder() / "encoders"):
        if folder := _cached(name, revision, cache):
            return folder
    cache = shared if can_write(shared) else writable_cache() / "encoders"
    try:
        return _cached(name, revision, cache) or _download(name, revision, cache)
    except Exception as error:
        raise AligncomboError(
            f"the encoder {name} is not in the cache and cannot be fetched "
            f"({type(error).__name__}). A folder with {', '.join(_FILES)} can stand in. {advice}"
        ) from None


def _cached(name: str, revision: str, cache: Path) -> Path | None:
    import huggingface_hub as hub

    try:
        found = [hub.try_to_load_from_cache(name, file, cache, revision) for file in _FILES]
    except (OSError, ValueError):  # an unreadable cache, or a name that the hub cannot have
        return None
    return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None


def _download(name: str, revision: str, cache: Path) -> Path:
    """The hub's client writes to a temporary name, so a cut download leaves no broken file."""
    import huggingface_hub as hub

    try:
        token = hub.get_token() or False
    except OSError:  # it is kept in the home, which may be unreadable
        token = False
    if not can_write(Path(hub.constants.HF_XET_CACHE)):
        hub.constants.HF_HUB_DISABLE_XET = True  # plain HTTP needs no folder of its own
    url = hub.hf_hub_url(name, _FILES[-1], revision=revision)
    timeout = hub.constants.HF_HUB_ETAG_TIMEOUT
    size = (
        _patiently(partial(hub.get_hf_file_metadata, url, token=token, timeout=timeout)).size or 0
    )
    print(f"Fetching the encoder {name} ({size / 1e6:.0f} MB), once", file=sys.stderr)
    fetch = partial(hub.hf_hub_download, name, revision=revision, cache_dir=cache, token=token)
    paths = [_patiently(partial(fetch, file)) for file in _FILES]
    return Path(paths[0]).parent


def _patiently(request: Callable[[], Any]) -> Any:
    """Ask again when the hub is busy. Its client does so only for some requests."""
    for seconds in _PAUSES:
        try:
            return request()
        except Exception as error:
            responses = (getattr(cause, "response", None) for cause in (error, error.__cause__))
            if not any(getattr(response, "status_code", 0) in _BUSY for response in responses):
                raise
        time.sleep(seconds)
    return request()
