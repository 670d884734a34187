"""`aligncombo view`"""

import sys
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Option

from aligncombo.cli import options as o
from aligncombo.core.errors import AligncomboError

MAX_PAIRS = 20_000


def view(
    inputs: o.Inputs,
    output: Annotated[
        Path, Option("-o", "--output", metavar="OUT.html", help="The page to write.")
    ],
    edit: Annotated[
        bool, Option("--edit", help="Let the links be corrected, and exported as gold.")
    ] = False,
    preset: o.Preset = None,
    model: o.ModelFolder = None,
    lang: o.Lang = None,
    aligners: o.Aligners = None,
    no_validate: o.NoValidate = False,
    adapt: o.Adapt = False,
    plugins: o.Plugins = None,
    externals: o.Externals = None,
    settings: o.Settings = None,
    threshold: o.Threshold = None,
    sentences: o.Sentences = None,
    one_based: o.OneBased = False,
    tokenized: o.Tokenized = False,
    encoding: o.Encoding = None,
    input_format: o.InputFormat = None,
    columns: o.Columns = None,
    on_error: o.OnError = o.Errors.fail,
) -> None:
    """Write one page that shows the pairs' links and phrases, and works offline.

    Pairs that have links are aligned afresh only if a preset, a model or aligners are named.
    """
    from aligncombo.alignment.inspection import as_stored, inspect
    from aligncombo.formats.files import open_output
    from aligncombo.report.progress import progress
    from aligncombo.report.viewer import viewer_page

    how = o.reading(input_format, encoding, columns, sentences, one_based)
    records = list(islice(o.records(inputs, how), MAX_PAIRS + 1))
    if len(records) > MAX_PAIRS:
        raise AligncomboError(f"a page holds up to {MAX_PAIRS:,} pairs; split the input")
    if preset or model or aligners or any(record.links is None for record in records):
        extras = o.extras(plugins, externals, [records], encoding)
        tokenized |= bool(externals)
        pipeline = o.pipeline(
            preset, model, lang, aligners, no_validate, threshold, extras, settings
        )
        if adapt:
            pipeline.adapt(records, tokenized=tokenized, on_error=on_error.value)
        pairs = list(
            progress(
                inspect(pipeline._model, records, tokenized, on_error == "skip"),
                "Aligning",
                len(records),
            )
        )
    else:
        given: dict[str, object] = {
            "no_validate": no_validate,
            "adapt": adapt,
            "plugin": plugins,
            "lang": lang,
        }
        given |= {"external": externals, "set": settings, "threshold": threshold}
        o.refuse("on pairs that have links; add --preset to align them afresh", **given)
        pairs = [as_stored(record.checked()) for record in records]
    with open_output(output) as out:
        out.write(viewer_page(pairs, ", ".join(Path(path).name for path in inputs), edit))
    print(f"Wrote {len(pairs):,} pairs to {output}; open it in a browser.", file=sys.stderr)
