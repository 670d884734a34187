"""`aligncombo recognize`"""

from collections.abc import Iterable
from typing import Annotated

from aligncombo.cli import options as o
from aligncombo.cli.file_options import Files
from aligncombo.cli.model_options import Adding
from aligncombo.cli.running import Device, Running
from aligncombo.cli.task_options import Classes, Encoder
from aligncombo.core.records import Record


def recognize(
    inputs: o.Inputs,
    adding: Adding,
    files: Files,
    running: Running,
    task: Annotated[str | None, o.text("TASK", "paraphrase (default) or entailment.")] = None,
    method: Annotated[
        str | None,
        o.text("M", "best (default), large, init, init+wn, init+wn+dep, base1 or base2."),
    ] = None,
    classes: Classes = None,
    lang: o.Lang = None,
    threshold: Annotated[
        float | None, o.text("T", "The least probability from which a pair holds, 0 to 1.")
    ] = None,
    encoder: Encoder = None,
    tokenized: o.Tokenized = False,
    on_error: o.OnError = o.Errors.fail,
    output_format: o.Shown = None,
    output: o.Output = None,
    device: Device = None,
) -> None:
    """Say whether each pair is a paraphrase, or whether its first sentence entails the second."""
    from aligncombo.language.telling import language_of_pairs
    from aligncombo.recognition.recognizer import load_recognizer
    from aligncombo.report.lines import show_verdict, write_lines

    pairs: Iterable[Record] = files.records(inputs, tokenized)
    if not adding.model:
        lang, pairs = language_of_pairs(pairs, lang)
    recognizer = load_recognizer(
        task and task.lower(),
        method,
        lang,
        classes=classes,
        model=adding.model,
        threshold=threshold,
        encoder=encoder,
        plugins=adding.chosen.plugins,
        glossary=adding.chosen.glossary,
        trust=adding.chosen.trust,
    )
    verdicts = recognizer.recognize_all(pairs, on_error=on_error.value, **vars(running))
    write_lines(verdicts, show_verdict, output, output_format, "Recognising", "pairs")
