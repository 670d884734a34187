"""Writes synonyms as the JSON that a search engine's API takes, one rule a line.

The rules are paired, ranked and cut in DuckDB.
"""

import hashlib
import itertools
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, starmap
from typing import Any

import regex

from aligncombo.core.entries import OWN_RULES, REPLACES, such_as
from aligncombo.formats.database import Connection, load, stream
from aligncombo.formats.tables import solr
from aligncombo.formats.tables.beside import Rule
from aligncombo.storage.files import PathLike, open_output

_ID_PREFIX = "aligncombo-"
ELASTICSEARCH_RULES = 10_000
"""The most in one set. Only the newest versions take more."""
# Meilisearch accepts more than these, and then ignores it in silence.
MEILISEARCH_TERM_WORDS = 3
MEILISEARCH_SYNONYMS = 50
MEILISEARCH_SYNONYM_WORDS = 100

_COLUMNS = {
    "source": "VARCHAR",
    "target": "VARCHAR",
    "score": "DOUBLE",
    "count": "BIGINT",
    "term": "VARCHAR",  # the source, as the engine looks it up
    "source_words": "INTEGER",
    "target_words": "INTEGER",
    "own": "BOOLEAN",  # a user's rule, which no limit cuts
    "replaces": "BOOLEAN",
}
_BEST_FIRST = "own DESC, score DESC NULLS LAST, count DESC NULLS LAST, source, target"
# One rule for each pair of phrases, and for each replacement. A two-way rule has them in order.
_RULES = """SELECT min(source) AS source, arg_min(target, source) AS target,
        count(*) = 2 AS mutual, bool_or(replaces) AS replaces, bool_or(own) AS own,
        max(score) AS score, max(count) AS count
    FROM synonyms GROUP BY least(synonyms.source, synonyms.target),
        greatest(synonyms.source, synonyms.target), if(synonyms.replaces, synonyms.source, NULL)"""
_WITHOUT_LOCALE = "en", "xx"
_BREAK = re.compile("[\r\n]")


def write(
    db: Connection,
    query: str,
    path: PathLike,
    name: str,
    lang: str,
    typed: Callable[[str], str],
    own: Sequence[Rule],
) -> Counter[str]:
    """Write a user's `own` rules, then the query's entries.

    Gives the number of entries that were left out, by reason.
    """
    dropped: Counter[str] = Counter()
    _load_synonyms(db, query, name, typed, dropped)
    if name == "meilisearch":
        start, lines, end = "{", _meilisearch(db, dropped), "}"
    elif name == "typesense":
        start, lines, end = '{"items": [', _typesense(db, own, lang), "]}"
    else:
        start, lines, end = '{"synonyms_set": [', _elasticsearch(db, own, dropped), "]}"
    with open_output(path) as out:
        out.write(start)
        out.writelines(f"{',' if at else ''}\n  {line}" for at, line in enumerate(lines))
        out.write(f"\n{end}\n")
    return +dropped


def _load_synonyms(
    db: Connection, query: str, name: str, typed: Callable[[str], str], dropped: Counter[str]
) -> None:
    """Make the table `synonyms`, of the entries that the engine can hold, as people type them."""
    unfit: list[tuple[str, str]] = []

    def rows() -> Iterator[tuple[object, ...]]:
        for source, target, score, count, rule in stream(
            db, f"SELECT source, target, score, count, rule FROM ({query})"
        ):
            own, replaces = rule in OWN_RULES, rule == REPLACES and name == "elasticsearch-api"
            both = (source, target) if own else (typed(source), typed(target))
            if not _BREAK.search("".join(both)) and (own or _holds(name, *both)):
                term, other = (_words(name, phrase) for phrase in both)
                yield *both, score, count, " ".join(term), len(term), len(other), own, replaces
            else:
                unfit.append(both)

    db.execute("DROP TABLE IF EXISTS typed; DROP TABLE IF EXISTS synonyms")  # of an earlier export
    load(db, "typed", _COLUMNS, rows())
    dropped[f"{name} cannot hold the phrase{such_as(unfit)}"] = len(unfit)
    db.execute(
        """CREATE TABLE synonyms AS
        SELECT source, target, term, source_words, target_words,
            max(score) AS score, max(count) AS count,
            bool_or(own) AS own, bool_or(replaces) AS replaces
        FROM typed GROUP BY ALL"""
    )
    dropped["entries that are typed like another"] = _size(db, "typed") - _size(db, "synonyms")


def _holds(name: str, source: str, target: str) -> bool:
    both = f"{source} {target}"
    if name == "elasticsearch-api":
        return solr.holds(source, target)
    searchable = all(map(solr.is_searchable, both.split(" "))) and not solr.loses_symbols(both)
    return searchable and _words(name, source) != _words(name, target)


