"""Names each edit for the reader. A name says nothing of how likely the meaning is to change."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product

from aligncombo.core.sentences import Pair, Sentence
from aligncombo.language.languages import is_punctuation, language
from aligncombo.lexicon.lexicons import lexicon
from aligncombo.lexicon.vocabulary import vocabulary as word_list
from aligncombo.meaning.moves import Cut
from aligncombo.meaning.network import LANGUAGES
from aligncombo.meaning.phrase_kinds import Kinds
from aligncombo.meaning.values import Match, numbering
from aligncombo.meaning.vocabulary import layers_of, pieces_of, vocabulary

_LISTED = ("bound", "negation", "modality", "quantifier")
"""The kinds that have word lists. Where an edit has words of several, the first names it."""
_OF_FORMS = ("spelling", "abbreviation", "inflection", "derivation")
_SHORT = 2
"""An edit with more content words on a side is not named after one of them."""
_OPPOSED = 0.002
_COMPARING = "<>≤≥⩽⩾"
_OPENINGS = ".!?:“«‘\"'"
_phrase_kinds = cache(Kinds)


class Namer:
    """For the edits of one pair."""

    def __init__(self, pair: Pair, values: Sequence[Match], lang: str) -> None:
        self._sentences, self._values = (pair.source, pair.target), values
        self._language, self._own = language(lang), vocabulary(lang)
        self._listed = [self._listed_in(sentence) for sentence in self._sentences]
        self._numbering = numbering(pair.source), numbering(pair.target)

    def _listed_in(self, sentence: Sentence) -> list[tuple[str, range]]:
        pieces, start, found = pieces_of(sentence), 0, []
        wordings, layers = self._own.wordings(*_LISTED), layers_of(pieces)
        months = {name.title() for name in self._own.words("capital_months")}
        while start < len(pieces):
            end, names = wordings.longest(start, *layers)
            is_month = pieces[start].typed in months and start > 0
            if names and not is_month:
                found.append((names[0], range(pieces[start].token, pieces[end - 1].token + 1)))
            start = max(end, start + 1)
        return found

    def kind(self, cut: Cut, is_change: bool | None) -> str:
        """`is_change` tells `roles` from `moved`, and the like. It is None for unread words."""
        if cut.moved:
            return "roles" if is_change else "moved"
        sides = [set(range(*span or (0, 0))) for span in (cut.source, cut.target)]
        if sides[0] <= self._numbering[0] and sides[1] <= self._numbering[1]:
            return "numbering"
        for match in sorted(self._values, key=lambda own: own.is_equal):
            rest = [sides[0] - {*range(*match.source)}, sides[1] - {*range(*match.target)}]
            if rest != sides and not (match.is_equal and any(rest)):
                first = self._sentences[0].words[match.source.start]
                return "bound" if match.kind == "symbol" and first in _COMPARING else match.kind
        return self._of_lists(sides) or self._of_words(sides, is_change)

    def _words(self, sides: Sequence[set[int]]) -> list[list[str]]:
        both = zip(self._sentences, sides, strict=True)
        words = ([sentence.words[k] for k in sorted(own)] for sentence, own in both)
        return [[word for word in own if not is_punctuation(word)] for own in words]

    def _content(self, words: Sequence[str]) -> list[str]:
        return [word for word in words if word not in self._language.function_words]

    def _of_lists(self, sides: Sequence[set[int]]) -> str | None:
        names, rest = [], []
        for listed, edited in zip(self._listed, sides, strict=True):
            touched = [(name, tokens) for name, tokens in listed if edited.intersection(tokens)]
            names.append(Counter(name for name, _ in touched))
            rest.append(edited.difference(*(tokens for _, tokens in touched)))
        ours, theirs = map(self._content, self._words(rest))
        differing = (names[0] - names[1]) + (names[1] - names[0])
        kinds = {name.split(":")[0] for name in differing or (() if ours or theirs else names[0])}
        # Among added words, it takes less to make a detail than a rewording.
        is_short = max(len(ours), len(theirs)) <= (_SHORT if ours and theirs else 1)
        return next((kind for kind in _LISTED if kind in kinds and is_short), None)

    def _of_words(self, sides: Sequence[set[int]], is_change: bool | None) -> str:
        a, b = self._words(sides)
        if a == b:
            return "spelling" if a and len(sides[0]) == len(sides[1]) else "punctuation"
        ours, theirs = self._content(a), self._content(b)
        if max(len(ours), len(theirs)) <= _SHORT and self._are_opposed(a, b):
            return "converse" if is_change is False else "opposite"
        changes_voice = self._is_passive(0) != self._is_passive(1)
        if changes_voice and not self._own.words("passive").isdisjoint(a + b):
            return "roles" if is_change else "voice"
        if ours == theirs or not (ours and theirs):
            if not self._language.pronouns.isdisjoint(a + b) and a and b:
                return "pronoun"
            return "function word" if ours == theirs else _detail(ours, theirs)
        source, target = (sentence.words for sentence in self._sentences)
        if all(source.count(word) == target.count(word) for word in ours + theirs):
            return "roles" if is_change else "moved"
        related = _phrase_kinds(self._language.code).of(" ".join(ours), " ".join(theirs), False)
        if related == "added word":
            return _detail(ours, theirs)
        if self._are_names(sides) and related not in ("spelling", "abbreviation"):
            return "name"
        if related in _OF_FORMS:
            return related
        is_short = max(len(ours), len(theirs)) <= _SHORT
        return "synonym" if is_change is False and is_short else "rewording"

    def _are_opposed(self, ours: Sequence[str], theirs: Sequence[str]) -> bool:
        small = self._language.opposites.split()
        if any(f"{a}/{b}" in small or f"{b}/{a}" in small for a in ours for b in theirs):
            return True
        both = product(self._content(ours), self._content(theirs))
        return any(_are_antonyms(a, b, self._language.code) for a, b in both)

    def _is_passive(self, side: int) -> bool:
        words = self._sentences[side].words
        return all(not self._own.words(key).isdisjoint(words) for key in ("passive", "agent"))

    def _are_names(self, sides: Sequence[set[int]]) -> bool:
        """Every content word has a capital, and at least one has it for no other reason."""
        is_telling = False
        for sentence, own in zip(self._sentences, sides, strict=True):
            typed = sentence.tokens
            named = [
                k for k in own if typed[k][:1].isalpha() and self._content([sentence.words[k]])
            ]
            if not named or not all(typed[k][0].isupper() for k in named):
                return False
            is_telling |= any(k and typed[k - 1] not in _OPENINGS for k in named)
        return is_telling


@lru_cache(maxsize=1 << 14)
def _are_antonyms(first: str, second: str, lang: str) -> bool:
    stem = vocabulary(lang).stem
    if lexicon("antonyms", lang).scores([(stem(first), stem(second))]).any():
        return True
    # The list has only the plainest, and lacks `lose` and `gain`.
    return lang in LANGUAGES and word_list(lang).opposition(first, second) > _OPPOSED


def _detail(removed: Sequence[str], added: Sequence[str]) -> str:
    return "removed detail" if len(removed) > len(added) else "added detail"
