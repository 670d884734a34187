"""The hidden folder in which an output is made, and the clearing of those that killed runs left."""

import os
import platform
import shutil
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

PREFIX = ".aligncombo-"
_WEEK = 7 * 24 * 3600
# A network drive may not show one machine's locks to another, so the mark names the machine.
_LOCKED = "locked-"
_LOCKED_HERE = f"{_LOCKED}{zlib.crc32(os.fsencode(platform.node())):08x}"


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A folder for `new`, the output, and for `old`, what that replaces."""
    clear_abandoned(parent)
    with ExitStack() as lock, tempfile.TemporaryDirectory(dir=parent, prefix=PREFIX) as folder:
        with suppress(OSError):  # a system without locks
            lock.enter_context(_locked(Path(folder)))
            Path(folder, _LOCKED_HERE).touch()
        yield Path(folder)


def clear_abandoned(parent: Path) -> None:
    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(OSError):  # as from a lock that a live run holds
            if _is_abandoned(folder):
                shutil.rmtree(folder)


def _is_abandoned(folder: Path) -> bool:
    """Where no lock can tell, a week without a write does."""
    names = os.listdir(folder)
    # `old` may be the only copy of an earlier model, and any other name is not ours.
    if not all(name == "new" or name.startswith(_LOCKED) for name in names):
        return False
    if _LOCKED_HERE in names:
        with _locked(folder):
            return True
    last_written = max(path.lstat().st_mtime for path in [folder, *folder.rglob("*")])
    return time.time() - last_written > _WEEK


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system frees a dead run's lock. `filelock` would add asyncio's import to every run."""
    if sys.platform == "win32":
        raise OSError("a folder cannot be locked")
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)
