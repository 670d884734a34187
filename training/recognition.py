"""The shipped recognisers, for each task and language."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from aligncombo.core.labels import labels_of
from aligncombo.core.records import Record
from aligncombo.evaluation.labelled import labelled_records
from aligncombo.recognition.classifier import Classifiers
from aligncombo.recognition.methods import METHODS, measurer
from aligncombo.recognition.training import Examples, fit
from aligncombo.storage.models import SHIPPED
from training import corpora
from training.labelled import paraphrases
from training.overlap import without_test_text


def gold(task: str, lang: str, method: str) -> Sequence[Record]:
    """The thesis's methods learn from the thesis's training sets, where there is one."""
    if task == "entailment":
        return corpora.rte3("dev", lang)
    if method == "best":
        return paraphrases(lang, for_encoder=False)
    return corpora.msrp("train") if lang == "en" else paraphrases(lang, for_encoder=True)[::3]


def ship(task: str, lang: str, out: Path = SHIPPED) -> None:
    items = {}
    for method in METHODS:
        records = list(without_test_text(gold(task, lang, method)))
        examples = Examples.of(records, measurer(method, task, lang))
        for classes in (2, 3) if task == "entailment" else (2,):
            own = replace(examples, records=labelled_records(examples.records, task, classes))
            items[method, classes] = found = fit(own, method, labels_of(task, classes))
            print(f"{task}, {lang}, {method}, {classes}: {found.training['accuracy']}", flush=True)
    Classifiers(task, lang, items).save(out / task / lang)


if __name__ == "__main__":
    for each in ("entailment", "paraphrase"):
        ship(each, "en")
        ship(each, "fr")
