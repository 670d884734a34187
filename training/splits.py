"""The gold that each shipped model learns from, less its overlaps with other sets' test splits."""

import random
from collections.abc import Sequence
from functools import cache

from aligncombo.core.records import Record, sentence_key
from aligncombo.evaluation.gold import gold_records
from training.corpora import data

HELD_OUT = {"edinburgh": 130, "mtref": 350}


def apart_from(records: Sequence[Record], *tests: str) -> list[Record]:
    """The records that share no sentence with these test sets."""
    taken = {sentence_key(s) for r in gold_records(tests) for s in (r.source, r.target)}
    return [r for r in records if not taken & {sentence_key(r.source), sentence_key(r.target)}]


@cache
def edinburgh() -> list[Record]:
    """Edinburgh train, shuffled."""
    records = apart_from(gold_records("edinburgh-train"), "mtref-test")
    random.Random(0).shuffle(records)
    return records


@cache
def mtref(split: str) -> list[Record]:
    return apart_from(gold_records(f"mtref-{split}"), "edinburgh-test")


@cache
def wiki(split: str) -> list[Record]:
    return apart_from(gold_records(f"wiki-{split}"), "edinburgh-test", "mtref-test")


@cache
def french() -> list[Record]:
    """Model-labelled."""
    return gold_records(data("alignment/french/french-dev.model-labelled.tsv"))


def for_edit_costs() -> list[Record]:
    """No validator is trained on these."""
    return edinburgh()[-120:] + mtref("dev")[-200:] + wiki("train")[-40:]


def for_validators() -> list[Record]:
    return edinburgh()[:-120] + mtref("dev")[:-200] + wiki("train")[:300]


def for_neural() -> dict[str, list[Record]]:
    """With MTRef train, what `neural` and its teacher learn from."""
    short = [r for r in wiki("train")[:-400] if len(r.source) * len(r.target) < 1700]
    return {
        "edinburgh": edinburgh()[HELD_OUT["edinburgh"] :],
        "mtref": mtref("dev")[HELD_OUT["mtref"] :],
        "wiki": short[:400],
    }


def held_out() -> dict[str, list[Record]]:
    """English gold that neither `neural` nor the edit costs saw, for the validator of `best`."""
    return {
        "edinburgh": edinburgh()[: HELD_OUT["edinburgh"]],
        "mtref": mtref("dev")[: HELD_OUT["mtref"]],
        "wiki": wiki("train")[-400:-40],
    }
