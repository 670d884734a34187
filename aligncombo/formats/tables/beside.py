"""What a table's file holds beside its entries."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from aligncombo.core.entries import ADDS, REPLACES, Entry


class Rule(NamedTuple):
    """A rule as its author wrote it, or with no terms, a comment or a blank line.

    A search for one of the `sources` becomes a search for the `targets`, so a group has the same
    terms in both. `text` is the line in the `syntax` solr or rules. `settings` are the rule's
    other fields in a search engine's JSON, whose name is `engine`.
    """

    sources: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    text: str = ""
    syntax: str = ""
    engine: str = ""
    settings: Mapping[str, Any] | None = None

    @property
    def is_group(self) -> bool:
        return self.sources == self.targets

    def entries(self) -> Iterator[Entry]:
        for source, target in product(self.sources, self.targets):
            if source != target:
                yield Entry(source, target, rule=ADDS if source in self.targets else REPLACES)


def is_remark(line: str) -> bool:
    """Whether it is a comment or blank."""
    return line.strip()[:1] in ("", "#")


@dataclass
class Beside:
    """Readers fill it in as they go.

    `rules` has a list for each file. `rejected` has the keys of the pairs that a reviewer turned
    down. `left_out` counts by reason the rows that gave no entry, and `unread` names the parts of
    the file that no writer can give back.
    """

    rules: list[list[Rule]] = field(default_factory=list)
    rejected: set[str] = field(default_factory=set)
    left_out: Counter[str] = field(default_factory=Counter)
    unread: list[str] = field(default_factory=list)

    def add(self, other: "Beside") -> None:
        self.rules += other.rules
        self.rejected |= other.rejected
        self.left_out += other.left_out
        self.unread += other.unread

    def keep(self, rule: Rule) -> Iterator[Entry]:
        """Note a rule of the file that is being read, and give its entries."""
        if not self.rules:
            self.rules.append([])
        self.rules[-1].append(rule)
        return rule.entries()
