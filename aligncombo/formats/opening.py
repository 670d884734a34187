"""Opens a file as lines of text or, if its first bytes say so, as a sheet."""

import os
from collections.abc import Collection

from aligncombo.core.errors import AligncomboError
from aligncombo.formats.delimited import SEPARATORS, Delimited, guess_separator
from aligncombo.formats.files import Input
from aligncombo.formats.headers import Headed, find_header
from aligncombo.formats.sheets import Sheet, plain_cell
from aligncombo.formats.workbooks import open_workbook
from aligncombo.storage.files import PathLike

Opened = Input | Sheet


def first_bytes(path: PathLike) -> bytes:
    """Nothing for a pipe, which can be read only once."""
    if not os.access(path, os.R_OK) or not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read(4)


def open_input(path: PathLike, encoding: str | None = None, sheet: str | None = None) -> Opened:
    start = first_bytes(path)
    if start == b"PK\x03\x04":
        return open_workbook(path, sheet)
    if sheet is not None:
        raise AligncomboError(f"--sheet has no effect on {path}, which is no Excel workbook")
    if start == b"PAR1":
        from aligncombo.formats.parquet_rows import open_parquet

        return open_parquet(path)
    if start == b"\xd0\xcf\x11\xe0":
        raise AligncomboError(f"{path}: an old or locked Office file; save it as a plain .xlsx")
    return Input(path, encoding)


def possible_sheets(source: Opened, separators: str = SEPARATORS) -> list[Sheet]:
    """Text is another sheet under each separator."""
    return [source] if isinstance(source, Sheet) else [Delimited(source, s) for s in separators]


def likeliest_sheet(source: Opened) -> Sheet | None:
    """None for text that has one column."""
    if isinstance(source, Sheet):
        return source
    separator = guess_separator(source)
    return Delimited(source, separator) if separator else None


def named_header(source: Opened, wanted: Collection[str]) -> Headed | None:
    """The header that has all the wanted names, with its own as `plain_cell` gives them."""
    sheets = possible_sheets(source)
    headed = find_header(sheets, lambda row: set(wanted) <= set(map(plain_cell, row.names)))
    return headed and headed._replace(names=list(map(plain_cell, headed.names)))
