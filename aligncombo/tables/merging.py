"""Loads tables of any format, and merges the entries that they share."""

from collections.abc import Iterable

from aligncombo.core.entries import Entry
from aligncombo.formats.database import Connection, load
from aligncombo.formats.tables.parquet import COLUMNS
from aligncombo.tables.counting import EXAMPLES, recompute

_LARGEST = ("forward", "backward", "source_count", "target_count", "score")


def load_entries(db: Connection, entries: Iterable[Entry], several: bool) -> bool:
    """Make the table `entries`. Says whether counts were added up, which outdates the scores.

    If every entry has a count, the probabilities are worked out again; otherwise the highest stay.
    """
    load(db, "entries", COLUMNS, entries)
    db.execute(
        """CREATE TABLE repeated AS SELECT rowid AS place, * FROM entries
        WHERE hash(source, target) IN (
            SELECT hash(source, target) FROM entries GROUP BY ALL HAVING count(*) > 1)"""
    )
    if not several and not db.sql("FROM repeated LIMIT 1").fetchall():
        return False
    lexical = (
        f"coalesce(list_sum(list({c} * count ORDER BY place)) / sum(count), max({c})) AS {c}"
        for c in ("lex_forward", "lex_backward")
    )
    db.execute(
        f"""DELETE FROM entries WHERE rowid IN (SELECT place FROM repeated);
        INSERT INTO entries BY NAME
        SELECT source, target, sum(count) AS count, sum(groups) AS groups,
            {", ".join(f"max({column}) AS {column}" for column in _LARGEST)}, {", ".join(lexical)},
            arg_min(links, place) AS links, arg_min(kind, place) AS kind,
            flatten(list(examples ORDER BY place) FILTER (examples IS NOT NULL))[:{EXAMPLES}]
                AS examples
        FROM repeated GROUP BY source, target"""
    )
    if counted := not db.sql("FROM entries WHERE count IS NULL LIMIT 1").fetchall():
        recompute(db)
    return counted
