"""Fetches an encoder's files from the model hub, once, and finds them in the cache."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from aligncombo.core.errors import AligncomboError
from aligncombo.storage.cache import cache_folder, can_write, writable_cache

FILES = ("config.json", "tokenizer.json", "model.safetensors")
_BUSY = (429, 500, 502, 503, 504)
_PAUSES = (1, 3, 9)


class Remote:
    """An encoder's files on the hub."""

    def __init__(self, name: str, revision: str) -> None:
        import huggingface_hub as hub

        self.name, self.revision = name, revision
        self._urls = {file: hub.hf_hub_url(name, file, revision=revision) for file in FILES}
        self.token: str | bool
        try:
            self.token = hub.get_token() or False
        except OSError:  # it is kept in the home, which may be unreadable
            self.token = False

    def metadata(self) -> Any:
        """The weights' `size` and `commit_hash`."""
        import huggingface_hub as hub

        url, timeout = self._urls[FILES[-1]], hub.constants.HF_HUB_ETAG_TIMEOUT
        return _patiently(partial(hub.get_hf_file_metadata, url, token=self.token, timeout=timeout))

    def read(self, file: str, part: range | None = None) -> bytes:
        from huggingface_hub import constants
        from huggingface_hub.utils import (  # type: ignore[attr-defined]
            build_hf_headers,
            get_session,
            hf_raise_for_status,
        )

        headers = build_hf_headers(token=self.token)
        if part:
            headers["Range"] = f"bytes={part.start}-{part.stop - 1}"

        def request() -> bytes:
            timeout = constants.HF_HUB_DOWNLOAD_TIMEOUT
            response = get_session().get(self._urls[file], headers=headers, timeout=timeout)
            hf_raise_for_status(response)
            if part and len(response.content) != len(part):
                raise ConnectionError("the hub sent other bytes than were asked for")
            return bytes(response.content)

        return bytes(_patiently(request))


def fetched(name: str, revision: str, advice: str) -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    if folder := found_in_cache(name, revision):
        return folder
    shared = Path(HF_HUB_CACHE)
    cache = shared if can_write(shared) else writable_cache() / "encoders"
    with failing(name, advice):
        return _cached(name, revision, cache) or _download(name, revision, cache)


def found_in_cache(name: str, revision: str) -> Path | None:
    from huggingface_hub.constants import HF_HUB_CACHE

    own = cache_folder() / "encoders"
    return _cached(name, revision, Path(HF_HUB_CACHE)) or _cached(name, revision, own)


@contextmanager
def failing(name: str, advice: str) -> Iterator[None]:
    """Whatever stops a download, the user learns what can stand in."""
    try:
        yield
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

    if not can_write(Path(hub.constants.HF_XET_CACHE)):
        hub.constants.HF_HUB_DISABLE_XET = True  # plain HTTP needs no folder of its own
    remote = Remote(name, revision)
    size, token = remote.metadata().size or 0, remote.token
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
