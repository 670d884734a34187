"""`aligncombo train`"""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, cast

from typer import Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.file_options import Files, LinkFiles
from aligncombo.cli.groups import Group
from aligncombo.cli.model_options import Aligning
from aligncombo.cli.task_options import Method, Task, TaskOption
from aligncombo.language.sides import refuse_translations
from aligncombo.storage.files import open_output


class Direction(StrEnum):
    forward = "forward"
    backward = "backward"


@dataclass(frozen=True)
class Training(Group):
    dev: Annotated[
        str | None, o.text("GOLD", "Measure on this, not across the folds."), paths.CORPUS
    ] = None
    folds: o.Folds = 5
    seed: o.Seed = 0
    features: o.FeatureGroups = None
    text: Annotated[
        list[str] | None,
        o.text("INPUT", "Unlabelled pairs, for plugins that learn from text."),
        paths.CORPUS,
    ] = None
    balance: o.Balance = False
    discretise: Annotated[
        bool, Option("--discretise", help="Cut features into bins, as the paper does.")
    ] = False
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Ignore the starting model's validator.")
    ] = False
    rehearse: Annotated[
        float,
        Option(metavar="W", help="The weight of general text beside the gold; 0 for none."),
    ] = 1.0
    select: Annotated[
        Direction | None,
        Option(case_sensitive=False, help="For recognition: search for the best features."),
    ] = None
    beam: Annotated[
        int, Option(metavar="K", min=1, help="The subsets that --select keeps; 1 is hill climbing.")
    ] = 1
    plot: o.Plot = None


def train(
    gold: o.Gold,
    output: Annotated[
        Path, Option("-o", "--output", metavar="DIR", help="The model's folder."), paths.NEW_MODEL
    ],
    how: Training,
    method: Method,
    aligning: Aligning,
    files: LinkFiles,
    task: TaskOption = Task.alignment,
) -> None:
    """Train a model on gold, and report how well it does on held-out pairs.

    For alignment it starts from a preset or a model, and reports the gain on your gold
    and the change on general text.
    """
    from aligncombo.formats.sheet_writing import refuse_sheet
    from aligncombo.report.progress import working

    refuse_sheet(how.plot, "an SVG figure")
    refuse_sheet(output, "a model's folder")
    if task != Task.alignment:
        refuse_translations(f"--task {task}", aligning.lang or "")
    with working("Training"):
        if task == Task.alignment:
            method.refuse("on alignment; pass --task")
            summary = _aligner(gold, output, how, aligning, files)
        elif task == Task.generation:
            summary = _rankers(gold, output, how, method, aligning, files)
        else:
            summary = _recognizer(gold, output, how, method, aligning, files, task)
    print(f"{summary}\nSaved in {output}; use it with --model.")


def _aligner(
    gold: list[str], output: Path, how: Training, aligning: Aligning, files: LinkFiles
) -> str:
    from aligncombo.alignment.training import train
    from aligncombo.report.scores import describe_training

    o.refuse("on alignment; pass --task", select=how.select, beam=how.beam > 1, plot=how.plot)
    o.refuse("in training", no_validate=aligning.no_validate)
    o.refuse(
        "in training; give it when you align",
        glossary=aligning.glossary or None,
        trust=aligning.trust or None,
    )
    records = files.gold(gold)
    beside = replace(files, input_format=None, sentences=None)
    dev = beside.gold(how.dev) if how.dev else None
    text = (
        Files(files.encoding, sheet=files.sheet).records(how.text, aligning.tokenized)
        if how.text
        else None
    )
    pipeline = train(
        records,
        o.names(aligning.aligners),
        model=aligning.start,
        lang=aligning.lang,
        features=o.names(how.features),
        dev=dev,
        text=text,
        adapt=aligning.adapt,
        folds=how.folds,
        seed=how.seed,
        threshold=aligning.threshold,
        balance=how.balance,
        discretise=how.discretise or None,
        from_scratch=how.from_scratch,
        rehearse=how.rehearse,
        options=o.settings(aligning.set),
        plugins=aligning.extras([records, *filter(None, [dev])], files.encoding),
    )
    pipeline.save(output)
    return f"{describe_training(pipeline.training)}\n{pipeline.signature.partition('|')[2]}"


def _recognizer(
    gold: list[str],
    output: Path,
    how: Training,
    method: Method,
    aligning: Aligning,
    files: LinkFiles,
    task: Task,
) -> str:
    from aligncombo.recognition.training import train_recognizer
    from aligncombo.report.plots import learning_curve
    from aligncombo.report.scores import describe_recognizer

    reason = f"with --task {task}"
    how.refuse(reason, "dev", "folds", "seed", "select", "beam", "plot")
    aligning.refuse(reason, "lang", "tokenized")
    files.refuse_links(reason)
    recognizer = train_recognizer(
        files.labelled(gold),
        task.value,
        method.method or "best",
        aligning.lang,
        classes=method.classes,
        select=cast(Any, how.select and how.select.value),
        beam=how.beam,
        dev=files.labelled([how.dev]) if how.dev else None,
        folds=how.folds,
        seed=how.seed,
        tokenized=aligning.tokenized,
        encoder=method.encoder,
    )
    recognizer.save(output)
    if how.plot:
        with open_output(how.plot) as out:
            out.write(learning_curve(recognizer.training["curve"]))
    return f"{describe_recognizer(recognizer.training)}\n{recognizer.signature}"


def _rankers(
    gold: list[str],
    output: Path,
    how: Training,
    method: Method,
    aligning: Aligning,
    files: LinkFiles,
) -> str:
    from aligncombo.formats.judgements import read_judgements
    from aligncombo.generation.ranker import METHODS
    from aligncombo.generation.training import train_rankers
    from aligncombo.report.plots import radar
    from aligncombo.report.scores import describe_rankers

    reason = "with --task generation"
    how.refuse(reason, "folds", "seed", "plot")
    method.refuse(reason, "method")
    aligning.refuse(reason, "lang")
    files.refuse(reason, "encoding", "sheet")
    judged = read_judgements(gold, files.encoding, files.sheet)
    methods = method.method or METHODS
    rankers = train_rankers(judged, aligning.lang or "en", methods, how.folds, how.seed)
    rankers.save(output)
    if how.plot:
        with open_output(how.plot) as out:
            out.write(radar(rankers.training["rho_squared"]))
    found = describe_rankers(rankers.training["rho_squared"])
    return f"Cross-validated by source, in {rankers.training['folds']} folds:\n{found}"
