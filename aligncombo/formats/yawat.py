"""YAWAT: sentences in NAME.crp and groups of links in NAME.aln, joined by id."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from aligncombo.core.alignments import Alignment
from aligncombo.core.errors import AligncomboError, excerpt
from aligncombo.core.records import Record, split_tokens
from aligncombo.core.rows import Row
from aligncombo.core.spans import Link
from aligncombo.formats.common import both_lines, plain_id
from aligncombo.formats.files import Input
from aligncombo.storage.files import PathLike, open_output, suffix_of

_POSITIONS = r"((?:[0-9]{1,9}(?:,[0-9]{1,9})*)?)"
_GROUP = re.compile(rf"{_POSITIONS}:{_POSITIONS}(?::.*)?")


def detect(source: Input) -> bool:
    suffix = suffix_of(source.path)
    return suffix == ".crp" or (suffix == ".aln" and any(":" in line for line in source.sample))


def sibling(path: PathLike, suffix: str) -> Path:
    zipped = ".gz" if str(path).endswith(".gz") else ""
    plain = Path(str(path).removesuffix(".gz"))
    return plain.with_suffix((suffix.upper() if plain.suffix.isupper() else suffix) + zipped)


def read(source: Input, base: int) -> Iterator[Record]:
    corpus = Input(sibling(source.path, ".crp"), source.encoding)
    aligned = Input(sibling(source.path, ".aln"), source.encoding)
    links = _links(aligned)
    lines = iter(corpus)
    for number, name in lines:
        if not (name := name.strip()):
            continue
        first, second = next(lines, None), next(lines, None)
        if not first or not second or " " in name:
            raise corpus.error(number, "expected three lines: an id, a sentence and a sentence")
        line, found = links.pop(name, (0, frozenset()))
        where = aligned.at(line) if line else corpus.at(number)
        yield Record(
            name, split_tokens(first[1]), split_tokens(second[1]), Row(where), Alignment(found)
        )
    for name, (number, _) in links.items():
        raise aligned.error(number, f"the id {name!r} is not in {corpus.name}")


def _links(source: Input) -> dict[str, tuple[int, frozenset[Link]]]:
    found = {}
    for number, line in source.filled():
        name, *groups = line.split()
        if name in found:
            raise source.error(number, f"the id {name!r} comes twice; keep one of its lines")
        links: set[Link] = set()
        for group in groups:
            if not (match := _GROUP.fullmatch(group)):
                raise source.error(number, f"{excerpt(group)} is not a group such as 1,2:1:unspec")
            rows, columns = ([int(k) for k in side.split(",") if k] for side in match.groups())
            links.update((i, j) for i in rows for j in columns)
        found[name] = number, frozenset(links)
    return found


def write(records: Iterable[Record], path: PathLike | None) -> None:
    if path is None or str(path) == "-":
        raise AligncomboError("YAWAT is two files; name one of them, as in -o corpus.aln")
    seen = set()
    with open_output(sibling(path, ".crp")) as corpus, open_output(sibling(path, ".aln")) as out:
        for record in records:
            name = plain_id(record)
            while name in seen:  # the two files are joined by id
                name += "+"
            seen.add(name)
            corpus.write("\n".join([name, *both_lines(record)]) + "\n")
            out.write(" ".join([name, *_groups(record.links)]) + "\n")


def _groups(links: Iterable[Link]) -> list[str]:
    """A group links all to all, so it takes the source words that have the same partners."""
    partners, groups = defaultdict(list), defaultdict(list)
    for i, j in sorted(links):
        partners[i].append(str(j))
    for i, columns in partners.items():
        groups[",".join(columns)].append(str(i))
    return [f"{','.join(rows)}:{columns}:unspec" for columns, rows in groups.items()]
