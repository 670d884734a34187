"""`aligncombo plugins`"""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.file_options import LinkFiles
from aligncombo.cli.groups import flattened
from aligncombo.cli.model_options import Choice

app = typer.Typer(help="List, create, check and try plugins.")


@app.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_plugins()


@app.command("list")
def list_plugins(plugins: o.Plugins = None) -> None:
    """List each plugin with its version, languages and options, and those that are broken."""
    from aligncombo.plugin.registry import Registry
    from aligncombo.report.grid import grid
    from aligncombo.validation.features import GROUPS

    registry = Registry(plugins or (), GROUPS)
    for shelf in (registry.aligners, registry.groups):
        rows = [
            (
                name,
                item.version,
                ", ".join(item.languages or ["any"]),
                ", ".join(getattr(item, "offers", ())),
                " ".join(f"{option}={value}" for option, value in item.options.items()),
            )
            for name, item in shelf.items.items()
        ]
        print(grid((shelf.kind, "version", "languages", "offers", "options"), rows))
    for owner, cause in registry.broken.items():
        print(f"broken: {owner}: {cause}")


Name = Annotated[str, typer.Argument(help="The aligner's name.")]


@app.command()
def new(name: Name) -> None:
    """Write ./aligncombo-NAME: an installable package with a working aligner and its tests."""
    from aligncombo.plugin.registry import Registry
    from aligncombo.plugin.scaffold import new_plugin

    folder = new_plugin(name, list(Registry((), ()).aligners.items))
    print(
        f"Wrote {folder}. Edit {next(folder.glob('*.py'))}, then:\n\n"
        f"    pip install --editable ./{folder}\n"
        f"    aligncombo plugins check {name}\n"
        f"    aligncombo plugins try {name} sample-en"
    )


@app.command()
def check(
    name: Name, lang: o.Lang = None, plugins: o.Plugins = None, settings: o.Settings = None
) -> None:
    """Run the conformance suite on an aligner. Exits with status 1 if it finds a fault."""
    from aligncombo.alignment.conformance import Suite

    faulty = False
    for title, fault in Suite(name, lang, plugins or (), o.settings(settings)).run():
        print(f"FAIL  {title}: {fault}" if fault else f"ok    {title}", flush=True)
        faulty |= bool(fault)
    if faulty:
        raise typer.Exit(1)


@app.command("try")
@flattened
def try_aligner(
    name: Name,
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...", help="Files of pairs or gold, or names from `data list`."
        ),
        paths.CORPUS,
    ],
    choice: Choice,
    files: LinkFiles,
    glossary: o.Glossaries = None,
    trust: o.Trusts = None,
    features: o.FeatureGroups = None,
    folds: o.Folds = 5,
    seed: o.Seed = 0,
    as_json: o.Json = False,
) -> None:
    """Does this aligner help? What it changes with no training, and how far it is trusted.

    It is added to a model's aligners, or to --aligners. If the pairs have gold links, it is also
    scored alone, and cross-validated with a validator that is trained to hear it.
    """
    from aligncombo.alignment.plan import DEFAULT_PRESET, build, check_unused, plan
    from aligncombo.evaluation.datasets import locate
    from aligncombo.evaluation.gold import gold_records
    from aligncombo.experiment.contribution import contribution, describe_contribution
    from aligncombo.experiment.effect import describe_effect, effect, is_newcomer
    from aligncombo.report.progress import working

    records = list(files.records([str(locate(path)) for path in inputs], bool(choice.external)))
    if is_gold := all(record.alignment for record in records):
        records = gold_records(records)
    else:
        o.refuse("without gold", features=features)
    start, lang = choice.start or DEFAULT_PRESET, choice.told(records)[0].lang
    extras = choice.extras([records], files.encoding)
    others = o.names(choice.aligners) or [
        recipe.maker.name
        for recipe in plan(start, lang, plugins=extras, translations=True).aligners
    ]
    aligners, settings = [name, *others], o.settings(choice.set)
    made = plan(
        start,
        lang,
        aligners,
        o.names(features),
        extras,
        settings,
        glossary=glossary or None,
        translations=True,
    )
    check_unused(made)
    own = next(r.maker.name for r in made.aligners if r.maker.name.lower() == name.lower())
    summary, described = {}, []
    if not is_gold or trust or is_newcomer(made, own):
        with working("Aligning with and without it"):
            changed = effect(build(made, validate=True, trust=o.trusts(trust)), own, records)
        summary["untrained"] = asdict(changed)
        described.append(describe_effect(changed))
    if is_gold:
        with working("Cross-validating"):
            found = contribution(made, own, records, folds, seed)
        summary |= asdict(found)
        described.append(describe_contribution(found))
    print(json.dumps(summary, indent=2) if as_json else "\n\n".join(described))
