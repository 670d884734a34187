"""The presets' validators: `python -m training.presets [PRESET...]`."""

import sys
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from aligncombo.alignment.held_out import examples_of
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.plan import build, plan
from aligncombo.alignment.seen import fingerprints, were_seen
from aligncombo.alignment.training import train, untrained_model
from aligncombo.core.records import Record, checksum
from aligncombo.evaluation.measures import f1
from aligncombo.language.languages import NEUTRAL
from aligncombo.report.scores import describe_training
from aligncombo.storage.models import SHIPPED
from training import splits, teachers
from training.overlap import apart_from
from training.straight import Straight

PLAIN = ("CAR", "STEM", "BOW", "REL", "COOC", "LEN", "SRC")
RIVALS = {"em.rivals": True, "edit.rivals": True}


@dataclass(frozen=True)
class Preset:
    aligners: Sequence[str]
    groups: Sequence[str]
    options: dict[str, Any]
    discretise: bool = False

    def train(self, lang: str, gold: Sequence[Record], **how: Any) -> Pipeline:
        with tempfile.TemporaryDirectory() as blank:
            made = plan(None, lang, self.aligners, options=self.options)
            Pipeline(build(made, validate=False)).save(blank)
            return train(
                gold,
                model=blank,
                features=self.groups,
                discretise=self.discretise,
                from_scratch=True,
                **how,
            )


@dataclass(frozen=True)
class NetworkPreset:
    """Networks under a `Straight` validator. The groups that it does not read are for `train`."""

    aligners: Sequence[str]
    options: dict[str, Any]
    threshold: float
    groups: Sequence[str] = ("STEM", "LEN", "SRC", "LINK", "WORD", "CORNER")

    def train(self, lang: str, corpora: Mapping[str, Sequence[Record]]) -> Pipeline:
        """Its scores come from leaving each corpus out in turn."""
        model = untrained_model(plan(None, lang, self.aligners, self.groups, options=self.options))
        listed = [(k, record) for k, own in enumerate(corpora.values()) for record in own]
        seen = were_seen(model, [record for _, record in listed])
        folds, gold = zip(*compress(listed, np.logical_not(seen)), strict=True)
        examples, learner = examples_of(model, gold), Straight(self.aligners)
        held_out = examples.out_of_fold(learner, np.array(folds))
        (counts,) = examples.counts(held_out, [self.threshold])
        model.validator = learner.fit(examples.features, examples.labels)
        model.threshold, model.seen = self.threshold, fingerprints(gold)
        scores = {measure: round(f1(counts, measure), 2) for measure in ("phrase", "link_macro")}
        model.training = {
            "gold": checksum(gold),
            "validator_pairs": len(gold),
            "folds": len(corpora),
            "scores": {"pairs": len(gold), **scores},
            "seen": 0,
            "against_start": None,
        }
        return Pipeline(model)


# Shifts, `pivot`'s rivals and the other features would take a third of its time, for little.
FAST = Preset(
    ("em", "pivot", "edit"),
    ("STEM", "LEN", "SRC", "LINK", "NEAR", "WORD"),
    RIVALS | {"edit.shifts": False},
)
NEUTRAL_FAST = Preset(("em", "edit"), (*PLAIN, "LINK", "NEAR", "WORD"), RIVALS)
STUDENT = {"neural.rivals": True, "neural.student": True, "neural.encoder": "shipped"}
# On corpora that are left out, the student does best at 0.35, and at 0.25 with `cross` beside it.
BEST = NetworkPreset(("neural",), STUDENT, 0.35)
LARGE = NetworkPreset(("neural", "cross"), STUDENT | {"cross.rivals": True}, 0.25)
NEUTRAL_BEST = Preset(("neural",), (*NEUTRAL_FAST.groups, "CORNER"), {"neural.rivals": True})
PAPER = Preset(("em", "pivot", "variant", "fusion", "edit"), ("POS", "CTXT", *PLAIN), {}, True)


def ship(folder: Path, pipeline: Pipeline) -> None:
    if against := pipeline.training["against_start"]:
        against["model"] = f"{folder.name}/en"
    pipeline.save(folder / pipeline.lang)
    print(folder.name, pipeline.lang, describe_training(pipeline.training), pipeline.signature)


def english_and_french(folder: Path, english: Pipeline) -> None:
    """French has little gold, so its validator is the English one, adapted.

    Its printed score is a little high: the threshold is chosen on the same predictions.
    """
    ship(folder, english)
    with warnings.catch_warnings(action="ignore"):  # that the model's language is another
        ship(folder, train(splits.french(), model=folder / "en", lang="fr"))


def unseen() -> list[Record]:
    return [record for corpus in splits.held_out_of_cross().values() for record in corpus]


def fast(out: Path = SHIPPED) -> None:
    """It learns mostly from slower aligners' links. Gold that they never saw is its measure."""
    dev = unseen()
    english = apart_from(splits.for_validators() + teachers.linked_text("en"), dev)
    # Phrase F is the same at 0.25 on this gold, where MTRef's links are worse.
    ship(out / "fast", FAST.train("en", english, dev=dev, threshold=0.2))
    with warnings.catch_warnings(action="ignore"):  # that the model's language is another
        french = teachers.linked_text("fr")
        ship(out / "fast", train(french, model=out / "fast/en", lang="fr", dev=splits.french()))
    ship(out / "fast", NEUTRAL_FAST.train(NEUTRAL, splits.for_validators() + splits.french()))


def paper(out: Path = SHIPPED) -> None:
    english_and_french(out / "paper", PAPER.train("en", splits.for_validators()))


def best(out: Path = SHIPPED) -> None:
    english_and_french(out / "best", BEST.train("en", splits.held_out_of_cross()))
    gold = [record for corpus in splits.held_out().values() for record in corpus]
    ship(out / "best", NEUTRAL_BEST.train(NEUTRAL, gold + splits.french()))


def large(out: Path = SHIPPED) -> None:
    english_and_french(out / "large", LARGE.train("en", splits.held_out_of_cross()))


if __name__ == "__main__":
    for build_preset in (fast, paper, best, large):
        if build_preset.__name__ in sys.argv[1:] or not sys.argv[1:]:
            build_preset()
