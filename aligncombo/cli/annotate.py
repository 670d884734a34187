"""`aligncombo annotate`"""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.file_options import LinkFiles
from aligncombo.cli.model_options import Aligning
from aligncombo.cli.running import Running
from aligncombo.cli.showing import inspected, read_pairs
from aligncombo.storage.outputs import same_file


def _unless_an_input(gold: Path, given: paths.Given) -> list[Path]:
    """Gold may be its own input, since every row of it is kept."""
    return [] if any(same_file(gold, path) for path in given["inputs"]) else [gold]


def annotate(
    inputs: o.Inputs,
    output: Annotated[
        Path,
        Option("-o", "--output", metavar="GOLD", help="The .jsonl file to save into and resume."),
        paths.Mark(writes=_unless_an_input),
    ],
    aligning: Aligning,
    files: LinkFiles,
    running: Running,
    port: Annotated[
        int,
        Option(
            metavar="N",
            min=0,
            max=65535,
            show_default=False,
            help="By default, the last or a free one.",
        ),
    ] = 0,
    on_error: o.OnError = o.Errors.fail,
) -> None:
    """Correct links in your browser. Every edit is saved into GOLD at once.

    The editor is served to this machine alone, until you press Ctrl-C. Run it again to resume.
    """
    from aligncombo.editor.annotation import Annotation
    from aligncombo.editor.gathering import gathered
    from aligncombo.editor.gold_file import GoldFile
    from aligncombo.editor.server import Server

    gold = GoldFile(output)
    others = [path for path in inputs if not same_file(output, path)]
    with gold.locked(), closing(Server(port, output)) as server:
        given = read_pairs(others, files, aligning) if others else []
        listed = gathered(given, gold.read())
        records = [pair.given for pair in listed]
        kept = {k: pair.kept for k, pair in enumerate(listed) if pair.kept}
        brought = {k: pair.brought for k, pair in enumerate(listed) if pair.brought}
        pairs = inspected(records, kept, aligning, files, running, on_error == "skip")
        annotation = Annotation(gold, pairs, brought)
        if count := len(annotation.undecided):
            print(
                f"The input's links differ from those in {output} for {count:,} of the pairs; "
                "the page shows both, for you to choose.",
                file=sys.stderr,
            )
        print(f"Saving into {output}. Open this address; Ctrl-C stops.", file=sys.stderr)
        print(server.address, flush=True)
        server.run(annotation)
