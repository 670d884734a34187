"""Headings that were only typed: a short line that is no sentence, above one that is."""

import re
from dataclasses import replace

from aligncombo.core.blocks import Block, Prose

_TITLE = re.compile(r"(?=.{2,70}$)\W*(\w\S*\s+){0,8}\S*[\w)*]")
_SENTENCE_END = re.compile(r"[.!?:;](\[\w+\]|\W)*$")


def with_typed_headings(prose: Prose) -> Prose:
    """A document that marks more than its title as headings is taken at its word.

    Bold is no sign here, so that a change of it changes nothing.
    """
    blocks = list(prose.blocks)
    marked = [block.level for block in blocks if block.kind == "heading"]
    if len(marked) > 1:
        return prose
    for k, (block, following) in enumerate(zip(prose.blocks, prose.blocks[1:], strict=False)):
        is_listed = (
            k and block.kind == blocks[k - 1].kind == "item" and _is_title(prose, blocks[k - 1])
        )
        if not is_listed and _is_title(prose, block) and _opens(prose, block, following):
            depth = max(block.level, block.label.rstrip(".").count(".") + 1)
            blocks[k] = replace(block, kind="heading", level=min(sum(marked) + depth, 6))
    return Prose(prose.text, blocks)


def _is_title(prose: Prose, block: Block) -> bool:
    is_free = block.part == "body" and not block.cell and block.kind in ("paragraph", "item")
    words = prose.text_of(block).strip().removeprefix(block.label).strip()
    return is_free and not words[:1].islower() and bool(_TITLE.fullmatch(words))


def _opens(prose: Prose, title: Block, following: Block) -> bool:
    if following.part != "body" or following.kind not in ("paragraph", "item"):
        return False
    is_sentence = bool(_SENTENCE_END.search(prose.text_of(following)[-20:]))
    if title.kind == "paragraph":
        return not title.level and (is_sentence or following.kind == "item" or bool(following.cell))
    is_below = following.level > title.level or not following.level
    return title.label[:1].isdigit() and is_sentence and is_below
