"""Progress on standard error, shown only on a terminal."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


def progress(
    items: Iterable[T], doing: str, total: int | None = None, unit: str = "pairs"
) -> Iterator[T]:
    if not sys.stderr.isatty():
        yield from items
        return
    from rich import progress as bars
    from rich.console import Console

    count = "{task.completed:,.0f}" + (f" of {total:,}" if total else "") + f" {unit}"
    columns = doing, bars.BarColumn(), count, bars.TimeElapsedColumn()
    console = Console(stderr=True)
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        yield from bar.track(items, total)


@contextmanager
def working(doing: str) -> Iterator[None]:
    """A spinner and a clock, for work that cannot be counted."""
    from rich import progress as bars
    from rich.console import Console

    columns = bars.SpinnerColumn(), doing, bars.TimeElapsedColumn()
    hidden = not sys.stderr.isatty()
    with bars.Progress(
        *columns, console=Console(stderr=True), transient=True, disable=hidden
    ) as bar:
        bar.add_task(doing)
        yield
