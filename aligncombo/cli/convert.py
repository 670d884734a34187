"""`aligncombo convert`"""

from typing import Annotated

from typer import Argument, Option

from aligncombo.cli import options as o
from aligncombo.core.errors import AligncomboError


def convert(
    paths: Annotated[
        list[str], Argument(metavar="IN... OUT", help="The inputs, then the output; - is standard.")
    ],
    output_format: o.Format = None,
    input_format: o.InputFormat = None,
    encoding: o.Encoding = None,
    columns: o.Columns = None,
    sentences: o.Sentences = None,
    one_based: o.OneBased = False,
    swap: Annotated[bool, Option("--swap", help="Exchange source and target.")] = False,
) -> None:
    """Convert sentence pairs and their links from any format to any."""
    from aligncombo.formats import writing

    *inputs, output = paths
    if not inputs:
        raise AligncomboError("give an input and an output, as in: convert gold.json gold.tsv")
    chosen = writing.output_format(output_format, output) or (output == "-" and "jsonl")
    if not chosen:
        formats = ", ".join(writing.OUTPUT_FORMATS)
        raise AligncomboError(f"{output}: the suffix names no format; pass --format: {formats}")
    found = o.records(inputs, o.reading(input_format, encoding, columns, sentences, one_based))
    checked = (r.checked() if r.links is not None or r.problem else r for r in found)
    writing.write_records((r.swapped() if swap else r for r in checked), output, chosen)