def _words(name: str, phrase: str) -> list[str]:
    """Both fold case and Latin accents. At a mark, Meilisearch splits, and Typesense joins."""
    plain = regex.sub(r"(?<=\p{Latin})\p{M}+", "", unicodedata.normalize("NFKD", phrase.lower()))
    return regex.sub(r"[^\p{L}\p{M}\p{N}\s]", "" if name == "typesense" else " ", plain).split()


def _elasticsearch(db: Connection, own: Sequence[Rule], dropped: Counter[str]) -> Iterator[str]:
    room = ELASTICSEARCH_RULES - len(own)
    best = f"FROM ({_RULES}) QUALIFY own OR row_number() OVER (ORDER BY {_BEST_FIRST}) <= {room}"
    others = list(_rules(db, best))
    for rule, fields in _with_ids(chain(own, others), "elasticsearch-api"):
        yield _json(fields | {"synonyms": solr.line_of(rule)})
    left = _size(db, "synonyms") - sum(len(rule.sources) for rule in others)
    dropped[f"entries past the {ELASTICSEARCH_RULES:,} rules of an Elasticsearch set"] = left


def _typesense(db: Connection, own: Sequence[Rule], lang: str) -> Iterator[str]:
    # A rule is tokenised by its own locale. Without one, it loses accents that the field keeps.
    locale = {} if lang in _WITHOUT_LOCALE else {"locale": lang}
    built = (rule._replace(engine="typesense", settings=locale) for rule in _rules(db, _RULES))
    rules = chain(chain.from_iterable(map(_with_one_root, own)), built)
    for rule, fields in _with_ids(rules, "typesense"):
        if rule.is_group:
            yield _json(fields | {"synonyms": rule.targets})
        else:
            (root,) = rule.sources
            others = [term for term in rule.targets if term != root]
            yield _json(fields | {"root": root, "synonyms": others})


def _with_one_root(rule: Rule) -> list[Rule]:
    if rule.is_group:
        return [rule] if len(set(rule.sources)) > 1 else []
    return [rule._replace(sources=(root,)) for root in rule.sources if {*rule.targets} - {root}]


def _meilisearch(db: Connection, dropped: Counter[str]) -> Iterator[str]:
    short = f"(FROM synonyms WHERE own OR source_words <= {MEILISEARCH_TERM_WORDS})"
    best = f"""SELECT source, target, row_number() OVER so_far AS place FROM {short}
        WINDOW so_far AS (PARTITION BY term ORDER BY {_BEST_FIRST} ROWS UNBOUNDED PRECEDING)
        QUALIFY own OR place <= {MEILISEARCH_SYNONYMS}
            AND sum(target_words) OVER so_far <= {MEILISEARCH_SYNONYM_WORDS}"""
    left = _size(db, short)
    too_long = f"entries from over {MEILISEARCH_TERM_WORDS} words, which Meilisearch never looks up"
    dropped[too_long] = _size(db, "synonyms") - left
    rows = stream(db, f"SELECT source, target FROM ({best}) ORDER BY source, target")
    for source, own in groupby(rows, key=lambda row: row[0]):
        targets = [target for _, target in own]
        left -= len(targets)
        yield f"{_json(source)}: {_json(targets)}"
    most = f"{MEILISEARCH_SYNONYMS} synonyms, or {MEILISEARCH_SYNONYM_WORDS} words,"
    dropped[f"entries past the {most} that Meilisearch uses for a term"] = left


def _rules(db: Connection, query: str) -> Iterator[Rule]:
    ordered = f"SELECT source, target, mutual, replaces FROM ({query}) ORDER BY source, target"
    return starmap(solr.rule_of, stream(db, ordered))


def _with_ids(rules: Iterable[Rule], engine: str) -> Iterator[tuple[Rule, dict[str, Any]]]:
    """Each with its id and settings. An engine would keep only one of two rules with one id."""
    taken: set[str] = set()
    for rule in rules:
        settings = dict(rule.settings or {}) if rule.engine == engine else {}
        name = wanted = str(settings.pop("id", None) or _id(rule))
        numbers = itertools.count(2)
        while name in taken:
            name = f"{wanted}-{next(numbers)}"
        taken.add(name)
        yield rule, {"id": name} | settings


def _id(rule: Rule) -> str:
    """The same for these phrases in any table, whichever way their rule runs."""
    terms = "\n".join(sorted({*rule.sources, *rule.targets}))
    return _ID_PREFIX + hashlib.sha256(terms.encode()).hexdigest()[:16]


def _size(db: Connection, table: str) -> int:
    return int(db.sql(f"SELECT count(*) FROM {table}").fetchall()[0][0])


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
