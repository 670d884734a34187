"""The options of the commands that write a paraphrase table."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from aligncombo.cli.options import names
from aligncombo.core.errors import AligncomboError

if TYPE_CHECKING:
    from aligncombo.tables.exporting import Export

Format = Annotated[
    str | None,
    Option(
        "--format",
        metavar="F",
        help="parquet, moses, ppdb, meteor, terp, solr (or synonyms), tsv, csv or jsonl. "
        "By default, the file's suffix says.",
    ),
]
MinCount = Annotated[int | None, Option(metavar="N", min=1, help="The least count of an entry.")]
MinGroups = Annotated[
    int | None, Option(metavar="N", min=1, help="The least number of sentence groups behind it.")
]
MinScore = Annotated[
    float | None,
    Option(metavar="S", min=0, max=1, help="The least score for being interchangeable."),
]
Keep = Annotated[
    str | None,
    Option(
        metavar="KINDS",
        help="Keep these, not the format's default: all, or any of synonym, inflection, "
        "derivation, spelling, number, name, function-word, added-word, pronoun and contextual.",
    ),
]
Drop = Annotated[str | None, Option(metavar="KINDS", help="Leave out these kinds too.")]
Stopwords = Annotated[
    Path | None, Option(metavar="FILE", help="Leave out entries with one of these words.")
]
Review = Annotated[
    Path | None,
    Option(
        metavar="SHEET", help="Obey this .xlsx, .csv or .tsv sheet's marks, and write it afresh."
    ),
]


def export(
    output: Path,
    name: str | None,
    keep: str | None = None,
    drop: str | None = None,
    min_count: int | None = None,
    min_groups: int | None = None,
    min_score: float | None = None,
    stopwords: Path | None = None,
    review: Path | None = None,
) -> "Export":
    from aligncombo.formats.tables.reading import TABLE_FORMATS
    from aligncombo.formats.tables.writing import table_format
    from aligncombo.tables.exporting import Export
    from aligncombo.tables.filters import Filters

    chosen = table_format(name, output) or {"-": "jsonl", output.stem: "parquet"}.get(output.name)
    if not chosen:
        raise AligncomboError(
            f"{output}: the suffix names no format; pass --format: {', '.join(TABLE_FORMATS)}"
        )
    if output.is_dir() or (review and review.resolve() == output.resolve()):
        raise AligncomboError(
            f"{output} is a folder or the review sheet; name another file to write"
        )
    filters = Filters(names(keep), names(drop), min_count, min_groups, min_score, stopwords)
    return Export(output, chosen, filters, review)
