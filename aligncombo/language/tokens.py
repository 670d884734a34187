"""Raw or tokenised text as a sentence whose offsets slice the original string."""

import re
import unicodedata
from functools import cache

import regex

from aligncombo.core.memo import memo
from aligncombo.core.records import Spaced, Text
from aligncombo.core.sentences import Sentence
from aligncombo.language.invisible import visible, visible_places
from aligncombo.language.languages import Language, known_languages, language

_SPACED = re.compile("[^ ]+")
_HYPHEN = re.compile("[-‐‑]")
_QUOTES = str.maketrans("’‘‚`´“”„«»‐‑", "'''''\"\"\"\"\"--")
_TREEBANK = {"``": '"', "''": '"', "-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]"}
# The signs that end a term, as in C++11, A+, F#, ASP.NET and Node.js; but not those of a sum.
_TERM_END = r"(?=$|[\s,;:!?)\]\"'’”»/…—]|\.(?!\d)|-\p{L}{2})"
_TERM_SIGNS = (
    rf"(?<=\p{{L}})(?:\+\+\d{{0,2}}|\+|(?<=\b\p{{L}})#){_TERM_END}"
    r"|(?i:(?<=\b(?:asp|ado|vb|ml))\.net\b|(?<=\p{L}\d?)\.js\b)"
)


@cache
def _pattern(language: Language) -> "regex.Pattern[str]":
    letters = r"[\p{L}\p{M}\p{N}_\u200c\u200d\u180e]++"
    joiner = rf"[-‐‑&]|['’](?!{language.clitics})|(?<=\d)(?:[.,:/]|[\u00a0\u202f](?=\d{{3}}))(?=\d)"
    alternatives = [
        r"(?:https?://|www\.)\S*[\w/]",
        r"(?:\p{L}\.){2,}",
        language.special_tokens,
        r"\p{Lu}\p{Ll}{3,}+(?:\.\p{Lu}\p{L}\w*+)+",  # a name in code, as System.IO
        rf"{letters}(?:(?:{joiner}){letters})*(?:(?=[+#.])(?:{_TERM_SIGNS}))?",
        r"(?<![^\s(\[\"'‘’“«/])\.(?i:net)\b",
        r"\.{2,}|--+|``|''",
        r"\X",
    ]
    others = rf"(?![\s\u200b])(?:{'|'.join(filter(None, alternatives))})"
    commonest = r"[A-Za-z]++(?=[ ,]|\.$)|[,.](?= |$)"  # only for speed: a tenth of `fast`
    return regex.compile(rf" ?+\K(?:{commonest}|{others})")


def normal_form(token: str) -> str:
    """A token in lower case, with composed accents, straight quotes and real brackets.

    Its invisible characters are left out, unless it has no others.
    """
    return _normal_form(token)


@memo
def _normal_form(token: str) -> str:
    word = (visible(token) or token).lower()
    return _TREEBANK.get(word) or unicodedata.normalize("NFC", word).translate(_QUOTES)


def tokenize(text: Text, language: Language) -> Sentence:
    if isinstance(text, str) and not isinstance(text, Spaced):
        clean = visible(text)
        offsets = _split(clean, language)
        tokens = tuple([clean[start:end] for start, end in offsets])
        if len(clean) < len(text):
            places = visible_places(text)
            offsets = [(places[start], places[end - 1] + 1) for start, end in offsets]
    elif isinstance(text, str):
        offsets = [match.span() for match in _SPACED.finditer(text)]
        tokens = tuple([text[start:end] for start, end in offsets])
    else:
        tokens, offsets, start = tuple(text), [], 0
        for token in tokens:
            offsets.append((start, start + len(token)))
            start += len(token) + 1
        text = " ".join(tokens)
    return Sentence(text, tokens, tuple(map(_normal_form, tokens)), offsets)


def _split(text: str, language: Language) -> list[tuple[int, int]]:
    # By default the library lets go of Python's lock for each token, which takes a third longer.
    offsets = list(map(regex.Match.span, _pattern(language).finditer(text, concurrent=False)))
    if not language.verb_with_pronouns or not _HYPHEN.search(text):
        return offsets
    verb_with_pronouns = _verb_with_pronouns(language)
    parted = []
    for start, end in offsets:
        verb = _HYPHEN.search(text, start, end) and verb_with_pronouns.fullmatch(text, start, end)
        parted += verb.spans("token") if verb else [(start, end)]
    return parted


@cache
def _verb_with_pronouns(language: Language) -> "regex.Pattern[str]":
    return regex.compile(language.verb_with_pronouns, regex.IGNORECASE)


def rejoined(phrase: str, language: Language) -> str:
    """A table's phrase with its verbs and their pronouns as they are typed: `a-t-il`."""
    if not language.spaced_verb or " -" not in phrase:
        return phrase

    def joined(match: re.Match[str]) -> str:
        word = match[0].replace(" ", "")
        return word if _verb_with_pronouns(language).fullmatch(word) else match[0]

    return re.sub(language.spaced_verb, joined, phrase)


def attached(phrase: str) -> str:
    """The phrase with its clitics on their words: `people's`, and not `people 's`."""
    return _inner_spaces().sub("", phrase)


@cache
def _inner_spaces() -> re.Pattern[str]:
    """Those of every language, since a table from elsewhere does not say which is its own."""
    return re.compile("|".join(entry.inner_space for entry in known_languages()), re.IGNORECASE)


def as_typed(phrase: str, lang: str) -> str:
    """A table's phrase as people type it, and so as a search engine meets it."""
    return attached(rejoined(phrase, language(lang)))
