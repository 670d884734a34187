"""`--extend`: a user's synonyms file, byte for byte, with the rules that it lacks."""

import codecs
import json
import re
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from aligncombo.core.entries import REPLACES, Entry
from aligncombo.core.errors import AligncomboError, warn
from aligncombo.formats.database import Connection, load
from aligncombo.formats.files import Input, encoding_of
from aligncombo.formats.jsonl import is_remark
from aligncombo.formats.tables.beside import Beside
from aligncombo.formats.tables.engine_reading import ENGINES
from aligncombo.formats.tables.engine_writing import ELASTICSEARCH_RULES
from aligncombo.formats.tables.reading import read_table, text_format
from aligncombo.formats.tables.writing import write_table
from aligncombo.language.tokens import as_typed
from aligncombo.storage.files import PathLike, open_output

_FORMATS = ("solr", "rules", *ENGINES)
_PACKED = (b"\x1f\x8b", b"PK\x03\x04", b"PAR1")
_BY_MARK = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
"""These codecs take the mark as a character, and so give it back."""
_BETWEEN = re.compile(r"[\s,:]*")
# An analyser ignores case and hyphens. A pair that the user made one-way is meant so.
_JUDGED = r"""
CREATE OR REPLACE MACRO bare(phrase) AS
    trim(regexp_replace(lower(phrase), '[^\pL\pM\pN\pS#]+', ' ', 'g'));
DROP VIEW IF EXISTS filtered;
ALTER VIEW judged RENAME TO filtered;
CREATE VIEW judged AS SELECT * REPLACE (
    CASE WHEN reason IS NOT NULL THEN reason
        WHEN list_sort([bare(source), bare(target)]) IN (
            SELECT list_sort([bare(source), bare(target)]) FROM theirs
        ) THEN 'already in your file'
        WHEN bare(source) IN (SELECT bare(source) FROM theirs WHERE replaces)
            THEN 'from a phrase that a rule of yours replaces'
    END AS reason
) FROM filtered
"""


