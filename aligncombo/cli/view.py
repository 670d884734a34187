"""`aligncombo view`"""

import sys
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.file_options import LinkFiles
from aligncombo.cli.model_options import Aligning
from aligncombo.cli.running import Running
from aligncombo.core.errors import AligncomboError

MAX_PAIRS = 20_000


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

    Pairs that have links are aligned afresh only if a preset, a model or aligners are named.
    """
    from aligncombo.alignment.inspection import as_stored, inspect
    from aligncombo.formats.sheet_writing import refuse_sheet
    from aligncombo.report.progress import progress
    from aligncombo.report.viewer import viewer_page
    from aligncombo.storage.files import open_output

    refuse_sheet(output, "a page")
    records = list(islice(files.records(inputs, aligning.spaced), MAX_PAIRS + 1))
    skip = on_error == "skip"
    if len(records) > MAX_PAIRS:
        raise AligncomboError(f"a page holds up to {MAX_PAIRS:,} pairs; split the input")
    if aligning.is_needed(all(record.alignment for record in records)):
        with aligning.loaded(records, files.encoding, skip) as (pipeline, _):
            found = inspect(pipeline, records, running.workers, skip)
            pairs = list(progress(found, "Aligning", len(records)))
    else:
        running.refuse("on given links")
        pairs = [as_stored(record.checked()) for record in records]
    with open_output(output) as out:
        out.write(viewer_page(pairs, ", ".join(Path(path).name for path in inputs), edit))
    print(f"Wrote {len(pairs):,} pairs to {output}; open it in a browser.", file=sys.stderr)
