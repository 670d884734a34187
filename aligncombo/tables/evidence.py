"""What the corpus says of each phrase pair. None of it needs a list, so it serves any language.

docs/tables.md explains each fact.
"""

from collections.abc import Iterator

from aligncombo.formats.database import Connection, load, stream
from aligncombo.language.languages import function_words, language
from aligncombo.language.stems import stemmer
from aligncombo.lexicon.contexts import build_contexts
from aligncombo.lexicon.vectors import NO_VECTORS, WordVectors

_PAIRS_A_STEP = 4000
_CONTEXT_PAIRS = range(200, 4000)
"""Fewer teach no context vectors, and more only take longer."""
_USUAL_CAPITALS = 0.2
"""Where a greater share of words has a capital, as in German or in titles, it marks no name."""

# Function words are in every sentence, would swamp the join, and are told by their kind.
_WANTED = """
CREATE TABLE compared AS
SELECT id, hash(source) AS source, hash(target) AS target FROM chosen
WHERE abbreviation > 0 OR capitals > 0
    OR NOT (list_has_all($1, split(source, ' ')) OR list_has_all($1, split(target, ' ')))
"""
_TABLES = """
CREATE TABLE wanted AS SELECT source AS phrase FROM compared UNION SELECT target FROM compared;
CREATE TABLE either_way AS
SELECT id, source AS one, target AS other FROM compared
UNION ALL SELECT id, target, source FROM compared;
CREATE TABLE seen (phrase UBIGINT, group_key BIGINT, stays BOOLEAN);
CREATE TABLE met (id BIGINT, group_key BIGINT, is_exchange BOOLEAN)
"""
# `sides` is 1 for the source, 2 for the target and 3 for both. Phrases of up to 4 words count.
_STEP = """
CREATE OR REPLACE TEMP TABLE present AS
SELECT number, group_key, phrase, bit_or(side) AS sides
FROM (
    SELECT number, group_key, side, unnest([
        hash(a), hash(a || ' ' || b), hash(a || ' ' || b || ' ' || c),
        hash(a || ' ' || b || ' ' || c || ' ' || d)
    ]) AS phrase
    FROM (
        SELECT number, group_key, side,
            unnest(words) AS a, unnest(words[2:]) AS b,
            unnest(words[3:]) AS c, unnest(words[4:]) AS d
        FROM (
            SELECT number, group_key, unnest([1, 2]) AS side,
                unnest([split(source_words, ' '), split(target_words, ' ')]) AS words
            FROM pairs WHERE number >= {first} AND number < {last}
        )
    )
) SEMI JOIN wanted USING (phrase) GROUP BY ALL;

INSERT INTO seen SELECT phrase, group_key, bool_or(sides = 3) FROM present GROUP BY ALL;

INSERT INTO met
WITH both_phrases AS MATERIALIZED (
    SELECT a.group_key, a.phrase AS one, b.phrase AS other, a.sides & b.sides = 0 AS is_exchange
    FROM present a JOIN present b USING (number)
    WHERE a.sides < 3 AND (b.sides = 3 OR a.phrase < b.phrase)
        AND hash(a.phrase, b.phrase) IN (SELECT hash(one, other) FROM either_way)
)
SELECT DISTINCT id, group_key, is_exchange FROM both_phrases JOIN either_way USING (one, other)
"""
_SUMS = """
CREATE TABLE evidence AS
WITH phrase_groups AS (
    SELECT phrase, count(*) AS seen, count_if(stays) AS stays
    FROM (SELECT phrase, group_key, bool_or(stays) AS stays FROM seen GROUP BY ALL) GROUP BY ALL
), reworded AS (
    SELECT phrase, sum(groups)::BIGINT AS n
    FROM (SELECT unnest([source, target]) AS phrase, groups FROM chosen) GROUP BY ALL
), pair_groups AS (
    SELECT id, count_if(is_exchange) AS exchanged, count_if(NOT is_exchange) AS together
    FROM (SELECT DISTINCT * FROM met) GROUP BY ALL
), kin AS (
    SELECT id, (sum(groups) OVER family - groups)::BIGINT AS kin,
        (sum((groups * confidence)::DECIMAL(18, 4)) OVER family)::DOUBLE AS kin_aligned
    FROM chosen JOIN stems a ON a.phrase = source JOIN stems b ON b.phrase = target
    WINDOW family AS (PARTITION BY least(a.stems, b.stems), greatest(a.stems, b.stems))
)
SELECT source, target, groups, confidence, abbreviation, framed, capitals, unit, kin, kin_aligned,
    least(1, neighbours / groups) AS variety, coalesce(share, 0) AS fragment,
    ((source, target) IN (SELECT (source, target) FROM grown))::INT AS grown,
    if($1, names, 0) AS names, $2::INT AS loose,
    coalesce(exchanged, 0) AS exchanged, coalesce(together, 0) AS together,
    coalesce(s.seen, groups) AS first_seen, coalesce(t.seen, groups) AS second_seen,
    coalesce(s.stays, 0) AS first_stays, coalesce(t.stays, 0) AS second_stays,
    a.n AS first_reworded, b.n AS second_reworded,
    (SELECT count(DISTINCT group_key) FROM pairs) AS corpus
FROM chosen LEFT JOIN fragments USING (source, target) LEFT JOIN pair_groups USING (id)
JOIN kin USING (id)
JOIN reworded a ON a.phrase = source JOIN reworded b ON b.phrase = target
LEFT JOIN phrase_groups s ON s.phrase = hash(source)
LEFT JOIN phrase_groups t ON t.phrase = hash(target)
"""


