"""A projection on a terminal."""

from aligncombo.core.records import as_line
from aligncombo.projection import bio
from aligncombo.projection.results import Projection


def show_projection(found: Projection) -> list[str]:
    lines = [f"{found.id}  {found.target_tagged or as_line(found.target)}"]
    for (start, end), label in bio.spans_of(found.target_tags or ()):
        lines.append(f"    {label}: {as_line(found.target[start:end])}")
    for span in found.target_spans or ():
        lines.append(f"    {span.get('label', 'span')}: {span['text']}  {span['probability']:.2f}")
    return lines + [f"    unplaced: {own['text']}" for own in found.unplaced]
