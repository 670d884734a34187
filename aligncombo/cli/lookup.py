"""`aligncombo lookup`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from aligncombo.cli import options as o
from aligncombo.cli import paths


def lookup(
    table: Annotated[
        Path, Argument(help="A table of any format; Parquet opens at once."), paths.READ
    ],
    phrase: Annotated[list[str], Argument(metavar="PHRASE", help="The phrase to find.")],
    lang: o.Lang = None,
    as_json: o.Json = False,
    encoding: o.Encoding = None,
    input_format: o.InputFormat = None,
    sheet: Annotated[str | None, o.text("NAME", "The sheet to read from a workbook.")] = None,
) -> None:
    """List a phrase's paraphrases, best first: for reading on a terminal, or else as JSON Lines."""
    from aligncombo.formats.jsonl import line_of
    from aligncombo.report.grid import grid
    from aligncombo.tables.lookup import look_up, open_table

    store = open_table(table, lang, input_format, encoding, sheet, once=True)
    entries = look_up(store, " ".join(phrase), once=True)
    if not entries:
        print(f"{table} has no paraphrase of {' '.join(phrase)!r}", file=sys.stderr)
    elif as_json or not sys.stdout.isatty():
        sys.stdout.writelines(line_of(entry._asdict()) for entry in entries)
    else:
        fields = [
            f
            for f in ("target", "kind", "score", "forward", "count", "groups")
            if getattr(entries[0], f) is not None
        ]
        values = ([getattr(entry, field) for field in fields] for entry in entries)
        print(
            grid(
                fields,
                ([f"{v:.3f}" if isinstance(v, float) else str(v) for v in row] for row in values),
            )
        )
