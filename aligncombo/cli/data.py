"""`aligncombo data`"""

from typing import Annotated

import typer

app = typer.Typer(help="List and fetch gold sets.")


@app.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_sets()


@app.command("list")
def list_sets() -> None:
    """List the gold sets. A name serves wherever a file does."""
    from aligncombo.evaluation.datasets import datasets
    from aligncombo.report.grid import grid

    rows = [
        (name, d.lang, f"{d.pairs:,}", d.labelled_by, d.terms, "yes" if d.local() else "no")
        for name, d in datasets().items()
    ]
    print(grid(("name", "lang", "pairs", "labelled by", "terms", "on disk"), rows))


@app.command()
def fetch(name: Annotated[str, typer.Argument(help="A name from `data list`.")]) -> None:
    """Download a gold set, check it, and print its path."""
    from aligncombo.evaluation import datasets

    print(datasets.fetch(name))
