"""Cuts a document's blocks into sentences or lines."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from aligncombo.core.blocks import Block, Mark, Prose
from aligncombo.core.spans import Chars
from aligncombo.formats.documents import line_spans
from aligncombo.language.languages import DEFAULT
from aligncombo.language.splitting import sentence_spans

SPLITS = ("sentences", "lines")
WHOLE_KINDS = ("heading", "code", "unread")
"""Such a block is one sentence, and is never merged with another."""
_SPACES = re.compile(r"\s+")


class Sentence(NamedTuple):
    """`text` has one space for each run of white space, except in code.

    `block` counts from 0. `label` is the number that the text begins with, and `marks` have their
    offsets in the text.
    """

    text: str
    chars: Chars
    block: int
    label: str = ""
    marks: Sequence[Mark] = ()

    @property
    def wording(self) -> str:
        """The text without its number and its notes' numbers, which an insertion above changes."""
        text = self.text
        for mark in reversed(self.marks):
            if mark.kind == "call":
                text = f"{text[: mark.chars[0]]}[]{text[mark.chars[1] :]}"
        return text[len(self.label) :].lstrip() or self.text if self.label else text


@dataclass(frozen=True)
class Document:
    """The text that was read, and its sentences. With `lines`, some of them may be empty."""

    text: str = ""
    sentences: Sequence[Sentence] = ()
    blocks: Sequence[Block] = ()
    lang: str = DEFAULT

    def filled(self) -> list[int]:
        return [place for place, sentence in enumerate(self.sentences) if sentence.text]

    def block_at(self, place: int) -> Block:
        return self.blocks[self.sentences[place].block]

    def text_of(self, block: Block) -> str:
        return " ".join(self.text[slice(*block.chars)].split())

    def chars(self, places: range) -> Chars:
        return self.sentences[places[0]].chars[0], self.sentences[places[-1]].chars[1]

    def passage(self, places: range) -> str:
        return " ".join(filter(None, (self.sentences[place].text for place in places)))

    def marks(self, places: Sequence[int]) -> list[Mark]:
        """With their offsets in the passage."""
        found, start = [], 0
        for sentence in (self.sentences[place] for place in places):
            for mark in sentence.marks:
                (a, b), (c, d) = mark.chars, mark.words
                found.append(
                    mark._replace(chars=(a + start, b + start), words=(c + start, d + start))
                )
            start += len(sentence.text) + bool(sentence.text)
        return found


def among(places: Sequence[int], run: range) -> range:
    """A run of some chosen sentences, numbered as in their document."""
    return range(places[run[0]], places[run[-1]] + 1)


def split_document(prose: Prose, split: str, lang: str) -> Document:
    if split == "lines":
        return _by_lines(prose, lang)
    sentences = [
        _sentence(prose.text, span, block, number)
        for number, block in enumerate(prose.blocks)
        for span in _spans(prose.text, block, lang)
    ]
    return Document(prose.text, sentences, prose.blocks, lang)


def _by_lines(prose: Prose, lang: str) -> Document:
    """Each line becomes a block of its own."""
    ends = [block.chars[1] for block in prose.blocks]
    blocks = []
    for span in line_spans(prose.text):
        found = bisect_right(ends, span[0])
        if found == len(ends) or prose.blocks[found].chars[0] >= span[1]:
            blocks.append(Block("paragraph", span))
        else:
            block = prose.blocks[found]
            label = block.label if block.chars[0] >= span[0] else ""
            blocks.append(replace(block, chars=span, label=label))
    sentences = [_sentence(prose.text, own.chars, own, k) for k, own in enumerate(blocks)]
    return Document(prose.text, sentences, blocks, lang)


def _spans(text: str, block: Block, lang: str) -> Iterator[Chars]:
    """No sentence ends with the block's number, or within a link or other mark."""
    start, end = block.chars
    if block.kind not in WHOLE_KINDS:
        for cut, _ in list(sentence_spans(text, lang, block.chars))[1:]:
            is_marked = any(mark.chars[0] < cut < mark.chars[1] for mark in block.marks)
            if not is_marked and text[start:cut].strip() != block.label:
                yield start, cut
                start = cut
    yield start, end


def _sentence(text: str, span: Chars, block: Block, number: int) -> Sentence:
    own = text[slice(*span)].rstrip()
    if block.kind == "code":
        return Sentence(own, (span[0], span[0] + len(own)), number)
    start, end = span[0] + len(own) - len(own.lstrip()), span[0] + len(own)

    def within(chars: Chars) -> Chars:
        first, last = (len(_SPACES.sub(" ", text[start:offset])) for offset in chars)
        return first, last

    marks = [
        mark._replace(chars=within(mark.chars), words=within(mark.words))
        for mark in block.marks
        if start <= mark.chars[0] < end
    ]
    plain, label = " ".join(own.split()), " ".join(block.label.split())
    is_numbered = span[0] == block.chars[0] and plain.startswith(label)
    return Sentence(plain, (start, end), number, label if is_numbered else "", tuple(marks))
