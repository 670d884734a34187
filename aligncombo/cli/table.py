"""`aligncombo table`"""

import sys
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli import table_options as t
from aligncombo.cli.file_options import Files, LinkFiles
from aligncombo.cli.model_options import Aligning
from aligncombo.cli.running import Device, Running
from aligncombo.storage.files import PathLike


def _work_paths(folder: Path, given: paths.Given) -> list[Path]:
    from aligncombo.storage.work import LOCK, MARK

    return [folder / MARK, folder / LOCK]


def _read(names: list[str], given: paths.Given) -> list[PathLike]:
    from aligncombo.tables.raw import documents_in

    documents = (file for name in names if Path(name).is_dir() for file in documents_in(Path(name)))
    return [*paths.corpus_files(names, given), *documents]


_WORK = paths.Mark(replaces_folders=_work_paths)
_READ = paths.Mark(reads=_read)


def table(
    inputs: Annotated[
        list[str],
        Argument(
            metavar="INPUT...",
            help="A column or lines of raw texts; documents, or their folder; or files of pairs.",
        ),
        _READ,
    ],
    output: Annotated[
        Path, Option("-o", "--output", metavar="OUT", help="The table to write."), paths.WRITTEN
    ],
    filtering: t.Filtering,
    aligning: Aligning,
    files: LinkFiles,
    running: Running,
    output_format: t.Format = None,
    label: Annotated[
        str | None,
        o.text(
            "COLUMN", "The raw texts' intent or category. Only texts that share one are paired."
        ),
    ] = None,
    max_pairs: Annotated[
        int | None,
        Option(metavar="N", min=1, help="The most pairs of raw texts to align: 15000 by default."),
    ] = None,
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
    """Build a paraphrase table from raw text, from sentence pairs, or from existing links.

    For a pile of queries or titles, --columns names the one column of texts. Documents are plain
    text, Markdown, HTML, .docx or PDF.
    Sentences with their translations give a bilingual glossary, or a Moses table.
    Pairs that have links are aligned afresh only if a preset, a model or any aligner is named.
    A run that was stopped goes on from its finished shards when it is started again.
    """
    from aligncombo.language.languages import language
    from aligncombo.language.sides import refuse_translations, sides
    from aligncombo.report.progress import progress
    from aligncombo.tables.building import table_from_corpus
    from aligncombo.tables.doubting import keep_texts
    from aligncombo.tables.raw import is_raw, read_raw
    from aligncombo.tables.shards import Job
    from aligncombo.tables.teaching import MAX_PAIRS, Teacher
    from aligncombo.tables.work import WorkFolder

    export, skip = filtering.export(output, output_format), on_error == "skip"
    how = Files.reading(files)
    if raw := is_raw(inputs, how, label):
        files.refuse_links("on raw text")
        refuse_translations("`table` on raw text", aligning.lang or "")
        o.refuse("on raw text", external=aligning.external, tokenized=aligning.tokenized)
        records = read_raw(inputs, how, label, skip, progress)
    else:
        o.refuse("on sentence pairs", max_pairs=max_pairs)
        records = files.records(inputs, aligning.spaced)
    first = list(islice(records, 1))
    aligning, pairs = aligning.told(chain(first, records), translations=not raw)
    with ExitStack() as stack:
        default = Path("table.work" if str(output) == "-" else f"{output}.work")
        folder = stack.enter_context(WorkFolder(work or default))
        if raw:
            lang, is_fast = language(aligning.lang or "en").code, aligning.start == "fast"
            most = max_pairs or MAX_PAIRS
            taught = Teacher(lang, not is_fast, running.workers, most, skip, progress).choose(pairs)
            print(taught.describe(), file=sys.stderr)
            pairs = taught.pairs
        pipeline = None
        if aligning.is_needed(all(record.alignment for record in first), "lang"):
            pipeline, pairs = stack.enter_context(aligning.loaded(pairs, files.encoding, skip))
        lang, target_lang = pipeline._sides if pipeline else sides(aligning.lang or "en")
        if target_lang:
            o.refuse("on translations, which get no score", min_score=filtering.min_score)
        job = Job(lang, skip, min_pair_score, slots, pipeline, target_lang, loose=raw)
        store = table_from_corpus(pairs, job, folder, running.workers, progress)
        if raw:
            keep_texts(store, taught.compared)
        summary = export.run(store)  # the shards stay until the table is written
    print(summary.describe(output), file=sys.stderr)
