"""What the letters of a symbol font look like: in Symbol, `m` is a µ."""

_SYMBOL = dict(
    zip(
        [*range(0x20, 0x7F), *range(0xA0, 0xE6)],
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖω"
        "ξψζ{|}∼€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
        strict=True,
    )
) | {0xF1: "⟩", 0xF2: "∫"}
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": dict(
        zip(b"JLlnoqx\xa7\xa8\xd8\xe0\xfb\xfc\xfd\xfe", "☺☹●■☐☐☒▪☐➢→✗✓☒☑", strict=True)
    ),
    "wingdings 2": dict(zip(b"OPQRST\xa3", "✗✓☒☑☒☒☐", strict=True)),
    "wingdings 3": {},
    "webdings": {},
}
_PRIVATE = 0xF000
"""Word keeps such a font's letters either as they are typed, or this far up."""


def is_symbolic(font: str) -> bool:
    return font.lower() in _FONTS


def as_seen(text: str, font: str) -> str:
    """A sign that we do not know is given by its font and number."""
    known, seen = _FONTS.get(font.lower(), {}), []
    for letter in text:
        code = ord(letter) - _PRIVATE * (0 <= ord(letter) - _PRIVATE < 0x100)
        is_sign = 0x20 < code < 0x100
        seen.append(known.get(code, f"[{font} {code:X}]") if is_sign else chr(code))
    return "".join(seen)
