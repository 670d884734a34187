"""Gives entries their `evidence`, `score` and `kind`.

A right alignment is seldom a synonym, so the score is a model of its own, in `interchange.py`.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from statistics import fmean
from typing import Any

import numpy as np

from aligncombo.core.errors import AligncomboError, warn
from aligncombo.core.slots import SLOT
from aligncombo.formats.database import Connection, load, stream
from aligncombo.lexicon.likeness import Likeness
from aligncombo.lexicon.ngrams import rarities
from aligncombo.lexicon.vectors import NO_VECTORS, WordVectors
from aligncombo.runtime.batches import Progress, silently
from aligncombo.tables.evidence import gather_evidence, own_contexts
from aligncombo.tables.features import Evidence
from aligncombo.tables.interchange import Interchange
from aligncombo.tables.trials import MOST_TRIALS, try_out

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
# A trial can raise a frequent entry from far down, but one that was seen once needs a good start.
# The judge knows too few abbreviations to be asked about them.
_WORTH_A_TRIAL = f"""
SELECT least(source, target), greatest(source, target), max(groups), max(evidence) FROM entries
WHERE kind IN (
    'synonym', 'narrower', 'broader', 'one way', 'ambiguous', 'contextual', 'sibling', 'name'
)
GROUP BY ALL HAVING max(score * groups) >= 0.5 OR max(groups) >= 3
ORDER BY max(score * sqrt(groups)) DESC, 1, 2 LIMIT {MOST_TRIALS}
"""
_SENTENCES = "SELECT unnest([source_words, target_words]) FROM pairs WHERE number < 200000"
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


def score_corpus(
    db: Connection, lang: str, use_encoder: bool, progress: Progress = silently
) -> None:
    """Score the entries that were just counted. With an encoder, the likeliest are tried out."""
    gather_evidence(db, lang)
    scorer = _Scorer(lang, use_encoder, own_contexts(db, lang))
    scorer.run(db, _FROM_CORPUS)
    if use_encoder:
        rows = stream(db, _WORTH_A_TRIAL)
        entries = [Evidence(a, b, groups, json.loads(facts)) for a, b, groups, facts in rows]
        try:
            add_trials(entries, (text for (text,) in stream(db, _SENTENCES)), lang, progress)
        except AligncomboError as error:
            warn(f"no entry is tried out, so the scores are less exact: {error}")
        scorer.store(db, iter(entries))


def score_entries(db: Connection, lang: str, where: str) -> None:
    """Score the entries that `where` picks: by their evidence, or else by their words."""
    query = f"""SELECT least(source, target), greatest(source, target),
            coalesce(max(groups), 1) AS groups, max(evidence) AS facts
        FROM entries WHERE {where} GROUP BY ALL ORDER BY 1, 2"""
    _Scorer(lang, use_encoder=True).run(db, query)


def add_trials(
    entries: Sequence[Evidence],
    sentences: Iterable[str],
    lang: str,
    progress: Progress = silently,
    most: int = MOST_TRIALS,
) -> None:
    """Where only one phrase has sentences to try, they speak for both."""
    trials = try_out([entry[:2] for entry in entries], sentences, lang, progress, most)
    for entry, (forward, backward, _) in zip(entries, trials, strict=True):
        if forward or backward:
            entry.facts["trials"] = len(forward) + len(backward)
            entry.facts["first_holds"] = round(fmean(forward or backward), 4)
            entry.facts["second_holds"] = round(fmean(backward or forward), 4)


class _Scorer:
    def __init__(self, lang: str, use_encoder: bool, contexts: WordVectors = NO_VECTORS) -> None:
        self._lang, self._model, self._contexts = lang, Interchange(lang), contexts
        self._use_encoder = use_encoder

    def run(self, db: Connection, query: str) -> None:
        ((size,),) = db.sql(
            f"SELECT count(*) FROM ({query}) WHERE groups > 1 OR facts IS NULL"
        ).fetchall()
        self._use_encoder &= size <= MOST_ENCODED
        rows = stream(db, query)
        self.store(db, (Evidence(a, b, n, json.loads(facts or "{}")) for a, b, n, facts in rows))

    def store(self, db: Connection, entries: Iterator[Evidence]) -> None:
        load(db, "scored", _SCORED, self._rows(entries))
        db.execute(_APPLY)

    def _rows(self, waiting: Iterator[Evidence]) -> Iterator[tuple[Any, ...]]:
        while entries := list(islice(waiting, 5000)):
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
