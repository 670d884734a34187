"""A sentence as the judge's network reads it: word pieces, each with its token's hints."""

import re
from collections import Counter
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats32, Ints, Mask
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.core.spans import Span
from aligncombo.language.languages import function_words
from aligncombo.meaning.hints import HINTS, Both, shared_runs

_CONTEXT = 10
"""Unchanged tokens further than this from any edit are left out. They cost time, and say little."""
_CLINGS_LEFT = re.compile(r"[,.;:!?)\]%]+|['’]\w{1,2}|n['’]t|-\w+", re.IGNORECASE)
_CLINGS_RIGHT = re.compile(r"[(\[$£]|\w+['’]")


class Pieces(NamedTuple):
    """`tokens` has each piece's token, or -1 for a mark that stands for none."""

    ids: Ints
    tokens: Ints
    hints: Floats32


def stretches(pair: Pair, lang: str) -> list[tuple[Span, Span]]:
    """The pair, cut between edits that lie far apart. Among many, the network overlooks one.

    It stays whole if a word may have moved from one stretch to another.
    """
    source, target, cuts = pair.source.words, pair.target.words, [(0, 0)]
    for i, j, size in shared_runs(source, target):
        is_inner = i + j > 0 and (i + size, j + size) != (len(source), len(target))
        if is_inner and size >= 2 * _CONTEXT:
            cuts.append((i + size // 2, j + size // 2))
    cuts.append((len(source), len(target)))
    found = [(Span(a[0], b[0]), Span(a[1], b[1])) for a, b in pairwise(cuts)]
    lost, gained = set[str](), set[str]()
    for ours, theirs in found:
        before, after = Counter(source[slice(*ours)]), Counter(target[slice(*theirs)])
        lost.update(before - after)
        gained.update(after - before)
    has_moves = any(word.isalpha() for word in lost & gained - function_words(lang))
    return [(Span(0, len(source)), Span(0, len(target)))] if has_moves else found


def word_pieces(pair: Pair, hints: Both, tokenizer: Any) -> tuple[Pieces, Pieces]:
    shown = np.ones(len(pair.source), bool), np.ones(len(pair.target), bool)
    for i, j, size in shared_runs(pair.source.words, pair.target.words):
        before = 0 if i == j == 0 else _CONTEXT
        after = 0 if (i + size, j + size) == (len(pair.source), len(pair.target)) else _CONTEXT
        if size > before + after + 2 and before + after:
            shown[0][i + before : i + size - after] = False
            shown[1][j + before : j + size - after] = False
    return (
        _pieces(pair.source, shown[0], hints[0], tokenizer),
        _pieces(pair.target, shown[1], hints[1], tokenizer),
    )


def _pieces(sentence: Sentence, shown: Mask, hints: Floats32, tokenizer: Any) -> Pieces:
    """The text is spaced anew, so that how it was typed or tokenised tells the network nothing."""
    text, owners, clings = "", list[int](), True
    for k, token in enumerate(sentence.tokens):
        if shown[k] or k == 0 or shown[k - 1]:
            word = token.replace("’", "'") if shown[k] else "..."
            spaced = word if clings or _CLINGS_LEFT.fullmatch(word) else f" {word}"
            text, clings = text + spaced, bool(_CLINGS_RIGHT.fullmatch(word))
            owners += [k if shown[k] else -1] * len(spaced)
    encoding = tokenizer.encode(text, add_special_tokens=False)
    tokens = np.array([owners[max(end, 1) - 1] for _, end in encoding.offsets], np.int64)
    return Pieces(np.array(encoding.ids, np.int64), tokens, hints[tokens] * (tokens >= 0)[:, None])


def joined(first: Pieces, second: Pieces, tokenizer: Any) -> Pieces:
    """Both sides in one sequence, with the tokenizer's marks."""
    start, separator = (
        Pieces(np.array([mark]), np.array([-1]), np.zeros((1, len(HINTS)), np.float32))
        for mark in tokenizer.encode("").ids
    )
    parts = start, first, separator, second, separator
    return Pieces(
        np.concatenate([part.ids for part in parts]),
        np.concatenate([part.tokens for part in parts]),
        np.concatenate([part.hints for part in parts]),
    )
