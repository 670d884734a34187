"""`aligncombo agreement`"""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.file_options import LinkFiles
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.storage.files import open_output, suffix_of


def agreement(
    first: Annotated[str, Argument(help="One annotator's gold."), paths.CORPUS],
    second: Annotated[str, Argument(help="Another's, for some of the same pairs."), paths.CORPUS],
    files: LinkFiles,
    sure_only: o.SureOnly = False,
    as_json: o.Json = False,
    settle: Annotated[
        Path | None,
        o.text("FILE", "Write the disagreements to settle: an .html editor, or .jsonl rows."),
        paths.WRITTEN,
    ] = None,
) -> None:
    """Measure how far two annotators agree. The 2012 paper's figure is the phrase F."""
    from aligncombo.evaluation.agreement import agreement
    from aligncombo.report.scores import describe_scores

    if settle and suffix_of(settle) not in (".html", ".jsonl"):
        raise AligncomboError(
            f"{settle}: --settle writes a page or rows for `annotate`; end its name "
            "in .html or .jsonl"
        )
    golds = files.gold(first), files.gold(second)
    score = agreement(*golds, sure_only=sure_only)
    if settle:
        _write_disputes(dict(zip(_names(first, second), golds, strict=True)), settle)
    print(json.dumps(score.to_dict(), indent=2) if as_json else describe_scores([score]))


def _names(first: str, second: str) -> tuple[str, str]:
    """The shortest that tell the two annotators apart."""
    choices = (Path(first).stem, Path(second).stem), (first, second), ("first", "second")
    return next((a, b) for a, b in choices if a != b)


def _write_disputes(by_name: dict[str, list[Record]], path: Path) -> None:
    from aligncombo.alignment.inspection import as_stored
    from aligncombo.evaluation.agreement import merged
    from aligncombo.formats.editor_rows import is_draft
    from aligncombo.formats.ids import with_own_ids
    from aligncombo.formats.jsonl import line_of
    from aligncombo.report.viewer import editor_page

    records = with_own_ids(merged(by_name))
    with open_output(path) as out:
        if suffix_of(path) == ".html":
            pairs = list(map(as_stored, records))
            out.write(editor_page(pairs, " and ".join(sorted(by_name)), is_settling=True))
            how = "open it in a browser"
        else:
            out.writelines(line_of({**record.row.columns, "id": record.id}) for record in records)
            how = "give it to `aligncombo annotate`"
    disputed = sum(map(is_draft, records))
    print(f"Wrote {path}, with {disputed:,} of its pairs to settle; {how}.", file=sys.stderr)
