"""Writes synonyms as the JSON that a search engine's API takes, one rule a line.

The rules are paired, ranked and cut in DuckDB, so memory stays flat.
"""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

import regex

from aligncombo.formats.database import Connection, load, stream
from aligncombo.formats.tables import solr
from aligncombo.storage.files import PathLike, open_output

ID_PREFIX = "aligncombo-"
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
}
_BEST_FIRST = "score DESC NULLS LAST, count DESC NULLS LAST, source, target"
# One rule for each pair of phrases. A two-way rule has them in order.
_RULES = """SELECT min(source) AS source, arg_min(target, source) AS target,
        count(*) = 2 AS mutual, max(score) AS score, max(count) AS count
    FROM synonyms GROUP BY least(synonyms.source, synonyms.target),
        greatest(synonyms.source, synonyms.target)"""
_BREAK = re.compile("[\r\n]")


def write(
    db: Connection, query: str, path: PathLike, name: str, typed: Callable[[str], str]
) -> Counter[str]:
    """Gives the number of entries that were left out, by reason."""
    dropped: Counter[str] = Counter()
    _load_synonyms(db, query, name, typed, dropped)
    if name == "meilisearch":
        start, lines, end = "{", _meilisearch(db, dropped), "}"
    elif name == "typesense":
        start, lines, end = '{"items": [', _typesense(db), "]}"
    else:
        start, lines, end = '{"synonyms_set": [', _elasticsearch(db, dropped), "]}"
    with open_output(path) as out:
        out.write(start)
        out.writelines(f"{',' if at else ''}\n  {line}" for at, line in enumerate(lines))
        out.write(f"\n{end}\n")
    return +dropped


def _load_synonyms(
    db: Connection, query: str, name: str, typed: Callable[[str], str], dropped: Counter[str]
) -> None:
    """Make the table `synonyms`, of the entries that the engine can hold, as people type them."""

    def rows() -> Iterator[tuple[object, ...]]:
        for first, second, score, count in stream(
            db, f"SELECT source, target, score, count FROM ({query})"
        ):
            source, target = typed(first), typed(second)
            if _holds(name, source, target):
                term, other = _words(name, source), _words(name, target)
                yield source, target, score, count, " ".join(term), len(term), len(other)
            else:
                dropped[f"{name} cannot hold the phrase"] += 1

    db.execute("DROP TABLE IF EXISTS typed; DROP TABLE IF EXISTS synonyms")  # of an earlier export
    load(db, "typed", _COLUMNS, rows())
    db.execute(
        """CREATE TABLE synonyms AS
        SELECT source, target, term, source_words, target_words,
            max(score) AS score, max(count) AS count
        FROM typed GROUP BY ALL"""
    )
    dropped["entries that are typed like another"] = _size(db, "typed") - _size(db, "synonyms")


def _holds(name: str, source: str, target: str) -> bool:
    both = f"{source} {target}"
    if _BREAK.search(both):
        return False
    if name == "elasticsearch-api":
        return solr.holds(source, target)
    searchable = all(map(solr.is_searchable, both.split(" ")))
    return searchable and _words(name, source) != _words(name, target)


def _words(name: str, phrase: str) -> list[str]:
    """Both fold case and Latin accents. At a mark, Meilisearch splits, and Typesense joins."""
    plain = regex.sub(r"(?<=\p{Latin})\p{M}+", "", unicodedata.normalize("NFKD", phrase.lower()))
    return regex.sub(r"[^\p{L}\p{M}\p{N}\s]", "" if name == "typesense" else " ", plain).split()


def _elasticsearch(db: Connection, dropped: Counter[str]) -> Iterator[str]:
    best = f"FROM ({_RULES}) ORDER BY {_BEST_FIRST} LIMIT {ELASTICSEARCH_RULES}"
    left = _size(db, "synonyms")
    for source, target, mutual in _rules(db, best):
        left -= 2 if mutual else 1
        yield _json({"id": _id(source, target), "synonyms": solr.rule(source, target, mutual)})
    dropped[f"entries past the {ELASTICSEARCH_RULES:,} rules of an Elasticsearch set"] = left


def _typesense(db: Connection) -> Iterator[str]:
    for source, target, mutual in _rules(db, _RULES):
        if mutual:
            yield _json({"id": _id(source, target), "synonyms": [source, target]})
        else:
            yield _json({"id": _id(source, target), "root": source, "synonyms": [target]})


def _meilisearch(db: Connection, dropped: Counter[str]) -> Iterator[str]:
    short = f"(FROM synonyms WHERE source_words <= {MEILISEARCH_TERM_WORDS})"
    best = f"""SELECT source, target, row_number() OVER so_far AS place FROM {short}
        WINDOW so_far AS (PARTITION BY term ORDER BY {_BEST_FIRST} ROWS UNBOUNDED PRECEDING)
        QUALIFY place <= {MEILISEARCH_SYNONYMS}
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


def _rules(db: Connection, query: str) -> Iterable[tuple[str, str, bool]]:
    return stream(db, f"SELECT source, target, mutual FROM ({query}) ORDER BY source, target")


def _id(source: str, target: str) -> str:
    """The same for two phrases in any table, whichever way their rule runs."""
    pair = "\n".join(sorted((source, target)))
    return ID_PREFIX + hashlib.sha256(pair.encode()).hexdigest()[:16]


def _size(db: Connection, table: str) -> int:
    return int(db.sql(f"SELECT count(*) FROM {table}").fetchall()[0][0])


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
