"""Gives entries their `evidence`, `score` and `kind`.

A right alignment is seldom a synonym, so the score is a model of its own, in `interchange.py`.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from aligncombo.core.errors import AligncomboError, warn
from aligncombo.core.slots import SLOT
from aligncombo.formats.database import Connection, load, stream
from aligncombo.lexicon.likeness import Likeness
from aligncombo.lexicon.ngrams import rarities
from aligncombo.lexicon.vectors import NO_VECTORS, WordVectors
from aligncombo.tables.evidence import gather_evidence, own_contexts
from aligncombo.tables.features import Evidence
from aligncombo.tables.interchange import Interchange

MOST_ENCODED = 300_000
"""The encoder would need over ten minutes for more phrase pairs than these."""
_SCORED = {
    "first": "VARCHAR",
    "second": "VARCHAR",
    "kind": "VARCHAR",
    "score": "DOUBLE",
    "turned_kind": "VARCHAR",
    "turned_score": "DOUBLE",
    "evidence": "VARCHAR",
}
_FROM_CORPUS = """
SELECT source, target, groups, to_json(struct_pack(*COLUMNS(* EXCLUDE (source, target, groups))))
    AS facts
FROM evidence ORDER BY source, target
"""
_APPLY = """
CREATE OR REPLACE TABLE entries AS
SELECT entries.* REPLACE (
    coalesce(if(source = first, scored.kind, turned_kind), entries.kind) AS kind,
    coalesce(if(source = first, scored.score, turned_score), entries.score) AS score,
    coalesce(scored.evidence, entries.evidence) AS evidence
)
FROM entries LEFT JOIN scored
    ON first = least(source, target) AND second = greatest(source, target);
DROP TABLE scored
"""


def score_corpus(db: Connection, lang: str, use_encoder: bool) -> None:
    """Score the entries that were just counted."""
    gather_evidence(db, lang)
    scorer = _Scorer(lang, Interchange(lang), use_encoder, own_contexts(db, lang))
    scorer.run(db, _FROM_CORPUS)


def score_entries(db: Connection, lang: str, where: str, model: Interchange | None = None) -> None:
    """Score the entries that `where` picks: by their evidence, or else by their words."""
    query = f"""SELECT least(source, target), greatest(source, target),
            coalesce(max(groups), 1) AS groups, max(evidence) AS facts
        FROM entries WHERE {where} GROUP BY ALL ORDER BY 1, 2"""
    _Scorer(lang, model or Interchange(lang), use_encoder=True).run(db, query)


class _Scorer:
    def __init__(
        self, lang: str, model: Interchange, use_encoder: bool, contexts: WordVectors = NO_VECTORS
    ) -> None:
        self._lang, self._model, self._contexts = lang, model, contexts
        self._use_encoder = use_encoder

    def run(self, db: Connection, query: str) -> None:
        ((size,),) = db.sql(
            f"SELECT count(*) FROM ({query}) WHERE groups > 1 OR facts IS NULL"
        ).fetchall()
        self._use_encoder &= size <= MOST_ENCODED
        load(db, "scored", _SCORED, self._rows(stream(db, query)))
        db.execute(_APPLY)

    def _rows(self, rows: Iterator[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
        while chunk := list(islice(rows, 5000)):
            entries = [Evidence(a, b, n, json.loads(facts or "{}")) for a, b, n, facts in chunk]
            self._add_words([entry for entry in entries if "likeness" not in entry.facts])
            for entry, judged in zip(entries, self._model.judge(entries), strict=True):
                yield entry.first, entry.second, *judged, json.dumps(entry.facts)

    def _add_words(self, entries: Sequence[Evidence]) -> None:
        # Most pairs are seen once, and the encoder would take long to tell little about them.
        encoded = [e for e in entries if self._use_encoder and (e.groups > 1 or not e.facts)]
        try:
            add_word_facts(encoded, self._lang, True, contexts=self._contexts)
        except AligncomboError as error:
            warn(f"the scores are less exact, since {error}")
            self._use_encoder = False
        rest = [entry for entry in entries if "likeness" not in entry.facts]
        add_word_facts(rest, self._lang, False, contexts=self._contexts)


def add_word_facts(
    entries: Sequence[Evidence],
    lang: str,
    use_encoder: bool,
    use_lists: bool = True,
    contexts: WordVectors = NO_VECTORS,
) -> None:
    """What lists and vectors say. All facts are rounded as they are stored, and zeros left out."""
    if not entries:
        return
    phrases = [(_without_slots(entry.first), _without_slots(entry.second)) for entry in entries]
    found = Likeness(lang, use_encoder, use_lists)(phrases)._asdict()
    found["likeness"] = found["likeness"].clip(1e-4)
    known = rarities(lang) if use_lists else {}
    for side, own in zip(("first", "second"), zip(*phrases, strict=True), strict=True):
        found[f"{side}_rarity"] = np.array([_rarity(phrase, known) for phrase in own])
    if contexts.rows:
        cosines = contexts.cosines([(a.split(" "), b.split(" ")) for a, b in phrases], lang)
        found["context"] = np.where(cosines == -1, 0, cosines)
    columns = [np.nan_to_num(column.astype(float)).round(4).tolist() for column in found.values()]
    for entry, values in zip(entries, zip(*columns, strict=True), strict=True):
        facts = [*entry.facts.items(), *zip(found, values, strict=True)]
        entry.facts.clear()
        entry.facts.update((name, round(fact, 4)) for name, fact in facts if fact)


def _rarity(phrase: str, known: Mapping[str, float]) -> float:
    """That of its rarest word. Where none is known, a longer word is taken to be rarer."""
    words = phrase.split(" ")
    return max(known.get(word, 1.0) if known else min(1.0, len(word) / 9) for word in words)


def _without_slots(phrase: str) -> str:
    return " ".join(filter(None, SLOT.sub("", phrase).split(" "))) or phrase
