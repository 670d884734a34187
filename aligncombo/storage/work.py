"""A work folder that one run at a time holds, and that may hold the user's files too."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from aligncombo.core.errors import AligncomboError
from aligncombo.storage.files import open_output
from aligncombo.storage.models import remove_if_empty

FORMAT_VERSION = 1
MARK = "aligncombo-work.json"
LOCK = "aligncombo-work.lock"


class LockedFolder:
    """`made` lists those of the `parts`, and `.` for the folder itself, that a run has made."""

    def __init__(self, path: Path, parts: Sequence[str]) -> None:
        self.name, self.path = path, path.resolve()
        self.made: list[str] = []
        self._parts = [*parts, "."]
        self._lock = FileLock(self.path / LOCK, blocking=False)

    def acquire(self) -> None:
        missing = [name for name in self._parts if not (self.path / name).exists()]
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            earlier = self._made_earlier()
            self.made = sorted({*missing, *earlier}, reverse=True)
            with open_output(self.path / MARK) as out:
                json.dump({"format_version": FORMAT_VERSION, "made": self.made}, out)
            for name in self._parts:
                (self.path / name).mkdir(exist_ok=True)
        except Timeout:
            raise AligncomboError(
                f"another run is using the work folder {self.name}; "
                "wait for it to end, or choose another with --work"
            ) from None
        except OSError as error:
            self.release()
            raise AligncomboError(
                f"{self.name} cannot be a work folder: {error.strerror}; choose another with --work"
            ) from None

    def _made_earlier(self) -> list[str]:
        try:
            mark = json.loads((self.path / MARK).read_bytes())
        except (FileNotFoundError, ValueError):
            return []
        # A mark with no list is from a release that used only folders of its own.
        return [name for name in self._parts if name in mark.get("made", self._parts)]

    def release(self) -> None:
        """Unlock it, and remove the folders that we made if they are empty."""
        if self._lock.is_locked:
            with suppress(OSError):  # Windows deletes no open file
                (self.path / LOCK).unlink()
            self._lock.release()
        remove_if_empty(*(self.path / name for name in self.made))