def gather_evidence(db: Connection, lang: str, loose: bool) -> None:
    """Make the table `evidence`, with a row for each of the `chosen` pairs."""
    db.execute(_WANTED, [["", *sorted(function_words(lang))]])
    db.execute(_TABLES)
    ((size,),) = db.sql("SELECT coalesce(max(number) + 1, 0) FROM pairs").fetchall()
    for first in range(0, size, _PAIRS_A_STEP):
        db.execute(_STEP.format(first=first, last=first + _PAIRS_A_STEP))
    load(db, "stems", {"phrase": "VARCHAR", "stems": "VARCHAR"}, _stems(db, lang))
    db.execute(_SUMS, [_capitals_mark_names(db, lang), loose])


def _stems(db: Connection, lang: str) -> Iterator[tuple[str, str]]:
    """Those of each phrase's content words, so that `the fees` speaks for `fee`."""
    stem, small = stemmer(lang), function_words(lang)
    for (phrase,) in stream(db, "SELECT source FROM chosen UNION SELECT target FROM chosen"):
        words = (word for word in phrase.replace("-", " ").split(" ") if word not in small)
        yield phrase, " ".join(map(stem, words)) or phrase


def _capitals_mark_names(db: Connection, lang: str) -> bool:
    ((capitalised, words),) = db.sql(
        r"""SELECT sum(len(regexp_extract_all(text, '[\pL,] \p{Lu}'))),
            sum(len(regexp_extract_all(text, '[\pL,] \pL')))
        FROM (SELECT source || ' . ' || target AS text FROM pairs ORDER BY number LIMIT 5000)"""
    ).fetchall()
    # A few sentences may be full of names, so in a known language they prove nothing.
    too_few = not words or (words < 1000 and language(lang).function_words)
    return bool(too_few or capitalised < _USUAL_CAPITALS * words)


def own_contexts(db: Connection, lang: str) -> WordVectors:
    """Context vectors from the user's own text."""

    def sentences() -> Iterator[list[str]]:
        query = "SELECT source_words, target_words FROM pairs ORDER BY number LIMIT ?"
        for both in stream(db, query, [_CONTEXT_PAIRS.stop]):
            yield from (sentence.split(" ") for sentence in both)

    ((size,),) = db.sql("SELECT count(*) FROM pairs").fetchall()
    if size < _CONTEXT_PAIRS.start:
        return NO_VECTORS
    return build_contexts(sentences, lang)
