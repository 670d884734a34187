"""The presets' validators: `python -m training.presets [PRESET...]`."""

import sys
import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.plan import build, plan
from aligncombo.alignment.training import train
from aligncombo.core.records import Record
from aligncombo.language.languages import NEUTRAL
from aligncombo.report.scores import describe_training
from aligncombo.storage.models import SHIPPED
from training import splits, teachers
from training.overlap import apart_from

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


RICH = (*PLAIN, "LINK", "NEAR", "LEX", "WORD")
# Shifts, `pivot`'s rivals and the other features would take a third of its time, for little.
FAST = Preset(
    ("em", "pivot", "edit"),
    ("STEM", "LEN", "SRC", "LINK", "NEAR", "WORD"),
    RIVALS | {"edit.shifts": False},
)
NEUTRAL_FAST = Preset(("em", "edit"), (*PLAIN, "LINK", "NEAR", "WORD"), RIVALS)
NEURAL = {"neural.rivals": True, "pivot.rivals": True}
STUDENT = {"neural.student": True, "neural.encoder": "shipped"}
BEST = Preset(("neural", "pivot"), (*RICH, "CORNER"), NEURAL | STUDENT)
NEUTRAL_BEST = Preset(("neural",), (*NEUTRAL_FAST.groups, "CORNER"), {"neural.rivals": True})
LARGE = Preset(("neural", "cross", "pivot"), BEST.groups, NEURAL | {"cross.rivals": True})
PAPER = Preset(("em", "pivot", "variant", "fusion", "edit"), ("POS", "CTXT", *PLAIN), {}, True)


def ship(folder: Path, pipeline: Pipeline) -> None:
    if against := pipeline.training["against_start"]:
        against["model"] = f"{folder.name}/en"
    pipeline.save(folder / pipeline.lang)
    print(folder.name, pipeline.lang, describe_training(pipeline.training), pipeline.signature)


def english_and_french(folder: Path, preset: Preset, gold: Sequence[Record], **how: Any) -> None:
    """French has little gold, so its validator is the English one, adapted.

    Its printed score is a little high: the threshold is chosen on the same predictions.
    """
    ship(folder, preset.train("en", gold, **how))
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
    english_and_french(out / "paper", PAPER, splits.for_validators())


def best(out: Path = SHIPPED) -> None:
    # Phrase F barely moves from 0.175 to 0.25 on this gold, and MTRef's links gain at the low end.
    english_and_french(out / "best", BEST, unseen(), threshold=0.175)
    gold = [record for corpus in splits.held_out().values() for record in corpus]
    ship(out / "best", NEUTRAL_BEST.train(NEUTRAL, gold + splits.french()))


def large(out: Path = SHIPPED) -> None:
    # Above 0.25, phrase F still rises a little on this gold, but links are lost.
    english_and_french(out / "large", LARGE, unseen(), threshold=0.25)


if __name__ == "__main__":
    for build_preset in (fast, paper, best, large):
        if build_preset.__name__ in sys.argv[1:] or not sys.argv[1:]:
            build_preset()
