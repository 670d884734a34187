"""Finds where a sentence fits the rules' patterns, and which variants the other sentence has."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from aligncombo.sdk import Link, Sentence
from aligncombo_variant.rules import Item, Pattern, Rule

Place = tuple[int, int, dict[int, int]]
"""Where a pattern fits: its start, its end, and the position of each numbered word."""
Places = Mapping[int, list[Place]]
Related = Mapping[str, Mapping[int, Sequence[int]]]
"""For each relation, the positions in the other sentence that each word is so related to."""


@dataclass
class _Node:
    ends: list[int] = field(default_factory=list)
    children: "dict[Item, _Node]" = field(default_factory=dict)


class Matcher:
    """All the patterns in one trie, so that a sentence is walked once."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        numbers: dict[Pattern, int] = {}
        self._root, self._rules = _Node(), []
        for rule in rules:
            term, variant = (numbers.setdefault(p, len(numbers)) for p in (rule.term, rule.variant))
            self._rules.append((term, variant, rule.relations))
        for pattern, number in numbers.items():
            for sequence in pattern:
                node = self._root
                for item in sequence:
                    node = node.children.setdefault(item, _Node())
                node.ends.append(number)

    def places(self, sentence: Sentence) -> Places:
        names = [
            set(word) for word in zip(sentence.tags, sentence.words, sentence.lemmas, strict=True)
        ]
        found: defaultdict[int, list[Place]] = defaultdict(list)
        waiting: list[tuple[_Node, Place]] = [(self._root, (k, k, {})) for k in range(len(names))]
        while waiting:
            node, place = waiting.pop()
            start, end, slots = place
            for number in node.ends:
                found[number].append(place)
            for item, child in node.children.items() if end < len(names) else ():
                if not item.accepts.isdisjoint(names[end]):
                    filled = slots if item.slot is None else {**slots, item.slot: end}
                    waiting.append((child, (start, end + 1, filled)))
        return found

    def variants(
        self, terms: Places, others: Places, related: Related
    ) -> Iterator[tuple[tuple[int, int], tuple[int, int], list[Link]]]:
        """Each term with a variant in the other sentence, and their numbered words' links."""
        for term, variant, relations in self._rules:
            if term not in terms or variant not in others:
                continue
            anchor = min(relations)
            by_anchor = defaultdict(list)
            for place in others[variant]:
                by_anchor[place[2][anchor]].append(place)
            for start, end, slots in terms[term]:
                for j in related[relations[anchor]].get(slots[anchor], ()):
                    for low, high, theirs in by_anchor[j]:
                        if all(
                            theirs[k] in related[r].get(slots[k], ()) for k, r in relations.items()
                        ):
                            yield (
                                (start, end),
                                (low, high),
                                [(slots[k], theirs[k]) for k in relations],
                            )
