"""A pretrained encoder's files: from the model hub at a pinned revision, a folder, or shipped."""

import json
import math
import re
import zlib
from collections.abc import Mapping
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from aligncombo.core.arrays import Floats32
from aligncombo.core.errors import AligncomboError
from aligncombo.encoders import compact
from aligncombo.encoders.hub import FILES, fetched
from aligncombo.encoders.trimming import trimmed

SHIPPED = "shipped"


class Checkpoint:
    """An encoder's files. `Encoder` runs them, and describes the arguments."""

    commit: str | None = None
    """The commit that `revision` led to, if the files are from the hub."""

    def __init__(
        self, name: str, revision: str = "main", advice: str = "", layers: int | None = None
    ) -> None:
        self.name = name
        self._compact = compact.Weights(compact.FOLDER) if name == SHIPPED else None
        if self._compact:
            self.folder = compact.FOLDER
            return
        self.folder = Path(name)
        if not self.folder.is_dir():
            fetch = fetched if layers is None else partial(trimmed, layers=layers)
            self.folder = fetch(name, revision, advice)
            self.commit = self.folder.name
        for file in (file for file in FILES if not (self.folder / file).is_file()):
            raise AligncomboError(f"{name} has no {file}; an encoder needs {', '.join(FILES)}")

    @cached_property
    def config(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / FILES[0]).read_text("utf-8")))

    @property
    def is_deberta(self) -> bool:
        return self.config.get("model_type") == "deberta-v2"

    @property
    def version(self) -> str:
        """Changes when the weights do. The shipped config does that itself, by a checksum."""
        if self.commit or self._compact:
            return self.commit or SHIPPED
        path = (self.folder / FILES[2]).resolve()
        return f"{path} {path.stat().st_mtime_ns}"

    @cached_property
    def tokenizer(self) -> Any:
        """A `tokenizers.Tokenizer` that neither pads nor cuts. It is shared: don't change it."""
        path = (self.folder / FILES[1]).resolve()
        return _tokenizer(path, path.stat().st_mtime_ns)

    @cached_property
    def weights(self) -> Mapping[str, Floats32]:
        """The 32-bit arrays. Each is read only when it is used."""
        if self._compact:
            return self._compact
        from safetensors import SafetensorError

        path = self.folder / FILES[2]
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
        if compact.PIECE_VECTORS not in self.weights:
            return compact.unpacked(self._packed_pieces[np.asarray(ids)])
        return self.weights[compact.PIECE_VECTORS][np.asarray(ids)]

    @cached_property
    def _packed_pieces(self) -> Any:
        return np.load(self.folder / compact.PIECES, "r").view(np.ndarray)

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
