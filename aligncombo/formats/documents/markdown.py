"""Markdown, as the HTML that markdown-it makes of it."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import Any

from aligncombo.core.errors import AligncomboError
from aligncombo.formats.documents.drafts import PLAIN, Draft
from aligncombo.formats.documents.html import BLOCKS, read_html

_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(\w[\w-]*:.*\n(?:(?:[\w-]+:|[ \t#]|- ).*\n|\n)*?)(---|\.\.\.)[ \t]*(\n|$)"
)
_DEEPEST = 100
"""The parser drops what lies deeper. A list takes two of these levels."""
_PAIRED = (BLOCKS - {"title", "textarea", "body"}) | set(
    "a abbr audio b big cite code colgroup del em font i ins kbd label mark object picture q s "
    "samp small span strike strong sub sup tbody tfoot thead time tt u var video".split()
)
_RAW = re.compile(
    r"<!--(?:(?!<!--).)*?-->|<(script|style|svg|math|iframe)\b(?:(?!<\1).)*?</\1\s*>"
    r"|<(?:br|hr|wbr)\s*/?>|<(?:br|hr|img|input|source|embed|col|a)\s[^<>]*>"
    r"|(?P<bracket><)(?=/?(?P<tag>\w+)(?:\s[^<>]*)?>|)",
    re.I | re.S,
)


def read_markdown(text: str, name: str) -> list[Draft]:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.tasklists import tasklists_plugin

    front = _FRONT_MATTER.match(text)
    parser = MarkdownIt(options_update={"maxNesting": _DEEPEST})
    parser.enable(["table", "strikethrough"])
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    parser.use(tasklists_plugin)
    tags = _PAIRED.intersection(re.findall(r"</(\w+)", text.lower()))
    raw = partial(_RAW.sub, partial(_tag_or_text, tags))
    rules: dict[str, Callable[[Any], str]] = {
        "html_inline": lambda token: raw(token.content),
        "html_block": lambda token: f"\n{raw(token.content)}<hr>",
        "footnote_ref": lambda token: f"<span data-call>[{escape(token.meta['label'])}]</span>",
        "footnote_reference_open": lambda token: f'<div data-note="{escape(token.meta["label"])}">',
        "footnote_reference_close": lambda token: "</div>",
    }
    for kind, rule in rules.items():
        parser.add_render_rule(kind, _of_token(rule))
    tokens = parser.parse(text[front.end() :] if front else text)
    if deep := next((token for token in tokens if token.level >= _DEEPEST - 1), None):
        line = (deep.map or [0])[0] + 1 + (front[0].count("\n") if front else 0)
        raise AligncomboError(
            f"{name}, line {line}: lists or quotations are nested past the limit of "
            f"{_DEEPEST // 2 - 1} levels; flatten them"
        )
    drafts = read_html(parser.renderer.render(tokens, parser.options, {}))
    lines = front[1].split("\n") if front else []
    return drafts + [Draft("code", part="front matter", runs=[(line, PLAIN)]) for line in lines]


def _of_token(rule: Callable[[Any], str]) -> Callable[..., str]:
    def render(renderer: object, tokens: Sequence[Any], place: int, *_: object) -> str:
        return rule(tokens[place])

    return render


def _tag_or_text(tags: set[str], found: re.Match[str]) -> str:
    """`<manager>` or a lone `<title>` is a word of the text, and must not hide what follows it."""
    is_text = found["bracket"] and (found["tag"] or "").lower() not in tags
    return "&lt;" if is_text else found[0]
