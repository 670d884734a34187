"""The options that say how input files are read."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

from typer import Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.groups import Group
from aligncombo.core.records import Record

if TYPE_CHECKING:
    from aligncombo.formats.reading import Reading


@dataclass(frozen=True)
class Files(Group):
    encoding: o.Encoding = None
    input_format: o.InputFormat = None
    columns: Annotated[
        str | None,
        o.text(
            "A,B",
            "The sentences' columns, by name or from 1; then the links' or the label's. "
            "For groups, the id's and the wording's.",
        ),
    ] = None
    no_header: Annotated[
        bool, Option("--no-header", help="The first row is a pair, whatever it looks like.")
    ] = False

    id_column: Annotated[str | None, o.text("NAME", "The ids' column, by name or from 1.")] = None
    sheet: Annotated[str | None, o.text("NAME", "The sheet to read from a workbook.")] = None

    def reading(self) -> "Reading":
        from aligncombo.formats.reading import Reading

        name = self.input_format and self.input_format.lower()
        return Reading(
            name,
            self.encoding,
            self.columns,
            no_header=self.no_header,
            sheet=self.sheet,
            id_column=self.id_column,
        )

    def records(
        self, inputs: list[str], tokenized: bool = False, drafts: bool = False
    ) -> Iterator[Record]:
        """The inputs' pairs, opened at once so that a mistake shows before a model loads."""
        from aligncombo.evaluation.datasets import locate
        from aligncombo.formats.reading import read_records

        how = replace(self.reading(), tokenized=tokenized, drafts=drafts)
        found = read_records([locate(path) for path in inputs], how)
        return chain(list(islice(found, 1)), found)

    def labelled(self, paths: list[str]) -> list[Record]:
        from aligncombo.formats.reading import read_records

        return list(read_records(paths, replace(self.reading(), labelled=True)))


@dataclass(frozen=True)
class LinkFiles(Files):
    sentences: Annotated[
        list[str] | None,
        o.text("FILE", "The sentences for a file that holds only links."),
        paths.CORPUS,
    ] = None
    one_based: Annotated[bool, Option("--one-based", help="The i-j links count from 1.")] = False

    def reading(self) -> "Reading":
        from aligncombo.formats.reading import Reading, read_records

        how = Reading(encoding=self.encoding)
        pairs = list(read_records(self.sentences, how)) if self.sentences else None
        return replace(super().reading(), one_based=self.one_based, sentences=pairs)

    def gold(self, paths: str | list[str]) -> list[Record]:
        from aligncombo.evaluation.gold import gold_records

        return gold_records(paths, self.reading())

    def refuse_links(self, reason: str) -> None:
        self.refuse(reason, *(field.name for field in fields(Files)))
