"""Options that several commands share, so that each means the same everywhere."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from aligncombo.core.errors import AligncomboError

if TYPE_CHECKING:
    from collections.abc import Iterator

    from aligncombo.alignment.pipeline import Pipeline
    from aligncombo.core.records import Record
    from aligncombo.formats.reading import Reading
    from aligncombo.plugin.registry import Extra


class Errors(StrEnum):
    fail = "fail"
    skip = "skip"


def _text(metavar: str, help: str, *names: str) -> object:
    return Option(*names, metavar=metavar, help=help, show_default=False)


Inputs = Annotated[
    list[str],
    Argument(
        metavar="INPUT...",
        help="Files of pairs or groups, or line-aligned files. Use - for standard input.",
    ),
]
Output = Annotated[Path | None, _text("OUT", "Write to this file.", "-o", "--output")]
Preset = Annotated[str | None, _text("P", "A shipped model: best (default), fast or paper.")]
ModelFolder = Annotated[Path | None, _text("DIR", "A model that `train` made.", "--model")]
Lang = Annotated[str | None, _text("L", "The language: en (default), fr or another code.")]
Aligners = Annotated[str | None, _text("A,B", "Use these aligners, not the model's.")]
NoValidate = Annotated[bool, Option("--no-validate", help="Keep the whole union of candidates.")]
Adapt = Annotated[bool, Option("--adapt", help="Let unsupervised aligners learn from the input.")]
Plugins = Annotated[list[Path] | None, _text("FILE.py", "Load a plugin file.", "--plugin")]
Externals = Annotated[
    list[str] | None,
    _text(
        "NAME=LINKS",
        "Use a program's stored links as an aligner. Implies --tokenized.",
        "--external",
    ),
]
SureOnly = Annotated[bool, Option("--sure-only", help="Leave out possible links.")]
Settings = Annotated[
    list[str] | None, _text("NAME.OPTION=VALUE", "Set an option; `plugins` lists them.", "--set")
]
Threshold = Annotated[float | None, _text("T", "The least probability that is kept, 0 to 1.")]
Tokenized = Annotated[bool, Option("--tokenized", help="Split sentences on spaces only.")]
Encoding = Annotated[str | None, _text("E", "The input's encoding, if it is not told right.")]
InputFormat = Annotated[
    str | None,
    _text(
        "F",
        "The input's format, if it is not told right: tsv, csv, bars, jsonl, groups, lines, "
        "jacana, multimwa, giza, yawat, pharaoh or naacl.",
    ),
]
Columns = Annotated[str | None, _text("A,B", "The two sentences' columns, by name or from 1.")]
OnError = Annotated[Errors, Option(help="On a bad row: stop, or give it an empty result.")]
Jobs = Annotated[int, Option(metavar="N", min=1, help="Worker processes.")]
Format = Annotated[
    str | None,
    _text(
        "F",
        "The output's format: jsonl, pharaoh, tsv, csv, giza, naacl, yawat, jacana, multimwa "
        "or bars. By default, the file's suffix says.",
        "--format",
    ),
]
Sentences = Annotated[
    list[str] | None, _text("FILE", "The sentences for a file that holds only links.")
]
Gold = Annotated[
    list[str], Argument(metavar="GOLD...", help="Gold files, or names from `data list`.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Ids = Annotated[str | None, _text("REGEX", "Score only the pairs whose ids match.")]
Folds = Annotated[int, Option(metavar="K", min=2, help="Folds of cross-validation.")]
Seed = Annotated[int, Option(metavar="N", min=0, help="Seeds folds and sampling.")]
FeatureGroups = Annotated[str | None, _text("A,B", "Use these feature groups, not the model's.")]
Balance = Annotated[
    bool, Option("--balance", help="Draw as many negatives as positives, as the paper does.")
]
OneBased = Annotated[bool, Option("--one-based", help="The input's i-j links count from 1.")]


def chosen_model(preset: str | None, folder: Path | None) -> str | Path | None:
    if preset and folder:
        raise AligncomboError("give --preset or --model, not both")
    return folder or (preset and preset.lower())


def names(listed: str | None) -> list[str] | None:
    return None if listed is None else [name.strip() for name in listed.split(",") if name.strip()]


def settings(given: list[str] | None) -> dict[str, str]:
    for setting in given or ():
        if "=" not in setting:
            raise AligncomboError(f"--set {setting}: write it as in --set edit.shifts=false")
    return dict(setting.split("=", 1) for setting in given or ())


def refuse(reason: str, **given: object) -> None:
    """No option is accepted and then ignored."""
    for name, value in given.items():
        if value is not None and value is not False:
            raise AligncomboError(f"--{name.replace('_', '-')} has no effect {reason}")


def extras(
    plugins: list[Path] | None,
    externals: list[str] | None,
    inputs: "list[list[Record]]",
    encoding: str | None,
) -> "list[Extra]":
    """The plugins that are not installed. `inputs` are the pairs that external links belong to."""
    from aligncombo.alignment.external import external_aligners

    return [*(plugins or ()), *external_aligners(externals or (), inputs, encoding)]


def pipeline(
    preset: str | None,
    folder: Path | None,
    lang: str | None,
    aligners: str | None,
    no_validate: bool,
    threshold: float | None,
    plugins: "list[Extra]",
    given: list[str] | None,
) -> "Pipeline":
    from aligncombo.alignment.pipeline import load

    return load(
        chosen_model(preset, folder),
        lang,
        aligners=names(aligners),
        validate=not no_validate,
        threshold=threshold,
        options=settings(given),
        plugins=plugins,
    )


def reading(
    input_format: str | None,
    encoding: str | None,
    columns: str | None,
    sentences: list[str] | None = None,
    one_based: bool = False,
) -> "Reading":
    from aligncombo.formats.reading import Reading, read_records

    pairs = list(read_records(sentences, Reading(encoding=encoding))) if sentences else None
    return Reading(input_format and input_format.lower(), encoding, columns, one_based, pairs)


def records(inputs: list[str], how: "Reading") -> "Iterator[Record]":
    """The inputs' pairs, opened at once so that a mistake shows before a model loads."""
    from itertools import chain, islice

    from aligncombo.evaluation.datasets import locate
    from aligncombo.formats.reading import read_records

    found = read_records([locate(path) for path in inputs], how)
    return chain(list(islice(found, 1)), found)
