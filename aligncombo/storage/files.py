"""Files that appear whole or not at all."""

import gzip
import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from aligncombo.core.errors import AligncomboError
from aligncombo.storage.scratch import scratch_folder

PathLike = str | os.PathLike[str]


def suffix_of(path: PathLike) -> str:
    return Path(str(path).lower().removesuffix(".gz")).suffix


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A temporary path for a file or folder, which takes the place of `path` on success."""
    target = Path(path).resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(target.parent) as scratch:
            fresh = Path(scratch, "new", target.name)
            fresh.parent.mkdir()
            yield fresh
            if target.is_file() and fresh.is_file():
                shutil.copymode(target, fresh)
            elif target.is_dir() and fresh.is_dir():
                target.rename(Path(scratch, "old"))
            fresh.replace(target)
    except OSError as error:
        raise AligncomboError(f"{path}: cannot be written: {error.strerror or error}") from None


@contextmanager
def open_output(path: PathLike | None, compress: bool = False) -> Iterator[TextIO]:
    """UTF-8 text to a file, gzipped if its name says so; or to standard output, for None or `-`."""
    if path is None or str(path) == "-":
        yield sys.stdout
        sys.stdout.flush()
        return
    if Path(path).is_dir():
        raise AligncomboError(f"{path} is a folder; give the name of a file to write")
    with ExitStack() as stack:
        # A device or a pipe cannot be replaced.
        special = Path(path).exists() and not Path(path).is_file()
        place = path if special else stack.enter_context(replacing(path))
        data: Any = stack.enter_context(open(place, "wb"))
        if compress or str(path).lower().endswith(".gz"):
            data = stack.enter_context(gzip.GzipFile("", "wb", 6, data, mtime=0))
        yield stack.enter_context(io.TextIOWrapper(data, "utf-8", newline=""))
