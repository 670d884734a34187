"""Paraphrases through translations (Bannard & Callison-Burch 2005).

p(e2 | e1) is the sum, over the pivots f, of p(f | e1) p(e2 | f).
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from operator import attrgetter

from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError
from aligncombo.core.results import Result
from aligncombo.core.spans import Box, Link
from aligncombo.formats.database import Connection, load, schema
from aligncombo.formats.tables.parquet import COLUMNS
from aligncombo.language.languages import is_punctuation
from aligncombo.language.tokens import normal_form

THRESHOLD = 1e-4
MAX_LENGTH = 4
_LEAST_TRANSLATION = 1e-3
"""In a large bitext, rarer translations are mostly misalignments, and would swamp the join."""
_LARGE = 1_000_000
_IDIOM_SHARE = 0.25
"""Well under a half, since `take`, `taking` and `took` share the occurrences of `part`."""
_FOUND = {
    "source": "VARCHAR",
    "target": "VARCHAR",
    "longer_sources": "VARCHAR[]",
    "longer_targets": "VARCHAR[]",
}


def consistent_phrases(links: Sequence[Link], n: int, m: int, longest: int) -> Iterator[Box]:
    """The span pairs that no link leaves and that begin and end with linked words."""
    low, high, first, last = [m] * n, [-1] * n, [n] * m, [-1] * m
    for i, j in links:
        low[i], high[i] = min(low[i], j), max(high[i], j)
        first[j], last[j] = min(first[j], i), max(last[j], i)
    for start in range(n):
        left, right = low[start], high[start]
        for end in range(start, min(n, start + longest)) if right >= 0 else ():
            if high[end] < 0:
                continue
            if low[end] < left:
                left = low[end]
            if high[end] > right:
                right = high[end]
            if right - left >= longest:
                break
            if min(first[left : right + 1]) >= start and max(last[left : right + 1]) <= end:
                yield start, end + 1, left, right + 1


def longer_phrases(
    words: Sequence[str], free: Container[int], start: int, end: int, longest: int
) -> list[str]:
    """What a span becomes by taking in the free words next to it."""
    if start - 1 not in free and end not in free:  # as for most spans
        return []
    left, right = start, end
    while left - 1 in free and end - left < longest:
        left -= 1
    while right in free and right - start < longest:
        right += 1
    return [
        " ".join(words[first:last])
        for first in range(left, start + 1)
        for last in range(end, right + 1)
        if end - start < last - first <= longest
    ]


def _phrase_pairs(
    results: Iterable[Result], longest: int
) -> Iterator[tuple[str, str, list[str], list[str]]]:
    """Two phrases, and then the longer forms of each."""
    for result in results:
        # Punctuation ends a phrase, so it is set to a mark that no word holds.
        source, target = (
            ["\n" if is_punctuation(token) else normal_form(token) for token in side]
            for side in (result.source, result.target)
        )
        links = result.links
        free_sources = _unlinked(source, {i for i, _ in links})
        free_targets = _unlinked(target, {j for _, j in links})
        for s0, s1, t0, t1 in consistent_phrases(links, len(source), len(target), longest):
            first, second = " ".join(source[s0:s1]), " ".join(target[t0:t1])
            if "\n" not in first and "\n" not in second:
                longer_sources = longer_phrases(source, free_sources, s0, s1, longest)
                longer_targets = longer_phrases(target, free_targets, t0, t1, longest)
                yield first, second, longer_sources, longer_targets


def _unlinked(words: Sequence[str], linked: Container[int]) -> set[int]:
    return {at for at, word in enumerate(words) if at not in linked and word != "\n"}


def _add_idioms(db: Connection) -> None:
    """Add to `found` the longer forms that a pair often has.

    A word aligner links `participer` to `part` alone, nearly always with an unlinked `take` before.
    Taking every longer form, as Moses does, would bury the single words' synonyms.
    """
    db.execute(
        f"""INSERT INTO found (source, target)
        WITH occurrences AS (
            SELECT source, target, unnest(longer_sources) AS whole_source, target AS whole_target
            FROM found
            UNION ALL SELECT source, target, source, unnest(longer_targets) FROM found
        ), longer AS (
            SELECT source, target, whole_source, whole_target, count(*) AS n
            FROM occurrences GROUP BY ALL HAVING n > 1
        ), linked AS (
            SELECT source, target, count(*) AS n FROM found
            SEMI JOIN longer USING (source, target) GROUP BY ALL
        ), usual AS (
            SELECT whole_source, whole_target, unnest(range(longer.n))
            FROM longer JOIN linked USING (source, target)
            WHERE longer.n >= {_IDIOM_SHARE} * linked.n
        )
        SELECT whole_source, whole_target FROM usual"""
    )


def count_translations(
    db: Connection, results: Iterable[Result], longest: int = MAX_LENGTH
) -> None:
    """Make the table `translations` from a word-aligned bitext."""
    load(db, "found", _FOUND, _phrase_pairs(results, longest))
    ((size,),) = db.sql("SELECT count(*) FROM found").fetchall()
    _add_idioms(db)
    # In a large bitext a pair seen once is left out, though it still counts in the totals.
    db.execute(
        f"""CREATE TABLE translations AS
        WITH joint AS (
            SELECT source, target, count(*) AS n FROM found GROUP BY ALL
            HAVING n > {int(size > _LARGE)}
        ), sources AS (
            SELECT source, count(*) AS n FROM found SEMI JOIN joint USING (source) GROUP BY ALL
        ), targets AS (
            SELECT target, count(*) AS n FROM found SEMI JOIN joint USING (target) GROUP BY ALL
        )
        SELECT source, target, joint.n / sources.n AS forward, joint.n / targets.n AS backward,
            sources.n AS source_count, targets.n AS target_count
        FROM joint JOIN sources USING (source) JOIN targets USING (target);
        DROP TABLE found"""
    )


def load_translations(db: Connection, entries: Iterable[Entry]) -> None:
    """Make the table `translations` from a phrase table."""
    names = "source", "target", "forward", "backward", "source_count", "target_count"
    load(db, "translations", {k: COLUMNS[k] for k in names}, map(attrgetter(*names), entries))
    if db.sql("FROM translations WHERE forward + backward IS NULL LIMIT 1").fetchall():
        raise AligncomboError(
            "pivoting needs probabilities both ways; give a Moses table or a bitext"
        )


def pivot(db: Connection, second_side: bool = False, threshold: float = THRESHOLD) -> int:
    """Make the table of entries `paraphrases`, and give its size. `groups` counts the pivots."""
    own, other = ("target", "source") if second_side else ("source", "target")
    out, back = ("backward", "forward") if second_side else ("forward", "backward")
    ((size,),) = db.sql("SELECT count(*) FROM translations").fetchall()
    least = _LEAST_TRANSLATION if size > _LARGE / 10 else 0
    db.execute(f"CREATE OR REPLACE TABLE paraphrases ({schema(COLUMNS)})")
    # Whole numbers add up the same in any order, and so on any number of threads.
    ((written,),) = db.execute(
        f"""INSERT INTO paraphrases
            (source, target, forward, backward, groups, source_count, target_count)
        WITH steps AS (
            SELECT {own} AS phrase, {other} AS via, {out} AS out, {back} AS back, {own}_count AS n
            FROM translations WHERE least(forward, backward) >= {least}
        )
        SELECT a.phrase, b.phrase,
            least(1, sum((a.out * b.back * 1e12)::BIGINT) / 1e12) AS there,
            least(1, sum((b.out * a.back * 1e12)::BIGINT) / 1e12),
            count(*), max(a.n), max(b.n)
        FROM steps a JOIN steps b ON a.via = b.via AND a.phrase <> b.phrase
        GROUP BY 1, 2 HAVING there >= ?""",
        [threshold],
    ).fetchall()
    return int(written)
