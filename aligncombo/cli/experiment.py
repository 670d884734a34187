"""`aligncombo experiment`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.file_options import LinkFiles
from aligncombo.cli.model_options import Choice


def _report_files(folder: Path, given: paths.Given) -> list[Path]:
    from aligncombo.experiment.writing import report_files

    return report_files(folder)


_REPORT = paths.Mark(writes=_report_files)


def experiment(
    train: Annotated[
        str, Argument(help="Gold to train on: a file, or a name from `data list`."), paths.CORPUS
    ],
    test: Annotated[str, Argument(help="Gold to measure on."), paths.CORPUS],
    output: Annotated[
        Path, Option("-o", "--output", metavar="DIR", help="The report's folder."), _REPORT
    ],
    choice: Choice,
    files: LinkFiles,
    features: o.FeatureGroups = None,
    adapt: o.Adapt = False,
    folds: o.Folds = 5,
    seed: o.Seed = 0,
    balance: o.Balance = False,
    ids: o.Ids = None,
    tokenized: o.Tokenized = False,
) -> None:
    """Run the 2012 paper's experiment: each aligner, their complementarity, and validation.

    The aligners and features are those of the preset `paper`, unless others are chosen. The
    validator is trained afresh. It writes report.html, and JSON, CSV, LaTeX and SVG.
    """
    from aligncombo.experiment.running import run_experiment
    from aligncombo.experiment.writing import scores_table
    from aligncombo.report.grid import grid
    from aligncombo.report.progress import working
    from aligncombo.report.scores import describe_pairs, note_if_few

    o.refuse(
        "with two gold sets; join each with its sentences by `convert`", sentences=files.sentences
    )
    training, testing = files.gold(train), files.gold(test)
    with working("Training and measuring"):
        findings = run_experiment(
            training,
            testing,
            choice.start or "paper",
            lang=choice.lang,
            aligners=o.names(choice.aligners),
            features=o.names(features),
            options=o.settings(choice.set),
            plugins=choice.extras([training, testing], files.encoding),
            adapt=adapt,
            folds=folds,
            seed=seed,
            balance=balance,
            ids=ids,
        )
    replace(findings, title=f"{Path(train).name} → {Path(test).name}").save(output)
    header, *rows = scores_table(findings)
    amount = describe_pairs(findings.test_pairs, max(score.seen for score in findings.systems))
    print(f"Tested on {amount}" + (f", those whose id matches {ids}" if ids else ""))
    print(grid(header, rows), *note_if_few(findings.test_pairs), sep="\n")
    print(f"The report is {output / 'report.html'}")
