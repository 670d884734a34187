"""A rule's match as a change to the text, with the case, the spacing and `a` or `an` kept right."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from aligncombo.core.slots import SLOT, TAGGED
from aligncombo.formats.tables.solr import surface
from aligncombo.generation.rules import Match
from aligncombo.generation.source import Source

_IN_SET_PHRASE = 0.8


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
    sentence, (first, last) = source.sentence, match.span
    if first in source.hyphenated or last in source.hyphenated:
        return None
    start, end = sentence.offsets[first][0], sentence.offsets[last - 1][1]
    parts = _cased(match, source)
    if parts[0][:1] in "'’" or parts[0] == "n't":  # a clitic
        start = sentence.offsets[max(0, first - 1)][1] if first else start
    elif first and sentence.offsets[first - 1][1] == start and _is_clitic(sentence.words[first]):
        parts.insert(0, "")
    if first and source.may_change(first - 1, True) and _changes_before_vowels(source, first - 1):
        start = sentence.offsets[first - 1][0]
        parts.insert(0, sentence.tokens[first - 1])
        if not (before := _liaison(parts[0], parts[1], source, sentence.tokens[first])):
            return None
        parts[0] = before
    following = "".join(sentence.tokens[last : last + 1])
    for k, word in enumerate([*parts[1:], following]):
        parts[k] = (word and _liaison(parts[k], word, source)) or parts[k]
    text = surface(" ".join(parts))
    marks = ",.)" if source.language.code == "fr" else ",.):;!?%"
    text = re.sub(rf" (?=[{marks}](?: |$))|(?<=\() ", "", re.sub("(?<=\\w’) ", "", text))
    # An elided word takes the space after it, and any other word needs one.
    if following and text.endswith(("'", "’")) and source.language.code == "fr":
        end = sentence.offsets[last][0]
    elif following[:1].isalnum() and sentence.offsets[last][0] == end:
        if _is_clitic(sentence.words[last]):
            return None
        text += " "
    text = text.replace("'", "’") if "’" in sentence.text and "'" not in sentence.text else text
    same = text.lower() == sentence.text[start:end].lower()
    confidence = match.rule.score * (_IN_SET_PHRASE if source.is_bound(first, last) else 1)
    return None if same else Edit(start, end, text, confidence)


def _is_clitic(word: str) -> bool:
    return word == "n't" or (word[:1] == "'" and len(word) > 1)


def _cased(match: Match, source: Source) -> list[str]:
    """The rule's right side, word by word, in the case of what it replaces."""
    sentence, (first, last) = source.sentence, match.span
    filled = {k for span in match.fillers.values() for k in range(*span)}
    old = [sentence.tokens[k] for k in range(first, last) if k not in filled]
    letters = "".join(old)
    shouted = letters.isupper() and (sentence.text.isupper() or first in source.titled)
    named = any(source.is_name(k) for k in range(first, last) if k not in filled)
    parts = []
    for word in re.sub(r"(?<=\d)(?=['’]s\b)", " ", TAGGED.sub(r"\1", match.rule.target)).split():
        if SLOT.fullmatch(word):
            a, b = match.fillers[word]
            word = sentence.text[sentence.offsets[a][0] : sentence.offsets[b - 1][1]]
            plain = a in source.openings and a not in source.titled | source.variables
            word = (
                word[0].lower() + word[1:]
                if plain and not source.is_name(a) and word != "I"
                else word
            )
        elif shouted and len(letters) > 1:
            word = word.upper()
        elif (named or first in source.titled) and word not in source.language.function_words:
            word = word[0].upper() + word[1:]
        parts.append("I" if word == "i" and source.language.code == "en" else word)
    if sentence.tokens[first][:1].isupper() and first in source.openings:
        parts[0] = parts[0][0].upper() + parts[0][1:]
    return parts


def _changes_before_vowels(source: Source, k: int) -> bool:
    # A capital `A` inside a sentence is a letter, as in `plan A`.
    is_word = not source.is_name(k) and k not in source.hyphenated
    return is_word and any(source.sentence.words[k] in forms for forms in source.language.liaisons)


def _liaison(word: str, following: str, source: Source, earlier: str = "") -> str:
    """The form of `word` before `following`, where it stood before `earlier`; empty if unsure."""
    plain, vowel = word.lower().replace("’", "'"), source.language.vowel
    voiced = bool(re.match(vowel, following.lstrip("\"'“‘(")))
    options = {forms[voiced] for forms in source.language.liaisons if plain in forms}
    if not options or plain in options or (earlier and bool(re.match(vowel, earlier)) == voiced):
        return word
    form = options.pop() if len(options) == 1 else ""
    if word.isupper() and following.isupper() and len(following) > 1:
        return form.upper()
    return form.capitalize() if word[0].isupper() else form
