"""`aligncombo stats`"""

import json

from aligncombo.cli import options as o


def stats(
    inputs: o.Inputs,
    lang: o.Lang = None,
    as_json: o.Json = False,
    sentences: o.Sentences = None,
    one_based: o.OneBased = False,
    tokenized: o.Tokenized = False,
    encoding: o.Encoding = None,
    input_format: o.InputFormat = None,
    columns: o.Columns = None,
) -> None:
    """Say how alike a corpus's pairs are: size, overlap, TER, BLEU and aligned tokens."""
    from aligncombo.alignment.model import batches
    from aligncombo.evaluation.statistics import LABELS, indicators
    from aligncombo.language.annotator import Annotator
    from aligncombo.language.languages import language
    from aligncombo.report.grid import show_grid
    from aligncombo.report.progress import progress

    entry = language(lang or "en")
    found = o.records(inputs, o.reading(input_format, encoding, columns, sentences, one_based))
    annotator = Annotator(entry.code, ["lemmas" if entry.spacy_model else "stems"])
    pairs = (
        both
        for batch in batches(
            record if record.links is None else record.checked() for record in found
        )
        for both in zip(batch, annotator.annotate(batch, tokenized)[0], strict=True)
    )
    values = indicators(progress(pairs, "Counting"), entry.code)
    if as_json:
        print(json.dumps(values, indent=2))
    else:
        shown = {
            k: "needs links" if v is None else f"{v:,.{2 * isinstance(v, float)}f}"
            for k, v in values.items()
        }
        show_grid(("indicator", "value"), [(LABELS[key], text) for key, text in shown.items()])
