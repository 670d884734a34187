"""The `aligncombo` program: its commands, and how it ends."""

import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable
from typing import Annotated, Any

import typer

from aligncombo.cli import (
    agreement,
    align,
    annotate,
    combine,
    convert,
    data,
    diff,
    evaluate,
    experiment,
    lookup,
    pair,
    paraphrase,
    pivot,
    plugins,
    project,
    recognize,
    stats,
    table,
    train,
    view,
)
from aligncombo.cli.groups import flattened
from aligncombo.cli.listing import ByJob
from aligncombo.core.errors import AligncomboError, AligncomboWarning, interrupted

app = typer.Typer(
    cls=ByJob,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
EXTENDING = "Evaluate, train and extend"
JOBS: dict[str, list[Callable[..., None]]] = {
    "Start from text": [
        pair.pair,
        diff.diff,
        align.align,
        project.project,
        combine.combine,
        stats.stats,
    ],
    "Make paraphrase tables": [table.table, pivot.pivot, lookup.lookup, convert.convert],
    "Make gold": [annotate.annotate, view.view, agreement.agreement],
    EXTENDING: [evaluate.evaluate, train.train, experiment.experiment],
    "Recognise and generate": [recognize.recognize, paraphrase.paraphrase, paraphrase.rank],
}
for job, commands in JOBS.items():
    for command in commands:
        app.command(rich_help_panel=job)(flattened(command))
app.add_typer(data.app, name="data", rich_help_panel=EXTENDING)
app.add_typer(plugins.app, name="plugins", rich_help_panel=EXTENDING)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"aligncombo {version('aligncombo')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find which phrases mean the same thing in pairs of sentences."""


def _show_warning(message: Any, *details: Any, **more: Any) -> None:
    print(f"warning: {message}", file=sys.stderr)


def main() -> None:
    # The matrices here are small, so extra BLAS threads would only spin. --jobs uses more cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and lexicons make many objects that live to the end, and few cycles.
    gc.set_threshold(200_000, 20, 20)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    warnings.showwarning = _show_warning
    warnings.simplefilter("always", AligncomboWarning)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so temporary files are removed
    try:
        app()
    except (AligncomboError, OSError, MemoryError) as error:
        if os.environ.get("ALIGNCOMBO_TRACEBACK"):
            raise
        print(f"error: {str(error) or 'out of memory'}", file=sys.stderr)
        _finish_output()
        sys.exit(2)
    except SystemError as error:
        if not interrupted(error):
            raise
        sys.exit(130)
    finally:
        gc.freeze()  # spares the last collection, a third of a second


def _finish_output() -> None:
    """Flush what can be flushed, so that a full disk gives no second error at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
