"""Word's .docx, from its XML, since no library gives numbers, symbols and all its parts."""

import zipfile
from collections.abc import Iterator
from itertools import count

from aligncombo.core.blocks import Part
from aligncombo.core.errors import AligncomboError
from aligncombo.formats.documents.drafts import Draft, whole_number
from aligncombo.formats.documents.word.numbering import SERIES, Numbering
from aligncombo.formats.documents.word.package import Element, Package, children, is_on, value
from aligncombo.formats.documents.word.story import Shared, Story
from aligncombo.formats.documents.word.styles import Styles
from aligncombo.formats.office import DAMAGED, MAX_DOCUMENT, check_size
from aligncombo.storage.files import PathLike

_NOTES: dict[str, Part] = {"footnote": "note", "endnote": "note", "comment": "comment"}
_MARGINS: tuple[Part, ...] = ("header", "footer")


def read_word(path: PathLike) -> list[Draft]:
    try:
        check_size(path, MAX_DOCUMENT)
        with zipfile.ZipFile(path) as archive:
            return list(_drafts(Package(archive)))
    except (*DAMAGED, RuntimeError):  # a part with a password, or tags nested without end
        raise AligncomboError(
            f"{path}: not a Word document, or a damaged one; save it as .docx"
        ) from None


def _drafts(package: Package) -> Iterator[Draft]:
    main = package.related("", "officeDocument") or "word/document.xml"
    body = package.xml(main).find("body")
    if body is None:
        raise ValueError("another kind of Office file")
    settings = package.related_xml(main, "settings")
    shared = Shared(
        package,
        Styles(package.related_xml(main, "styles")),
        Numbering(package.related_xml(main, "numbering")),
        {
            "footnote": _series("footnotePr", "1", body.find("sectPr"), settings),
            "endnote": _series("endnotePr", "i", body.find("sectPr"), settings),
        },
    )
    yield from Story(shared, main, "body").read(body)
    for part in _MARGINS:
        yield from _margins(shared, main, body, part)
    for kind in _NOTES:
        yield from _notes(shared, main, kind)


def _series(tag: str, usual: str, *holders: Element | None) -> tuple[str, Iterator[int]]:
    def setting(name: str) -> str:
        return next(filter(None, (value(own, f"{tag}/{name}") for own in holders)), "")

    series = SERIES.get(setting("numFmt"), "1") if setting("numFmt") else usual
    return series, count(whole_number(setting("numStart"), 1))


def _notes(shared: Shared, main: str, kind: str) -> Iterator[Draft]:
    """Those that the text calls, in its order, and then the others, such as replies."""
    if not (source := shared.package.related(main, f"{kind}s")):
        return
    notes = {own.get("id"): own for own in children(shared.package.xml(source), kind)}
    called = shared.called[kind]
    for key in [*called, *(key for key in notes if key not in called and kind == "comment")]:
        drafts = Story(shared, source, _NOTES[kind]).read(notes[key]) if key in notes else []
        if called.get(key):
            if not drafts or drafts[0].label or drafts[0].name or drafts[0].slot:
                drafts.insert(0, Draft(part="note"))
            drafts[0].label = f"[{called[key]}]"
        yield from drafts


def _margins(shared: Shared, main: str, body: Element, part: Part) -> Iterator[Draft]:
    """Each header or footer that some page shows, once."""
    package, sections = shared.package, list(body.iter("sectPr"))
    kinds = ["default"]
    if any(is_on(section.find("titlePg")) for section in sections):
        kinds.append("first")
    if any(map(is_on, children(package.related_xml(main, "settings"), "evenAndOddHeaders"))):
        kinds.append("even")
    references = (
        reference.get("r-id")
        for section in sections
        for kind in kinds
        for reference in children(section, f"{part}Reference")
        if reference.get("type", "default") == kind
    )
    seen = set()
    for source in dict.fromkeys(package.relations(main)[key].target for key in references):
        drafts = Story(shared, source, part).read(package.xml(source))
        text = "\n".join("".join(f"{t}{s if any(s) else ''}" for t, s in d.runs) for d in drafts)
        if text not in seen:
            seen.add(text)
            yield from drafts
