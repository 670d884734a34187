"""The options that say where a job runs."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Option

from aligncombo.cli import options as o
from aligncombo.cli.groups import Group

if TYPE_CHECKING:
    from aligncombo.runtime.workers import Workers


@dataclass(frozen=True)
class Running(Group):
    jobs: Annotated[int, Option(metavar="N", min=1, help="Worker processes.")] = 1
    scheduler: Annotated[str | None, o.text("ADDRESS", "Run on this Dask cluster.")] = None

    def __post_init__(self) -> None:
        o.refuse("with --scheduler", jobs=bool(self.scheduler) and self.jobs > 1)

    @property
    def workers(self) -> "Workers":
        from aligncombo.runtime.workers import Workers

        return Workers(self.jobs, self.scheduler)
