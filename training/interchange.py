"""The first stage of a table's score, from model-labelled entries of several domains.

An entry is `same` where a search engineer could deploy it both ways in its domain, and `narrower`
or `broader` where the first phrase is a kind of the second, or the reverse. They were drawn from
bands of groups and of the encoder's cosine. Each is also seen as it would be without the encoder
and without lists, so that the corpus's own evidence must carry it.

Give a folder to keep the aligned corpora in; aligning them takes about ten minutes.
"""

import json
import sys
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

import aligncombo
from aligncombo.core.arrays import Floats, Mask
from aligncombo.formats.writing import write_results
from aligncombo.learning.features import Columns, concatenate, take
from aligncombo.learning.folds import out_of_fold
from aligncombo.learning.linear import Linear, fit_linear, sigmoid
from aligncombo.lexicon.likeness import Likenesses
from aligncombo.tables.features import Evidence, features
from aligncombo.tables.interchange import WEIGHTS, first_variants, shipped
from aligncombo.tables.scoring import add_word_facts
from training.domains import DOMAINS, TRIED_DOMAINS

LABELS = Path(__file__).with_name("interchange.model-labelled.tsv")
SHIFT = 1.0
"""Added to each fitted logit, so that a score of 0.8 stands for a probability of 0.6."""
_PENALTY = 0.5
_TERM_WORTH = 3.0
_EITHER = {"bias", "clipping", "shared_word", "grown", "names"}
_AGAINST = {
    *("other_form", "other_ending", "everyday_ending", "long", "loose_edge", "short", "digits"),
    *("together", "common", "short_common", "ordinary_words", "unaligned", "short_is_a_word"),
    *("fragment", "opposite", "sibling", "class"),
}
_SECOND_STAGE = "often", "frequent_term", "two_letters"


class Example(NamedTuple):
    domain: str
    evidence: Evidence
    relation: str


def table_of(domain: str, folder: Path) -> aligncombo.Table:
    lang, pairs = (DOMAINS | TRIED_DOMAINS)[domain]
    aligned, table = folder / f"{domain}.jsonl", folder / f"{domain}.parquet"
    if not aligned.exists():
        results = aligncombo.load("best", lang).align_all(pairs(), on_error="skip")
        write_results(results, aligned, "jsonl")
    if not table.exists():
        aligncombo.build_table(aligned, lang=lang).save(table)
    return aligncombo.load_table(table)


def labelled(folder: Path) -> list[Example]:
    """Those that the domains' tables still have."""
    labels: defaultdict[str, dict[tuple[str, str], str]] = defaultdict(dict)
    for line in LABELS.read_text("utf-8").splitlines()[1:]:
        domain, first, second, relation = line.split("\t")
        labels[domain][first, second] = relation
    return [
        Example(domain, Evidence(*entry[:2], entry.groups or 1, entry.evidence or {}), label)
        for domain in DOMAINS
        for entry in table_of(domain, folder)
        if (label := labels[domain].get(entry[:2]))
    ]


def knowing(entries: list[Evidence], lang: str, use_encoder: bool, lists: bool) -> list[Evidence]:
    """The entries with only so much known of their words."""

    def of_corpus(facts: dict[str, float]) -> dict[str, float]:
        of_words = *Likenesses._fields, "first_rarity", "second_rarity"
        return {name: fact for name, fact in facts.items() if name not in of_words}

    bare = [entry._replace(facts=of_corpus(entry.facts)) for entry in entries]
    add_word_facts(bare, lang, use_encoder, lists)
    return bare


def store(weights: dict[str, dict[str, float]]) -> None:
    WEIGHTS.write_text(json.dumps(shipped() | weights, indent=2) + "\n")
    shipped.cache_clear()


def columns(examples: list[Example], use_encoder: bool, use_lists: bool) -> dict[str, Floats]:
    parts = []
    for domain, (lang, _) in DOMAINS.items():
        own = [example.evidence for example in examples if example.domain == domain]
        parts += [features(knowing(own, lang, use_encoder, use_lists), lang)] if own else []
    return concatenate(parts)


def fit(x: Columns, y: Floats, importance: Floats) -> dict[str, float]:
    """Evidence can count only in its own direction."""
    signs = {name: -1 if name in _AGAINST else 1 for name in x if name not in _EITHER}
    fitted = fit_linear(x, y, importance=importance, penalty=_PENALTY, signs=signs).rounded()
    fitted["bias"] = round(fitted["bias"] + SHIFT, 3)
    return {name: weight for name, weight in fitted.items() if weight}


class Sample:
    """The examples, once for each thing that may be known of their words."""

    def __init__(self, examples: list[Example]) -> None:
        views = [columns(examples, *known) for known in product((True, False), repeat=2)]
        self.x = {name: x for name, x in concatenate(views).items() if name not in _SECOND_STAGE}
        rows = examples * len(views)
        self.y = np.array([row.relation == "same" for row in rows], float)
        self.domains = np.array([row.domain for row in rows])
        self.variants = np.array(first_variants(self.x))
        self.is_whole = np.arange(len(rows)) < len(examples)
        self.is_new = np.tile(views[0]["listed"] < 0.3, len(views))
        groups = np.array([row.evidence.groups for row in rows])
        self.is_frequent = groups >= 3
        # No domain may outweigh the rest, and a frequent term that no list has is worth most.
        sizes = Counter(self.domains.tolist())
        balance = np.array([np.sqrt(len(rows) / len(sizes) / sizes[name]) for name in self.domains])
        is_term = self.is_new & self.is_frequent & (self.x["rarity"] > 0.5)
        self.weights = balance * np.where(self.y * is_term, _TERM_WORTH, 1) / len(views)

    def fitted(self, rows: Mask) -> dict[str, dict[str, float]]:
        found = {}
        for variant in ("wording", "abbreviation"):
            own = rows & (self.variants == variant)
            x, y, importance = take(self.x, own), self.y[own], self.weights[own]
            found[variant] = fit(x, y, importance)
        found["letters alone"] = fit({name: x[name] for name in ("bias", "letters")}, y, importance)
        return found

    def scores(self, weights: dict[str, dict[str, float]]) -> Floats:
        logits = np.zeros(len(self.y))
        for variant in ("wording", "abbreviation"):
            logits += (self.variants == variant) * Linear(weights[variant]).logits(self.x)
        return sigmoid(logits)


def report(sample: Sample) -> None:
    """Each domain is scored by weights that were fitted without it."""
    scores = out_of_fold(
        sample.domains, lambda train, held: sample.scores(sample.fitted(train))[held]
    )
    parts = {
        "in a shipped list": ~sample.is_new,
        "new abbreviations": sample.is_new & (sample.variants == "abbreviation"),
        "other new entries": sample.is_new & (sample.variants == "wording"),
        "new, in 3 groups or more": sample.is_new & sample.is_frequent,
    }
    for title, rows in parts.items():
        y, kept = sample.y[rows & sample.is_whole], scores[rows & sample.is_whole] >= 0.8
        print(
            f"{title}: {y[kept].sum():.0f} right of {kept.sum()} kept; {y.sum():.0f} right in all"
        )


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    sample = Sample(labelled(folder))
    store(sample.fitted(np.ones(len(sample.y), bool)))
    report(sample)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
