"""`aligncombo paraphrase` and `aligncombo rank`"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.file_options import Files
from aligncombo.cli.groups import Group
from aligncombo.cli.running import Running
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record

if TYPE_CHECKING:
    from aligncombo.generation.paraphraser import Paraphraser


@dataclass(frozen=True)
class Ranking(Group):
    table: Annotated[
        Path | None, o.text("TABLE", "Use these rules, in any table format."), paths.READ
    ] = None
    weights: Annotated[
        str | None,
        o.text("W", "low-div (default), eq, or grammaticality,meaning,diversity as numbers."),
    ] = None
    method: Annotated[
        str | None,
        o.text(
            "M",
            "How to order them: context (default), svr-rec, svr-base or me-rec. `rank` has svr-rec "
            "(default), svr-base, me-rec and bleu. With --model, one of its rankers.",
        ),
    ] = None
    model: o.ModelFolder = None
    lang: o.Lang = None

    def paraphraser(
        self, records: Iterable[Record], encoding: str | None, keep_terms: Path | None = None
    ) -> "tuple[Paraphraser, Iterable[Record]]":
        """One for the records' language, and all the records."""
        from aligncombo.generation.paraphraser import load_paraphraser
        from aligncombo.language.telling import language_of_pairs

        if self.method and self.method.lower() == "bleu":
            self.refuse("with --method bleu", "method", "lang")
        lang, records = (
            (self.lang, records) if self.model else language_of_pairs(records, self.lang)
        )
        paraphraser = load_paraphraser(
            lang,
            table=self.table,
            weights=self.weights or "low-div",
            method=self.method,
            model=self.model,
            encoding=encoding if self.table else None,
            keep_terms=keep_terms or (),
        )
        return paraphraser, records


def paraphrase(
    inputs: Annotated[
        list[str],
        Argument(metavar="INPUT...", help="A sentence a line, or a sheet; - is standard input."),
        paths.READ,
    ],
    ranking: Ranking,
    files: Files,
    running: Running,
    top: Annotated[int, Option(metavar="N", min=1, help="The most paraphrases a sentence.")] = 5,
    keep_terms: Annotated[
        Path | None, o.text("FILE", "Leave these terms as they are; one on each line."), paths.READ
    ] = None,
    on_error: o.OnError = o.Errors.fail,
    output_format: o.Shown = None,
    output: o.Output = None,
) -> None:
    """Reword each sentence by rules, and list the paraphrases, best first."""
    from aligncombo.formats.sentences import read_sentences
    from aligncombo.report.lines import show_paraphrases, write_lines

    given = read_sentences(inputs, files.reading())
    paraphraser, sentences = ranking.paraphraser(given, files.encoding, keep_terms)
    found = paraphraser.paraphrase_all(sentences, top=top, on_error=on_error.value, **vars(running))
    write_lines(found, show_paraphrases, output, output_format, "Paraphrasing", "sentences")


def rank(
    inputs: Annotated[
        list[str],
        Argument(
            metavar="INPUT...",
            help="Pairs of a source and a candidate; or line-aligned files, the sources first.",
        ),
        paths.CORPUS,
    ],
    ranking: Ranking,
    files: Files,
    running: Running,
    top: Annotated[int | None, Option(metavar="N", min=1, help="Keep only the best N.")] = None,
    output_format: o.Shown = None,
    output: o.Output = None,
) -> None:
    """Rank candidate paraphrases from anywhere, such as round trips through translators."""
    from aligncombo.formats.groups import by_source
    from aligncombo.formats.sheet_writing import SHEET_FORMATS, sheet_format
    from aligncombo.generation.paraphraser import CONTEXT, ranked_groups, ranked_rows
    from aligncombo.report.lines import show_paraphrases, write_lines

    if (ranking.method or "").lower() == CONTEXT:
        raise AligncomboError(
            "--method context is for `paraphrase` only; rank with svr-rec or bleu"
        )
    records = list(files.records(inputs))
    groups = list(by_source(records))
    paraphraser, _ = ranking.paraphraser(records, files.encoding)
    found: Iterator[Any] = ranked_groups(paraphraser, groups, top, running.workers)
    if (output_format or sheet_format(output)) in SHEET_FORMATS:
        found = ranked_rows(records, groups, found)
    write_lines(found, show_paraphrases, output, output_format, "Ranking", "sources")
