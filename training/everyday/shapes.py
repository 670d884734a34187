"""Patterns from pairs of sentences: the phrases that both have become slots."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from aligncombo.core.sentences import Pair
from aligncombo.generation.grammar import Unit, written
from aligncombo.generation.reading import grammar_of, units_of
from aligncombo.generation.shapes import sentences_of
from aligncombo.generation.source import Source
from aligncombo.language.annotator import Annotator
from aligncombo.language.languages import language
from aligncombo.meaning.finding import plainly_differ
from training.everyday import tables, text

Units = Sequence[Unit]
_AT_THE_END, _ANYWHERE = ("CLAUSE", "VP", "NP"), ("BASE",)
_MOST_WORDS = 6


def proposals(lang: str, work: Path) -> dict[tuple[str, str], int]:
    """Two sides in their alphabetical order, with the number of different fillers seen."""
    classes = {name: grammar_of(lang).compile(name) for name in (*_AT_THE_END, *_ANYWHERE)}

    def phrases(units: Units) -> Iterator[tuple[tuple[str, ...], str, int]]:
        """Longest first: the words, the class, and the start."""
        for size in range(len(units) - 1, 0, -1):
            for start in range(len(units) - size + 1):
                own = units[start : start + size]
                names = _AT_THE_END if start + size == len(units) else _ANYWHERE
                line = written(own)
                if name := next((name for name in names if classes[name].fullmatch(line)), None):
                    yield tuple(unit.word for unit in own), name, start

    fillers = defaultdict(set)
    for one, another in tables.pairs(lang, work):
        both = Annotator(lang, ["tags"]).sentences([one, another])
        pair = Pair(both[0], both[1])
        sides = [list(sentences_of(units_of(Source(s, language(lang))))) for s in both]
        if (
            list(map(len, sides)) != [1, 1]
            or len({*map(frozenset, map(text.persons, (pair.source.words, pair.target.words)))}) > 1
        ):
            continue
        ((a, first_mark),), ((b, second_mark),) = sides
        theirs = {words: (name, start) for words, name, start in phrases(b)}
        items = [[unit.word for unit in units] for units in (a, b)]
        taken: list[tuple[str, ...]] = []
        for words, name, start in phrases(a):
            other_name, other = theirs.get(words, ("", 0))
            places = list(zip(items, (start, other), strict=True))
            is_free = all(tuple(own[at : at + len(words)]) == words for own, at in places)
            if (
                (other_name == name or {name, other_name} == {"NP", "BASE"})
                and is_free
                and len(taken) < 2
            ):
                taken.append(words)
                slot = f"{name if name == other_name else 'BASE'}{len(taken)}"
                for own, at in places:
                    own[at : at + len(words)] = [slot, *["\0"] * (len(words) - 1)]
        left, right = ([item for item in own if item != "\0"] for own in items)
        is_small = all(
            0 < len(own) - len(taken) <= _MOST_WORDS and all(own) for own in (left, right)
        )
        if taken and is_small and left != right and not plainly_differ(pair, lang):
            marked = (
                " ".join([*own, "?" if mark == "?" else "."])
                for own, mark in ((left, first_mark), (right, second_mark))
            )
            first, second = sorted(marked)
            fillers[first, second].add(tuple(taken))
    return {both: len(own) for both, own in sorted(fillers.items())}
