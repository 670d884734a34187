"""What several formats share: `i-j` links, and tokens on a line."""

import re
from collections.abc import Iterable

from aligncombo.core.alignments import Alignment
from aligncombo.core.errors import AligncomboError, excerpt
from aligncombo.core.records import Record, Text, as_line
from aligncombo.core.spans import Link

_LINK = re.compile(r"([0-9]{1,9})([-?pP])([0-9]{1,9})")
SURROGATE = re.compile("[\ud800-\udfff]")
_BREAKS = re.compile("[\t\r\n]")


def looks_like_links(text: str) -> bool:
    return all(map(_LINK.fullmatch, text.split()))


def parse_links(text: str, where: str, base: int = 0) -> Alignment:
    sure: set[Link] = set()
    possible: set[Link] = set()
    for item in text.split():
        if not (match := _LINK.fullmatch(item)):
            raise AligncomboError(
                f"{where}: {excerpt(item)} is not a link; write 0-1 for a sure link, "
                "or 0?1 for a possible one, with spaces between links"
            )
        (sure if match[2] == "-" else possible).add((int(match[1]) - base, int(match[3]) - base))
    return Alignment(frozenset(sure | possible), frozenset(possible - sure))


def parse_two_fields(sure_text: str, possible_text: str, where: str, base: int = 0) -> Alignment:
    """From a field of sure links and a field of possible ones."""
    first, second = parse_links(sure_text, where, base), parse_links(possible_text, where, base)
    return Alignment(first.links | second.links, first.possible | (second.links - first.links))


def format_links(links: Iterable[Link], possible: frozenset[Link] = frozenset()) -> str:
    return " ".join(f"{i}{'?' if (i, j) in possible else '-'}{j}" for i, j in sorted(links))


def sure_and_possible(record: Record) -> tuple[str, str]:
    return format_links(record.sure_only().links), format_links(record.possible)


def join_tokens(text: Text, record: Record, breaks_allowed: bool = False) -> str:
    """A sentence as one string that gives back the same tokens."""
    line = as_line(text)
    ambiguous = not isinstance(text, str) and any(not token or " " in token for token in text)
    if ambiguous or (not breaks_allowed and _BREAKS.search(line)):
        raise AligncomboError(
            f"{record.place}: this format cannot hold an empty token, or one with a space, tab or "
            "line break in it; use --format jsonl"
        )
    return line


def both_lines(record: Record, breaks_allowed: bool = False) -> tuple[str, str]:
    source, target = (
        join_tokens(t, record, breaks_allowed) for t in (record.source, record.target)
    )
    return source, target


def plain_id(record: Record) -> str:
    """The id without white space, for formats that split on it."""
    return "_".join(record.id.split())
