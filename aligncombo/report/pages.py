"""Renders the HTML templates. Users' text is escaped."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
"""Okabe and Ito's palette, which colour-blind readers can tell apart."""


def render(template: str, **values: Any) -> str:
    loader = PackageLoader("aligncombo.report")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return environment.get_template(template).render(values)
