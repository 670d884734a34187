"""The number of a list's item or of a note, as it is shown."""

import re

LABEL = re.compile(
    r"([•◦▪▫■●○‣⁃∙·➢*–—-]"
    r"|(?P<number>\(?((?!(19|20)\d\d)\d{1,4}|[a-zA-Z]|[ivx]+|[IVX]+)[.)]"
    r"|\d{1,2}(\.\d{1,2})+\.?))(?=\s|$)"
)
"""A bullet or a number that was typed, or printed, before an item. A year is none."""
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def numeral(number: int, first: str) -> str:
    """The number in the series that begins with `first`: 1, 01, a, A, i or I."""
    if first not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return f"{number:02}" if first == "01" else str(number)
    if first in "aA":
        rounds, letter = divmod(number - 1, 26)
        return chr(ord(first) + letter) * (rounds + 1)
    roman = ""
    for letters, value in _ROMAN.items():
        times, number = divmod(number, value)
        roman += letters * times
    return roman.upper() if first == "I" else roman
