"""The options by which `train` and `evaluate` serve recognition and generation."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from typer import Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.groups import Group


class Task(StrEnum):
    alignment = "alignment"
    paraphrase = "paraphrase"
    entailment = "entailment"
    generation = "generation"


TaskOption = Annotated[Task, Option(case_sensitive=False, help="What the gold is for.")]
Classes = Annotated[
    int | None, o.text("N", "For entailment: 2, or 3 to tell neutral from contradiction.")
]
Encoder = Annotated[
    str | None, o.text("FOLDER", "A local copy of the entailment encoder."), paths.READ
]


@dataclass(frozen=True)
class Method(Group):
    method: Annotated[
        str | None, o.text("M", "The task's method, as in `recognize` or `paraphrase`.")
    ] = None
    classes: Classes = None
    encoder: Encoder = None
