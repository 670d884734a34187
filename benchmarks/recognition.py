"""Each shipped recogniser's accuracy on the test sets; and its speed on MSRP's, with one thread.

`python -m benchmarks.recognition [accuracy] [speed] [METHOD...]`
"""

import sys
import tempfile
from pathlib import Path

import aligncombo
from aligncombo.formats.writing import write_records
from aligncombo.recognition.methods import METHODS
from benchmarks.timing import ALIGNCOMBO, timed
from training import corpora


def accuracy(methods: list[str]) -> None:
    tests = {
        "MSRP": ("paraphrase", "en", 2, corpora.msrp("test")),
        "RTE-3": ("entailment", "en", 2, corpora.rte("3_test")),
        "RTE-3, 3 classes": ("entailment", "en", 3, corpora.rte3("test", "en")),
        "French RTE-3": ("entailment", "fr", 2, corpora.rte3("test", "fr")),
        "French RTE-3, 3 classes": ("entailment", "fr", 3, corpora.rte3("test", "fr")),
        "PAWS-X English": ("paraphrase", "en", 2, corpora.pawsx("en")),
        "PAWS-X French": ("paraphrase", "fr", 2, corpora.pawsx("fr")),
    }
    for name, (task, lang, classes, gold) in tests.items():
        models = (aligncombo.load_recognizer(task, m, lang, classes=classes) for m in methods)
        scores = (f"{model.method} {model.evaluate(gold).accuracy:.1f}" for model in models)
        print(f"{name}, {len(gold)} pairs: {', '.join(scores)}", flush=True)


def speed(methods: list[str]) -> None:
    pairs = corpora.msrp("test")[:600]
    with tempfile.TemporaryDirectory() as folder:
        one, many = Path(folder, "one"), Path(folder, "many")
        write_records(pairs[:1], one, "jsonl")
        write_records(pairs, many, "jsonl")
        for method in (m for m in methods if m in ("best", "large", "init+wn+dep")):
            runs = (
                timed(*ALIGNCOMBO, "recognize", p, "--method", method) for p in (one, one, many)
            )
            _, start, whole = runs
            rate = (len(pairs) - 1) / (whole.cpu - start.cpu)
            print(f"{method}: {rate:.0f} pairs a CPU second, {whole.megabytes:.0f} MB")


if __name__ == "__main__":
    parts = [part for part in (accuracy, speed) if part.__name__ in sys.argv]
    for part in parts or (accuracy, speed):
        part([method for method in METHODS if method in sys.argv] or list(METHODS))
