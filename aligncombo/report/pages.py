"""Renders the HTML templates. Users' text is escaped."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from aligncombo.core.drawing import COLOURS
from aligncombo.evaluation.cautions import TESTABLE_PAIRS

Grid = list[list[str]]
"""A header, then rows."""
_PIECE = re.compile(r"[^\s_./+…]{1,14}[\s_./+…]*|[\s_./+…]+")
"""Up to a name's next separator, or a part of an overlong word."""


def render(template: str, **values: Any) -> str:
    loader = PackageLoader("aligncombo.report")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.filters["pieces"] = _PIECE.findall
    environment.globals["testable_pairs"] = TESTABLE_PAIRS
    return environment.get_template(template).render(values, colours=COLOURS)
