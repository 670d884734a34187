"""What a language's file declares, and how it is found. docs/languages.md shows how to add one."""

import pkgutil
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

from aligncombo.core.errors import AligncomboError

DEFAULT = "en"
NEUTRAL = "xx"
_CODE = re.compile("[a-z]{2,3}")


@dataclass(frozen=True)
class Language:
    code: str
    # What else a user may call it, in lower case.
    names: tuple[str, ...] = ()
    # Alternatives that the tokeniser tries before an ordinary word.
    special_tokens: str = ""
    # What may not follow an apostrophe inside a word, since it is a token of its own.
    clitics: str = "(?!)"
    # A word that is a verb with pronouns hyphenated to it. Each capture of `token` is one.
    verb_with_pronouns: str = ""
    # The tokens that join those pronouns, and such a word with spaces between its tokens.
    pronoun_hyphens: tuple[str, ...] = ()
    spaced_verb: str = ""
    # A space between two tokens that are typed as one word.
    inner_space: str = "(?!)"
    function_words: frozenset[str] = frozenset()
    # The small words that may end an expression (`due to`), and begin one (`in spite`). Spaces
    # part them, and slashes part the forms of one word.
    closers: str = ""
    openers: str = ""
    # Opposed function words, like `before/after`. The lexicon of antonyms has only content words.
    opposites: str = ""
    # What turns a word into its opposite. These serve many European languages.
    negating_prefixes: str = "un in im il ir dis des non on"
    spacy_model: str | None = None
    negations: frozenset[str] = frozenset()
    # Tokens that are typed onto the word before, though they begin with no apostrophe.
    suffix_words: frozenset[str] = frozenset()
    # An ending that may be typed onto a rule's slot.
    possessive: str = "(?!)"
    # Capital letters that are words, and so never variables.
    letter_words: frozenset[str] = frozenset()
    # Words that always have a capital, and are no names.
    capitalised: frozenset[str] = frozenset()
    # Punctuation with no space before it.
    closing_marks: str = ",.):;!?%"
    # Whether a word that ends in an apostrophe is typed onto the next.
    elides: bool = False
    # Words that change before a vowel: their forms before others and before one; "" if unsure.
    liaisons: tuple[tuple[str, str], ...] = ()
    vowel: str = "(?!)"
    # The rest tells the kinds of a table's entries apart.
    pronouns: frozenset[str] = frozenset()
    number_words: frozenset[str] = frozenset()
    inflections: str = "(?!)"
    # Patterns, each with what it is replaced by so that spellings become equal.
    spellings: tuple[tuple[str, str], ...] = ()
    # A group for each form that an ending shows, which stands in for a tag out of context.
    forms: str = "(?!)"

    def __hash__(self) -> int:
        return hash(self.code)  # it is a cache's key for each sentence

    def form_of(self, word: str) -> str:
        match = word not in self.function_words and re.search(f"(?<=..)(?:{self.forms})$", word)
        return (match and match.lastgroup) or ""


@cache
def known_languages() -> tuple[Language, ...]:
    """The entries of the files beside this one that are named by a language's code."""
    files = pkgutil.iter_modules([str(Path(__file__).parent)])
    modules = [import_module(f"{__package__}.{f.name}") for f in files if _CODE.fullmatch(f.name)]
    values = (value for module in modules for value in vars(module).values())
    return tuple(dict.fromkeys(value for value in values if isinstance(value, Language)))


@cache
def language(code: str) -> Language:
    """The entry for a code such as `fr` or `fr-CA`. Any other language gets a plain one."""
    if "," in code:
        raise AligncomboError(f"give one language here, not {code}; only alignment takes two")
    short = re.split("[-_]", code.strip().lower())[0]
    for entry in known_languages():
        if short == entry.code or short in entry.names:
            return entry
    if not _CODE.fullmatch(short):
        raise AligncomboError(f"{code!r} is not a language code; give one such as en, fr or de")
    return Language(short)


def tagged_languages() -> tuple[str, ...]:
    """The codes of the languages that have tags, lemmas and parses."""
    return tuple(entry.code for entry in known_languages() if entry.spacy_model)


def listed(codes: Collection[str]) -> str:
    """For a message: `de, en and fr`."""
    *others, last = sorted(codes) or ["no language"]
    return f"{', '.join(others)} and {last}" if others else last


def served(job: str, lang: str, codes: Collection[str]) -> str:
    """The language's code, which must be among those that the job has its data for."""
    if (code := language(lang).code) not in codes:
        raise AligncomboError(f"{job} serves {listed(codes)} only, not {lang!r}")
    return code


def is_punctuation(word: str) -> bool:
    return not word.isalnum() and not any(map(str.isalnum, word))


def function_words(lang: str) -> frozenset[str]:
    """Articles, pronouns, auxiliaries, prepositions and conjunctions; empty for other languages."""
    return language(lang).function_words
