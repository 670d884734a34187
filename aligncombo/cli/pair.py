"""`aligncombo pair`"""

from dataclasses import fields
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.file_options import Files
from aligncombo.cli.model_options import Adding
from aligncombo.cli.running import Running
from aligncombo.core.errors import AligncomboError


def _documents(names: list[str], given: paths.Given) -> list[Path]:
    from aligncombo.documents.folders import files_in

    listed = map(Path, names)
    return [file for own in listed for file in (files_in(own).values() if own.is_dir() else [own])]


DOCUMENTS = paths.Mark(reads=_documents)
Preset = Annotated[str | None, o.text("P", "best, or fast, which needs no encoder.")]
Split = Annotated[str | None, o.text("HOW", "Cut documents into sentences (default) or lines.")]


def pair(
    inputs: Annotated[
        list[str],
        Argument(
            metavar="INPUT...",
            help="OLD NEW: two documents, or two folders. Or one PILE: a text a line, or a column.",
        ),
        DOCUMENTS,
    ],
    adding: Adding,
    files: Files,
    running: Running,
    preset: Preset = None,
    lang: o.Langs = None,
    split: Split = None,
    threshold: Annotated[
        float | None, o.text("T", "The least score that is listed, 0 to 1.")
    ] = None,
    on_error: Annotated[
        o.Errors, Option(help="On a folder's bad file, or a pile's bad row: stop, or go on.")
    ] = o.Errors.fail,
    output_format: o.Shown = None,
    output: o.Output = None,
) -> None:
    """Find sentence pairs in two versions of a document, or paraphrases in a pile of texts.

    Documents are plain text, Markdown, HTML, .docx or PDF. The files of two folders match by name.
    NEW may be a translation of OLD.
    For a pile, --columns names the one column of texts. Every command reads the output.
    """
    from aligncombo.documents.comparing import checked_settings
    from aligncombo.pairing import find_pairs
    from aligncombo.report.lines import write_pairs
    from aligncombo.report.progress import progress

    if len(inputs) > 2:
        raise AligncomboError("give two documents, two folders or one pile")
    old, new = Path(inputs[0]), Path(inputs[1]) if inputs[1:] else None
    if new:
        for_piles = (field.name for field in fields(Files) if field.name != "encoding")
        o.refuse("on two documents", **{name: getattr(files, name) for name in for_piles})
    how = files.reading()
    settings = checked_settings(
        lang,
        preset,
        split,
        how.encoding,
        on_error.value,
        threshold,
        adding.chosen,
        translations=bool(new),
    )
    pairs = find_pairs(old, new, how, settings, running.workers, progress)
    write_pairs(pairs, output, output_format)
