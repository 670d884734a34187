"""Fetches only an encoder's first layers, and keeps its piece vectors packed.

The result is a folder like the hub's, but that the piece vectors have a file of their own.
"""

import json
import re
import sys
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats32
from aligncombo.encoders import compact
from aligncombo.encoders.hub import FILES, Remote, failing, found_in_cache
from aligncombo.storage.cache import cached_file

_COMMIT = re.compile(r"[0-9a-f]{40}")
_NEEDED = re.compile(r"(?:\w+\.)?(?:embeddings\.|encoder\.(?:layer\.(\d+)\.|rel_|LayerNorm))")
_ROWS_AT_ONCE = 8192


class Array(NamedTuple):
    """Where an array lies in the hub's file."""

    start: int
    end: int
    shape: list[int]


def trimmed(name: str, revision: str, advice: str, layers: int) -> Path:
    """A folder that is named by its commit. A whole copy serves too, if the cache has one."""
    if whole := found_in_cache(name, revision):
        return whole
    with failing(name, advice):
        remote, home = Remote(name, revision), f"encoders/{name.replace('/', '--')}--{layers}"
        if not _COMMIT.fullmatch(revision):
            noted = cached_file(f"{home}/{revision}.commit", partial(_note_commit, remote))
            remote = Remote(name, noted.read_text("ascii"))
        return cached_file(f"{home}/{remote.revision}", partial(_fetch, remote, layers))


def _note_commit(remote: Remote, path: Path) -> None:
    path.write_text(remote.metadata().commit_hash, "ascii")


def _fetch(remote: Remote, layers: int, folder: Path) -> None:
    from safetensors.numpy import save_file

    arrays = _needed(remote, layers)
    size = sum(array.end - array.start for array in arrays.values())
    (pieces,) = [arrays.pop(key) for key in list(arrays) if key.endswith(compact.PIECE_VECTORS)]
    count, width = pieces.shape
    row = compact.packed(np.zeros((1, width), np.float32))
    kept = size - (pieces.end - pieces.start) + count * row.nbytes
    print(
        f"Fetching {layers} layers of the encoder {remote.name} ({size / 1e6:,.0f} MB, of which "
        f"{kept / 1e6:,.0f} MB are kept), once",
        file=sys.stderr,
    )
    folder.mkdir()
    config: dict[str, Any] = json.loads(remote.read(FILES[0]))
    config["num_hidden_layers"] = min(layers, config["num_hidden_layers"])
    (folder / FILES[0]).write_text(json.dumps(config), "utf-8")
    (folder / FILES[1]).write_bytes(remote.read(FILES[1]))
    save_file({key: _floats(remote, array) for key, array in arrays.items()}, folder / FILES[2])
    starts = range(pieces.start, pieces.end, step := _ROWS_AT_ONCE * width * 4)
    parts = (Array(start, min(start + step, pieces.end), [-1, width]) for start in starts)
    packed = [compact.packed(_floats(remote, part)) for part in parts]
    np.save(folder / compact.PIECES, np.concatenate(packed))


def _needed(remote: Remote, layers: int) -> dict[str, Array]:
    """A safetensors file begins with the length of a JSON header, which lists its arrays."""
    length = int.from_bytes(remote.read(FILES[2], range(8)), "little")
    header, first = json.loads(remote.read(FILES[2], range(8, 8 + length))), 8 + length
    return {
        key: Array(first + own["data_offsets"][0], first + own["data_offsets"][1], own["shape"])
        for key, own in header.items()
        if (match := _NEEDED.match(key)) and int(match[1] or -1) < layers and own["dtype"] == "F32"
    }


def _floats(remote: Remote, array: Array) -> Floats32:
    data = remote.read(FILES[2], range(array.start, array.end))
    return np.frombuffer(data, "<f4").reshape(array.shape)
