"""The options of the commands that write a paraphrase table."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.groups import Group

if TYPE_CHECKING:
    from aligncombo.tables.exporting import Export
    from aligncombo.tables.replacing import Replaced

Format = Annotated[
    str | None,
    o.text(
        "F",
        "parquet, moses, ppdb, meteor, terp, solr (or synonyms), elasticsearch-api, meilisearch, "
        "typesense, rules, tsv, csv, xlsx or jsonl. By default, the file's suffix says.",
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
            "spelling, number, name, function-word, added-word, pronoun, contextual, slotted, "
            "translation, translated-phrase, "
            "abbreviation, model-number, narrower, one-way, ambiguous, broader, fragment, opposite "
            "and sibling.",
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
    extend: Annotated[
        Path | None,
        o.text("MINE", "Write this synonyms file of yours as it is, and then the rules it lacks."),
        paths.Mark(),  # it may be the output too, so `Export` checks it
    ] = None

    def export(
        self, output: Path, name: str | None, replaced: "Replaced | None" = None
    ) -> "Export":
        from aligncombo.tables.exporting import Export
        from aligncombo.tables.filters import Filters

        least = self.min_count, self.min_groups, self.min_score
        filters = Filters.of(self.keep, self.drop, *least, self.stopwords)
        return Export(output, name, filters, self.review, replaced, self.extend)
