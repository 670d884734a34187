"""Paraphrasing rules, and the places in a sentence where they apply."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError
from aligncombo.core.slots import SLOT, TAGGED, UNIVERSAL
from aligncombo.core.spans import Span
from aligncombo.formats.opening import open_input
from aligncombo.formats.tables.reading import read_table
from aligncombo.generation.reading import FOLDER
from aligncombo.generation.source import Source
from aligncombo.language.invisible import visible
from aligncombo.language.languages import Language, language
from aligncombo.language.tokens import rejoined, tokenize
from aligncombo.lexicon.phrases import Phrases
from aligncombo.storage.files import PathLike

UNSCORED = 0.9
"""The score of a rule that has none: somebody chose it."""
_PLAIN = re.compile("[a-z]+(?: [a-z]+)*")
"""Needs no tokeniser, which saves most of the time that a large table takes to load."""


class Item(NamedTuple):
    """A word, perhaps with the tag that it must have; or a slot, with its name and its tag."""

    text: str
    tag: str = ""
    is_slot: bool = False


class Rule(NamedTuple):
    score: float
    target: str
    is_for_names: bool


class Match(NamedTuple):
    span: Span
    rule: Rule
    fillers: dict[str, Span]


class Rules:
    def __init__(self, entries: Iterable[Entry], lang: str, origin: str = "") -> None:
        self._language, self._origin = language(lang), origin
        self._plain = Phrases[Rule]()
        # Rules with tags or slots, by their longest word, so that few are tried.
        self._patterns: defaultdict[str, list[tuple[list[Item], Rule]]] = defaultdict(list)
        for entry in entries:
            known = (s for s in (entry.score, entry.forward) if s is not None)
            self._add(entry.source, entry.target, next(known, UNSCORED), entry.kind == "name")
            if entry.backward and entry.score is None:
                self._add(entry.target, entry.source, entry.backward, entry.kind == "name")

    @classmethod
    def load(cls, table: PathLike, lang: str, encoding: str | None = None) -> "Rules":
        return cls(read_table(open_input(table, encoding)), lang, str(table))

    def _add(self, source: str, target: str, score: float, is_for_names: bool) -> None:
        source, target = (rejoined(visible(side), self._language) for side in (source, target))
        slots = [
            sorted(m[0] for m in SLOT.finditer(side))
            for side in (source, target)
            if not side.islower()
        ]
        if any(slots) and (
            len(slots) < 2 or slots[0] != slots[1] or len({*slots[0]}) < len(slots[0])
        ):
            raise AligncomboError(
                f"{self._origin}: the rule {source!r} = {target!r} needs each slot once on each "
                "side, as in 'a lot of NN1 = plenty of NN1'"
            )
        if _PLAIN.fullmatch(source):
            self._plain.add(source.split(), Rule(score, target, is_for_names))
            return
        items = list(self._items(source))
        words = [item.text for item in items if not item.is_slot]
        spelt = TAGGED.sub(r"\1", SLOT.sub("", source))
        rule = Rule(score, target, is_for_names or spelt != spelt.lower())
        if any(item.tag for item in items):
            self._patterns[max(words, key=len, default="")].append((items, rule))
        else:
            self._plain.add(words, rule)

    def _items(self, phrase: str) -> Iterator[Item]:
        for part in rule_words(phrase, self._language):
            if slot := SLOT.fullmatch(part):
                yield Item(part, UNIVERSAL[slot[1]], True)
            elif tagged := TAGGED.fullmatch(part):
                yield Item(tokenize([tagged[1]], self._language).words[0], UNIVERSAL[tagged[2]])
            else:  # in its place in a sentence, where `'s` and `Mr.` are single tokens
                yield from map(Item, tokenize(f"x {part} x", self._language).words[1:-1])

    def matches(self, source: Source) -> Iterator[Match]:
        """Wherever a rule's left side is found, and would change no name or placeholder."""
        words = source.sentence.words
        for span, rule in self._plain.find(words):
            if all(source.may_change(k, rule.is_for_names) for k in range(*span)):
                yield Match(span, rule, {})
        for word in sorted({"", *words}):
            for items, rule in self._patterns.get(word, ()):
                found = (_match(items, rule, source, start) for start in range(len(words)))
                yield from filter(None, found)


@cache
def shipped_rules(lang: str) -> Rules:
    paths = sorted(FOLDER.glob(f"phrases.{lang}.*"))
    return Rules((entry for path in paths for entry in read_table(path)), lang)


def rule_words(phrase: str, language: Language) -> list[str]:
    """One side of a rule, with a possessive parted from its slot."""
    return re.sub(rf"(?<=\d)(?={language.possessive})", " ", phrase).split()


def _match(items: list[Item], rule: Rule, source: Source, start: int) -> Match | None:
    """A slot takes a whole run of words with its tag, up to the rule's next word."""
    words, at, fillers = source.sentence.words, start, {}
    for item, following in zip(items, [*items[1:], Item("")], strict=True):
        if at == len(words) or (item.tag and not source.has_tag(at, item.tag, item.is_slot)):
            return None
        first, at = at, at + 1
        if item.is_slot:
            if first == start and start and source.has_tag(start - 1, item.tag, True):
                return None
            while at < len(words) and source.has_tag(at, item.tag, True):
                if words[at] == following.text or following[1:] == item[1:]:
                    break
                at += 1
            fillers[item.text] = Span(first, at)
        elif words[first] != item.text or not source.may_change(first, rule.is_for_names):
            return None
    return Match(Span(start, at), rule, fillers)
