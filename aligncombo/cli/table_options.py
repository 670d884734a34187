"""The options of the commands that write a paraphrase table."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.groups import Group
from aligncombo.core.errors import AligncomboError

if TYPE_CHECKING:
    from aligncombo.tables.exporting import Export
    from aligncombo.tables.replacing import Replaced

Format = Annotated[
    str | None,
    o.text(
        "F",
        "parquet, moses, ppdb, meteor, terp, solr (or synonyms), rules, tsv, csv or jsonl. "
        "By default, the file's suffix says.",
        "--format",
    ),
]


@dataclass(frozen=True)
class Filtering(Group):
    min_count: Annotated[
        int | None, Option(metavar="N", min=1, help="The least count of an entry.")
    ] = None
    min_groups: Annotated[
        int | None, Option(metavar="N", min=1, help="The least number of groups behind it.")
    ] = None
    min_score: Annotated[
        float | None,
        Option(metavar="S", min=0, max=1, help="The least score for being interchangeable."),
    ] = None
    keep: Annotated[
        str | None,
        o.text(
            "KINDS",
            "Keep these, not the format's default: all, or any of synonym, inflection, derivation, "
            "spelling, number, name, function-word, added-word, pronoun, contextual and slotted.",
        ),
    ] = None
    drop: Annotated[str | None, o.text("KINDS", "Leave out these kinds too.")] = None
    stopwords: Annotated[
        Path | None, o.text("FILE", "Leave out entries with one of these words."), paths.READ
    ] = None
    review: Annotated[
        Path | None,
        o.text("SHEET", "Obey this .xlsx, .csv or .tsv sheet's marks, and write it afresh."),
        paths.WRITTEN,
    ] = None

    def export(
        self, output: Path, name: str | None, replaced: "Replaced | None" = None
    ) -> "Export":
        from aligncombo.formats.tables.reading import TABLE_FORMATS
        from aligncombo.formats.tables.writing import table_format
        from aligncombo.tables.exporting import Export
        from aligncombo.tables.filters import Filters

        without_suffix = {output.stem: "parquet", "-": "jsonl"}
        if not (chosen := table_format(name, output) or without_suffix.get(output.name)):
            raise AligncomboError(
                f"{output}: the suffix names no format; pass --format: {', '.join(TABLE_FORMATS)}"
            )
        least = self.min_count, self.min_groups, self.min_score
        filters = Filters(o.names(self.keep), o.names(self.drop), *least, self.stopwords)
        return Export(output, chosen, filters, self.review, replaced)
