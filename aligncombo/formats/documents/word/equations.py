"""An equation on one line, much as one would type it: `(a+b)/2`, `x^2`."""

from aligncombo.formats.documents.word.package import Element, is_on, value

_FORMS = {
    "f": "{num}/{den}",
    "sSup": "{e}^{sup}",
    "sSub": "{e}_{sub}",
    "sSubSup": "{e}_{sub}^{sup}",
    "sPre": "_{sub}^{sup} {e}",
    "limLow": "{e}_{lim}",
    "limUpp": "{e}^{lim}",
    "func": "{fName} {e}",
}
_ARGUMENTS = ("e", "num", "den", "sub", "sup", "lim", "fName", "deg")
_SIGNS = {"acc": "\u0302", "bar": "\u0305", "groupChr": "⏟", "nary": "∫"}
_SEPARATORS = {"m": "; ", "eqArr": "; ", "mr": ", ", "oMathPara": "; "}


def linear(element: Element) -> str:
    tag = element.tag
    if tag == "t":
        return element.text or ""
    if tag in ("del", "moveFrom") or str(tag).endswith("Pr"):
        return ""
    parts = [(own.tag, linear(own)) for own in element if not str(own.tag).endswith("Pr")]
    texts = [text for _, text in parts]
    named = dict.fromkeys(_ARGUMENTS, "") | {name: _grouped(text) for name, text in parts}
    if tag == "f" and value(element, "fPr/type") == "noBar":
        return "{num}¦{den}".format_map(named)
    if tag in _FORMS:
        return _FORMS[tag].format_map(named)
    if tag == "rad":
        return (f"root {named['deg']} of " if named["deg"] else "√") + named["e"]
    if tag == "d":
        inner = value(element, "dPr/sepChr", "|").join(texts)
        return value(element, "dPr/begChr", "(") + inner + value(element, "dPr/endChr", ")")
    if tag in _SIGNS:
        sign = value(element, f"{tag}Pr/chr", _SIGNS[tag])
        limits = "".join(s + named[name] for s, name in (("_", "sub"), ("^", "sup")) if named[name])
        return f"{sign}{limits} {named['e']}" if tag == "nary" else named["e"] + sign
    text = _SEPARATORS.get(tag, "").join(texts)
    return f"~~{text}~~" if tag == "r" and is_on(element.find("rPr/strike")) else text


def _grouped(text: str) -> str:
    return text if len(text) < 2 or text.isdigit() or text.isalpha() else f"({text})"
