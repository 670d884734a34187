"""Cuts a document into sentences or lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from aligncombo.formats.documents import Chars, Prose, line_spans
from aligncombo.language.languages import DEFAULT

SPLITS = ("sentences", "lines")
# The splitter never cuts within quotation marks, where a speech may run for pages.
_HIDDEN = str.maketrans(dict.fromkeys('\n\r\t"“”„«»', " "))
_OPENING = re.compile(r'(?<=\s)(["“„»]|«\s*)$')
_ASIDE = re.compile(r"\(([^()]*(?:\([^()]*\)[^()]*)*)[.!?]\s*\)\s+(?=\(?(\w))")
_NUMBER = re.compile(r"\W*(\d+(\.\d+)*|[a-zA-Z]|[ivxIVX]+)\W*")


class Sentence(NamedTuple):
    """`text` has one space for each run of white space. `paragraph` counts from 0."""

    text: str
    chars: Chars
    paragraph: int


@dataclass(frozen=True)
class Document:
    """The text that was read, and its sentences. With `lines`, some of them may be empty."""

    text: str
    sentences: Sequence[Sentence]
    lang: str = DEFAULT

    def chars(self, places: range) -> Chars:
        return self.sentences[places[0]].chars[0], self.sentences[places[-1]].chars[1]

    def passage(self, places: range) -> str:
        return " ".join(filter(None, (self.sentences[place].text for place in places)))


def split_document(prose: Prose, split: str, lang: str) -> Document:
    text, sentences = prose.text, []
    for number, span in enumerate(line_spans(text) if split == "lines" else prose.paragraphs):
        for start, end in [span] if split == "lines" else _sentences(text, span, lang):
            own = text[start:end]
            start += len(own) - len(own.lstrip())
            chars = start, start + len(own.strip())
            sentences.append(Sentence(" ".join(own.split()), chars, number))
    return Document(text, sentences, lang)


def _is_sentence(aside: re.Match[str]) -> bool:
    """Whether a sentence ends with these brackets, as it does not with `(Acme Inc.) Europe`."""
    before = aside.string[max(0, aside.start() - 8) : aside.start()].rstrip(") ")
    is_whole = before[-1:] in ".!?" and " " in aside[1]
    return aside[2].isupper() and (is_whole or aside[1].rpartition(" ")[2].islower())


def _sentences(text: str, paragraph: Chars, lang: str) -> Iterator[Chars]:
    import sentencex

    start, end = paragraph
    plain = text[start:end].translate(_HIDDEN)
    ends = {found["end_index"] for found in sentencex.get_sentence_boundaries(lang, plain)[:-1]}
    ends |= {found.end() for found in _ASIDE.finditer(plain) if _is_sentence(found)}
    for cut in sorted(paragraph[0] + own for own in ends if not plain.startswith(")", own)):
        if opening := _OPENING.search(text, max(start, cut - 4), cut):
            cut = opening.start()
        # A clause's number stays with what follows it.
        if text[start:cut].strip() and not _NUMBER.fullmatch(text[start:cut]):
            yield start, cut
            start = cut
    if text[start:end].strip():
        yield start, end
