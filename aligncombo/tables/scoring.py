"""How likely two phrases are to be interchangeable out of context.

A right alignment is seldom a synonym, so this is a model of its own: a logistic regression,
fitted by `training/interchange.py`.
"""

import json
import math
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.slots import SLOT, TAGGED
from aligncombo.formats.database import Connection, load, stream
from aligncombo.formats.tables.reading import read_table
from aligncombo.language.languages import function_words, is_punctuation, language
from aligncombo.language.lexicons import lexicon, shipped_rules
from aligncombo.language.stems import stemmer
from aligncombo.tables.kinds import Kinds

SYNONYM = 0.5
"""Different wordings are of the kind `synonym` from this score up, and `contextual` below it."""
_SPELLING, _OTHER_KINDS = 0.9, 0.25
"""The model knows different wordings only. A spelling gets the first; other kinds, this share."""


class Evidence(NamedTuple):
    source: str
    target: str
    groups: int
    forward: float
    backward: float


def features(rows: Sequence[Evidence], lang: str) -> dict[str, NDArray[np.float64]]:
    """Each is the same for an entry and for its reverse, and about 0 to 1."""
    stem, small, form = stemmer(lang), function_words(lang), language(lang).form_of
    words = [(row.source.split(" "), row.target.split(" ")) for row in rows]
    stems = [(" ".join(map(stem, a)), " ".join(map(stem, b))) for a, b in words]
    pivot = (
        1 + np.log10(lexicon("paraphrases", lang).scores([row[:2] for row in rows]).clip(1e-4)) / 4
    )
    senses = lexicon("synonyms", lang).scores(stems)
    written = _written(lang)
    groups = np.array([row.groups for row in rows])
    shares = np.sort([row[3:] for row in rows])

    def loose(word: str) -> bool:
        return word in small or is_punctuation(word)

    found = {
        "weaker_share": np.sqrt(shares[:, 0]),
        "stronger_share": np.sqrt(shares[:, 1]),
        "repeated_share": np.sqrt(shares[:, 0]) * (1 - 1 / groups.clip(1)),
        "stronger_pivot": pivot.max(1),
        "likely_pivot": (2 * pivot.min(1) - 0.8).clip(0),
        "written": [written.get(row[:2], 0) + written.get(row[1::-1], 0) for row in rows],
        "listed": senses.any(1),
        "weaker_sense": senses.min(1),
        "stronger_sense": senses.max(1),
        "antonyms": lexicon("antonyms", lang).scores(stems).any(1),
        "same_form": [
            bool({*map(form, a)} & {*map(form, b)} - {""}) or not any(map(form, a + b))
            for a, b in words
        ],
        "long": [len(a) + len(b) > 5 or bool({*a} & {*b} - small) for a, b in words],
        "loose_start": [loose(a[0]) != loose(b[0]) for a, b in words],
        "loose_end": [loose(a[-1]) != loose(b[-1]) for a, b in words],
        "short": [1 / min(len(row.source), len(row.target)) * 3 for row in rows],
    }
    return {name: np.array(values, float) for name, values in found.items()}


@cache
def _written(lang: str) -> dict[tuple[str, str], float]:
    """The shipped rules without their tags: 0.5 for a safe one, and 0.2 for a less safe one."""
    rules = read_table(path) if (path := shipped_rules(lang)).exists() else ()
    return {(TAGGED.sub(r"\1", r.source), r.target): 2 * (r.score or 0) - 1.4 for r in rules}


def score_entries(db: Connection, lang: str, where: str = "true") -> None:
    """Give the entries that `where` picks their `kind` and `score`."""
    query = f"""SELECT rowid, kind = 'name', source, target, coalesce(groups, 1),
        coalesce(forward, backward, 0.5), coalesce(backward, forward, 0.5)
        FROM entries WHERE {where}"""
    load(
        db,
        "scored",
        {"place": "BIGINT", "kind": "VARCHAR", "score": "DOUBLE"},
        _scored(db, query, lang),
    )
    db.execute(
        """UPDATE entries SET kind = scored.kind, score = scored.score FROM scored
        WHERE entries.rowid = place; DROP TABLE scored"""
    )


def _scored(db: Connection, query: str, lang: str) -> Iterator[tuple[int, str, float]]:
    weights = json.loads((files("aligncombo") / "models/interchange.json").read_text())
    kinds, rows = Kinds(lang), stream(db, query)
    while chunk := list(islice(rows, 5000)):
        evidence = [Evidence(_without_slots(r[2]), _without_slots(r[3]), *r[4:]) for r in chunk]
        logits = np.full(len(chunk), weights["bias"])
        for name, values in features(evidence, lang).items():
            logits += weights[name] * values
        for (place, is_name, *phrases), logit in zip(
            (row[:4] for row in chunk), logits, strict=True
        ):
            score = 1 / (1 + math.exp(-logit))
            kind = kinds.of(min(phrases), max(phrases), is_name)
            if kind and kind != "slotted":
                score = _SPELLING if kind == "spelling" else score * _OTHER_KINDS
            yield place, kind or ("synonym" if score >= SYNONYM else "contextual"), round(score, 4)


def _without_slots(phrase: str) -> str:
    return " ".join(filter(None, SLOT.sub("", phrase).split(" "))) or phrase
