"""Differences that cannot change the meaning: case, quotes, hyphens, contractions, spelling."""

import re

import numpy as np

from aligncombo.core.arrays import Mask
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.meaning.hints import kept_tokens
from aligncombo.meaning.vocabulary import vocabulary

_HYPHEN = re.compile(r"(?<=[^\W\d]{3})-(?=[^\W\d])")
"""Not that of a prefix: `re-sign` is not `resign`."""
_QUOTES = ('"', "'")


def doubtful_tokens(pair: Pair, lang: str) -> tuple[Mask, Mask]:
    """The tokens of each side that differ in any other way."""
    sentences = pair.source, pair.target
    (ours, our_tokens), (theirs, their_tokens) = (_plain(own, lang) for own in sentences)
    found = np.zeros(len(pair.source), bool), np.zeros(len(pair.target), bool)
    sides = zip(found, (our_tokens, their_tokens), kept_tokens(ours, theirs), strict=True)
    for doubtful, tokens, kept in sides:
        doubtful[np.array(tokens, int)[~kept]] = True
    return found


def _is_quote(sentence: Sentence, k: int) -> bool:
    """After a number, one that closes no quotation means feet, inches or minutes."""
    words = sentence.words
    if words[k] not in _QUOTES:
        return False
    return not (k and words[k - 1][-1:].isdecimal()) or words.count(words[k]) % 2 == 0


def _plain(sentence: Sentence, lang: str) -> tuple[list[str], list[int]]:
    """Its words in one spelling, and the token of each."""
    own, words, tokens = vocabulary(lang), [], []
    in_full = own.setting("in_full") or {}
    for k, word in enumerate(sentence.words):
        if _is_quote(sentence, k) or (word == "." and k == len(sentence) - 1):
            continue
        for pattern, plain in own.language.spellings:
            word = re.sub(pattern, plain, word)
        parts = _HYPHEN.sub(" ", in_full.get(word, word)).split()
        words += parts
        tokens += [k] * len(parts)
    return words, tokens
