"""A document as one text, and the blocks that it is made of, whatever its format was.

Whatever a reader sees or follows is in the text itself, so that two passages with equal texts
differ at most in their place, or in styling such as bold:

    struck            shall ~~not~~ pay
    raised, lowered   10⁵, H₂O, x^(n+k), V_(max)
    a link            the terms <https://example.org/terms>
    a note's call     a fee[1], and the note itself: [1] It is refundable.
    a list's number   3.1 The tenant pays.
    a checkbox        ☐ or ☒
    an unread part    [image logo.png 3fa2c1d9]
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from aligncombo.core.spans import Chars

Kind = Literal["paragraph", "heading", "item", "code", "unread"]
Part = Literal["body", "text box", "note", "comment", "header", "footer", "front matter"]
MarkKind = Literal["link", "struck", "raised", "lowered", "call", "code"]


class Mark(NamedTuple):
    """Words within a block that are drawn in another way. Marks may nest, but never cross.

    `words` is what a page should draw. `chars` also takes in the signs round them, such as `~~`
    or ` <address>`, which a page may hide where they did not change. A `call` is a note's `[1]`.
    Raised and lowered digits have letters of their own, and so no mark. `code` has no signs.
    """

    kind: MarkKind
    chars: Chars
    words: Chars
    address: str = ""


class Cell(NamedTuple):
    """A place in a table. The blocks of one cell follow each other, and an empty cell has none.

    Tables count from 0 through the document, as do rows and columns within a table. A merged cell
    has the place of its first row and column. `row_header` is the text of the row's first cell, and
    `column_header` that of the heading cells above, or else of the first row. Each is empty for the
    cell that it would come from. `outer` is the cell in which this table is nested.
    """

    table: int
    row: int
    column: int
    row_header: str = ""
    column_header: str = ""
    is_header: bool = False
    rows: int = 1
    columns: int = 1
    outer: "Cell | None" = None


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph or its like, never empty. No sentence runs from one block into the next.

    A `code` block is one line of code, with its indentation. An `unread` block stands for an
    image, an embedded object or another part that is not text. Neither should be cut into
    sentences, and any difference in the text of either is a change.
    """

    kind: Kind
    chars: Chars
    level: int = 0
    """A heading's level or an item's depth, from 1. A later paragraph of an item has its depth."""
    label: str = ""
    """The number that the block's text begins with: `3.1`, `(a)`, a note's `[1]`. No bullet."""
    part: Part = "body"
    cell: Cell | None = None
    marks: Sequence[Mark] = ()
    """By their start, the outer one first."""
    name: str = ""
    """What an unread part is, as `image logo.png`. Its text has this and the checksum."""
    checksum: str = ""


@dataclass(frozen=True)
class Prose:
    """The text that was read, and its blocks in the text's order.

    Plain text is kept as it is, so a block may hold line ends. Any other format gives a block a
    line: first the body, with its text boxes where they stand, then each other part in the order of
    `Part`. A header or footer that many pages repeat is there once.
    """

    text: str
    blocks: Sequence[Block]

    @property
    def paragraphs(self) -> list[Chars]:
        return [block.chars for block in self.blocks]

    def text_of(self, block: Block) -> str:
        return self.text[slice(*block.chars)]
