"""Cuts a paragraph into sentences."""

import re
from collections.abc import Iterator

from aligncombo.core.spans import Chars

# The splitter never cuts within quotation marks, where a speech may run for pages.
_HIDDEN = str.maketrans(dict.fromkeys('\n\r\t"“”„«»', " "))
_OPENING = re.compile(r'(?<=\s)(["“„»]|«\s*)$')
_ASIDE = re.compile(r"\(([^()]*(?:\([^()]*\)[^()]*)*)[.!?]\s*\)\s+(?=\(?(\w))")
_NUMBER = re.compile(r"\W*(\d+(\.\d+)*|[a-zA-Z]|[ivxIVX]+)\W*")
_TRAILING = re.compile(
    r"(?<=[.!?])(?:~~|[⁰¹²³⁴-⁹]|\[\w{1,8}\]|\^\([\w, ]{1,20}\)| <[^\s<>]+>)+(?=\s|$)"
    r"|(?<=\.) \[[\d, –-]{1,30}\](?=,? [a-zà-ÿ])"
)
"""Calls of notes and other signs after a full stop, which neither end a sentence nor begin one."""
_LABEL = re.compile(r"^\s*(?:\(?\w{1,4}\)|\d{1,3}(?:\.\d{1,3})*\.|[-*•–])(?=\s)")
"""The splitter takes all that follows an item's label for one sentence."""
_WITHIN_A_WORD = re.compile(r"(?<=[A-Za-z\d/]{2})[.?!](?=[A-Za-z]{2})")
"""As in `System.IO` or an address, but not in `e.g.` or `Ph.D.`, which the splitter knows."""
_UNSPACED = re.compile(r"[.?!][!-~]")
"""As in `./build`. To cut there would put a space into the text."""


def _is_sentence(aside: re.Match[str]) -> bool:
    """Whether a sentence ends with these brackets, as it does not with `(Acme Inc.) Europe`."""
    before = aside.string[max(0, aside.start() - 8) : aside.start()].rstrip(") ")
    is_whole = before[-1:] in ".!?" and " " in aside[1]
    return aside[2].isupper() and (is_whole or aside[1].rpartition(" ")[2].islower())


def sentence_spans(text: str, lang: str, paragraph: Chars | None = None) -> Iterator[Chars]:
    """The characters of each sentence, in the whole text or in one paragraph of it."""
    import sentencex

    start, end = paragraph = paragraph or (0, len(text))
    plain = _WITHIN_A_WORD.sub("_", text[start:end].translate(_HIDDEN))
    for silent in (_LABEL, _TRAILING):
        plain = silent.sub(lambda found: " " * len(found[0]), plain)
    ends = {found["end_index"] for found in sentencex.get_sentence_boundaries(lang, plain)[:-1]}
    ends |= {found.end() for found in _ASIDE.finditer(plain) if _is_sentence(found)}
    for cut in sorted(paragraph[0] + own for own in ends if not plain.startswith(")", own)):
        if opening := _OPENING.search(text, max(start, cut - 4), cut):
            cut = opening.start()
        if _UNSPACED.match(text, cut - 1):
            continue
        # A clause's number stays with what follows it.
        if text[start:cut].strip() and not _NUMBER.fullmatch(text[start:cut]):
            yield start, cut
            start = cut
    if text[start:end].strip():
        yield start, end
