"""Characters that nobody sees, such as soft hyphens, and that so change no word."""

import regex

_PICTURE = r"\p{Extended_Pictographic}"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_JOINING = r"[^\P{L}\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"
_NEEDED = [
    # In emoji: the choice of a picture, a keycap, a joined sequence, a region's flag.
    rf"(?<={_PICTURE})[\ufe0e\ufe0f]",
    r"(?<=[\d#*])\ufe0f\u20e3",
    rf"(?<={_PICTURE}[\ufe0f\p{{Emoji_Modifier}}]?)\u200d{_PICTURE}",
    r"(?<=\U0001f3f4[\U000e0020-\U000e007e]{0,8})[\U000e0020-\U000e007f]",
    # Persian, Mongolian and the scripts of India spell with these.
    rf"(?<={_JOINING}\p{{M}}{{0,4}})[\u200c\u200d\u180b-\u180f]",
    # Where a script has no spaces, the zero-width space parts its words.
    rf"(?<={_UNSPACED}\p{{M}}{{0,4}})\u200b",
]
_IGNORABLE = r"\p{Default_Ignorable_Code_Point}"
_ANY = regex.compile(_IGNORABLE)
_INVISIBLE = regex.compile(rf"(?={_IGNORABLE})(?!{'|'.join(_NEEDED)}).")


def visible(text: str) -> str:
    """The text without its invisible characters, but for those that emoji and scripts need."""
    return text if text.isascii() or not _ANY.search(text) else _INVISIBLE.sub("", text)


def visible_places(text: str) -> list[int]:
    """Where each character of `visible(text)` stands in the text."""
    hidden = {match.start() for match in _INVISIBLE.finditer(text)}
    return [place for place in range(len(text)) if place not in hidden]
