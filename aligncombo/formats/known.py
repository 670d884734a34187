"""The text formats of pairs and links. A new one is a module beside this, and a line here."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TextIO

from aligncombo.core.records import Record
from aligncombo.formats import (
    bars,
    giza,
    jacana,
    jsonl,
    multimwa,
    naacl,
    pharaoh,
    rte,
    tmx,
    xliff,
    yawat,
)
from aligncombo.formats.files import Input


class Format(NamedTuple):
    """`read` takes the input, and then what the format `holds` calls for.

    For text, that is the number that links count from. For JSON, it is an `Objects`. For links,
    it is their sentences and then that number. For languages, it is those that `--columns` chose.
    `suffixes` are those beside the format's own name.
    """

    detect: Callable[[Input], bool]
    read: Callable[..., Iterator[Record]]
    write: Callable[[Iterable[Record], TextIO], None] | None = None
    holds: str = "text"
    suffixes: tuple[str, ...] = ()


# In the order in which they are tried; what is left is columns, or plain lines.
FORMATS = {
    "yawat": Format(yawat.detect, yawat.read, suffixes=(".aln", ".crp")),  # written as two files
    "giza": Format(giza.detect, giza.read_parts, giza.write, suffixes=(".a3",)),
    "tmx": Format(tmx.detect, tmx.read, holds="languages"),
    "xliff": Format(xliff.detect, xliff.read),
    "rte": Format(rte.detect, rte.read),
    "jacana": Format(jacana.detect, jacana.read, jacana.write, "JSON", (".json",)),
    "jsonl": Format(jsonl.detect, jsonl.read, holds="JSON"),  # written with the user's columns
    "multimwa": Format(multimwa.detect, multimwa.read, multimwa.write),
    "naacl": Format(naacl.detect, naacl.read, naacl.write, "links", (".wa",)),
    "pharaoh": Format(pharaoh.detect, pharaoh.read, pharaoh.write, "links", (".links",)),
    "bars": Format(bars.detect, bars.read, bars.write),
}
