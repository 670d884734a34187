"""A sentence that is to be reworded: what its capitals mean, and what must stay as it is."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from aligncombo.core.sentences import Sentence
from aligncombo.core.spans import Span
from aligncombo.language.languages import Language

_VARIABLE = re.compile(r"[A-Z]\d?")
_VERBATIM = re.compile(
    r"\{[^{}]*\}+|<[^<>]*>|\[[^\[\]]*\]|`[^`]+`|%\(\w+\)\w|(?<!\w)[$%#@]\w+|\S+@\S+|\w+(?:[./\\]\w+)+"
)
"""Placeholders, markup, code, tags and addresses."""
_CODE = re.compile(
    r"\[[^\[\]]*\](?:\([^()]*\)|\{[^{}]*\})|<(code|kbd|tt|pre)\b[^<>]*>.*?</\1>|&\w+;"
    r"|(?<![\w-])--?[A-Za-z][\w-]*(?:=\S+)?|(?<![\w/:])(?:[~.]?/|:)[A-Za-z][\w/-]*"
    r"|\b\w+(?:\([^()]*\)|(?:=|::|->)[^\s<>]*\w)|\b\w+://\S*[\w/]"
)
"""Entity labels, code elements, flags, paths, calls and settings."""
_ENDS = frozenset(".!?:|…")
_SUBJECTS = ("nsubj", "nsubjpass", "nsubj:pass", "expl")
_ADVERBIALS = ("prep", "npadvmod", "advmod", "advcl", "obl:mod")
_SCOPES = ("neg", "ccomp")
"""Beside a negation or a reported clause, a phrase means something else when it moves."""


class Source:
    """`verbatim` and `terms` are the tokens of code and the like, and of the user's own terms."""

    def __init__(self, sentence: Sentence, language: Language, terms: Iterable[Span] = ()) -> None:
        self.sentence, self.language = sentence, language
        self.variables = {
            k
            for k, token in enumerate(sentence.tokens)
            if _VARIABLE.fullmatch(token) and token[0] not in language.letter_words
        }
        self.verbatim, self.terms = self._spans(_VERBATIM) + self._spans(_CODE), list(terms)
        self._code = self.variables | {k for span in self.verbatim for k in range(*span)}
        self._fixed = self._code | {k for span in self.terms for k in range(*span)}

    def _spans(self, pattern: re.Pattern[str]) -> list[Span]:
        offsets = self.sentence.offsets
        found = (
            [k for k, (a, b) in enumerate(offsets) if match.start() < b and a < match.end()]
            for match in pattern.finditer(self.sentence.text)
        )
        return [Span(own[0], own[-1] + 1) for own in found if own]

    @cached_property
    def openings(self) -> set[int]:
        """The words that begin a sentence or a quotation, and so have a capital anyway."""
        found, waiting, offsets = set(), True, self.sentence.offsets
        for k, word in enumerate(self.sentence.words):
            if waiting and word[:1].isalnum():
                found.add(k)
                waiting = False
            opens = word in "\"'" and (not k or offsets[k - 1][1] < offsets[k][0])
            waiting |= word in _ENDS or opens
        return found

    @cached_property
    def hyphenated(self) -> set[int]:
        """The tokens after the verb in `a-t-il` or `donne-m'en`, which fit that verb alone."""
        words, offsets, found = self.sentence.words, self.sentence.offsets, set[int]()
        for k in range(1, len(words) - 1):
            if words[k] not in self.language.pronoun_hyphens:
                continue
            joins_before = offsets[k - 1][1] == offsets[k][0] and words[k - 1].isalpha()
            joins_after = offsets[k][1] == offsets[k + 1][0] and words[k + 1][:1].isalpha()
            if joins_before and joins_after:
                found.update(range(k, k + (3 if words[k + 1].endswith("'") else 2)))
        return found

    @cached_property
    def titled(self) -> set[int]:
        """The words of headings, in which all content words have a capital."""
        tokens, words, found = self.sentence.tokens, self.sentence.words, set[int]()
        for start, end in pairwise([*sorted(self.openings), len(tokens)]):
            content = [
                tokens[k]
                for k in range(start, end)
                if tokens[k][:1].isalpha() and k not in self.variables
                if words[k] not in self.language.function_words
            ]
            # Prose has small verbs, even where all else is a name: `He is John Smith`.
            prose = any(
                tokens[k].islower() and self.sentence.tags[k] in ("AUX", "VERB", "PRON")
                for k in range(start, end)
            )
            if len(content) > 1 and not prose and all(token[0].isupper() for token in content):
                found.update(range(start, end))
        return found

    def is_name(self, k: int) -> bool:
        token, tags = self.sentence.tokens[k], self.sentence.tags
        if not token[:1].isupper() or k in self.titled or token in self.language.capitalised:
            return False
        following = "".join(self.sentence.tokens[k + 1 : k + 2])
        joined = following[:1].isupper() and tags[k] in ("NOUN", "ADJ")
        return k not in self.openings or tags[k] == "PROPN" or joined

    def may_change(self, k: int, names_too: bool) -> bool:
        return k not in self._fixed and (names_too or not self.is_name(k))

    def label(self, k: int) -> str:
        """The tag, with a verb's form, as in `VERB.inf`. Code and names count as proper nouns."""
        sentence = self.sentence
        if k in self._code or (self.is_name(k) and sentence.words[k].isalpha()):
            return "PROPN"
        # The French tagger learned from news, and misreads `avez-vous`. The hyphen tells.
        if k in self.hyphenated:
            return "PUNCT" if sentence.words[k] in self.language.pronoun_hyphens else "PRON"
        if k + 1 in self.hyphenated and sentence.tags[k] != "AUX":
            return "VERB"
        form = sentence.layers["forms"][k]
        return f"{sentence.tags[k]}.{form}" if form else sentence.tags[k]

    def adverbials(self) -> Iterator[Span]:
        """The phrases that the parser hangs on the main verb, if that has a subject of its own."""
        heads, relations = self.sentence.parses[0]
        root = next((k for k, head in enumerate(heads) if head == k), -1)
        children = [k for k, head in enumerate(heads) if head == root != k]
        roles = {relations[k] for k in children}
        if roles.isdisjoint(_SUBJECTS) or not roles.isdisjoint(_SCOPES):
            return
        for child in children:
            if relations[child] in _ADVERBIALS:
                below = {child}
                while more := {k for k, head in enumerate(heads) if head in below} - below:
                    below |= more
                yield Span(min(below), max(below) + 1)

    def has_tag(self, k: int, tag: str, as_slot: bool) -> bool:
        if k in self._fixed and as_slot:
            return k in self.variables and tag in ("NOUN", "PROPN")
        own = self.sentence.tags[k]
        # In a heading, the tagger takes most words for names.
        return own == tag or (k in self.titled and own == "PROPN" and tag in ("NOUN", "ADJ"))
