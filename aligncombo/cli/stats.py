"""`aligncombo stats`"""

import json

from aligncombo.cli import options as o
from aligncombo.cli.file_options import LinkFiles
from aligncombo.cli.running import Running


def stats(
    inputs: o.Inputs,
    files: LinkFiles,
    running: Running,
    lang: o.Langs = None,
    as_json: o.Json = False,
    tokenized: o.Tokenized = False,
) -> None:
    """Say how alike a corpus's pairs are: size, overlap, TER, BLEU and aligned tokens."""
    from aligncombo.evaluation.statistics import LABELS, stats
    from aligncombo.report.grid import grid
    from aligncombo.report.progress import progress

    pairs = progress(files.records(inputs, tokenized), "Counting")
    values = stats(pairs, lang, **vars(running))
    if as_json:
        print(json.dumps(values, indent=2))
    else:
        shown = {
            k: "needs links" if v is None else f"{v:,.{2 * isinstance(v, float)}f}"
            for k, v in values.items()
        }
        print(grid(("indicator", "value"), [(LABELS[key], text) for key, text in shown.items()]))
