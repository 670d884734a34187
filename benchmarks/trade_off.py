"""Draws docs/speed.svg, accuracy against speed, from the tables of docs/measurements.md."""

from pathlib import Path

from aligncombo.report.charts import Series, line_chart

DOCS = Path(__file__).parents[1] / "docs"
SYSTEMS = ("`large`", "`best`", "`fast`", "`paper`", "SimAlign")


def column(heading: str) -> dict[str, float]:
    """The first number in each system's cell, in the first table that has this heading."""
    for block in (DOCS / "measurements.md").read_text("utf-8").split("\n\n"):
        rows = [[cell.strip() for cell in line.split("|")[1:]] for line in block.splitlines()]
        if heading in rows[0]:
            cells = {row[0].split()[0]: row[rows[0].index(heading)] for row in rows}
            return {name: float(cells[name].split()[0].replace(",", "")) for name in SYSTEMS}
    raise LookupError(heading)


def chart() -> str:
    speeds = column("Times SimAlign")
    scores = column("Edinburgh phrase F"), column("MTRef phrase F")
    series = []
    for name in SYSTEMS:
        point, title = (speeds[name], sum(own[name] for own in scores) / 2), name.strip("`")
        series.append(Series(title, [], [point], notes=[(point, title)]))
    titles = "Speed on one core, times SimAlign", "Phrase F, mean of Edinburgh and MTRef"
    return line_chart(series, *titles, (0.5, 500), (50, 75), log_x=True)


if __name__ == "__main__":
    (DOCS / "speed.svg").write_text(chart(), "utf-8")
