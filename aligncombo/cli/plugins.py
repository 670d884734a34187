"""`aligncombo plugins`"""

import typer

from aligncombo.cli import options as o

app = typer.Typer(help="List aligners and feature groups.")


@app.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_plugins()


@app.command("list")
def list_plugins(plugins: o.Plugins = None) -> None:
    """List each plugin with its version, languages and options, and those that are broken."""
    from aligncombo.plugin.registry import Registry
    from aligncombo.report.grid import show_grid
    from aligncombo.validation.features import GROUPS

    registry = Registry(plugins or (), GROUPS)
    for shelf in (registry.aligners, registry.groups):
        rows = [
            (
                name,
                item.version,
                ", ".join(item.languages or ["any"]),
                " ".join(f"{option}={value}" for option, value in item.options.items()),
            )
            for name, item in shelf.items.items()
        ]
        show_grid((shelf.kind, "version", "languages", "options"), rows)
    for owner, cause in registry.broken.items():
        print(f"broken: {owner}: {cause}")
