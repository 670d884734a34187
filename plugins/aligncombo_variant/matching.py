"""Finds where a sentence fits the rules' patterns, and which variants the other sentence has."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from aligncombo.sdk import Link, Phrases, Sentence
from aligncombo_variant.rules import Pattern, Rule

Place = tuple[int, int, dict[int, int]]
"""Where a pattern fits: its start, its end, and the position of each numbered word."""
Places = Mapping[int, list[Place]]
Related = Mapping[str, Mapping[int, Sequence[int]]]
"""For each relation, the positions in the other sentence that each word is so related to."""


class Matcher:
    """All the patterns as phrases of tags and words, so that a sentence is walked once."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        numbers: dict[Pattern, int] = {}
        self._rules = []
        for rule in rules:
            term, variant = (numbers.setdefault(p, len(numbers)) for p in (rule.term, rule.variant))
            self._rules.append((term, variant, rule.relations))
        # A phrase's value is its pattern's number, and the slot of each of its words.
        self._phrases: Phrases[tuple[int, tuple[int | None, ...]]] = Phrases()
        for pattern, number in numbers.items():
            for sequence in pattern:
                slots = tuple(item.slot for item in sequence)
                for phrase in product(*(item.accepts for item in sequence)):
                    self._phrases.add(phrase, (number, slots))

    def places(self, sentence: Sentence) -> Places:
        found: defaultdict[int, list[Place]] = defaultdict(list)
        fits = self._phrases.find(sentence.tags, sentence.words, sentence.lemmas)
        for (start, end), (number, slots) in dict.fromkeys(fits):
            positions = {slot: at for at, slot in enumerate(slots, start) if slot is not None}
            found[number].append((start, end, positions))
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
