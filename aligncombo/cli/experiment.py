"""`aligncombo experiment`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aligncombo.cli import options as o


def experiment(
    train: Annotated[str, Argument(help="Gold to train on: a file, or a name from `data list`.")],
    test: Annotated[str, Argument(help="Gold to measure on.")],
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="The report's folder.")],
    preset: o.Preset = None,
    model: o.ModelFolder = None,
    lang: o.Lang = None,
    aligners: o.Aligners = None,
    features: o.FeatureGroups = None,
    adapt: o.Adapt = False,
    plugins: o.Plugins = None,
    externals: o.Externals = None,
    settings: o.Settings = None,
    folds: o.Folds = 5,
    seed: o.Seed = 0,
    balance: o.Balance = False,
    ids: o.Ids = None,
    one_based: o.OneBased = False,
    tokenized: o.Tokenized = False,
    encoding: o.Encoding = None,
    input_format: o.InputFormat = None,
    columns: o.Columns = None,
) -> None:
    """Run the 2012 paper's experiment: each aligner, their complementarity, and validation.

    The aligners and features are those of the preset `paper`, unless others are chosen. The
    validator is trained afresh. It writes report.html, and JSON, CSV, LaTeX and SVG.
    """
    from aligncombo.alignment.evaluating import Evaluation
    from aligncombo.alignment.plan import plan
    from aligncombo.evaluation.gold import gold_records
    from aligncombo.experiment.running import run_experiment
    from aligncombo.report.experiment import scores_table, write_findings
    from aligncombo.report.grid import show_grid
    from aligncombo.report.progress import working
    from aligncombo.validation.maxent import MaxEnt

    how = o.reading(input_format, encoding, columns, None, one_based)
    training, testing = gold_records(train, how), Evaluation(gold_records(test, how), ids=ids)
    extras = o.extras(plugins, externals, [training, list(testing.gold)], encoding)
    start = o.chosen_model(preset, model) or "paper"
    made = plan(
        start, lang, o.names(aligners), o.names(features), extras, o.settings(settings), join=True
    )
    output.mkdir(parents=True, exist_ok=True)
    with working("Training and measuring"):
        findings = run_experiment(
            made, training, testing, MaxEnt(made.discretise, balance, seed), folds, adapt
        )
    write_findings(findings, f"{Path(train).name} → {Path(test).name}", output)
    header, *rows = scores_table(findings)
    show_grid(header, rows)
    print(f"The report is {output / 'report.html'}")
