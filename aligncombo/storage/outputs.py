"""The check, before any work, that each output can be written and replaces nothing it must not."""

import codecs
import os
import stat
import sys
import tempfile
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import TextIO

from aligncombo.core.errors import AligncomboError
from aligncombo.storage.files import PathLike
from aligncombo.storage.scratch import PREFIX


@dataclass(frozen=True)
class _Place:
    """`identity` is the same under each of a file's names, and None for a pipe or a device."""

    name: str
    identity: Hashable | None
    exists: bool
    inside: frozenset[Hashable]


def check_outputs(
    outputs: Iterable[PathLike], inputs: Iterable[PathLike] = (), folders: Iterable[PathLike] = ()
) -> None:
    """Refuse an output that is an input, that is another output, or that cannot be written.

    `-` is standard input or output. An input that is a folder stands for the files in it.
    `folders` are outputs too, which are replaced with all that they hold.
    """
    files, folders = list(outputs), list(folders)
    named = [path for path in files if str(path) != "-"]
    written = [_place(path) for path in [*named, *folders]]
    if len(named) < len(files):
        written.append(_stream(sys.stdout, "standard output"))
    written = [place for place in written if place.identity]
    for path in inputs:
        source = _stream(sys.stdin, "standard input") if str(path) == "-" else _place(path)
        for output in written:
            if source.exists and output.exists and _overlap(source, output):
                raise AligncomboError(
                    f"writing {output.name} would replace the input ({source.name}); "
                    "give the output another name"
                )
    for first, second in permutations(written, 2):
        if _overlap(first, second):
            raise AligncomboError(
                f"the outputs {first.name} and {second.name} would replace each other; "
                "give each a name of its own"
            )
    for path in named:
        if os.path.isdir(path):
            raise AligncomboError(f"{path} is a folder; give the name of a file to write")
    for path in [*named, *folders]:
        _check_writable(path)


def refuse_empty(inputs: Iterable[PathLike], outputs: Iterable[PathLike]) -> None:
    """Refuse to replace an older output if an input is empty, as a failed command leaves it."""
    older = [p for p in outputs if holds_something(p)]
    for path in filter(_is_empty, inputs) if older else ():
        name = "standard input" if str(path) == "-" else path
        raise AligncomboError(
            f"{name} is empty, so {older[0]} is left as it is; check the command that made the "
            "input or, if it is meant to be empty, give the output another name"
        )


def holds_something(path: PathLike) -> bool:
    return str(path) != "-" and os.path.isfile(path) and not _is_empty(path)


def _is_empty(path: PathLike) -> bool:
    if str(path) == "-":
        peek = getattr(getattr(sys.stdin, "buffer", None), "peek", None)
        return peek is not None and not sys.stdin.isatty() and not peek(1)
    if not os.path.isfile(path) or os.path.getsize(path) > 100 or not os.access(path, os.R_OK):
        return False
    return not Path(path).read_bytes().removeprefix(codecs.BOM_UTF8).strip()


def same_file(first: PathLike, second: PathLike) -> bool:
    """Whether two names lead to one file or folder that exists."""
    try:
        return "-" not in (str(first), str(second)) and os.path.samefile(first, second)
    except OSError:
        return False


def _overlap(first: _Place, second: _Place) -> bool:
    return (
        first.identity == second.identity
        or first.identity in second.inside
        or second.identity in first.inside
    )


def _place(path: PathLike) -> _Place:
    real = Path(os.path.realpath(path))
    # A link is in the folder that lists it, and also in the folder of the file that it leads to.
    listed = Path(os.path.realpath(Path(path).parent), Path(path).name)
    parents = map(_identity, {*real.parents, *listed.parents})
    # `new/../a.tsv` is `a.tsv` to a writer, though the system finds no such file.
    found = Path(path) if os.path.exists(path) else real
    return _Place(str(path), _identity(found), os.path.exists(found), frozenset(parents) - {None})


def _identity(path: Path) -> Hashable | None:
    try:
        return _inode(path.stat())
    except OSError:
        # The usual file systems of macOS and Windows ignore case.
        return str(path).casefold() if sys.platform in ("darwin", "win32") else str(path)


def _inode(status: os.stat_result) -> Hashable | None:
    is_stored = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    return (status.st_dev, status.st_ino) if is_stored else None


def _stream(stream: TextIO | None, name: str) -> _Place:
    """The file that the shell redirected a stream to, if it did."""
    try:
        identity = _inode(os.fstat(stream.fileno())) if stream else None
    except (OSError, ValueError):
        identity = None
    return _Place(name, identity, identity is not None, frozenset())


def _check_writable(path: PathLike) -> None:
    try:
        if Path(path).exists():
            if not os.access(path, os.W_OK):
                raise AligncomboError(f"{path}: cannot be written: it is read-only")
            if not _inode(os.stat(path)):
                return
        # An output is made beside its place. Only a trial tells whether that can be done.
        folder = next(p for p in Path(os.path.realpath(path)).parents if p.exists())
        os.rmdir(tempfile.mkdtemp(dir=folder, prefix=PREFIX))
    except OSError as error:
        raise AligncomboError(f"{path}: cannot be written: {error.strerror}") from None
