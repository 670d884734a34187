"""The gold that each shipped model learns from.

The sets are divided first and lose their test text afterwards, so that `held_out` stays apart
from what the shipped `neural` learned. `keep=list` gives the parts as the shipped models saw them.
"""

import random
from collections.abc import Callable, Iterable
from functools import cache

from aligncombo.core.records import Record
from aligncombo.evaluation.gold import gold_records
from training.corpora import data, twentieths
from training.overlap import apart_from, reported_sets, without_test_text

HELD_OUT = {"edinburgh": 130, "mtref": 350}
Filter = Callable[[list[Record]], Iterable[Record]]


@cache
def _edinburgh() -> list[Record]:
    records = apart_from(gold_records("edinburgh-train"), gold_records("mtref-test"))
    random.Random(0).shuffle(records)
    return records


@cache
def _mtref(split: str) -> list[Record]:
    return apart_from(gold_records(f"mtref-{split}"), gold_records("edinburgh-test"))


@cache
def _wiki() -> list[Record]:
    return apart_from(gold_records("wiki-train"), gold_records(["edinburgh-test", "mtref-test"]))


def french() -> list[Record]:
    """Model-labelled."""
    return gold_records(data("alignment/french/french-dev.model-labelled.tsv"))


def for_edit_costs(keep: Filter = without_test_text) -> list[Record]:
    """No validator is trained on these."""
    return list(keep(_edinburgh()[-120:] + _mtref("dev")[-200:] + _wiki()[-40:]))


def for_validators(keep: Filter = without_test_text) -> list[Record]:
    return list(keep(_edinburgh()[:-120] + _mtref("dev")[:-200] + _wiki()[:300]))


def for_neural() -> dict[str, list[Record]]:
    """What `neural` and its teacher learn from."""
    short = [r for r in _wiki()[:-400] if len(r.source) * len(r.target) < 1700]
    parts = {
        "edinburgh": _edinburgh()[HELD_OUT["edinburgh"] :],
        "mtref-dev": _mtref("dev")[HELD_OUT["mtref"] :],
        "mtref-train": _mtref("train"),
        "wiki": short[:400],
    }
    return {name: list(without_test_text(records)) for name, records in parts.items()}


def held_out(keep: Filter = without_test_text) -> dict[str, list[Record]]:
    """English gold that neither `neural` nor the edit costs saw, for the validator of `best`."""
    parts = {
        "edinburgh": _edinburgh()[: HELD_OUT["edinburgh"]],
        "mtref": _mtref("dev")[: HELD_OUT["mtref"]],
        "wiki": _wiki()[-400:-40],
    }
    return {name: list(keep(records)) for name, records in parts.items()}


def _entailment_pairs(which: range) -> list[Record]:
    others = [r for name, own in reported_sets().items() if name != "msr-rte-dev" for r in own]
    return apart_from(twentieths(gold_records("msr-rte-dev"), which), others)


def for_cross() -> dict[str, list[Record]]:
    """MTRef keeps its standard split, whose parts share sentences; all other test text is out."""
    others = [r for name, own in reported_sets().items() if name != "mtref-test" for r in own]
    return {
        "edinburgh": list(without_test_text(_edinburgh()[HELD_OUT["edinburgh"] :])),
        "mtref-dev": apart_from(_mtref("dev")[HELD_OUT["mtref"] :], others),
        "mtref-train": apart_from(_mtref("train"), others),
        "wiki": list(without_test_text(_wiki()[:-400])),
        "msr-rte": _entailment_pairs(range(14)),
    }


def held_out_of_cross() -> dict[str, list[Record]]:
    """Gold that no aligner saw, for the validator of `large`."""
    others = [r for name, own in reported_sets().items() if name != "mtref-test" for r in own]
    mtref = apart_from(_mtref("dev")[: HELD_OUT["mtref"]], others)
    return held_out() | {"mtref": mtref, "msr-rte": _entailment_pairs(range(14, 20))}
