"""`aligncombo table`"""

import sys
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

from typer import Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli import table_options as t
from aligncombo.cli.file_options import LinkFiles
from aligncombo.cli.model_options import Aligning
from aligncombo.cli.running import Device, Running


def _work_paths(folder: Path, given: paths.Given) -> list[Path]:
    from aligncombo.storage.work import LOCK, MARK

    return [folder / MARK, folder / LOCK]


_WORK = paths.Mark(replaces_folders=_work_paths)


def table(
    inputs: o.Inputs,
    output: Annotated[
        Path, Option("-o", "--output", metavar="OUT", help="The table to write."), paths.WRITTEN
    ],
    filtering: t.Filtering,
    aligning: Aligning,
    files: LinkFiles,
    running: Running,
    output_format: t.Format = None,
    slots: Annotated[
        bool, Option("--slots", help="Also learn rules with tag slots, for `paraphrase`.")
    ] = False,
    min_pair_score: Annotated[
        float | None,
        Option(
            metavar="S",
            min=0,
            max=1,
            help="Leave out sentence pairs with a lower score. By default, those under 0.3 give "
            "only their surest phrases.",
        ),
    ] = None,
    work: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where finished shards wait: OUT.work by default."),
        _WORK,
    ] = None,
    on_error: o.OnError = o.Errors.fail,
    device: Device = None,
) -> None:
    """Build a paraphrase table from sentence pairs, from `align` output, or from existing links.

    Pairs that have links are aligned afresh only if a preset, a model or any aligner is named.
    A run that was stopped goes on from its finished shards when it is started again.
    """
    from aligncombo.language.languages import language
    from aligncombo.report.progress import progress
    from aligncombo.tables.building import table_from_corpus
    from aligncombo.tables.shards import Job
    from aligncombo.tables.work import WorkFolder

    export, skip = filtering.export(output, output_format), on_error == "skip"
    records = files.records(inputs, aligning.spaced)
    first = list(islice(records, 1))
    aligning, pairs = aligning.told(chain(first, records), translations=False)
    with ExitStack() as stack:
        default = Path("table.work" if str(output) == "-" else f"{output}.work")
        folder = stack.enter_context(WorkFolder(work or default))
        pipeline = None
        if aligning.is_needed(all(record.alignment for record in first), "lang"):
            pipeline, pairs = stack.enter_context(aligning.loaded(pairs, files.encoding, skip))
        lang = pipeline.lang if pipeline else language(aligning.lang or "en").code
        job = Job(lang, skip, min_pair_score, slots, pipeline)
        store = table_from_corpus(pairs, job, folder, running.workers, progress)
        summary = export.run(store)  # the shards stay until the table is written
    print(summary.describe(output), file=sys.stderr)
