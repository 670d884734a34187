"""The public surface, as lines; and the command reference. Run this file to write both afresh."""

import dataclasses
import inspect
import json
import tempfile
from pathlib import Path

import typer

import aligncombo
from aligncombo import sdk
from aligncombo.cli.main import app
from aligncombo.plugin import hookspec
from aligncombo.plugin.registry import Registry
from aligncombo.validation.features import GROUPS
from conftest import ROOT, cli

LISTED, REFERENCE = ROOT / "tests/surface.txt", ROOT / "docs/commands.md"
MADE_BY_US = {
    "Batch",
    "Paraphraser",
    "PhraseIndex",
    "Pipeline",
    "Recognizer",
    "Row",
    "Sentence",
    "Table",
}
"""Their constructors are private."""
ONLY = {
    "Row": "origin columns",
    "Batch": "pairs aligners owners boxes scores bounds identical links",
    "Sentence": "text tokens words offsets stems tags lemmas parses",
}
PREAMBLE = """# Commands

Results go to standard output, and progress and warnings to standard error.
A mistake exits with status 2.
An option is refused where it would have no effect.
This page is made from `aligncombo COMMAND --help`.
"""


def commands(group=None, prefix="aligncombo"):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        nested = hasattr(command, "commands")
        yield from (
            commands(command, f"{prefix} {name}") if nested else [(f"{prefix} {name}", command)]
        )


def _parameters(name, function):
    """One line a parameter, so that adding one changes no other line."""
    yield f"{name}()"
    own = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for k, p in enumerate(own):
        default = "" if p.default is p.empty else f"={p.default!r}"
        yield f"{name}({'*' if p.kind is p.KEYWORD_ONLY else k}: {p.name}{default})"


def _members(name, kind):
    short = name.rpartition(".")[2]
    ours = [base for base in kind.__mro__ if base.__module__.startswith("aligncombo")]
    members = {m for base in ours for m in (*vars(base), *inspect.get_annotations(base))}
    if short not in MADE_BY_US and (dataclasses.is_dataclass(kind) or issubclass(kind, tuple)):
        yield from _parameters(name, kind)
    for member in sorted(ONLY[short].split() if short in ONLY else members):
        if not member.startswith("_"):
            value = getattr(kind, member, None)
            is_method = inspect.isfunction(value) or inspect.ismethod(value)
            yield from _parameters(f"{name}.{member}", value) if is_method else [f"{name}.{member}"]


def python():
    for module in (aligncombo, sdk):
        for short in module.__all__:
            name, value = f"{module.__name__}.{short}", getattr(module, short)
            yield name
            if inspect.isfunction(inspect.unwrap(value)):
                yield from _parameters(name, value)
            elif inspect.isclass(value) and short != "Link":
                yield from _members(name, value)
    yield from (f"hook {name}" for name in vars(hookspec) if name.startswith("aligncombo_"))


def flags():
    for name, command in commands():
        yield name
        yield from (f"{name} {flag}" for p in command.params for flag in p.opts if flag[0] == "-")
    registry = Registry((), GROUPS)
    yield from (f"feature group {name}" for name in registry.groups.items if name != "CAPS")
    for name in ("em", "pivot", "variant", "fusion", "edit", "neural", "abbreviation"):
        yield from (f"option {name}.{option}" for option in registry.aligners.items[name].options)


def _keys(value, path):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path} {key}"
            yield from _keys(inner, f"{path} {key}") if key != "complementarity" else ()
    elif isinstance(value, list) and value:
        yield from _keys(value[0], path)


def json_keys(folder):
    pairs, table, marks = (Path(folder, name) for name in ("pairs", "t.parquet", "marks"))
    pairs.write_text("source\ttarget\tlabel\nshe gave up\tshe quit\t1\n")
    marks.write_text("source,candidate,grammaticality,meaning\nwe left,we went,1,1\n")
    revised = Path(folder, "revised")
    revised.write_text(pairs.read_text().replace("label", "labels"))
    cli("table", "sample-en", "-o", table)
    runs = {
        "align": (pairs, "--preset", "fast"),
        "diff": (pairs, revised, "--preset", "fast"),
        "recognize": (pairs,),
        "rank": (pairs,),
        "paraphrase": (ROOT / "gold/aligncombo_gold/demo.tsv",),
        "lookup": (table, "gave up"),
        "stats": (pairs, "--json"),
        "agreement": ("sample-en", "sample-en", "--json"),
        "evaluate": ("sample-en", "--preset", "fast", "--json"),
        "evaluate --task paraphrase": (pairs, "--method", "base1", "--json"),
        "evaluate --task generation": (marks, "--json"),
        "plugins try em": ("sample-en", "--preset", "fast", "--json"),
    }
    for name, arguments in runs.items():
        first, _ = json.JSONDecoder().raw_decode(cli(*name.split(), *arguments).out)
        yield from _keys(first, f"json {name}:")


def surface(folder):
    return {*python(), *flags(), *json_keys(folder)}


def reference():
    parts, options = [PREAMBLE], {}
    for name, command in commands():
        given = [p.metavar or p.name.upper() for p in command.params if p.opts[0][0] != "-"]
        own = [p for p in command.params if p.opts[0][0] == "-"]
        given += [f"{p.opts[0]} {p.metavar}" for p in own if p.required]
        parts += [f"## {name[11:]}\n", f"    {' '.join([name, *given])}\n", f"{command.help}\n"]
        if own:
            parts.append(f"Options: {' '.join(f'`{p.opts[-1]}`' for p in own)}\n")
        for p in own:
            row = tuple(
                cell.replace("|", "\\|") for cell in p.get_help_record(typer.Context(command))
            )
            options.setdefault(p.opts[-1], {}).setdefault(row, []).append(name[11:])
    parts += ["## Options\n", "| Option | Meaning |\n|---|---|"]
    for _, meanings in sorted(options.items()):
        for (option, text), names in meanings.items():
            where = f"In {', '.join(names)}: " if len(meanings) > 1 else ""
            parts.append(f"| `{option}` | {where}{text} |")
    return "\n".join(parts) + "\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        LISTED.write_text("".join(f"{line}\n" for line in sorted(surface(scratch))), "utf-8")
    REFERENCE.write_text(reference(), "utf-8")
