"""A rule's match as a change to the text, with its case, spacing and liaisons kept right."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from aligncombo.core.slots import SLOT, TAGGED
from aligncombo.generation.rules import Match, rule_words
from aligncombo.generation.source import Source
from aligncombo.language.languages import Language
from aligncombo.language.tokens import attached

_OPENING = re.compile(r"""^(?:["'“‘(\[*_]|«\s?|<\w[^<>]*>)+""")
"""Quotes and markup, which an article looks past."""
_REACH = 200


class Edit(NamedTuple):
    """The characters from `start` to `end` become `text`."""

    start: int
    end: int
    text: str
    confidence: float

    def overlaps(self, other: "Edit") -> bool:
        # Neighbours count: each was fitted to the other's old words.
        return self.start <= other.end + 1 and other.start <= self.end + 1


def apply(text: str, edits: Iterable[Edit]) -> str:
    for edit in sorted(edits, reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


def edit_of(match: Match, source: Source) -> Edit | None:
    """None where it changes nothing, or where the words around it cannot be made to fit."""
    sentence, language, (first, last) = source.sentence, source.language, match.span
    if first in source.hyphenated or last in source.hyphenated:
        return None
    start, end = sentence.offsets[first][0], sentence.offsets[last - 1][1]
    words, lead = _cased(match, source), ""

    if first:
        previous_start, previous_end = sentence.offsets[first - 1]
        if words[0][:1] in "'’" or words[0] in language.suffix_words:
            start = previous_end  # a clitic takes the space before it
        elif previous_end == start and is_clitic(sentence.words[first], language):
            words.insert(0, "")  # a word in a clitic's place needs a space
        at = _word_before(source, first)
        if at >= 0 and _changes_before_vowels(source, at):
            old = sentence.tokens[at]
            previous = liaison(old, words[0], source, sentence.tokens[first])
            if not previous or (previous != old and not source.may_change(at, True)):
                return None
            if at == first - 1:
                start, words = previous_start, [previous, *words]
            elif previous != old:
                openers = sentence.text[sentence.offsets[at + 1][0] : start]
                lead = previous + ("" if previous.endswith("'") else " ") + openers
                start = sentence.offsets[at][0]

    following = sentence.tokens[last] if last < len(sentence) else ""
    spoken = _OPENING.sub("", sentence.text[end : end + _REACH].lstrip())
    for k, next_word in enumerate([*words[1:], spoken]):
        if next_word:
            words[k] = liaison(words[k], next_word, source) or words[k]
    text = lead + _joined(words, language)

    # An elided word takes the space after it, and any other word needs one.
    if following and language.elides and text.endswith(("'", "’")):
        end = sentence.offsets[last][0]
    elif following[:1].isalnum() and sentence.offsets[last][0] == end:
        if is_clitic(sentence.words[last], language):
            return None
        text += " "
    if "’" in sentence.text and "'" not in sentence.text:
        text = text.replace("'", "’")
    if text.lower() == sentence.text[start:end].lower():
        return None
    return Edit(start, end, text, match.rule.score)


def _word_before(source: Source, k: int) -> int:
    """The token before the quotes and tags that open at token `k`; -1 if there is none."""
    text, offsets = source.sentence.text, source.sentence.offsets
    at = k - 1
    for j in range(k - 1, -1, -1):
        if offsets[k][0] - offsets[j][0] > _REACH:
            break
        if _OPENING.fullmatch(text[offsets[j][0] : offsets[k][0]]):
            at = j - 1
    return at


def is_clitic(word: str, language: Language) -> bool:
    return word in language.suffix_words or (word[:1] == "'" and len(word) > 1)


def _joined(words: list[str], language: Language) -> str:
    text = re.sub(r"(?<=\w’) ", "", attached(" ".join(words)))
    before_mark = rf" (?=[{re.escape(language.closing_marks)}](?: |$))"
    return re.sub(rf"{before_mark}|(?<=\() ", "", text)


def _cased(match: Match, source: Source) -> list[str]:
    """The rule's right side, word by word, in the case of what it replaces."""
    sentence, language, (first, last) = source.sentence, source.language, match.span
    filled = {k for span in match.fillers.values() for k in range(*span)}
    replaced = [k for k in range(first, last) if k not in filled]
    letters = "".join(sentence.tokens[k] for k in replaced)
    in_title = first in source.titled
    shouted = len(letters) > 1 and letters.isupper() and (sentence.text.isupper() or in_title)
    takes_capitals = in_title or any(map(source.is_name, replaced))
    words = []
    for word in rule_words(TAGGED.sub(r"\1", match.rule.target), language):
        if SLOT.fullmatch(word):
            word = _filler(source, *match.fillers[word])
        elif shouted:
            word = word.upper()
        elif takes_capitals and word not in language.function_words:
            word = with_capital(word)
        if with_capital(word) in language.capitalised:
            word = with_capital(word)
        words.append(word)
    if sentence.tokens[first][:1].isupper() and first in source.openings:
        words[0] = with_capital(words[0])
    return words


def with_capital(word: str) -> str:
    return word[0].upper() + word[1:]


def _filler(source: Source, first: int, last: int) -> str:
    sentence = source.sentence
    text = sentence.text[sentence.offsets[first][0] : sentence.offsets[last - 1][1]]
    return as_inner(text, source, first)


def as_inner(text: str, source: Source, first: int) -> str:
    """A slot's text, without a capital that it only had for opening the sentence."""
    keeps_capital = first in source.titled or not source.may_change(first, False)
    return text[0].lower() + text[1:] if first in source.openings and not keeps_capital else text


def _changes_before_vowels(source: Source, k: int) -> bool:
    # A capital `A` inside a sentence is a letter, as in `plan A`.
    is_word = not source.is_name(k) and k not in source.hyphenated
    return is_word and any(source.sentence.words[k] in forms for forms in source.language.liaisons)


def liaison(word: str, following: str, source: Source, earlier: str = "") -> str:
    """The form of `word` before `following`, where it stood before `earlier`; empty if unsure."""
    plain, vowel = word.lower().replace("’", "'"), source.language.vowel
    voiced = bool(re.match(vowel, _OPENING.sub("", following)))
    options = {forms[voiced] for forms in source.language.liaisons if plain in forms}
    sounds_as_before = earlier and bool(re.match(vowel, earlier)) == voiced
    if not options or plain in options or sounds_as_before:
        return word
    form = options.pop() if len(options) == 1 else ""
    if word.isupper() and following.isupper() and len(following) > 1:
        return form.upper()
    return form.capitalize() if word[0].isupper() else form
