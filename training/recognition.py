"""The shipped recognisers: `python -m training.recognition [large]`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from aligncombo.core.labels import labels_of
from aligncombo.core.records import Record
from aligncombo.evaluation.labelled import labelled_records
from aligncombo.recognition.classifier import Classifiers
from aligncombo.recognition.methods import ENCODERS, METHODS, measurer
from aligncombo.recognition.recognizer import shipped_folder
from aligncombo.recognition.training import Examples, fit
from aligncombo.storage.models import SHIPPED
from training import corpora
from training.labelled import paraphrases
from training.overlap import without_test_text

USUAL = tuple(method for method in METHODS if method != "large")


def gold(task: str, lang: str, method: str) -> Sequence[Record]:
    """The thesis's methods learn from the thesis's training sets, where there is one."""
    if task == "entailment":
        return corpora.rte3("dev", lang)
    if method in ENCODERS:
        return paraphrases(lang, for_encoder=False)
    return corpora.msrp("train") if lang == "en" else paraphrases(lang, for_encoder=True)[::3]


def ship(task: str, lang: str, out: Path = SHIPPED, methods: Sequence[str] = USUAL) -> None:
    items = {}
    for method in methods:
        records = list(without_test_text(gold(task, lang, method)))
        examples = Examples.of(records, measurer(method, task, lang))
        for classes in (2, 3) if task == "entailment" else (2,):
            own = replace(examples, records=labelled_records(examples.records, task, classes))
            items[method, classes] = found = fit(own, method, labels_of(task, classes))
            print(f"{task}, {lang}, {method}, {classes}: {found.training['accuracy']}", flush=True)
    folder = shipped_folder(task, methods[0], lang).relative_to(SHIPPED)
    Classifiers(task, lang, items).save(out / folder)


if __name__ == "__main__":
    for each in ("entailment", "paraphrase"):
        for code in ("en", "fr"):
            ship(each, code, methods=["large"] if "large" in sys.argv[1:] else USUAL)
