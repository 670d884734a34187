"""`aligncombo stats`"""

import json

from aligncombo.cli import options as o
from aligncombo.cli.file_options import LinkFiles


def stats(
    inputs: o.Inputs,
    files: LinkFiles,
    lang: o.Lang = None,
    as_json: o.Json = False,
    tokenized: o.Tokenized = False,
) -> None:
    """Say how alike a corpus's pairs are: size, overlap, TER, BLEU and aligned tokens."""
    from aligncombo.evaluation.statistics import LABELS, indicators
    from aligncombo.report.grid import grid
    from aligncombo.report.progress import progress

    values = indicators(progress(files.records(inputs, tokenized), "Counting"), lang or "en")
    if as_json:
        print(json.dumps(values, indent=2))
    else:
        shown = {
            k: "needs links" if v is None else f"{v:,.{2 * isinstance(v, float)}f}"
            for k, v in values.items()
        }
        print(grid(("indicator", "value"), [(LABELS[key], text) for key, text in shown.items()]))
