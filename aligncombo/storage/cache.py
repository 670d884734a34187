"""Where downloads, and what is built from them, are kept."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from aligncombo.core.errors import AligncomboError, warn
from aligncombo.storage.files import replacing

# Holds the temporary cache's path, so that workers share their parent's downloads.
_STAND_IN = "_ALIGNCOMBO_TEMPORARY_CACHE"


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("ALIGNCOMBO_CACHE") or user_cache_path("aligncombo"))


def can_write(folder: Path) -> bool:
    """Whether a file can be made in the folder, which is made if it is missing."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


def writable_cache() -> Path:
    """The cache folder or, where that is read-only, a folder that lasts as long as this run."""
    folder = cache_folder()
    if can_write(folder):
        return folder
    if not os.path.isdir(os.environ.get(_STAND_IN, "")):
        problem = f"the cache {folder} cannot be written"
        advice = "set ALIGNCOMBO_CACHE to a folder that can"
        try:
            os.environ[_STAND_IN] = tempfile.mkdtemp(prefix="aligncombo-")
        except OSError:
            raise AligncomboError(f"{problem}, nor can a temporary folder; {advice}") from None
        atexit.register(shutil.rmtree, os.environ[_STAND_IN], ignore_errors=True)
        warn(f"{problem}, so each run fetches and builds its files anew; {advice}")
    return Path(os.environ[_STAND_IN])


def cached_file(name: str, write: Callable[[Path], None]) -> Path:
    """A file or folder in the cache. `write` makes it the first time; a failure leaves nothing."""
    path = cache_folder() / name
    if os.path.exists(path):  # `Path.exists` raises under a home that may not be read
        return path
    path = writable_cache() / name
    if not path.exists():
        with replacing(path) as fresh:
            write(fresh)
    return path
