"""The network of a table's score, from model-labelled entries of many domains.

`python -m training.interchange FOLDER` keeps each domain's evidence in FOLDER, since gathering it
takes about an hour. It prints how each text fares under a network that did not see it.

A label says in which directions a search engineer could deploy the entry in its domain. The likely
entries have one; of the others, some that the shipped network finds hopeless count as wrong. Each
is also seen with less known of it, as with `--preset fast`, in an unlisted trade or in a language
with no lists.
"""

import json
import random
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats, Mask, pack_strings
from aligncombo.learning.features import as_table, concatenate
from aligncombo.learning.folds import out_of_fold
from aligncombo.learning.network import Network, fit_network
from aligncombo.lexicon.likeness import Likenesses
from aligncombo.meaning.network import LANGUAGES
from aligncombo.tables import scoring
from aligncombo.tables.features import Evidence
from aligncombo.tables.filters import SEARCH_SCORE
from aligncombo.tables.interchange import NETWORK, Interchange, is_certain
from training.domains import DOMAINS

LABELS = Path(__file__).with_name("interchange.model-labelled.tsv")
_WAYS = {"both": (1, 1), "first to second": (1, 0), "second to first": (0, 1), "neither": (0, 0)}
_UNLABELLED, _MOST_WORTH = 500, 3.0
"""So many of a domain's other entries are drawn, and each stands for at most so many."""
_UNLIKELY = 0.1
CAUTION = 1.15
"""Taken from each logit, so that a synonyms file's score of 0.8 stands for a chance of 0.93."""
_TERM_WORTH = 3.0
"""To miss a domain's own term costs more than to miss an everyday synonym."""
_FOLDS = 5
# Facts, by how their names end.
_TRIALS = "trials", "_holds"
_JUDGE = *_TRIALS, "_stands"
_LOOK = *_JUDGE, "examined", "nearest_use", "_matched", "_neighbours"
_TRADES = "trade", "trades", "trade_inside", "trade_rivals", "trade_partners", "_class", "_senses"
_WORDS = *Likenesses._fields, "_rarity"


class Example(NamedTuple):
    evidence: Evidence
    ways: tuple[int, int]
    worth: float


class View(NamedTuple):
    worth: float
    unknown: tuple[str, ...] = ()
    use_encoder: bool = True
    use_lists: bool = True


VIEWS = {
    "all the evidence": View(1),
    "untried": View(0.4, _TRIALS),
    "the first look": View(0.4, _LOOK),
    "no trade terms": View(0.4, _TRADES),
    "fast": View(0.4, _JUDGE, use_encoder=False),
    "fast, the first look": View(0.2, _LOOK, use_encoder=False),
    "no lists": View(0.2, _JUDGE + _TRADES, use_lists=False),
    "no lists, fast": View(0.2, _JUDGE + _TRADES, use_encoder=False, use_lists=False),
    "a stored table": View(0.2, (*_LOOK, *_TRADES, "kin", "kin_aligned", "loose")),
}


@cache
def labels() -> dict[tuple[str, str, str], tuple[int, int]]:
    rows = (line.split("\t") for line in LABELS.read_text("utf-8").splitlines()[1:])
    return {(text, first, second): _WAYS[ways] for text, first, second, ways in rows}


def text_of(domain: str) -> str:
    return domain.partition("/")[0]


def without(entry: Evidence, endings: tuple[str, ...]) -> Evidence:
    facts = {name: fact for name, fact in entry.facts.items() if not name.endswith(endings)}
    return entry._replace(facts=facts)


def gathered(name: str) -> list[Example]:
    domain, text = DOMAINS[name], text_of(name)
    table, model = domain.table(), Interchange(domain.lang)
    entries = [
        without(Evidence(entry.source, entry.target, entry.groups or 1, entry.evidence), _LOOK)
        for entry in table
        if entry.source < entry.target and entry.evidence
    ]
    entries = [entry for entry in entries if not is_certain(entry, model.kind_by_words(entry))]
    labelled = [entry for entry in entries if (text, *entry[:2]) in labels()]
    unlikely = {entry[:2] for entry in table if (entry.score or 0) < _UNLIKELY}
    others = [e for e in entries if e[:2] in unlikely and (text, *e[:2]) not in labels()]
    others = [entry for entry in others if "trade" not in entry.facts]
    drawn = random.Random(0).sample(others, min(len(others), _UNLABELLED))
    sentences = scoring.sentences_of(table._store.db)
    scoring.add_usage(labelled + drawn, sentences)
    if domain.preset != "fast" and domain.lang in LANGUAGES:
        scoring.add_verdicts(labelled + drawn)
        likely = scoring.worth_a_trial(labelled + drawn, domain.lang)
        scoring.add_trials(likely, sentences, domain.lang, most=sys.maxsize)
    worth = min(_MOST_WORTH, len(others) / max(1, len(drawn)))
    return [Example(entry, labels()[text, *entry[:2]], 1) for entry in labelled] + [
        Example(entry, _WAYS["neither"], worth) for entry in drawn
    ]


