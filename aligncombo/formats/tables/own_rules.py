"""Picks the users' rules that can be written as they stood, in place of their entries."""

from collections.abc import Callable, Iterator, Sequence

from aligncombo.formats.database import Connection, load, stream
from aligncombo.formats.tables.beside import Rule


def split_off(
    db: Connection,
    query: str,
    files: Sequence[Sequence[Rule]],
    fits: Callable[[Rule], bool] = lambda rule: True,
) -> tuple[list[Rule], str]:
    """The comments and the rules that have all their entries in the query, and SQL for the rest.

    A rule that lost an entry, to a reviewer or a filter, falls apart into its other entries.
    """
    if not files:
        return [], query
    kept = set(stream(db, f"SELECT source, target FROM ({query}) WHERE rule IS NOT NULL"))
    whole = [
        rule
        for rule in _without_repeats(files)
        if fits(rule) and all(entry[:2] in kept for entry in rule.entries())
    ]
    covered = (entry[:2] for rule in whole for entry in rule.entries())
    db.execute("DROP TABLE IF EXISTS covered")  # of an earlier export
    load(db, "covered", {"source": "VARCHAR", "target": "VARCHAR"}, covered)
    return whole, f"FROM ({query}) ANTI JOIN covered USING (source, target)"


def _without_repeats(files: Sequence[Sequence[Rule]]) -> Iterator[Rule]:
    """Leaves out what an earlier file said, so that merging twice adds nothing."""
    earlier: set[object] = set()
    for rules in files:
        is_new = True
        for rule in rules:
            if rule.sources or rule.text.strip():  # a blank line goes with the line above it
                is_new = _gist(rule) not in earlier
            if is_new:
                yield rule
        earlier.update(map(_gist, rules))


def _gist(rule: Rule) -> object:
    if not rule.sources:
        return rule.text
    return frozenset(rule.sources), frozenset(rule.targets), repr(rule.settings or None)
