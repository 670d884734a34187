"""Takes the running heads and feet off the pages, and gives each of them once."""

import re
from collections import Counter
from collections.abc import Iterator

from aligncombo.core.blocks import Part
from aligncombo.formats.documents.drafts import PAGE, PAGES, Draft, unread
from aligncombo.formats.documents.pdf.model import Line, Page

_NUMBER = re.compile(r"(?<![\d.,])\d{1,5}(?![.,]?\d)")
_TOTAL = r"(?<=\[page\])(\s*(?:/|of|sur|de|von)\s*){}\b"
_ONLY_A_NUMBER = re.compile(r"(?i)[\W_]*(page\s*)?\[page\](.{1,5}\[pages\])?[\W_]*")
_EDGE, _MARGIN, _ROWS = 0.07, 0.2, 3
Form = tuple[Part, str, int]
"""A line's text without its page number, and by how much that exceeds the page's place."""


def take_margins(pages: list[Page]) -> list[Draft]:
    candidates = [
        {line: _forms(line, part, number, len(pages)) for part, line in _outer(page)}
        for number, page in enumerate(pages, 1)
    ]
    counts = Counter(
        form for own in candidates for form in {f for forms in own.values() for f in forms}
    )
    # A chapter's head may run for a few pages only.
    least = 2 if len(pages) < 6 else 3
    found: dict[tuple[Part, str], Draft] = {}
    for page, own in zip(pages, candidates, strict=True):
        taken = set()
        for line, forms in own.items():
            part, text, offset = form = max(forms, key=lambda form: (counts[form], not form[2]))
            lone = next((f for f in forms if not f[2] and _ONLY_A_NUMBER.fullmatch(f[1])), None)
            if counts[form] < least:
                if not lone:
                    continue
                part, text, offset = lone
            taken.add(line)
            runs = line.runs if text == line.text else [(text, line.runs[0][1])]
            found.setdefault((part, str(runs)), Draft(part=part, runs=runs))
        page.lines = [line for line in page.lines if line not in taken]
    return [*found.values(), *_take_logos(pages)]


def _outer(page: Page) -> Iterator[tuple[Part, Line]]:
    """The lines at the very edge, and those near it that a gap parts from the body."""
    height = page.box.top - page.box.bottom
    edges: dict[Part, float] = {"header": page.box.top, "footer": page.box.bottom}
    for part, edge in edges.items():
        placed = sorted(((abs(edge - own.y), own) for own in page.lines), key=lambda own: own[0])
        count = sum(distance < _EDGE * height for distance, _ in placed)
        rows = 0
        for k, (distance, line) in enumerate(placed):
            gap = placed[k + 1][0] - distance if k + 1 < len(placed) else height
            rows += gap > 1
            if distance > _MARGIN * height or rows > _ROWS:
                break
            if gap > 2 * line.size:
                count = max(count, k + 1)
                break
        yield from ((part, line) for _, line in placed[:count])


def _forms(line: Line, part: Part, number: int, total: int) -> list[Form]:
    forms = [(part, line.text, 0)]
    for found in _NUMBER.finditer(line.text):
        text = line.text[: found.start()] + PAGE + line.text[found.end() :]
        text = re.sub(_TOTAL.format(total), rf"\1{PAGES}", text)
        if abs(offset := int(found[0]) - number) < 3 or _ONLY_A_NUMBER.fullmatch(text):
            forms.append((part, text, offset))
    return forms


def _take_logos(pages: list[Page]) -> list[Draft]:
    counts = Counter(key for page in pages for key in {_spot(own) for own in page.figures})
    repeated = {key for key, count in counts.items() if count > max(1, len(pages) / 2)}
    for page in pages:
        page.figures = [own for own in page.figures if _spot(own) not in repeated]
    return [unread(name, digest, "header") for _, name, digest in sorted(repeated)]


def _spot(figure: tuple[float, str, str]) -> tuple[int, str, str]:
    return round(figure[0]), figure[1], figure[2]