def examples_of(name: str, folder: Path) -> list[Example]:
    path = folder / f"{name.replace('/', '-')}.json"
    if not path.exists():
        path.write_text(json.dumps(gathered(name)))
    return [Example(Evidence(*entry), *rest) for entry, *rest in json.loads(path.read_text())]


def seen_in(examples: list[Example], view: View, lang: str) -> list[Example]:
    seen = [own._replace(evidence=without(own.evidence, view.unknown)) for own in examples]
    if "trade" in view.unknown:  # only the lists proposed the unaligned ones
        found_by = "confidence", "abbreviation"
        seen = [own for own in seen if not own.evidence.facts.keys().isdisjoint(found_by)]
    if not (view.use_encoder and view.use_lists):
        seen = [own._replace(evidence=without(own.evidence, _WORDS)) for own in seen]
        for is_encoded in (True, False):
            entries = [e for e, *_ in seen if scoring.is_encoded(e) == is_encoded]
            scoring.add_word_facts(entries, lang, is_encoded and view.use_encoder, view.use_lists)
    return seen


def _is_own_term(entry: Evidence) -> bool:
    """A rare one that true pairs exchange again and again, and that no list of a trade has."""
    facts = entry.facts
    is_rare = max(facts.get("first_rarity", 0), facts.get("second_rarity", 0)) > 0.7
    return is_rare and entry.groups >= 3 and not (facts.get("trade") or facts.get("loose"))


class Sample:
    """A row for each direction of each example, in each view."""

    def __init__(self, examples: dict[str, list[Example]]) -> None:
        parts = list(self._parts(examples))
        columns = concatenate(x for x, _ in parts)
        del columns["has_corpus"]
        self.names, self.table = list(columns), as_table(columns).astype(np.float32)
        self.about = concatenate(about for _, about in parts)

    @staticmethod
    def _parts(examples: dict[str, list[Example]]) -> Iterator[tuple[dict[str, Floats], ...]]:
        for name, own in examples.items():
            lang = DOMAINS[name].lang
            for title, view in VIEWS.items():
                if DOMAINS[name].preset == "fast" and view.use_encoder:
                    continue
                if DOMAINS[name].is_raw and "loose" in view.unknown:
                    continue
                entries, ways, worth = zip(*seen_in(own, view, lang), strict=True)
                for way, x in enumerate(Interchange(lang).columns(entries)):
                    y = np.array(ways)[:, way]
                    is_term = y * np.array(list(map(_is_own_term, entries)))
                    worths = view.worth * np.where(is_term, _TERM_WORTH, worth)
                    about = {"y": y, "worth": worths}
                    about["text"] = np.full(len(entries), text_of(name))
                    yield x, about | {"view": np.full(len(entries), title)}

    def fitted(self, rows: Mask | slice) -> Network:
        y, worth = self.about["y"][rows], self.about["worth"][rows]
        fit = fit_network(self.table[rows], y, importance=worth, units=64, epochs=2, penalty=0.1)
        return replace(fit, out_bias=fit.out_bias - CAUTION)

    def held_out(self) -> Floats:
        folds = np.unique(self.about["text"], return_inverse=True)[1] % _FOLDS
        return out_of_fold(
            folds, lambda fit, held: self.fitted(fit).probabilities(self.table[held])
        )

    def report(self, scores: Floats) -> None:
        y, is_kept, views = self.about["y"] > 0, scores >= SEARCH_SCORE, self.about["view"]
        parts = {title: views == title for title in VIEWS}
        whole = parts["all the evidence"]
        parts |= {
            text: whole & (self.about["text"] == text) for text in np.unique(self.about["text"])
        }
        for title, rows in parts.items():
            right, kept = (y & is_kept)[rows].sum(), is_kept[rows].sum()
            shares = right / max(1, kept), right / max(1, y[rows].sum())
            print(f"{title}: {kept} directions kept, {shares[0]:.0%} right; {shares[1]:.0%} found")

    def save(self, path: Path) -> None:
        whole = self.about["view"] == self.about["view"][0]  # the one that knows most
        arrays: dict[str, Any] = self.fitted(slice(None)).arrays() | {
            "means": self.table[whole].mean(0)
        }
        np.savez_compressed(path, version=1, features=pack_strings(self.names), **arrays)


def main(folder: Path, out: Path = NETWORK) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    sample = Sample({name: examples_of(name, folder) for name in DOMAINS})
    sample.save(out)
    sample.report(sample.held_out())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
