"""The zip archive that an .xlsx or a .docx file is, checked before a library unpacks it."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from aligncombo.core.errors import AligncomboError
from aligncombo.storage.files import PathLike

DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, SyntaxError, ValueError, OSError)
"""What reading a damaged archive, or the XML in it, raises."""
_MB = 1_000_000
MAX_DOCUMENT, MAX_WORKBOOK = 100 * _MB, 2000 * _MB
_MAX_RATIO = 100
"""Real sheets pack to between a fifth and a fortieth of their size."""
_EMPTY_CELL = rb'<c r="[^>]*(?:/>|></c>)'
_EMPTY = re.compile(rb'<row r="[^>]*(?:/>|>(?:%b)*</row>)|%b' % (_EMPTY_CELL, _EMPTY_CELL))


def check_size(path: PathLike, limit: int) -> None:
    """Refuse a file that unpacking would grow by more than `limit` bytes, or out of all measure."""
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
    growth = sum(part.file_size - part.compress_size for part in parts)
    swollen = sum(p.file_size for p in parts if p.file_size > _MAX_RATIO * p.compress_size)
    if growth > limit:
        reason = f"the limit of {limit // _MB:,} MB"
    elif swollen > MAX_DOCUMENT:
        reason = f"the limit of {_MAX_RATIO} times its packed size"
    else:
        return
    size = sum(part.file_size for part in parts) // _MB
    raise AligncomboError(
        f"{path}: unpacks to {size:,} MB, past {reason}; split it, or save it as text or CSV"
    )


def workbook_bytes(path: PathLike) -> bytes:
    """A copy of the workbook that openpyxl reads quickly and rightly.

    A large sheet loses its cells that hold only formatting, of which there may be millions.
    """
    check_size(path, MAX_WORKBOOK)
    copy = io.BytesIO()
    with (
        zipfile.ZipFile(path) as old,
        zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for part in old.infolist():
            with old.open(part) as data, new.open(part.filename, "w", force_zip64=True) as out:
                out.writelines(_prepared(part, data))
    return copy.getvalue()


def _prepared(part: zipfile.ZipInfo, data: IO[bytes]) -> Iterator[bytes]:
    if part.filename.startswith("xl/worksheets/") and part.file_size > _MB:
        return (_EMPTY.sub(b"", rows) for rows in _pieces(data, b"<row "))
    if part.filename == "xl/sharedStrings.xml":
        # openpyxl deletes each `x005F_`, after which escaped text looks like an escape.
        return (texts.replace(b"x005F_", b"x005Fx005F__") for texts in _pieces(data, b"<si>"))
    return iter(lambda: data.read(_MB), b"")


def _pieces(data: IO[bytes], tag: bytes) -> Iterator[bytes]:
    """The data, cut before one of those tags every megabyte or so."""
    waiting: list[bytes] = []
    while chunk := data.read(_MB):
        before, found, after = chunk.rpartition(tag)
        if found:
            yield b"".join([*waiting, before])
            waiting = []
        waiting.append(found + after)
    yield b"".join(waiting)


def has_drawings(path: PathLike) -> bool:
    """Whether a workbook holds pictures, shapes or embedded files, which openpyxl cannot save."""
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        drawings = (archive.read(n) for n in names if n.startswith("xl/drawings/drawing"))
        has_shapes = any(re.search(rb"</(\w+:)?(sp|cxnSp)>", drawing) for drawing in drawings)
    return has_shapes or any(name.startswith(("xl/media/", "xl/embeddings/")) for name in names)
