"""Raw or tokenised text as a sentence whose offsets slice the original string."""

import re
import unicodedata
from functools import cache, lru_cache

import regex

from aligncombo.core.records import Text
from aligncombo.core.sentences import Sentence
from aligncombo.language.languages import Language

_SPACED = re.compile("[^ ]+")
_QUOTES = str.maketrans("’‘‚`´“”„«»‐‑", "'''''\"\"\"\"\"--")
_TREEBANK = {"``": '"', "''": '"', "-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]"}


@cache
def _pattern(language: Language) -> "regex.Pattern[str]":
    letters = r"[\p{L}\p{M}\p{N}_\u00ad]++"
    joiner = rf"[-‐‑&]|['’](?!{language.clitics})|(?<=\d)(?:[.,:/]|[\u00a0\u202f](?=\d{{3}}))(?=\d)"
    alternatives = [
        r"[A-Za-z]++(?= )",  # most tokens, so first
        r"(?:https?://|www\.)\S*[\w/]",
        r"(?:\p{L}\.){2,}",
        language.special_tokens,
        rf"{letters}(?:(?:{joiner}){letters})*",
        r"\.{2,}|--+|``|''",
        r"\X",
    ]
    return regex.compile(rf"(?![\s\ufeff\u200b])(?:{'|'.join(filter(None, alternatives))})")


@lru_cache(maxsize=1 << 16)
def normal_form(token: str) -> str:
    """A token in lower case, with composed accents, straight quotes and real brackets."""
    word = token.lower()
    return _TREEBANK.get(word) or unicodedata.normalize("NFC", word).translate(_QUOTES)


def tokenize(text: Text, language: Language, tokenized: bool = False) -> Sentence:
    if isinstance(text, str):
        pattern = _SPACED if tokenized else _pattern(language)
        offsets = [match.span() for match in pattern.finditer(text)]
        tokens = tuple([text[start:end] for start, end in offsets])
    else:
        tokens, offsets, start = tuple(text), [], 0
        for token in tokens:
            offsets.append((start, start + len(token)))
            start += len(token) + 1
        text = " ".join(tokens)
    return Sentence(text, tokens, tuple(map(normal_form, tokens)), offsets)
