"""`aligncombo agreement`"""

import json
from typing import Annotated

from typer import Argument

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.file_options import LinkFiles


def agreement(
    first: Annotated[str, Argument(help="One annotator's gold."), paths.CORPUS],
    second: Annotated[str, Argument(help="Another's, for some of the same pairs."), paths.CORPUS],
    files: LinkFiles,
    sure_only: o.SureOnly = False,
    as_json: o.Json = False,
) -> None:
    """Measure how far two annotators agree. The 2012 paper's figure is the phrase F."""
    from aligncombo.evaluation.agreement import agreement
    from aligncombo.report.scores import describe_scores

    score = agreement(files.gold(first), files.gold(second), sure_only=sure_only)
    if as_json:
        print(json.dumps(score.to_dict(), indent=2))
    else:
        print(describe_scores([score]))
