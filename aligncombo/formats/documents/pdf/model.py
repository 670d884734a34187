"""What is found on a page. Places are in points, with y going up."""

from dataclasses import dataclass, field
from typing import NamedTuple

from aligncombo.formats.documents.drafts import Draft, Run


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top


@dataclass(eq=False)
class Line:
    """Letters on one baseline, with no wide gap among them."""

    runs: list[Run]
    left: float
    right: float
    y: float
    size: float
    is_bold: bool
    text: str = field(init=False)

    def __post_init__(self) -> None:
        self.text = "".join(text for text, _ in self.runs).strip()


class Figure(NamedTuple):
    top: float
    name: str
    checksum: str


@dataclass
class Page:
    """Its lines come as they were drawn, which is nearly always the order of reading."""

    box: Box
    lines: list[Line]
    figures: list[Figure]
    remarks: list[Draft]
    """Comments, and the fields of a form."""