class Extended:
    """The user's file. `name` is its format, and `entries` are its rules, pair by pair."""

    def __init__(self, path: PathLike, wanted: str | None) -> None:
        self.path, self._wanted = path, wanted
        self._read()

    def _read(self) -> None:
        if not Path(self.path).is_file():
            raise AligncomboError(f"{self.path}: there is no such file to extend")
        self._bytes = Path(self.path).read_bytes()
        if self._bytes.startswith(_PACKED):
            raise self._refusal("not plain text")
        source = Input(self.path)
        has_rules = not all(map(is_remark, source.sample))
        self.name = text_format(source) if has_rules else self._wanted or "solr"
        if self.name not in _FORMATS:
            raise self._refusal(f"a {self.name} table")
        if self._wanted not in (None, self.name):
            raise AligncomboError(
                f"{self.path} is in the format {self.name}, and --extend keeps it as it is, so the "
                f"output cannot be {self._wanted}; name it alike, or pass --format {self.name}"
            )
        beside = Beside()
        with warnings.catch_warnings(action="ignore"):  # no row is left out: all are copied
            self.entries: list[Entry] = (
                list(read_table(source, self.name, beside)) if has_rules else []
            )
            marked = (codec for mark, codec in _BY_MARK.items() if self._bytes.startswith(mark))
            self._codec = next(marked, None) or encoding_of(self._bytes, str(self.path))
        self._has_rules, self._size = has_rules, len(list(chain(*beside.rules)))

    def _refusal(self, what: str) -> AligncomboError:
        return AligncomboError(
            f"{self.path} is {what}, and --extend takes a search engine's synonyms or a .rules "
            "file; to merge other tables, use `aligncombo convert`"
        )

    def leave_out_known(self, db: Connection) -> None:
        """Give what the file has a reason in the view `judged`. It may have been saved anew."""
        if not Path(self.path).is_file() or Path(self.path).read_bytes() != self._bytes:
            self._read()
        columns = {"source": "VARCHAR", "target": "VARCHAR", "replaces": "BOOLEAN"}
        db.execute("DROP TABLE IF EXISTS theirs")
        load(db, "theirs", columns, ((*own[:2], own.rule == REPLACES) for own in self.entries))
        db.execute(_JUDGED)

    def write(self, db: Connection, query: str, path: PathLike, lang: str) -> Counter[str]:
        """As `write_table`. New lines get the file's encoding and line ends."""
        with tempfile.TemporaryDirectory(prefix="aligncombo-") as folder:
            unfit = write_table(db, query, Path(folder, "new"), self.name, lang, as_typed)
            new = Path(folder, "new").read_text("utf-8")
        text = self._bytes.decode(self._codec)
        line_end = found[0] if (found := re.search("\r\n|\n|\r", text)) else "\n"
        if self.name in ENGINES and self._has_rules:
            additions = self._into_json(text, json.loads(new))
        else:
            lines = [line for line in new.split("\n")[:-1] if self._holds(line)]
            if lost := new.count("\n") - len(lines):
                warn(f"{lost:,} new rules are left out, as {self._codec} lacks their letters")
            is_ended = text.removeprefix("\ufeff")[-1:] in ("", "\n", "\r")
            start = "" if is_ended or not lines else "\n"
            additions = [(len(text), start + "".join(f"{line}\n" for line in lines))]
        for place, addition in sorted(additions, reverse=True):
            text = text[:place] + addition.replace("\n", line_end) + text[place:]
        self._save(text.encode(self._codec), path)
        return unfit

    def _holds(self, line: str) -> bool:
        return line.encode(self._codec, "replace").decode(self._codec) == line

    def _save(self, content: bytes, path: PathLike) -> None:
        if Path(self.path).read_bytes() != self._bytes:
            raise AligncomboError(f"{self.path} was saved just now; run the command again")
        with open_output(path) as out:
            out.buffer.write(content)

    def _into_json(self, text: str, new: dict[str, list[Any]]) -> list[tuple[int, str]]:
        """Where to insert what: each list grows at its end, and so does the object."""

        def dumped(value: object) -> str:
            return json.dumps(value, ensure_ascii=not self._codec.lower().startswith("utf"))

        plain = re.sub(r"(?m)^[\s\ufeff]*(//|#|```).*", lambda found: " " * len(found[0]), text)
        ends = dict(_member_ends(plain))
        additions, members = [], []
        for key, values in new.items():
            if key not in ends:
                members.append(f"{dumped(key)}: {dumped(values)}")
            elif plain[ends[key] - 1] != "]":
                raise AligncomboError(f"{self.path}: put the rule of {key!r} in [ ], as a list")
            else:
                additions.append(_appended(plain, ends[key] - 1, list(map(dumped, values))))
        size = self._size + sum(map(len, new.values()))
        if self.name == "elasticsearch-api" and size > ELASTICSEARCH_RULES:
            warn(f"the set now has {size:,} rules, and most versions take {ELASTICSEARCH_RULES:,}")
        return [*additions, _appended(plain, plain.rindex("}"), members)]


def _member_ends(text: str) -> Iterator[tuple[str, int]]:
    """Each key of a valid JSON object, and where its value ends."""
    decode, place = json.JSONDecoder().raw_decode, text.index("{") + 1
    while text[place := _following(text, place)] != "}":
        key, place = decode(text, place)
        _, place = decode(text, _following(text, place))
        yield key, place


def _following(text: str, place: int) -> int:
    return found.end() if (found := _BETWEEN.match(text, place)) else place


def _appended(text: str, closing: int, items: list[str]) -> tuple[int, str]:
    """After the last item of the list or object that is closed there."""
    place = len(text[:closing].rstrip())
    added = "".join(f",\n  {item}" for item in items)
    return place, added.removeprefix(",") if text[place - 1] in "[{" else added
