"""`aligncombo view`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.file_options import LinkFiles
from aligncombo.cli.model_options import Aligning
from aligncombo.cli.running import Running
from aligncombo.cli.showing import annotated, inspected, read_pairs


def view(
    inputs: o.Inputs,
    output: Annotated[
        Path, Option("-o", "--output", metavar="OUT.html", help="The page to write."), paths.WRITTEN
    ],
    aligning: Aligning,
    files: LinkFiles,
    running: Running,
    edit: Annotated[
        bool, Option("--edit", help="Let the links be corrected, and exported as gold.")
    ] = False,
    on_error: o.OnError = o.Errors.fail,
) -> None:
    """Write one page that shows the pairs' links and phrases, and works offline.

    Pairs that have links are aligned afresh only if a preset, a model or any aligner is named.
    With --edit, those that came from the editor never are.
    """
    from aligncombo.formats.sheet_writing import refuse_sheet
    from aligncombo.report.viewer import editor_page, viewer_page
    from aligncombo.storage.files import open_output

    refuse_sheet(output, "a page")
    records = read_pairs(inputs, files, aligning)
    kept = annotated(records) if edit else {}
    pairs = inspected(records, kept, aligning, files, running, on_error == "skip")
    page = editor_page if edit else viewer_page
    with open_output(output) as out:
        out.write(page(pairs, ", ".join(Path(path).name for path in inputs)))
    print(f"Wrote {len(pairs):,} pairs to {output}; open it in a browser.", file=sys.stderr)
