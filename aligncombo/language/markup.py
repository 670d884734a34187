"""Finds inline markup in a sentence: HTML and XML tags, Markdown and placeholders."""

from bisect import bisect_left
from functools import cached_property
from typing import Literal, NamedTuple

import regex

from aligncombo.core.spans import Chars

Kind = Literal["pair", "single", "placeholder", "stray"]

_NAME = r"[A-Za-z][\w:.-]*+"
_ATTRIBUTE = rf"""\s++{_NAME}(?:\s*=\s*(?:"[^"]*+"|'[^']*+'|(?:[^\s"'<>/]|/(?!>))++))?"""
_WORD = r"[[\w]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]"
_PIECES = {
    "text": r"\\[*_`\[\]]|%%|https?://[^\s<>()\[\]*`{}]++",
    # In TMX and XLIFF, these hold the original file's codes. DITA's plain <ph> holds words.
    "native": rf"<(?P<holder>bpt|ept|it|ut|ph(?=\s[^<>]*\b(?:id|x|type|assoc)=))(?:{_ATTRIBUTE})*+"
    r"\s*>(?:[^<]++|</?sub\b)*+</(?P=holder)>",
    "tag": rf"</?(?P<name>{_NAME})(?:{_ATTRIBUTE})*+\s*/?>",
    "comment": r"<!--[^<>]*-->",
    "code": rf"(?<!{_WORD}|`)(?P<ticks>`{{1,3}})[^\s`][^`]*+(?<=\S)(?P=ticks)(?!`)",
    "link": rf"(?<!{_WORD})!?\[",
    "address": r"""\](?:\((?:[^\s()]|\([^\s()]*+\))*+(?: "[^"]*+")?\))?""",
    "emphasis": r"\*++|_++|~~",
    "placeholder": r"\{\{ ?[\w.]++ ?\}\}|[$%]?\{(?:\w[\w.]*+)?(?:[:!][^\s{}]*+)?\}"
    r"|(?<!\d)%(?:\d\$|\(\w++\))?[-+0]?\d?(?:\.\d)?(?:l{0,2}[dui]|[sf@])(?![a-z])",
}
_PIECE = regex.compile("|".join(f"(?P<{kind}>{own})" for kind, own in _PIECES.items()), regex.V1)
_ANY = regex.compile(r"[<`\[*_~{%]")
_IS_WORD = regex.compile(_WORD, regex.V1)
_VOID = frozenset("br hr img input wbr".split())
_INLINE = frozenset("a b code em font g i mark p pc s span strong sub sup u".split())
# TMX and XLIFF also write a pair as two whole elements that share a number.
_OPENERS = {"bpt": "ept", "bx": "ex", "sc": "ec"}
_NUMBERS = [regex.compile(rf"""\s{key}=["']([^"']*)""") for key in ("rid", "startRef", "i", "id")]


class Element(NamedTuple):
    """Only a `pair` has a `closing`. A `stray` tag lacks its other half, or crosses a pair."""

    kind: Kind
    opening: Chars
    closing: Chars | None = None

    @property
    def chars(self) -> Chars:
        return self.opening[0], (self.closing or self.opening)[1]


class _Waiting(NamedTuple):
    """What has opened and not yet closed. If it never does, it is `otherwise`, or just text."""

    closer: str
    chars: Chars
    otherwise: Kind | None = None


def find_markup(text: str) -> list[Element]:
    """The elements, in the order in which they open. The pairs among them are well nested."""
    if not _ANY.search(text):
        return []
    finder = _Finder(text)
    for piece in _PIECE.finditer(text):
        finder.take(piece)
    finder.abandon(0)
    return sorted(finder.found, key=lambda element: element.opening)


