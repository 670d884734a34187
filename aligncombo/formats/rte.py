"""The XML of the RTE challenges: `<pair id entailment>` around a `<t>` and an `<h>`."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from aligncombo.core.records import Record
from aligncombo.core.rows import Row
from aligncombo.formats.files import Input


def detect(source: Input) -> bool:
    """By the declaration or, under a root of any name, by the first pair."""
    start = r"\s*(?:<\?xml|<!DOCTYPE|<entailment-corpus|(?:<[^<>]*>\s*){0,9}<pair[\s>])"
    return bool(re.match(start, "\n".join(source.sample[:10]), re.IGNORECASE))


class _Pairs:
    def __init__(self, source: Input) -> None:
        self.found: list[Record] = []
        self.parser = parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.SkippedEntityHandler = self._text, self._skipped
        self._source, self._line, self._attributes = source, 0, dict[str, str]()
        self._sides: dict[str, list[str]] = {}
        self._open: list[str] = []

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, line = tag.lower(), self.parser.CurrentLineNumber
        if tag == "pair" and not self._line:
            self._line, self._sides = line, {}
            self._attributes = {name.lower(): value for name, value in attributes.items()}
        elif tag in ("t", "h") and self._line and tag not in self._sides:
            self._open = self._sides[tag] = []
        elif tag in ("t", "h", "pair"):
            raise self._source.error(
                line, f"<{tag}> is out of place; a <pair> has a <t> and an <h>"
            )

    def _text(self, text: str) -> None:
        self._open.append(text)

    def _skipped(self, name: str, is_parameter: bool) -> None:
        line = self.parser.CurrentLineNumber
        raise self._source.error(line, f"unknown entity &{name}; write the character itself")

    def _end(self, tag: str) -> None:
        if tag.lower() in ("t", "h", "pair"):
            self._open = []
        if tag.lower() == "pair":
            text, claim = ("".join(self._sides.get(side, ())).strip() for side in "th")
            label = self._attributes.get("entailment", self._attributes.get("value"))
            problem = "" if len(self._sides) == 2 else "a <pair> needs a <t> and an <h>"
            name, where, self._line = self._attributes.get("id", ""), self._source.at(self._line), 0
            self.found.append(Record(name, text, claim, Row(where, problem=problem), label=label))


def read(source: Input, base: int) -> Iterator[Record]:
    pairs, count, skipped = _Pairs(source), 0, 0
    try:
        for number, line in source:
            # XML allows nothing before its declaration, not even blank lines.
            if number == skipped + 1 and not line.strip():
                skipped += 1
                continue
            if number == skipped + 1 and skipped:
                line = "\n" * skipped + re.sub(r"^\s*<\?xml.*?\?>", "", line)
            pairs.parser.Parse(line + "\n", False)
            count += len(pairs.found)
            yield from pairs.found
            pairs.found.clear()
        pairs.parser.Parse("", True)
    except expat.ExpatError as error:
        raise source.error(
            error.lineno,
            f"broken XML at column {error.offset + 1}: {expat.ErrorString(error.code)}; "
            "close each tag, and write & as &amp; and < as &lt;",
        ) from None
    yield from pairs.found
    if not count + len(pairs.found):
        raise source.error(1, 'no pair in the XML; write <pair id="1"><t>…</t><h>…</h></pair>')
