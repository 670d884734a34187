"""Finds listed phrases in a sentence."""

from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Generic, TypeVar

from aligncombo.core.spans import Span

Value = TypeVar("Value")


class Phrases(Generic[Value]):
    """Phrases, each with one value or more. A phrase is a sequence of words, stems or tags.

    A sentence is given as one layer or several, such as its words and its tags. An item of a
    phrase fits a token if any layer has it there.
    """

    def __init__(self, entries: Iterable[tuple[Sequence[str], Value]] = ()) -> None:
        self._values: dict[tuple[str, ...], list[Value]] = {}
        self._openings: set[tuple[str, ...]] = set()
        self._firsts: set[str] = set()
        for phrase, value in entries:
            self.add(phrase, value)

    def add(self, phrase: Sequence[str], value: Value) -> None:
        items = tuple(phrase)
        self._values.setdefault(items, []).append(value)
        self._firsts.update(items[:1])
        self._openings.update(items[:size] for size in range(1, len(items)))

    def find(self, *layers: Sequence[str]) -> Iterator[tuple[Span, Value]]:
        """Each place of each phrase, with each of its values: by start, and then by end."""
        for start in range(len(layers[0])):
            for end, values in self._from(start, layers):
                for value in values:
                    yield Span(start, end), value

    def longest(self, start: int, *layers: Sequence[str]) -> tuple[int, list[Value]]:
        """The end and the values of the longest phrase from `start`; or `start` and no value.

        Of two that are as long, the one from the earlier layer wins.
        """
        for layer in layers:
            if start < len(layer) and layer[start] in self._firsts:
                return max(self._from(start, layers), key=itemgetter(0), default=(start, []))
        return start, []

    def _from(
        self, start: int, layers: Sequence[Sequence[str]]
    ) -> Iterator[tuple[int, list[Value]]]:
        openings: list[tuple[str, ...]] = [()]
        for at in range(start, len(layers[0])):
            items = dict.fromkeys([layer[at] for layer in layers])
            read = [(*opening, item) for opening in openings for item in items]
            for phrase in read:
                if phrase in self._values:
                    yield at + 1, self._values[phrase]
            openings = [phrase for phrase in read if phrase in self._openings]
            if not openings:
                return
