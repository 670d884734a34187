"""The list of commands in `--help`."""

from collections import defaultdict
from typing import Any

from typer.core import TyperGroup


class ByJob(TyperGroup):
    """Typer heads its commands by `rich_help_panel` only through rich, which is slow to import."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        jobs, width = defaultdict(list), max(map(len, self.commands))
        for name, command in self.commands.items():
            summary = " ".join((command.help or "").split("\n\n")[0].split())
            jobs[getattr(command, "rich_help_panel", "")].append((name.ljust(width), summary))
        for job, rows in jobs.items():
            with formatter.section(job):
                formatter.write_dl(rows)
