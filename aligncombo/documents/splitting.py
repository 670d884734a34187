"""Cuts a document into sentences or lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from aligncombo.formats.documents import Chars, Prose, line_spans
from aligncombo.language.languages import DEFAULT
from aligncombo.language.splitting import sentence_spans

SPLITS = ("sentences", "lines")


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
        for start, end in [span] if split == "lines" else sentence_spans(text, lang, span):
            own = text[start:end]
            start += len(own) - len(own.lstrip())
            chars = start, start + len(own.strip())
            sentences.append(Sentence(" ".join(own.split()), chars, number))
    return Document(text, sentences, lang)
