"""Renders the HTML templates. Users' text is escaped."""

import io
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from aligncombo.core.drawing import COLOURS

Grid = list[list[str]]
"""A header, then rows."""


def render(template: str, **values: Any) -> str:
    loader = PackageLoader("aligncombo.report")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return environment.get_template(template).render(values, colours=COLOURS)


def svg(figure: Any) -> str:
    """A matplotlib figure, the same bytes each time."""
    from matplotlib import rc_context

    out = io.StringIO()
    with rc_context({"svg.hashsalt": "aligncombo"}):
        figure.savefig(out, format="svg", metadata={"Date": None})
    return out.getvalue()[out.getvalue().index("<svg") :]
