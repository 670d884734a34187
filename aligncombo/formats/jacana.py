"""Jacana JSON: one array of objects with `sureAlign` and `possibleAlign`."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record, unreadable
from aligncombo.formats.common import both_lines, sure_and_possible
from aligncombo.formats.files import Input
from aligncombo.formats.objects import Objects


def detect(source: Input) -> bool:
    return bool(re.match(r"\s*\[\s*(\{|\[\s*\"|\]\s*$)", "".join(source.sample[:2])))


def read(source: Input, how: Objects) -> Iterator[Record]:
    try:
        items = json.loads("\n".join(line for _, line in source), strict=False)
    except json.JSONDecodeError as error:
        raise source.error(error.lineno, f"not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise AligncomboError(f"{source.name}: not valid JSON: {error}") from None
    for number, item in enumerate(items if isinstance(items, list) else [items], 1):
        where = f"{source.name}, item {number}"
        try:
            yield from how.records(item, where, number)
        except ValueError as error:
            yield unreadable(where, str(error))


def write(records: Iterable[Record], out: TextIO) -> None:
    keys = ("id", "name", "source", "target", "sureAlign", "possibleAlign")
    out.write("[")
    for k, record in enumerate(records):
        values = (record.id, record.id, *both_lines(record, True), *sure_and_possible(record))
        item = json.dumps(dict(zip(keys, values, strict=True)), ensure_ascii=False)
        out.write(f"{',' if k else ''}\n{item}")
    out.write("\n]\n")
