"""The options that say where a job runs."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from aligncombo.cli import options as o
from aligncombo.cli.groups import Group
from aligncombo.runtime import devices

if TYPE_CHECKING:
    from aligncombo.runtime.workers import Workers


def _unless_given(context: Context, jobs: int) -> int:
    from aligncombo.runtime.workers import AsNeeded

    source = context.get_parameter_source("jobs")
    return AsNeeded(jobs) if source and source.name == "DEFAULT" else jobs


Jobs = Annotated[
    int,
    Option(
        metavar="N",
        min=1,
        help="Worker processes. By default, a long run goes on over all the cores.",
        show_default=False,
        callback=_unless_given,
    ),
]
Device = Annotated[
    str | None,
    Option(
        metavar="D",
        help="Where the aligners' and the recogniser's networks run: cpu (default) or cuda.",
        callback=devices.choose,
    ),
]


@dataclass(frozen=True)
class Running(Group):
    jobs: Jobs = 1
    scheduler: Annotated[str | None, o.text("ADDRESS", "Run on this Dask cluster.")] = None

    def __post_init__(self) -> None:
        o.refuse("with --scheduler", jobs=bool(self.scheduler) and self.jobs > 1)

    @property
    def workers(self) -> "Workers":
        from aligncombo.runtime.workers import Workers

        return Workers(self.jobs, self.scheduler)
