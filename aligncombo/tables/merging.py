"""Merges the entries that have the same two phrases."""

from collections.abc import Iterable

from aligncombo.core.entries import ACCEPTED, OWN_RULES
from aligncombo.formats.database import Connection, load
from aligncombo.formats.tables.marked import KEY_SQL
from aligncombo.tables.counting import EXAMPLES, recompute

_LARGEST = ("forward", "backward", "source_count", "target_count", "score")
_REPEATED = "SELECT hash(source, target) FROM entries GROUP BY ALL HAVING count(*) > 1"


def has_repeats(db: Connection) -> bool:
    return bool(db.sql(f"{_REPEATED} LIMIT 1").fetchall())


def delete_rejected(db: Connection, keys: Iterable[str]) -> int:
    """Gives the number of entries that had one of these review keys."""
    load(db, "rejected", {"key": "VARCHAR"}, ((key,) for key in keys))
    ((size,),) = db.execute(f"DELETE FROM entries WHERE {KEY_SQL} IN (FROM rejected)").fetchall()
    db.execute("DROP TABLE rejected")
    return int(size)


def merge_repeats(db: Connection) -> bool:
    """Says whether counts were added up, which outdates the scores.

    If every entry has a count, the probabilities are worked out again; otherwise the highest stay.
    A score that somebody gave by hand is not overruled by the kind of a weaker entry.
    """
    db.execute(
        f"""CREATE TABLE repeated AS SELECT rowid AS place, * FROM entries
        WHERE hash(source, target) IN ({_REPEATED})"""
    )
    lexical = (
        f"coalesce(list_sum(list({c} * count ORDER BY place)) / sum(count), max({c})) AS {c}"
        for c in ("lex_forward", "lex_backward")
    )
    db.execute(
        f"""DELETE FROM entries WHERE rowid IN (SELECT place FROM repeated);
        INSERT INTO entries BY NAME
        SELECT source, target, sum(count) AS count, sum(groups) AS groups,
            {", ".join(f"max({column}) AS {column}" for column in _LARGEST)}, {", ".join(lexical)},
            arg_min(links, place) AS links,
            if(max(score) FILTER (kind IS NULL) >= max(score), NULL, arg_min(kind, place)) AS kind,
            arg_min(rule, list_position({[*OWN_RULES, ACCEPTED]}, rule)) AS rule,
            arg_max(evidence, (groups, -place)) AS evidence,
            flatten(list(examples ORDER BY place) FILTER (examples IS NOT NULL))[:{EXAMPLES}]
                AS examples
        FROM repeated GROUP BY source, target"""
    )
    if counted := not db.sql("FROM entries WHERE count IS NULL LIMIT 1").fetchall():
        recompute(db)
    return counted
