"""A sentence without its markup, whose tokens still point into the text as it was given."""

import html
import re
from collections.abc import Iterator, Sequence
from html.entities import html5

from aligncombo.core.sentences import Sentence
from aligncombo.core.spans import Chars
from aligncombo.language.invisible import visible
from aligncombo.language.languages import Language
from aligncombo.language.markup import Element, find_markup
from aligncombo.language.tokens import normal_form, tokenize

_STAND_IN = "\ufffc"
"""One character in the place of a placeholder, so that it is one token."""
_ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|(\w{2,32};))")
_BLOCK = re.compile(r"<(?:p|div|li|[uod]l|d[td]|t[rdh]|h\d|title|option|blockquote)[\s>]", re.I)


class Unmarked:
    """`text` is what a reader sees: no tags, and a character for each entity such as `&amp;`."""

    def __init__(self, original: str, has_markup: bool = True) -> None:
        self.original = self.text = original
        self.elements = find_markup(original) if has_markup else []
        self._places: list[Chars] | None = None
        if self.elements or (has_markup and "&" in original):
            characters = list(_characters(original, self.elements))
            self.text = "".join(character for character, _ in characters)
            self._places = [chars for _, chars in characters]

    def tokenized(self, language: Language) -> Sentence:
        sentence = tokenize(self.text, language)
        return sentence if self._places is None else self.sentence(sentence.offsets)

    def sentence(self, cuts: Sequence[Chars]) -> Sentence:
        """With the tokens that stand at these places in `text`."""
        places, offsets = self._places, cuts
        if places is not None:
            offsets = [(places[start][0], places[end - 1][1]) for start, end in cuts]
        seen = [self.text[start:end] for start, end in cuts]
        tokens = tuple(
            self.original[start:end] if token == _STAND_IN else visible(token) or token
            for token, (start, end) in zip(seen, offsets, strict=True)
        )
        return Sentence(self.original, tokens, tuple(map(normal_form, tokens)), offsets)


def _characters(text: str, elements: Sequence[Element]) -> Iterator[tuple[str, Chars]]:
    """Each character that is seen, with what it stands for in the text."""
    done = 0
    for (start, end), seen in sorted(_replacements(text, elements)):
        if start >= done:  # or else it is an entity inside a tag
            yield from ((text[k], (k, k + 1)) for k in range(done, start))
            yield from ((character, (start, end)) for character in seen)
            done = end
    yield from ((text[k], (k, k + 1)) for k in range(done, len(text)))


def _replacements(text: str, elements: Sequence[Element]) -> Iterator[tuple[Chars, str]]:
    for entity in _ENTITY.finditer(text):
        if not entity[1] or entity[1] in html5:
            yield entity.span(), html.unescape(entity[0])
    starts = {element.opening[0] for element in elements}
    for kind, opening, closing in elements:
        if closing:
            # An inline tag may stand inside a word. Blocks, and two pairs that touch, part words.
            is_block = bool(_BLOCK.match(text, opening[0]))
            yield opening, " " * is_block
            yield closing, " " * (is_block or closing[1] in starts)
        else:
            yield opening, " " if kind == "single" else f" {_STAND_IN} "
