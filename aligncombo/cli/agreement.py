"""`aligncombo agreement`"""

import json
import sys
from typing import Annotated

from typer import Argument

from aligncombo.cli import options as o


def agreement(
    first: Annotated[str, Argument(help="One annotator's gold.")],
    second: Annotated[str, Argument(help="Another's, for some of the same pairs.")],
    sure_only: o.SureOnly = False,
    as_json: o.Json = False,
    sentences: o.Sentences = None,
    one_based: o.OneBased = False,
    encoding: o.Encoding = None,
    input_format: o.InputFormat = None,
    columns: o.Columns = None,
) -> None:
    """Measure how far two annotators agree. The 2012 paper's figure is the phrase F."""
    from aligncombo.evaluation.agreement import agreement
    from aligncombo.evaluation.gold import gold_records
    from aligncombo.report.scores import show_scores

    how = o.reading(input_format, encoding, columns, sentences, one_based)
    score = agreement(gold_records(first, how), gold_records(second, how), sure_only)
    if as_json:
        print(json.dumps(score.to_dict(), indent=2))
    else:
        show_scores([score], sys.stdout)
