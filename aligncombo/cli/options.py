"""Options that several commands share, so that each means the same everywhere."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from aligncombo.cli import paths
from aligncombo.core.errors import AligncomboError
from aligncombo.language.sides import COMMANDS, refuse_translations


class Errors(StrEnum):
    fail = "fail"
    skip = "skip"


class Layout(StrEnum):
    jsonl = "jsonl"
    text = "text"
    csv = "csv"
    tsv = "tsv"
    xlsx = "xlsx"
    parquet = "parquet"


def text(metavar: str, help: str, *names: str) -> object:
    return Option(*names, metavar=metavar, help=help, show_default=False)


def _checked_lang(context: Context, lang: str | None) -> str | None:
    if lang and context.info_name not in [command.split()[-1] for command in COMMANDS]:
        refuse_translations(f"`{context.info_name}`", lang)
    return lang


Inputs = Annotated[
    list[str],
    Argument(
        metavar="INPUT...",
        help="Files of pairs or groups, or line-aligned files. Use - for standard input.",
    ),
    paths.CORPUS,
]
Output = Annotated[Path | None, text("OUT", "Write to this file.", "-o", "--output"), paths.OUTPUT]
ModelFolder = Annotated[
    Path | None, text("DIR", "A model that `train` made.", "--model"), paths.MODEL
]
_LANG = "The language: en, fr or another code. By default, the text's or the model's."
Lang = Annotated[str | None, Option(metavar="L", help=_LANG, callback=_checked_lang)]
Langs = Annotated[
    str | None,
    Option(metavar="L", help=f"{_LANG} To align translations: en,fr.", callback=_checked_lang),
]
Plugins = Annotated[
    list[Path] | None, text("FILE.py", "Add the aligners of a plugin file.", "--plugin"), paths.READ
]
Glossaries = Annotated[
    list[Path] | None,
    text("FILE", "Terms that mean the same: a sheet of two columns, or any table.", "--glossary"),
    paths.READ,
]
Trusts = Annotated[
    list[str] | None,
    text("NAME=P", "How often an untrained aligner is taken to be right, 0 to 1.", "--trust"),
]
Adapt = Annotated[bool, Option("--adapt", help="Let unsupervised aligners learn from the input.")]
SureOnly = Annotated[bool, Option("--sure-only", help="Leave out possible links.")]
Settings = Annotated[
    list[str] | None,
    text("NAME.OPTION=VALUE", "Set an option; `plugins` lists them.", "--set"),
    paths.ASSIGNED,
]
Tokenized = Annotated[bool, Option("--tokenized", help="Split sentences on spaces only.")]
Encoding = Annotated[str | None, text("E", "The input's encoding, if it is not told right.")]
InputFormat = Annotated[
    str | None,
    text(
        "F",
        "The input's format, if it is not told right: tsv, csv, bars, jsonl, groups, lines, "
        "tmx, xliff, conll, jacana, multimwa, giza, yawat, rte, pharaoh or naacl.",
    ),
]
OnError = Annotated[Errors, Option(help="On a bad row: stop, or give it an empty result.")]
Format = Annotated[
    str | None,
    text(
        "F",
        "The output's format: jsonl, csv, tsv, xlsx, parquet, pharaoh, giza, naacl, yawat, "
        "jacana, multimwa or bars. By default, the file's suffix says.",
        "--format",
    ),
]
Gold = Annotated[
    list[str],
    Argument(metavar="GOLD...", help="Gold files, or names from `data list`."),
    paths.CORPUS,
]
Shown = Annotated[
    Layout | None,
    Option(
        "--format",
        case_sensitive=False,
        help="By default text on a terminal, or else the suffix's, or jsonl.",
    ),
]
Plot = Annotated[
    Path | None,
    text("OUT.svg", "Draw a recogniser's learning curves, or the rankers' ρ²."),
    paths.WRITTEN,
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Ids = Annotated[str | None, text("REGEX", "Score only the pairs whose ids match.")]
Folds = Annotated[int, Option(metavar="K", min=2, help="Folds of cross-validation.")]
Seed = Annotated[int, Option(metavar="N", min=0, help="Seeds folds and sampling.")]
FeatureGroups = Annotated[str | None, text("A,B", "Use these feature groups, not the model's.")]
Balance = Annotated[
    bool, Option("--balance", help="Draw as many negatives as positives, as the paper does.")
]


def names(listed: str | None) -> list[str] | None:
    return None if listed is None else [name.strip() for name in listed.split(",") if name.strip()]


def settings(given: list[str] | None) -> dict[str, str]:
    for setting in given or ():
        if "=" not in setting:
            raise AligncomboError(f"--set {setting}: write it as in --set edit.shifts=false")
    return dict(setting.split("=", 1) for setting in given or ())


def trusts(given: list[str] | None) -> dict[str, Any]:
    """The numbers are checked where the model loads."""
    for setting in given or ():
        if "=" not in setting:
            raise AligncomboError(f"--trust {setting}: write it as in --trust rhyme=0.8")
    return settings(given)


def refuse(reason: str, **given: object) -> None:
    """No option is accepted and then ignored."""
    for name, value in given.items():
        if value is not None and value is not False:
            raise AligncomboError(f"--{name.replace('_', '-')} has no effect {reason}")
