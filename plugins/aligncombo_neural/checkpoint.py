"""The pretrained encoder's files: from the model hub at a pinned revision, or from a folder."""

import json
import sys
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from aligncombo.sdk import AligncomboError
from aligncombo_neural.shape import Shape

Arrays = dict[str, NDArray[np.float32]]
FILES = ("config.json", "tokenizer.json", "model.safetensors")


def locate(encoder: str, revision: str) -> Path:
    if Path(encoder).is_dir():
        for name in (name for name in FILES if not Path(encoder, name).is_file()):
            raise AligncomboError(f"{encoder} has no {name}; an encoder needs {', '.join(FILES)}")
        return Path(encoder)
    import huggingface_hub as hub

    try:
        cached = [hub.try_to_load_from_cache(encoder, name, revision=revision) for name in FILES]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        # The hub's client writes to a temporary name, so a cut download leaves no broken file.
        url = hub.hf_hub_url(encoder, FILES[-1], revision=revision)
        size = hub.get_hf_file_metadata(url, timeout=10).size or 0
        print(f"Fetching the encoder {encoder} ({size / 1e6:.0f} MB), once", file=sys.stderr)
        return [Path(hub.hf_hub_download(encoder, n, revision=revision)) for n in FILES][0].parent
    except Exception as error:
        raise AligncomboError(
            f"the encoder {encoder} is not in the cache and cannot be fetched "
            f"({type(error).__name__}). Use --preset fast, which needs no download; or put "
            f"{', '.join(FILES)} in a folder and pass --set neural.encoder=FOLDER"
        ) from None


def read_weights(folder: Path) -> Arrays:
    """A safetensors file, mapped: of its 380 MB of piece vectors, only those in use are read."""
    path = folder / FILES[-1]
    try:
        data = np.memmap(path, np.uint8, "c").view(np.ndarray)
        start = 8 + int(data[:8].view("<u8")[0])
        weights = {}
        for name, entry in json.loads(data[8:start].tobytes()).items():
            if entry.get("dtype") == "F32":
                first, last = entry["data_offsets"]
                array = data[start + first : start + last].view("<f4").reshape(entry["shape"])
                weights[name.removeprefix("bert.")] = array
    except (ValueError, IndexError):
        raise AligncomboError(f"{path} is cut short or damaged; fetch it again") from None
    if "encoder.layer.0.attention.self.query.weight" not in weights:
        raise AligncomboError(f"{path} does not hold a BERT encoder in 32-bit floats")
    return weights


def checksum(weights: Arrays) -> int:
    """Enough to tell one encoder from another."""
    return zlib.crc32(weights["encoder.layer.0.attention.self.query.weight"].tobytes())


def shape_of(folder: Path) -> Shape:
    """The usual shape, cut to fit an encoder that has fewer layers."""
    config = json.loads((folder / FILES[0]).read_text())
    layers = min(Shape.layers, config["num_hidden_layers"])
    taps = tuple(round(layers * k / 4) for k in range(5))
    return Shape(layers=layers, heads=config["num_attention_heads"], taps=taps)
