"""The second stage of a table's score, which weighs the first with the counts and the trials.

Its entries are the likeliest of each domain, model-labelled by the ways in which a search engineer
could deploy them, and those of `interchange.py` that the domain has. They are also seen untried,
without the encoder and without lists, for the tables that have no more than that.

Give a folder to keep the aligned corpora and the trials in; making them takes about four minutes.
"""

import json
import random
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats, Mask
from aligncombo.formats.reading import Reading, read_records
from aligncombo.language.tokens import normal_form
from aligncombo.learning.features import concatenate, take
from aligncombo.learning.folds import out_of_fold
from aligncombo.learning.linear import Linear, fit_linear, sigmoid
from aligncombo.tables.features import Evidence
from aligncombo.tables.interchange import (
    FIRST_STAGE,
    Interchange,
    first_variants,
    is_certain,
    shipped,
)
from aligncombo.tables.safety import Rule, Safety
from aligncombo.tables.scoring import add_trials
from training import interchange as first_stage
from training.domains import TRIED_DOMAINS

LABELS = Path(__file__).with_name("interchange_trials.model-labelled.tsv")
_WAYS = {
    "same": (True, True),
    "other": (False, False),
    **dict.fromkeys(("first to second", "broader"), (True, False)),
    **dict.fromkeys(("second to first", "narrower"), (False, True)),
}
_TRIAL_FACTS = "trials", "first_holds", "second_holds"
_FOR = "often frequent_term downward holds holds_one_way".split()
_AGAINST = "two_letters upward other_kind sibling names other_form".split()
_SIGNS = dict.fromkeys(_FOR, 1) | dict.fromkeys([*_AGAINST, "unaligned"], -1)
_FEATURES = {
    "wording": ["bias", FIRST_STAGE, *_FOR, *_AGAINST, "holds_rare"],
    # These domains have few abbreviations, so the first stage keeps most of its say. The judge
    # knows too few of them: the weight of their trials came out as 0.
    "abbreviation": "often two_letters other_kind unaligned".split(),
}
_OTHER_KINDS = 15
"""Inflections and the like are no synonyms, so a few of each domain are added with that label."""
_FREQUENT_WORTH, _TERM_WORTH = 2.0, 2.0
"""What a right entry counts for from its third group if it was tried, and as a rare term."""


class Example(NamedTuple):
    domain: str
    evidence: Evidence
    ways: tuple[bool, bool]


def _labels(domain: str) -> dict[tuple[str, str], tuple[bool, bool]]:
    lines = (first_stage.LABELS.read_text("utf-8") + LABELS.read_text("utf-8")).splitlines()
    rows = (line.split("\t") for line in lines)
    names = domain, domain.removeprefix("short-")
    return {(a, b): _WAYS[relation] for own, a, b, relation in rows if own in names}


def _tried(entries: list[Evidence], domain: str, folder: Path) -> list[Evidence]:
    path = folder / f"{domain}.trials.json"
    known = json.loads(path.read_text()) if path.exists() else {}
    new = [entry._replace(facts={}) for entry in entries if "\t".join(entry[:2]) not in known]
    if new:
        records = read_records([folder / f"{domain}.jsonl"], Reading())
        sides = (side for record in records for side in (record.source, record.target))
        sentences = (" ".join(map(normal_form, side)) for side in sides)
        add_trials(new, sentences, TRIED_DOMAINS[domain].lang, most=sys.maxsize)
        known |= {"\t".join(entry[:2]): entry.facts for entry in new}
        path.write_text(json.dumps(known))
    return [entry._replace(facts=entry.facts | known["\t".join(entry[:2])]) for entry in entries]


def examples_of(domain: str, folder: Path) -> list[Example]:
    labels, model = _labels(domain), Interchange(TRIED_DOMAINS[domain].lang)
    table = [entry for entry in first_stage.table_of(domain, folder) if entry.source < entry.target]
    others = [e[:2] for e in table if e.kind in ("inflection", "function word", "added word")]
    labels |= dict.fromkeys(random.Random(0).sample(others, _OTHER_KINDS), _WAYS["other"])
    entries = [
        _untried(Evidence(*entry[:2], entry.groups or 1, entry.evidence or {}))
        for entry in table
        if entry[:2] in labels
    ]
    entries = [entry for entry in entries if _is_up_to_the_score(entry, model)]
    return [Example(domain, own, labels[own[:2]]) for own in _tried(entries, domain, folder)]


