"""The lines of a text file."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from typing import Any

from aligncombo.core.errors import AligncomboError, warn
from aligncombo.storage.files import PathLike

Line = tuple[int, str]
MAX_LINE = 50_000_000
_SAMPLE = 1 << 20
_PASTED = ("\t", ",", ";", "|", " |||")
_UNDECODED = re.compile("[\udc80-\udcff]")
_CONTROLS = bytes([*range(0x01, 0x09), *range(0x0E, 0x20)])
_WITHOUT_CONTROLS = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
"""To chardet, one of them makes a short file binary. To us, only NUL does."""
_DECLARED = re.compile(
    rb"""\s*(?=<).{0,4000}?<(meta[^>]*charset|\?xml[^>]*encoding)\s*=\s*["']?(?!utf)\w""",
    re.I | re.S,
)
"""HTML or XML that names an older encoding, which chardet then reads from it."""
_DOS_END = "\x1a"


def name_of(path: PathLike) -> str:
    return "standard input" if str(path) == "-" else str(path)


def read_lines(path: PathLike, encoding: str | None = None) -> Iterator[Line]:
    """The numbered lines of a file, gzipped or not, or of `-`. Only LF, CRLF and CR end one."""
    name, number = name_of(path), 0
    try:
        with ExitStack() as stack:
            raw: Any = (
                sys.stdin.buffer if str(path) == "-" else stack.enter_context(open(path, "rb"))
            )
            data = io.BufferedReader(raw, _SAMPLE)
            if data.peek().startswith(b"\x1f\x8b"):
                data = io.BufferedReader(gzip.GzipFile(fileobj=data), _SAMPLE)
            encoding = encoding or encoding_of(data.peek(), name)
            # Where there is an LF, a lone CR may be what `paste` left between two CRLF lines.
            newline = "\n" if b"\n" in data.peek() else None
            text = io.TextIOWrapper(data, encoding, errors="surrogateescape", newline=newline)
            while chunk := text.readline(MAX_LINE).removesuffix(_DOS_END):
                if len(chunk) == MAX_LINE:
                    raise AligncomboError(
                        f"{name}, line {number + 1}: past the limit of {MAX_LINE:,} characters"
                    )
                for line in _split(chunk):
                    if not line.isascii() and _UNDECODED.search(line):
                        raise UnicodeError
                    number += 1
                    yield number, line.removeprefix("\ufeff")
    except UnicodeError:
        raise AligncomboError(
            f"{name}, line {number + 1}: not valid {encoding}; the file is cut short, or has "
            "another encoding: copy it again, or name that, as in --encoding cp1252"
        ) from None
    except LookupError:
        raise AligncomboError(f"unknown encoding {encoding!r}; try utf-8 or cp1252") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise AligncomboError(
            f"{name}: the gzip data is cut short or damaged; copy or download the file again"
        ) from None
    except OSError as error:
        raise AligncomboError(f"{name}: cannot be read: {error.strerror}") from None


def _split(chunk: str) -> list[str]:
    """The lines in text that ends at an LF."""
    lines = chunk.rstrip("\r\n").split("\r")
    pasted = len(lines) > 1 and all(line.startswith(_PASTED) for line in lines[1:])
    return ["".join(line.replace("\ufeff", "") for line in lines)] if pasted else lines


def encoding_of(sample: bytes, name: str) -> str:
    import chardet

    usual = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
    is_declared = bool(_DECLARED.match(sample))
    encoding = chardet.detect(
        sample.translate(_WITHOUT_CONTROLS),
        include_encodings=None if is_declared else usual,
        prefer_superset=True,
        max_bytes=_SAMPLE,
    )["encoding"]
    if encoding is None:
        raise AligncomboError(
            f"{name}: not UTF-8, UTF-16 or Windows-1252 text; save it as text, or pass --encoding"
        )
    if encoding == "Windows-1252" and not is_declared:
        if sample.isascii():  # which fits both, and what follows is far likelier to be UTF-8
            return "utf-8"
        warn(f"{name} is not valid UTF-8, so it is read as Windows-1252; --encoding names another")
    return encoding


class Input:
    """A file to be read once, whose first lines can be looked at beforehand."""

    def __init__(self, path: PathLike, encoding: str | None = None) -> None:
        self.path, self.name, self.encoding = path, name_of(path), encoding
        self._rest = read_lines(path, encoding)
        self.head: list[Line] = []
        self.sample: list[str] = []
        """The first lines that are not blank."""
        size = 0
        for line in self._rest:
            self.head.append(line)
            self.sample += [line[1]] if line[1].strip() else []
            size += len(line[1]) + 1
            if len(self.sample) == 200 or size > _SAMPLE:
                break

    def __iter__(self) -> Iterator[Line]:
        return chain(self.head, self._rest)

    def filled(self) -> Iterator[Line]:
        return (line for line in self if line[1].strip())

    def at(self, number: int) -> str:
        return f"{self.name}, line {number}"

    def error(self, number: int, message: str) -> AligncomboError:
        return AligncomboError(f"{self.at(number)}: {message}")
