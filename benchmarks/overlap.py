"""How many pairs of each test set share a sentence with what the shipped models learned from.

A model's own fingerprints pick its labelled pairs out of the corpora. Unlabelled text has none,
so it is drawn again, as it was before the recipes removed test text.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from aligncombo.alignment import store
from aligncombo.core.records import Record, fingerprint
from aligncombo.evaluation.gold import gold_records
from aligncombo.recognition.classifier import Classifiers
from aligncombo.storage.models import SHIPPED
from aligncombo_neural import SHIPPED as NEURAL
from aligncombo_neural.state import State
from training import corpora, presets, splits, teachers, unlabelled
from training.overlap import reported_sets, sentences


def among(records: Iterable[Record], seen: Iterable[int]) -> list[Record]:
    known = set(seen)
    return [record for record in records if fingerprint(record.source, record.target) in known]


def learned_from() -> Iterator[tuple[str, Iterable[Record]]]:
    gold = gold_records(["edinburgh-train", "mtref-train", "mtref-dev", "wiki-train"])
    yield "neural, gold", among(gold, State.load(NEURAL).seen)
    yield "neural, distillation", unlabelled.drawn("en") + unlabelled.drawn("fr")
    yield "student and fast, distillation", teachers.text("en") + teachers.text("fr")
    yield "student, second round", teachers.wider_text()
    recognisers = [r for own in splits.held_out(keep=list).values() for r in own]
    yield "neutral best, and the recognisers' aligner, validators", recognisers
    yield "cross and student, gold", [r for own in splits.for_cross().values() for r in own]
    yield (
        "best and large, validators",
        presets.unseen(),
    )
    yield "fast, validator", among(gold, store.read(SHIPPED / "fast/en").seen)
    yield "paper and neutral fast, validators", splits.for_validators(keep=list)
    yield "edit, costs", splits.for_edit_costs(keep=list)
    yield "French validators", splits.french()
    labelled = corpora.msrp("train") + corpora.rte3("dev", "en") + corpora.rte3("dev", "fr")
    labelled += corpora.pawsx("en", range(20)) + corpora.pawsx("fr", range(20))
    adapters = np.load(SHIPPED / "paraphrase/corrections.npz")["seen"].tolist()
    for task in ("paraphrase", "entailment"):
        seen: list[int] = adapters if task == "paraphrase" else []
        for lang in ("en", "fr"):
            for classifier in Classifiers.read(SHIPPED / task / lang).items.values():
                seen.extend(classifier.seen)
        yield f"{task} recognisers", among(labelled, seen)
    yield "WMT English references", corpora.wmt_references()
    yield "bitext", corpora.bitext()


def main() -> None:
    tests = reported_sets()
    for model, records in learned_from():
        taken, pairs = set[str](), set[frozenset[str]]()
        for record in records:
            both = frozenset(sentences([record]))
            taken |= both
            pairs.add(both)
        print(model, flush=True)
        for name, test in tests.items():
            keys = [frozenset(sentences([record])) for record in test]
            if sharing := sum(not taken.isdisjoint(both) for both in keys):
                whole = sum(both in pairs for both in keys)
                print(f"  {name}: {sharing} of {len(test)} share a sentence, {whole} whole")


if __name__ == "__main__":
    main()