def _is_up_to_the_score(entry: Evidence, model: Interchange) -> bool:
    kind = model.kind_by_words(entry)
    rule = Rule(entry.first, entry.second, kind, entry.groups, entry.facts)
    is_chance = kind == "abbreviation" and Safety(model.lang).is_chance(rule)
    return not (is_certain(entry, kind) or is_chance)


def _untried(entry: Evidence) -> Evidence:
    return entry._replace(facts={k: v for k, v in entry.facts.items() if k not in _TRIAL_FACTS})


class Sample:
    """A row for each direction of each example, in each of the `views` of their evidence."""

    def __init__(
        self, examples: list[Example], views: list[list[Evidence]], worth_of_many: float
    ) -> None:
        self.x = concatenate([own for view in views for own in Interchange("en").columns(view)])
        self.variants = np.array(first_variants(self.x))
        logits = (Linear(shipped()[name]).logits(self.x) for name in ("wording", "abbreviation"))
        self.x[FIRST_STAGE] = np.where(self.variants == "wording", *logits)
        self.y = np.tile(np.array([own.ways for own in examples], float).T.ravel(), len(views))
        self.domains = np.tile([own.domain for own in examples], 2 * len(views))
        groups = np.tile([own.evidence.groups for own in examples], 2 * len(views))
        worth = np.interp(groups, [1, 3], [1, worth_of_many])
        worth *= np.where(self.x["frequent_term"], _TERM_WORTH, 1)
        self.importance = np.where(self.y, worth, 1) / (2 * len(views))

    def fitted(self, variant: str, rows: Mask) -> Linear:
        rows = rows & (self.variants == variant)
        correction = fit_linear(
            take({name: self.x[name] for name in _FEATURES[variant]}, rows),
            self.y[rows],
            importance=self.importance[rows],
            prior=self.x[FIRST_STAGE][rows],
            signs=_SIGNS,
            free_bias=False,
        ).weights
        return Linear({**correction, FIRST_STAGE: 1 + correction.get(FIRST_STAGE, 0)})

    def held_out(self) -> Floats:
        """Each domain is scored by weights that were fitted without it."""

        def scores(train: Mask, held: Mask) -> Floats:
            both = (self.fitted(variant, train).probabilities(self.x) for variant in _FEATURES)
            return np.where(self.variants == "wording", *both)[held]

        return out_of_fold(self.domains, scores)

    def report(self, title: str, scores: Floats) -> None:
        print(title)
        for domain in TRIED_DOMAINS:
            y, is_kept = self.y[self.domains == domain], scores[self.domains == domain] >= 0.8
            print(
                f"  {domain}: {y[is_kept].sum():.0f} right of {is_kept.sum()}; {y.sum():.0f} in all"
            )


def samples(folder: Path) -> dict[str, Sample]:
    examples = [own for domain in TRIED_DOMAINS for own in examples_of(domain, folder)]
    tried = [own for own in examples if "trials" in own.evidence.facts]
    untried = [_untried(own.evidence) for own in examples]
    poorer = [first_stage.knowing(untried, "en", False, lists) for lists in (True, False)]
    return {
        "tried": Sample(tried, [[own.evidence for own in tried]], _FREQUENT_WORTH),
        "untried": Sample(examples, [untried, *poorer], 1),
    }


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, sample in samples(folder).items():
        for variant in _FEATURES:
            weights = sample.fitted(variant, np.ones(len(sample.y), bool)).rounded()
            first_stage.store({f"{variant}, {name}": {k: w for k, w in weights.items() if w}})
        sample.report(f"{name}, the first stage alone", sigmoid(sample.x[FIRST_STAGE]))
        sample.report(f"{name}, both stages", sample.held_out())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