class _Finder:
    def __init__(self, text: str) -> None:
        self.found: list[Element] = []
        self._text = text
        self._waiting: list[_Waiting] = []
        self._depths: dict[str, list[int]] = {}
        """For each closer, the places in `_waiting` of those that wait for it."""

    def take(self, piece: "regex.Match[str]") -> None:
        start, end = chars = piece.span()
        match piece.lastgroup:
            case "tag" | "native":
                self._tag(piece[0], (piece["name"] or piece["holder"]).lower(), chars)
            case "comment":
                self.found.append(Element("single", chars))
            case "placeholder":
                self.found.append(Element("placeholder", chars))
            case "code":
                ticks = len(piece["ticks"])
                self.found.append(Element("pair", (start, start + ticks), (end - ticks, end)))
            case "link":
                self._open(_Waiting("]", chars))
            case "address" if piece[0] != "]":
                self._close("]", chars)
            case "address" if self._waiting and self._waiting[-1].closer == "]":
                self.abandon(len(self._waiting) - 1)
            case "emphasis" if end - start <= 3:
                self._emphasis(start, end)

    def abandon(self, depth: int) -> None:
        """Give up on all that has opened at this depth or deeper."""
        while len(self._waiting) > depth:
            if (lone := self._pop()).otherwise:
                self.found.append(Element(lone.otherwise, lone.chars))

    def _open(self, opener: _Waiting) -> None:
        self._depths.setdefault(opener.closer, []).append(len(self._waiting))
        self._waiting.append(opener)

    def _pop(self) -> _Waiting:
        self._depths[self._waiting[-1].closer].pop()
        return self._waiting.pop()

    def _close(self, closer: str, chars: Chars) -> bool:
        if not self._depths.get(closer):
            return False
        self.abandon(self._depths[closer][-1] + 1)
        self.found.append(Element("pair", self._pop().chars, chars))
        return True

    def _tag(self, tag: str, name: str, chars: Chars) -> None:
        if tag.startswith("</"):
            if not self._close(f"</{name}", chars):
                self.found.append(Element("stray", chars))
        elif name in _OPENERS:
            self._open(_Waiting(f"<{_OPENERS[name]} {_number(tag)}", chars, "single"))
        elif name in _OPENERS.values():
            if not self._close(f"<{name} {_number(tag)}", chars):
                self.found.append(Element("single", chars))
        elif name in _VOID or tag.endswith(("/>", f"</{name}>")):
            self.found.append(Element("single", chars))
        else:
            # Left open, `<your name>`, `List<T>` and `a<b and c>d` are text.
            is_tag = tag[1:-1] in _INLINE or '="' in tag or "='" in tag
            self._open(_Waiting(f"</{name}", chars, "stray" if is_tag else None))

    def _emphasis(self, start: int, end: int) -> None:
        """Unlike Markdown's own, it neither opens nor closes inside a word, as in 2*3*4."""
        before, after = self._text[start - 1 : start], self._text[end : end + 1]
        if before.strip() and not _IS_WORD.match(after):
            first = start
            # One run may close two, as in **a *b***.
            while opener := self._closed_by(start, end):
                self._close(opener, (start, start := start + len(opener)))
            if start > first:
                return
        if after.strip() and not _IS_WORD.match(before):
            self._open(_Waiting(self._text[start:end], (start, end)))

    def _closed_by(self, start: int, end: int) -> str | None:
        """The innermost emphasis round a word that these signs can close."""
        runs = (self._text[start:stop] for stop in range(start + 1, end + 1))
        depths = [self._depths[run][-1] for run in runs if self._depths.get(run)]
        if not depths:
            return None
        opener = self._waiting[max(depths)]
        has_word = bisect_left(self._letters, opener.chars[1]) < bisect_left(self._letters, start)
        return opener.closer if has_word else None

    @cached_property
    def _letters(self) -> list[int]:
        return [k for k, character in enumerate(self._text) if character.isalnum()]


def _number(tag: str) -> str:
    return next((match[1] for key in _NUMBERS if (match := key.search(tag))), "")
