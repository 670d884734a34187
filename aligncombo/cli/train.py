"""`aligncombo train`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from aligncombo.cli import options as o


def train(
    gold: o.Gold,
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="The model's folder.")],
    dev: Annotated[
        str | None, Option(metavar="GOLD", help="Tune the threshold on this, not across folds.")
    ] = None,
    folds: o.Folds = 5,
    seed: o.Seed = 0,
    features: o.FeatureGroups = None,
    text: Annotated[
        list[str] | None,
        Option(metavar="INPUT", help="Unlabelled pairs, for the plugins that learn from text."),
    ] = None,
    balance: o.Balance = False,
    discretise: Annotated[
        bool, Option("--discretise", help="Cut features into bins, as the paper does.")
    ] = False,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Ignore the starting model's validator.")
    ] = False,
    preset: o.Preset = None,
    model: o.ModelFolder = None,
    lang: o.Lang = None,
    aligners: o.Aligners = None,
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
) -> None:
    """Train a model on gold, starting from a preset or a model, and report the gain."""
    from aligncombo.alignment import store, training
    from aligncombo.evaluation.gold import gold_records
    from aligncombo.report.progress import working
    from aligncombo.report.scores import describe_training

    store.check_replaceable(output)
    how = o.reading(input_format, encoding, columns, sentences, one_based)
    records = gold_records(gold, how)
    tuning = gold_records(dev, o.reading(None, encoding, columns, None, one_based)) if dev else None
    pairs = o.records(text, o.reading(None, encoding, None)) if text else None
    with working("Training"):
        pipeline = training.train(
            records,
            o.names(aligners),
            model=o.chosen_model(preset, model),
            lang=lang,
            features=o.names(features),
            dev=tuning,
            text=(record.as_tokens() for record in pairs) if pairs and tokenized else pairs,
            adapt=adapt,
            folds=folds,
            seed=seed,
            threshold=threshold,
            balance=balance,
            discretise=discretise or None,
            from_scratch=from_scratch,
            options=o.settings(settings),
            plugins=o.extras(plugins, externals, [records, *filter(None, [tuning])], encoding),
        )
    pipeline.save(output)
    print(describe_training(pipeline.training))
    print(f"Saved {pipeline.signature.partition('|')[2]} in {output}; use it with --model.")
