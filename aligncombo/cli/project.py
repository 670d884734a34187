"""`aligncombo project`"""

from typing import Annotated

from aligncombo.cli import options as o
from aligncombo.cli.file_options import Files
from aligncombo.cli.model_options import Aligning
from aligncombo.cli.running import Device, Running
from aligncombo.core.errors import unknown

_FORMATS = (*o.Layout, "conll")
Format = Annotated[
    str | None,
    o.text(
        "F",
        f"{', '.join(_FORMATS)}. By default text on a terminal, or else the suffix's, or jsonl.",
        "--format",
    ),
]


def project(
    inputs: o.Inputs,
    aligning: Aligning,
    files: Files,
    running: Running,
    on_error: o.OnError = o.Errors.fail,
    output_format: Format = None,
    output: o.Output = None,
    device: Device = None,
) -> None:
    """Carry labels and inline tags over to a translation or a paraphrase.

    A row has source_tags (BIO), source_spans, or markup in its source. The inputs may also be
    a CoNLL file, and a file with a translation a line.
    """
    from aligncombo.formats import conll
    from aligncombo.projection import projecting
    from aligncombo.report.lines import write_lines
    from aligncombo.report.progress import progress
    from aligncombo.report.projections import show_projection
    from aligncombo.storage.files import suffix_of

    name = output_format and output_format.lower()
    if name and name not in _FORMATS:
        raise unknown("format", name, _FORMATS)
    records = files.records(inputs, aligning.spaced)
    with aligning.loaded(records, files.encoding, on_error == "skip") as (pipeline, pairs):
        found = projecting.project(pairs, pipeline, on_error=on_error.value, **vars(running))
        if name == "conll" or (not name and suffix_of(output or "") in conll.SUFFIXES):
            shown = progress(found, "Projecting")
            conll.write(((own.row, own.target, own.target_tags) for own in shown), output)
        else:
            write_lines(found, show_projection, output, name, "Projecting", "pairs")
