"""Between labelled spans of tokens, and a tag for each token."""

import re
from collections.abc import Iterable, Sequence

from aligncombo.core.errors import excerpt
from aligncombo.core.spans import Span

_TAG = re.compile(r"([BIELSU])(-.+)?")
_LAST = "EL"


def spans_of(tags: Sequence[str]) -> list[tuple[Span, str]]:
    """From BIO, BIOES or BILOU. An `I` that continues nothing begins a span, as in IOB1."""
    found: list[tuple[Span, str]] = []
    is_open = False
    for k, tag in enumerate(tags):
        if tag == "O":
            is_open = False
            continue
        if not (match := _TAG.fullmatch(tag)):
            raise ValueError(f"{excerpt(tag)} is no BIO tag; write O, B-LABEL or I-LABEL")
        place, label = match[1], (match[2] or "")[1:]
        continues = is_open and place in "I" + _LAST and label == found[-1][1]
        start = found.pop()[0].start if continues else k
        found.append((Span(start, k + 1), label))
        is_open = place in "BI"
    return found


def tags_of(spans: Iterable[tuple[Span, str]], size: int, like: Sequence[str] = ()) -> list[str]:
    """In the scheme of the tags `like`."""
    used = {tag[0] for tag in like}
    alone, last = "SE" if used & set("SE") else "UL" if used & set("UL") else "BI"
    tags = ["O"] * size
    for (start, end), label in spans:
        places = alone if end - start == 1 else "B" + "I" * (end - start - 2) + last
        tags[start:end] = [f"{place}-{label}" if label else place for place in places]
    return tags
