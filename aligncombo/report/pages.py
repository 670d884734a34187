"""Renders the HTML templates. Users' text is escaped."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from aligncombo.core.drawing import COLOURS

Grid = list[list[str]]
"""A header, then rows."""


def render(template: str, **values: Any) -> str:
    loader = PackageLoader("aligncombo.report")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return environment.get_template(template).render(values, colours=COLOURS)
