"""Marks that say which files an option reads or writes, so that one check serves every command.

Put a mark last in the option's annotation, as in `Annotated[Path, Option(...), paths.READ]`.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from typer.models import ArgumentInfo

from aligncombo.storage.files import PathLike, suffix_of
from aligncombo.storage.outputs import check_outputs, refuse_empty, same_file

Given = Mapping[str, Any]
"""The values of all the command's options."""
Finder = Callable[[Any, Given], Iterable[PathLike]]


def _nothing(value: Any, given: Given) -> list[PathLike]:
    return []


@dataclass(frozen=True)
class Mark:
    """Each function gives the paths that an option's value stands for."""

    reads: Finder = _nothing
    writes: Finder = _nothing
    replaces_folders: Finder = _nothing


def check_paths(annotations: Mapping[str, Any], given: Given) -> None:
    inputs, outputs, folders = list[PathLike](), list[PathLike](), list[PathLike]()
    arguments = list[PathLike]()
    for name, annotation in annotations.items():
        marks: tuple[Any, ...] = getattr(annotation, "__metadata__", ())
        is_argument = any(isinstance(mark, ArgumentInfo) for mark in marks)
        for mark in marks:
            if isinstance(mark, Mark) and (value := given[name]):
                inputs += mark.reads(value, given)
                outputs += mark.writes(value, given)
                folders += mark.replaces_folders(value, given)
                arguments += _named(value, given) if is_argument else []
    if "output" in given and given["output"] is None:
        outputs.append("-")
    check_outputs(outputs, inputs, folders)
    refuse_empty(arguments, outputs)


def _named(value: Any, given: Given) -> list[PathLike]:
    return list(value) if isinstance(value, list | tuple) else [value]


def corpus_files(value: Any, given: Given) -> list[PathLike]:
    """Each input, with the files that its reader opens beside it or in its place."""
    found: list[PathLike] = []
    for path in _named(value, given):
        if not os.path.exists(path) and str(path) != "-":
            from aligncombo.evaluation.datasets import datasets

            dataset = datasets().get(str(path))
            path = (dataset and dataset.local()) or path
        if os.path.isdir(path):  # ParaBank's
            found += [Path(path, "candidates.tsv"), Path(path, "ref.tsv")]
            continue
        found += [path, *_yawat_halves(path, given.get("input_format"))]
        if given.get("task") == "generation":
            found.append(Path(path).parent / "ref.tsv")
    return found


def output_files(path: PathLike, given: Given) -> list[PathLike]:
    return _replaced(_yawat_halves(path, given.get("output_format")) or [path], given)


def _replaced(value: Any, given: Given) -> list[PathLike]:
    """Files that are written afresh. Only the sheet of --review may hold a person's work."""
    found = _named(value, given)
    for path in filter(os.path.isfile, found):
        from aligncombo.tables.handwork import refuse_handwork

        if path is not given.get("review"):
            refuse_handwork(path)
    return found


def _yawat_halves(path: PathLike, chosen_format: str | None) -> list[PathLike]:
    from aligncombo.formats.yawat import sibling

    suffixes = ".crp", ".aln"
    is_yawat = chosen_format.lower() == "yawat" if chosen_format else suffix_of(path) in suffixes
    if not is_yawat or Path(path).name in ("", "-"):
        return []
    return [sibling(path, suffix) for suffix in suffixes]


def _assigned(settings: list[str], given: Given) -> list[PathLike]:
    """What follows the `=`. Only a plugin knows which of its options are files, so any may be."""
    values = (setting.partition("=")[2] for setting in settings)
    return [path for value in values if value for path in [value, *corpus_files(value, {})]]


def _model_read(folder: Path, given: Given) -> list[Path]:
    from aligncombo.storage.models import model_paths

    is_trained_further = given.get("output") and same_file(folder, given["output"])
    return [] if is_trained_further else model_paths(folder)


def _model_written(folder: Path, given: Given) -> list[Path]:
    from aligncombo.storage.models import check_replaceable, model_paths

    check_replaceable(folder)
    return model_paths(folder)


READ = Mark(reads=_named)
CORPUS = Mark(reads=corpus_files)
ASSIGNED = Mark(reads=_assigned)
MODEL = Mark(reads=_model_read)
WRITTEN = Mark(writes=_replaced)
OUTPUT = Mark(writes=output_files)
NEW_MODEL = Mark(replaces_folders=_model_written)
