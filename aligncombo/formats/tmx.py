"""TMX, the translation memories: a `<tu>` has a `<tuv>` with a `<seg>` for each language."""

from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.formats.files import Input
from aligncombo.formats.xml_units import children, elements, has_root, name_of, pair_of, translated

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def detect(source: Input) -> bool:
    return has_root(source, "tmx")


def read(source: Input, chosen: Mapping[str, str]) -> Iterator[Record]:
    """`chosen` may name the languages of the source and the target."""
    return translated(
        _pairs(source, [chosen[side] for side in ("source", "target") if side in chosen])
    )


def _pairs(source: Input, chosen: list[str]) -> Iterator[Record | str]:
    langs, main = list(map(_plain, chosen)), ""
    for element, origin in elements(source, ("tu",)):
        if name_of(element) == "header":
            main = _plain(element.get("srclang", ""))
        if name_of(element) != "tu":
            continue
        segments = _segments(element)
        if not chosen and len(segments) > 1:
            langs = langs or sorted(segments, key=lambda own: not _is(own, main))[:2]
            _refuse_others(langs, segments, origin)
        sides = [_in(segments, lang) for lang in langs]
        if sides and sides[0] is not None and sides[1] is not None:
            yield pair_of(element.get("tuid", ""), sides[0], sides[1], origin, langs)
        else:
            yield origin


def _refuse_others(langs: list[str], segments: Mapping[str, Element], origin: str) -> None:
    """A memory of more languages must not give pairs of now one, and now another."""
    if not all(any(_is(own, lang) for lang in langs) for own in segments):
        listed = ", ".join(dict.fromkeys([*langs, *segments]))
        raise AligncomboError(
            f"{origin}: the memory has the languages {listed}; "
            f"choose two, as in --columns {','.join(langs)}"
        )


def _plain(lang: str) -> str:
    return lang.lower().replace("_", "-")


def _is(lang: str, wanted: str) -> bool:
    return wanted in (lang, lang.partition("-")[0])


def _segments(unit: Element) -> dict[str, Element]:
    return {
        _plain(variant.get(_LANG) or variant.get("lang", "")): segment
        for variant in children(unit, "tuv")
        for segment in children(variant, "seg")
    }


def _in(segments: Mapping[str, Element], lang: str) -> Element | None:
    """`fr` also finds `fr-CA`."""
    alike = (segment for own, segment in segments.items() if _is(own, lang))
    return segments.get(lang, next(alike, None))
