"""Sums the shards' phrase pairs into entries, in DuckDB.

Sums of fractions are taken over whole numbers, so that their order cannot change a result.
"""

from collections.abc import Sequence
from pathlib import Path

from aligncombo.formats.database import Connection, quoted, schema
from aligncombo.formats.tables.parquet import COLUMNS
from aligncombo.tables.tally import ROW_TYPES
from aligncombo.tables.terms import grow_terms

EXAMPLES = 2
_SQL_TYPES = {str: "VARCHAR", int: "BIGINT", bool: "BOOLEAN", float: "DECIMAL(5, 4)"}

# A sentence that is paired with several others is still one piece of evidence.
_DIRECTED = f"""
CREATE TABLE firsts AS
SELECT source, target, min(place) AS place FROM phrases GROUP BY source, target, group_key;

CREATE TABLE summed AS
SELECT source, target, count(*) AS count, min(place) AS place, avg(is_name::INT) AS names,
    avg(capitals) AS capitals, avg(confidence) AS confidence, avg(framed) AS framed,
    avg(is_unit::INT) AS unit,
    max(abbreviation)::DOUBLE AS abbreviation, count(DISTINCT neighbours) AS neighbours,
    least(count(DISTINCT group_key), count(DISTINCT source_key), count(DISTINCT target_key))
        AS groups
FROM phrases GROUP BY ALL;

CREATE TABLE chosen AS
SELECT row_number() OVER (ORDER BY source, target) AS id, * EXCLUDE (place)
FROM (
    SELECT summed.*, links, turned_links FROM summed JOIN phrases USING (source, target, place)
    QUALIFY row_number() OVER (PARTITION BY source, target ORDER BY links) = 1
);

CREATE TABLE examples AS
SELECT id, nth, if(place % 2, pairs.target, pairs.source) AS first,
    if(place % 2, pairs.source, pairs.target) AS second
FROM (
    SELECT id, place, row_number() OVER (PARTITION BY id ORDER BY place) AS nth
    FROM firsts JOIN chosen USING (source, target) QUALIFY nth <= {EXAMPLES}
) JOIN pairs ON number = place // 2;

CREATE TABLE directed AS
SELECT id, source, target, links, count, groups FROM chosen
UNION ALL SELECT -id, target, source, turned_links, count, groups FROM chosen
"""

# Koehn, Och & Marcu 2003: for each target word, the mean of w(target word | linked source word).
# Within one language, a link counts both ways. Translations are `turned` for the way back.
_LEXICAL = """
CREATE TABLE chances AS
SELECT word, other, turned, sum(n) / sum(sum(n)) OVER (PARTITION BY word, turned) AS p
FROM (SELECT *, false AS turned FROM words UNION ALL SELECT other, word, n, {one_way} FROM words)
GROUP BY word, other, turned;

CREATE TABLE lexical AS
WITH targets AS (
    SELECT id, unnest(split(target, ' ')) AS other,
        generate_subscripts(split(target, ' '), 1) - 1 AS j
    FROM directed
), linked AS (
    SELECT id, split(source, ' ')[split(link, '-')[1]::INT + 1] AS word,
        split(link, '-')[2]::INT AS j
    FROM (SELECT id, source, unnest(split(links, ' ')) AS link FROM directed WHERE links <> '')
), means AS (
    SELECT id, j, avg((coalesce(p, 1e-7) * 1e12)::BIGINT) / 1e12 AS p
    FROM (
        SELECT id, j, other, coalesce(word, '') AS word, id < 0 AND {one_way} AS turned
        FROM targets LEFT JOIN linked USING (id, j)
    )
    LEFT JOIN chances USING (word, other, turned) GROUP BY ALL
)
SELECT id, exp(sum((ln(greatest(p, 1e-12)) * 1e9)::BIGINT) / 1e9) AS weight FROM means GROUP BY ALL
"""

_ENTRIES = """
INSERT INTO entries
    (source, target, count, groups, links, lex_forward, lex_backward, examples)
SELECT source, target, count, groups, links, there.weight, back.weight,
    list_filter([
        if(d.id > 0, [one.first, one.second], [one.second, one.first]),
        if(d.id > 0, [two.first, two.second], [two.second, two.first])
    ], lambda example: example[1] IS NOT NULL)
FROM directed d JOIN lexical there ON there.id = d.id JOIN lexical back ON back.id = -d.id
JOIN (FROM examples WHERE nth = 1) one ON one.id = abs(d.id)
LEFT JOIN (FROM examples WHERE nth = 2) two ON two.id = abs(d.id)
WHERE d.id > 0 OR NOT {one_way}
"""


def count_shards(db: Connection, folders: Sequence[Path], one_way: bool = False) -> None:
    """Make the table `entries`, with a row for each direction or, for translations, `one_way`."""
    for name, row_type in ROW_TYPES.items():
        kinds = {
            column: _SQL_TYPES.get(kind, "VARCHAR[][]")
            for column, kind in row_type.__annotations__.items()
        }
        db.execute(f"CREATE TABLE {name} ({schema(kinds)})")
        for folder in folders:
            path = quoted(folder / f"{name}.jsonl")
            db.execute(
                f"""INSERT INTO {name} FROM read_json(
                    {path}, format = 'nd', columns = {kinds}, hive_partitioning = false)"""
            )
    db.execute(f"CREATE TABLE entries ({schema(COLUMNS)})")
    if not one_way:
        grow_terms(db)
    for statements in (_DIRECTED, _LEXICAL, _ENTRIES):
        db.execute(statements.format(one_way=one_way))
    recompute(db)


def recompute(db: Connection) -> None:
    """Work out both conditional probabilities from the counts."""
    for side, probability in (("source", "forward"), ("target", "backward")):
        db.execute(
            f"""UPDATE entries SET {side}_count = n, {probability} = count / n
            FROM (SELECT {side} AS phrase, greatest(1, sum(count)) AS n FROM entries GROUP BY ALL)
            WHERE {side} = phrase"""
        )
