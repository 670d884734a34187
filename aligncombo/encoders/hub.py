"""Fetches an encoder's files from the model hub, once, and finds them in the cache."""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from aligncombo.core.errors import AligncomboError
from aligncombo.storage.cache import cache_folder, can_write, writable_cache

FILES = ("config.json", "tokenizer.json", "model.safetensors")
_BUSY = (429, 500, 502, 503, 504)
_PAUSES = (1, 3, 9)


def fetched(name: str, revision: str, advice: str) -> Path:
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
            f"({type(error).__name__}). A folder with {', '.join(FILES)} can stand in. {advice}"
        ) from None


def _cached(name: str, revision: str, cache: Path) -> Path | None:
    import huggingface_hub as hub

    try:
        found = [hub.try_to_load_from_cache(name, file, cache, revision) for file in FILES]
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
    url = hub.hf_hub_url(name, FILES[-1], revision=revision)
    timeout = hub.constants.HF_HUB_ETAG_TIMEOUT
    size = (
        _patiently(partial(hub.get_hf_file_metadata, url, token=token, timeout=timeout)).size or 0
    )
    print(f"Fetching the encoder {name} ({size / 1e6:.0f} MB), once", file=sys.stderr)
    fetch = partial(hub.hf_hub_download, name, revision=revision, cache_dir=cache, token=token)
    paths = [_patiently(partial(fetch, file)) for file in FILES]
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
