"""Finds those of a user's rules that their own text speaks against, for the review sheet."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any

from aligncombo.core.entries import REPLACES, Entry
from aligncombo.core.errors import warn
from aligncombo.formats.database import Connection, load, stream
from aligncombo.formats.tables import marked
from aligncombo.language.abbreviations import either_way
from aligncombo.language.languages import language
from aligncombo.language.tokens import tokenize
from aligncombo.tables.interchange import SYNONYM
from aligncombo.tables.store import Store
from aligncombo.tables.trials import MOST_TRIALS, Trial, try_out

_AGAINST = 0.2
"""A lower mean probability of the same meaning speaks against a rule."""
_PAIRS = """SELECT DISTINCT unnest([source_words, target_words]) AS words FROM pairs
    ORDER BY hash(words) LIMIT 200000"""
_EXAMPLES = "SELECT DISTINCT lower(unnest(flatten(examples))) FROM entries"
_KNOWN = """SELECT source, target, kind, score, examples[1] FROM entries
    SEMI JOIN asked USING (source, target) WHERE evidence IS NOT NULL"""
_Phrases = tuple[str, str]


def keep_texts(store: Store, texts: Iterable[str]) -> None:
    """Raw text has sentences that are in no pair, and a rule may be tried in those too."""
    with store.opened() as db:
        load(db, "texts", {"text": "VARCHAR"}, zip(texts))


def doubts(db: Connection, rules: Sequence[Entry], lang: str) -> list[dict[str, Any]]:
    """A row of the sheet for each pair in doubt. A table that was read has only its examples."""
    own = {(_words(rule.source, lang), _words(rule.target, lang)): rule for rule in rules}
    own = {both: rule for both, rule in own.items() if all(both) and both[0] != both[1]}
    sentences = _sentences(db, lang)
    db.execute("DROP TABLE IF EXISTS asked")
    load(db, "asked", {"source": "VARCHAR", "target": "VARCHAR"}, own)
    known = {(source, target): rest for source, target, *rest in stream(db, _KNOWN)}

    # The judge knows few abbreviations, and a pair that the corpus bears out needs no trial.
    words = {word for sentence in sentences for word in sentence.split(" ")}
    unproven = {
        (source, target)
        for source, target in own
        if words.issuperset(source.split(" "))
        and not either_way(source.split(" "), target.split(" "), lang)
        and not ((source, target) in known and known[source, target][1] >= SYNONYM)
    }
    pairs = sorted({(min(both), max(both)) for both in unproven})
    trials, rows = try_out(pairs, sentences, lang), []
    if sum(len(trial.forward + trial.backward) for trial in trials) >= MOST_TRIALS:
        untried = sum(trial.worst is None for trial in trials)
        warn(
            f"{untried:,} of your pairs were not tried, past the limit of {MOST_TRIALS:,} sentences"
        )
    for pair, trial in zip(pairs, trials, strict=True):
        ways = [both for both in (pair, pair[::-1]) if both in unproven]
        kind, score, example = known.get(pair, (None, None, None))
        reasons = list(_failures(pair, trial, ways))
        if kind in ("opposite", "sibling"):
            reasons.append(f"the text has them as {kind}s")
        if reasons:
            rule, is_group = own[ways[0]], ways[0][::-1] in own
            rows.append(_row(rule, ways[0], is_group, reasons, trial.worst or example))
    return rows


def _sentences(db: Connection, lang: str) -> list[str]:
    tables = {name for (name,) in db.sql("SHOW TABLES").fetchall()}
    if "texts" in tables:
        return [_words(text, lang) for (text,) in stream(db, "FROM texts")]
    return [text for (text,) in stream(db, _PAIRS if "pairs" in tables else _EXAMPLES) if text]


def _words(phrase: str, lang: str) -> str:
    return " ".join(tokenize(phrase, language(lang)).words)


def _failures(pair: _Phrases, trial: Trial, ways: Sequence[_Phrases]) -> Iterator[str]:
    for (source, target), chances in ((pair, trial.forward), (pair[::-1], trial.backward)):
        if (source, target) in ways and chances and fmean(chances) < _AGAINST:
            changed = sum(chance < 0.5 for chance in chances)
            yield (
                f"with '{target}' for '{source}', the meaning changed in {changed} of "
                f"{len(chances)} sentences tried"
            )


def _row(
    rule: Entry, both: _Phrases, is_group: bool, reasons: list[str], example: Sequence[str] | None
) -> dict[str, Any]:
    sort = marked.OWN_GROUP if is_group else marked.OWN_ONE_WAY
    sort = marked.OWN_REPLACEMENT if rule.rule == REPLACES else sort
    return {
        "source": both[0],
        "target": both[1],
        "status": f"kept: {sort}; {marked.DOUBTED}",
        **dict(zip(("example", "reworded"), example or (), strict=False)),
        "why this score": f"Against: {'; '.join(reasons)}.",
        marked.KEY: marked.key_of(*both),
    }
