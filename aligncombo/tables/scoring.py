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
from aligncombo.meaning.network import LANGUAGES
from aligncombo.meaning.terms import stands_for
from aligncombo.runtime.batches import Progress, silently
from aligncombo.tables.evidence import gather_evidence, own_contexts
from aligncombo.tables.features import Evidence
from aligncombo.tables.interchange import Interchange
from aligncombo.tables.listing import Listing
from aligncombo.tables.rewordings import DEFINED
from aligncombo.tables.trials import MOST_TRIALS, try_out
from aligncombo.tables.usage import usage_facts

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
MOST_EXAMINED = 3000
# A closer look can raise a frequent entry from far down, but one seen once needs a good start.
_WORTH_A_LOOK = f"""
SELECT least(source, target), greatest(source, target), max(groups), max(evidence) FROM entries
WHERE kind NOT IN ('spelling', 'model number', 'slotted')
GROUP BY ALL HAVING max(score * sqrt(groups)) >= 0.15
ORDER BY max(score * sqrt(groups)) DESC, 1, 2 LIMIT {MOST_EXAMINED}
"""
_SENTENCES = """SELECT DISTINCT unnest([source_words, target_words]) AS words FROM pairs
    ORDER BY hash(words), words LIMIT 100000"""
_FOR_TRADES = 10_000
"""So many sentences tell which trades a corpus is of."""
_WORTH_A_TRIAL = 0.4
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
    db: Connection, lang: str, use_encoder: bool, loose: bool, progress: Progress = silently
) -> None:
    """Score the entries that were just counted, and then look more closely at the likeliest.

    In `loose` pairs, which are only neighbours in raw text, rivals are exchanged too.
    """
    gather_evidence(db, lang, loose)
    sentences = sentences_of(db)
    listing = Listing((text.split(" ") for text in sentences[:_FOR_TRADES]), lang)
    scorer = _Scorer(lang, use_encoder, own_contexts(db, lang), listing)
    scorer.run(db, _FROM_CORPUS)
    rows = stream(db, _WORTH_A_LOOK)
    entries = [Evidence(a, b, groups, json.loads(facts)) for a, b, groups, facts in rows]
    entries = [entry for entry in entries if entry.facts.get("abbreviation") != DEFINED]
    add_usage(entries, sentences)
    if entries and use_encoder and lang in LANGUAGES:
        try:
            add_verdicts(entries, progress)
            add_trials(worth_a_trial(entries, lang), sentences, lang, progress)
        except AligncomboError as error:
            warn(f"no entry is tried out, so the scores are less exact: {error}")
    scorer.store(db, iter(entries))


def score_entries(db: Connection, lang: str, where: str) -> None:
    """Score the entries that `where` picks: by their evidence, or else by their words."""
    query = f"""SELECT least(source, target), greatest(source, target),
            coalesce(max(groups), 1) AS groups, max(evidence) AS facts
        FROM entries WHERE {where} GROUP BY ALL ORDER BY 1, 2"""
    _Scorer(lang, use_encoder=True).run(db, query)


def sentences_of(db: Connection) -> list[str]:
    """The corpus's, as words split by spaces, in a shuffled order."""
    return [text for (text,) in stream(db, _SENTENCES)]


def add_usage(entries: Sequence[Evidence], sentences: Sequence[str]) -> None:
    found = usage_facts([entry[:2] for entry in entries], sentences)
    for entry, facts in zip(entries, found, strict=True):
        entry.note(facts | {"examined": 1} if facts else {})


def add_verdicts(entries: Sequence[Evidence], progress: Progress = silently) -> None:
    """What the judge thinks of the two phrases alone."""
    parts = (entries[start : start + 200] for start in range(0, len(entries), 200))
    ways = ([way for a, b, *_ in part for way in ((a, b), (b, a))] for part in parts)
    verdicts = (both for own in ways for both in stands_for(own).clip(1e-4).reshape(-1, 2))
    shown = progress(verdicts, "Judging", len(entries), "entries")
    for entry, (there, back) in zip(entries, shown, strict=True):
        entry.note({"first_stands": there, "second_stands": back})


def worth_a_trial(entries: Sequence[Evidence], lang: str) -> list[Evidence]:
    """Those that may reach a synonyms file, the likely and frequent ones first."""
    scores = [max(own.score, own.turned_score) for own in Interchange(lang).judge(entries)]
    likely = [k for k, score in enumerate(scores) if score >= _WORTH_A_TRIAL]
    likely.sort(key=lambda k: -scores[k] * entries[k].groups ** 0.5)
    return [entries[k] for k in likely]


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
            there, back = fmean(forward or backward), fmean(backward or forward)
            size = len(forward + backward)
            entry.note({"trials": size, "first_holds": there, "second_holds": back})


class _Scorer:
    def __init__(
        self,
        lang: str,
        use_encoder: bool,
        contexts: WordVectors = NO_VECTORS,
        listing: Listing | None = None,
    ) -> None:
        self._lang, self._model, self._contexts = lang, Interchange(lang), contexts
        self._use_encoder, self._listing = use_encoder, listing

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
        if self._listing:
            for entry in entries:
                entry.note(self._listing(entry.first, entry.second))
        encoded = [entry for entry in entries if self._use_encoder and is_encoded(entry)]
        try:
            add_word_facts(encoded, self._lang, True, contexts=self._contexts)
        except AligncomboError as error:
            warn(f"the scores are less exact, since {error}")
            self._use_encoder = False
        rest = [entry for entry in entries if "likeness" not in entry.facts]
        add_word_facts(rest, self._lang, False, contexts=self._contexts)


def is_encoded(entry: Evidence) -> bool:
    """Most pairs are seen once, and the encoder would take long to tell little about them."""
    return entry.groups > 1 or not entry.facts


def add_word_facts(
    entries: Sequence[Evidence],
    lang: str,
    use_encoder: bool,
    use_lists: bool = True,
    contexts: WordVectors = NO_VECTORS,
) -> None:
    """What lists and vectors say."""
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
    columns = [np.nan_to_num(column.astype(float)).tolist() for column in found.values()]
    for entry, values in zip(entries, zip(*columns, strict=True), strict=True):
        entry.note(dict(zip(found, values, strict=True)))


def _rarity(phrase: str, known: Mapping[str, float]) -> float:
    """That of its rarest word. Where none is known, a longer word is taken to be rarer."""
    words = phrase.split(" ")
    return max(known.get(word, 1.0) if known else min(1.0, len(word) / 9) for word in words)


def _without_slots(phrase: str) -> str:
    return " ".join(filter(None, SLOT.sub("", phrase).split(" "))) or phrase
