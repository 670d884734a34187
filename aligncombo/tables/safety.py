"""What a search engine must not get, whatever its score.

A score is a likelihood. These faults are certain from the words, and one of them spoils every query
that it touches.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from aligncombo.core.entries import such_as
from aligncombo.formats.database import Connection, load, stream
from aligncombo.language.abbreviations import either_way
from aligncombo.language.languages import language
from aligncombo.language.stems import stemmer
from aligncombo.lexicon.lexicons import lexicon
from aligncombo.lexicon.ngrams import rarities
from aligncombo.lexicon.relations import without_shared_words
from aligncombo.tables.filters import FOR_SEARCH
from aligncombo.tables.rewordings import DEFINED

COMMON_WORD = "that would rewrite a common word"
EVERYWHERE = "that would find a common word"
OPPOSITES = "that are opposites"
FRAGMENT = "with only a part of a term"
SEVERAL = "from an abbreviation that stands for several things"
REPEAT = "that repeat another"
CHANCE = "seen too seldom to rule out chance"
PIECE = "with a piece of a sentence for a term"
FAULTS = COMMON_WORD, EVERYWHERE, OPPOSITES, FRAGMENT, PIECE, SEVERAL, REPEAT, CHANCE
_EVERYDAY, _ALIKE, _LISTED, _PLAIN_LETTERS = 0.8, 0.5, 0.3, 0.75
_CHANCE_RATE = 10
_SEEN_ONCE = 0.9
"""The least score of such a pair. It touches few queries, so it is worth less of a risk."""
_BETWEEN_WORDS = re.compile("[- ]+")


class Rule(NamedTuple):
    """One direction of an entry. `is_vouched_for` by a person, who has the last word."""

    source: str
    target: str
    kind: str | None
    score: float | None
    groups: int | None
    facts: dict[str, float]
    is_vouched_for: bool = False


def made_safe(db: Connection, judged: str, lang: str) -> str:
    """SQL for the rows of the query `judged`, with a `reason` to go for the unsafe ones too.

    The query also has `is_vouched_for`. Kinds that a user asked for by name are left alone.
    """
    kept = f"""SELECT source, target, kind, score, groups, evidence, is_vouched_for
        FROM ({judged})
        WHERE reason IS NULL AND (kind IN {tuple(FOR_SEARCH)} OR is_vouched_for) ORDER BY ALL"""
    rules = [
        Rule._make((*fields, json.loads(facts or "{}"), is_vouched_for))
        for *fields, facts, is_vouched_for in stream(db, kept)
    ]
    db.execute("DROP TABLE IF EXISTS unsafe")  # of an earlier export
    columns = dict.fromkeys(("source", "target", "fault"), "VARCHAR")
    load(db, "unsafe", columns, Safety(lang).faults(rules))
    return f"""SELECT * EXCLUDE (fault) REPLACE (coalesce(reason, fault) AS reason)
        FROM ({judged}) LEFT JOIN unsafe USING (source, target)"""


def with_examples(db: Connection, reason: str) -> str:
    """A fault is named with its most frequent entries, from the view `judged`."""
    if reason not in FAULTS:
        return reason
    query = "SELECT source, target FROM judged WHERE reason = ? ORDER BY count DESC, 1, 2 LIMIT 6"
    return reason + such_as(db.execute(query, [reason]).fetchall())


class Safety:
    def __init__(self, lang: str) -> None:
        self._language, self._stem = language(lang), stemmer(lang)
        self._prefixes = self._language.negating_prefixes.split()
        self._joining = set(re.split("[ /]+", self._language.closers))

    def faults(self, rules: Sequence[Rule]) -> Iterator[tuple[str, str, str]]:
        long_forms = defaultdict(list)
        for rule in rules:
            if rule.kind == "abbreviation" and not self._is_chance(rule):
                short, long = sorted(rule[:2], key=len)
                long_forms[self._singular(short)].append(long)
        grown = (rule for rule in rules if rule.facts.get("grown") and not self._has_piece(rule))
        parts = {frozenset(without_shared_words(*rule[:2])) - {*rule[:2]} for rule in grown}
        sound = []
        for rule in rules:
            is_part = frozenset(rule[:2]) in parts and not rule.facts.get("trade")
            fault = FRAGMENT if is_part else self._fault(rule, long_forms)
            if fault and not rule.is_vouched_for:
                yield rule.source, rule.target, fault
            else:
                sound.append(rule)
        yield from ((rule.source, rule.target, REPEAT) for rule in self._repeats(sound))

    def _fault(self, rule: Rule, long_forms: dict[str, list[str]]) -> str | None:
        short, long = sorted(rule[:2], key=len)
        if self._are_opposed(short, long):
            return OPPOSITES
        if self._is_common(rule):
            return COMMON_WORD
        if self._is_small(rule.target) and not rule.facts.get("unit"):
            return EVERYWHERE
        if self._is_chance(rule):
            return CHANCE
        if self._has_piece(rule):
            return PIECE
        others = long_forms.get(self._singular(short), ())
        if self._is_fragment(short, long, others):
            return FRAGMENT
        has_rival = any(self._stems(long).isdisjoint(self._stems(other)) for other in others)
        return SEVERAL if has_rival and rule.kind == "abbreviation" and rule[0] == short else None

    def _stems(self, phrase: str) -> set[str]:
        """Their first letters are enough, so that spellings agree."""
        return {word[:4] for word in _words(phrase) if word not in self._language.function_words}

    def _are_opposed(self, first: str, second: str) -> bool:
        """One word is put for its antonym, or for itself with a prefix such as `un`."""
        a, b = set(_words(first)), set(_words(second))
        if (a < b or b < a) and (a ^ b) <= {"non", "anti", *self._language.negations}:
            return True
        if not len(a - b) == len(b - a) == 1:
            return False
        short, long = sorted(a ^ b, key=len)
        stems, code = (self._stem(short), self._stem(long)), self._language.code
        roots = (long.removeprefix(prefix) for prefix in self._prefixes if long.startswith(prefix))
        is_negated = len(short) > 2 and stems[0] in map(self._stem, roots)
        # Some are opposites in one sense and synonyms in another, and `inflammable` is `flammable`.
        is_opposed = is_negated or lexicon("antonyms", code).scores([stems]).any()
        return bool(is_opposed and not lexicon("synonyms", code).scores([stems]).any())

    def _is_small(self, phrase: str) -> bool:
        """An engine sees neither capitals nor a last full stop, so `IT` is `it` to it."""
        word = phrase.rstrip(".")
        return word in self._language.function_words or len(word) == 1 and word.isascii()

    def _is_common(self, rule: Rule) -> bool:
        if self._is_small(word := rule.source.rstrip(".")):
            return True
        is_short_form = rule.kind == "abbreviation" and len(word) < len(rule.target)
        is_coined = " " in rule.target or rule.facts.get("abbreviation") == DEFINED
        if not (is_short_form and is_coined and "likeness" in rule.facts):
            return False
        # `CAT` has nothing to do with a cat, while `EU` means the same in any text.
        is_everyday = rarities(self._language.code).get(word, 1) < _EVERYDAY
        return is_everyday and rule.facts["likeness"] < _ALIKE

    def _has_piece(self, rule: Rule) -> bool:
        """`proof of age` and `top up` are terms; `a new card` and `close my account` are not."""
        facts, small = rule.facts, self._language.function_words
        if rule.kind in ("abbreviation", "spelling") or "corpus" not in facts or facts.get("trade"):
            return False
        phrases = [phrase.split(" ") for phrase in rule[:2] if " " in phrase]
        both_dangle = sum(words[-1] in small for words in phrases) == 2  # `able to`, `possible to`
        return both_dangle or any(
            words[0] in small or not self._joining.issuperset(small.intersection(words))
            for words in phrases
        )

    def _is_fragment(self, short: str, long: str, others: Iterable[str]) -> bool:
        """`sfr` is not `stone-free` if it is `stone-free rate`."""
        part = f" {self._singular(long)} "
        keys = {own: f" {self._singular(own)} " for own in others}
        wholes = [own for own, key in keys.items() if part in key and part != key]
        return any(self._fit(short, whole) > self._fit(short, long) for whole in wholes)

    def _fit(self, first: str, second: str) -> float:
        found = either_way(first.split(" "), second.split(" "), self._language.code)
        return found.strength if found else 0

    def _is_chance(self, rule: Rule) -> bool:
        """Some letters always fit: `visa` is not `vacation in Spain`."""
        facts, groups = rule.facts, rule.groups or 1
        is_defined = facts.get("abbreviation") == DEFINED or facts.get("unit")
        is_listed = facts.get("listed", 0) >= _LISTED or facts.get("trade")
        if "corpus" not in facts or rule.kind == "spelling" or is_defined:
            return False
        if groups == 1 and (rule.score or 0) < _SEEN_ONCE:
            return True
        if is_listed:
            return False
        # A frequent word meets more words that fit it: `atm` and `account this morning`.
        short, long = sorted(rule[:2], key=len)
        seen = facts.get("first_seen" if short < long else "second_seen", 0)
        is_frequent = " " in long and seen > _CHANCE_RATE * groups
        if groups == 1:
            fit = min(self._fit(short, long), facts.get("abbreviation", 1))
            # A long word holds many short ones, as `investment` holds `isnt`.
            is_sparse = len(_words(long)) == 1 and 2 * len(short) < len(long)
            return is_frequent or is_sparse or fit < _PLAIN_LETTERS
        return groups == 2 and is_frequent and not facts.get("confidence")

    def _repeats(self, rules: Sequence[Rule]) -> Iterator[Rule]:
        """Of rules that differ only in plurals, hyphens or a shared word, the plainest stays."""
        plainest: dict[frozenset[str], set[str]] = {}
        for rule in sorted(rules, key=_plainness):
            terms = frozenset(map(self._singular, rule[:2]))
            is_spelling = len(terms) == 1
            inner = frozenset(map(self._singular, without_shared_words(*rule[:2])))
            kept = plainest.get(inner) or plainest.setdefault(terms, {*rule[:2]})
            if kept != {*rule[:2]} and not (rule.is_vouched_for or is_spelling):
                yield rule

    def _singular(self, phrase: str) -> str:
        """A key that a phrase shares with its plural, and with any hyphens."""
        return " ".join(re.sub("(?<=..)(ies?|y|e?s|e)$", "", word) for word in _words(phrase))


def _words(phrase: str) -> list[str]:
    return _BETWEEN_WORDS.split(phrase)


def _plainness(rule: Rule) -> tuple[object, ...]:
    both = " ".join(sorted(rule[:2]))
    return not rule.is_vouched_for, len(both), -(rule.groups or 0), both
