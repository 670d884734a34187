"""Grows a fragment to its term: `credit` = `bank` to `credit card` = `bank card`.

A fragment has the same neighbour in most of its groups. Of the longer pairs that cover the most
groups, the one that takes in the most differing words wins, and then the shortest.
"""

from aligncombo.formats.database import Connection

_LEAST_SHARE = 0.6

_GROW = f"""
CREATE TABLE repeated AS
SELECT source, target,
    least(count(DISTINCT group_key), count(DISTINCT source_key), count(DISTINCT target_key)) AS n
FROM phrases GROUP BY ALL HAVING n > 1;

CREATE TABLE longer AS
SELECT * EXCLUDE (before, after, head, tail),
    trim(head[1] || ' ' || source || ' ' || tail[1]) AS long_source,
    trim(head[2] || ' ' || target || ' ' || tail[2]) AS long_target,
    if(head[1] = head[2], 0, length(head[1] || head[2]))
        + if(tail[1] = tail[2], 0, length(tail[1] || tail[2])) AS differing
FROM (
    SELECT *, unnest(list_append(after, ['', ''])) AS tail
    FROM (
        SELECT *, unnest(list_append(before, ['', ''])) AS head
        FROM phrases SEMI JOIN repeated USING (source, target)
    )
) WHERE head[1] || head[2] || tail[1] || tail[2] <> '';

CREATE TABLE fragments AS
SELECT source, target, long_source, long_target, least(1, covered / n) AS share
FROM (
    SELECT source, target, long_source, long_target, max(differing) AS differing,
        least(count(DISTINCT group_key), count(DISTINCT source_key), count(DISTINCT target_key))
            AS covered
    FROM longer WHERE long_source <> long_target GROUP BY ALL HAVING covered > 1
) JOIN repeated USING (source, target)
QUALIFY row_number() OVER (
    PARTITION BY source, target
    ORDER BY covered DESC, differing DESC, length(long_source || long_target), long_source,
        long_target
) = 1;

CREATE TABLE grown AS
SELECT least(long_source, long_target) AS source, greatest(long_source, long_target) AS target,
    if(long_source < long_target, source_key, target_key) AS source_key,
    if(long_source < long_target, target_key, source_key) AS target_key,
    xor(place, (long_source > long_target)::BIGINT) AS place, group_key,
    '' AS links, '' AS turned_links, bool_and(is_name) AS is_name, 0 AS capitals,
    min(confidence) AS confidence, 0 AS abbreviation, group_key::VARCHAR AS neighbours,
    min(framed) AS framed, false AS is_unit
FROM longer JOIN fragments USING (source, target, long_source, long_target)
WHERE share >= {_LEAST_SHARE} GROUP BY ALL;

INSERT INTO phrases BY NAME
SELECT * FROM grown ANTI JOIN phrases USING (source, target, place);

DROP TABLE repeated; DROP TABLE longer
"""


def grow_terms(db: Connection) -> None:
    """Add the terms to `phrases`. `fragments` has the share of a pair's groups that one covers."""
    db.execute(_GROW)
