"""Tells a sentence that was rewritten where it stood from a stranger that took its place."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import hypot

import numpy as np
from rapidfuzz import fuzz

from aligncombo.alignment.sentence_matching.windows import Encode
from aligncombo.core.arrays import Floats
from aligncombo.language.languages import function_words
from aligncombo.language.parts import plain_words
from aligncombo.lexicon.lexicons import DATA

_RELATED, _CLOSE = 0.25, 0.5
"""Nine in ten sentences on different subjects have a cosine under the first, and nine in ten of
one contract's under the second."""
_UNRELATED = 0.2
_ALIKE = 55
"""Sentences that share this percentage of their letters, in order, need no second look."""
_WITHOUT_ENCODER = 0.1
"""The cosines of words and of spelling are lower than the encoder's by about this."""
_WIDEST = 8
"""In a wider gap, a sentence's place says nothing."""
_MOST_JOINED = 3


def rewrites(
    old: Sequence[str], new: Sequence[str], lang: str, encode: Encode | None, may_join: bool
) -> list[tuple[range, range]]:
    """The pairs in one gap between paired neighbours, in order."""
    if not (old and new) or max(len(old), len(new)) > _WIDEST:
        return []
    # One sentence may have become two or three, which then come last as one text.
    is_joined = may_join and min(len(old), len(new)) == 1 < max(len(old), len(new)) <= _MOST_JOINED
    ours, theirs = ([*side, " ".join(side)] if is_joined else side for side in (old, new))
    cosines = _cosines(ours, theirs, lang, encode)
    single = cosines[: len(old), : len(new)]
    if is_joined and single.min() >= _RELATED and cosines[-1, -1] > single.max():
        return [(range(len(old)), range(len(new)))]
    found = _in_order(single, range(len(old)), range(len(new)))
    return [(range(i, i + 1), range(j, j + 1)) for i, j in found]


def are_strangers(pairs: Sequence[tuple[str, str]], lang: str, encode: Encode | None) -> list[bool]:
    """Whether each is clearly about two different things. Spelling alone cannot tell."""
    can_tell = bool(encode) or _has_vectors(lang)
    doubtful = [both for both in pairs if can_tell and fuzz.ratio(*both) < _ALIKE]
    # One call, since the encoder reports its progress and may share out its work.
    texts = [text for both in doubtful for text in both]
    known = dict(zip(texts, encode(texts), strict=True)) if encode and texts else {}
    recall = (lambda some: np.array([known[text] for text in some])) if encode else None
    far = {(a, b) for a, b in doubtful if _cosines([a], [b], lang, recall)[0, 0] < _UNRELATED}
    return [both in far for both in pairs]


def _in_order(cosines: Floats, rows: range, columns: range) -> Iterator[tuple[int, int]]:
    """The best pair, and then those before and after it. The fewer rivals, the less it needs."""
    if not (rows and columns):
        return
    part = cosines[rows.start : rows.stop, columns.start : columns.stop]
    down, across = divmod(int(part.argmax()), len(columns))
    is_in_place = len(rows) + len(columns) <= 3 or (len(rows) == len(columns) and down == across)
    if part[down, across] >= (_RELATED if is_in_place else _CLOSE):
        yield from _in_order(cosines, rows[:down], columns[:across])
        yield rows[down], columns[across]
        yield from _in_order(cosines, rows[down + 1 :], columns[across + 1 :])


def _cosines(old: Sequence[str], new: Sequence[str], lang: str, encode: Encode | None) -> Floats:
    texts, small = [*old, *new], function_words(lang)
    words = [[word for word in plain_words(text, lang) if word not in small] for text in texts]
    runs = [_trigrams(own) for own in words]
    by_spelling = [[_cosine(a, b) for b in runs[len(old) :]] for a in runs[: len(old)]]
    vectors = encode(texts) if encode else _word_vectors(words, lang)
    by_meaning = vectors[: len(old)] @ vectors[len(old) :].T + (0 if encode else _WITHOUT_ENCODER)
    return np.asarray(np.maximum(by_meaning, np.array(by_spelling) + _WITHOUT_ENCODER), float)


def _trigrams(words: Sequence[str]) -> Counter[str]:
    return Counter(f" {word} "[k : k + 3] for word in words for k in range(len(word)))


def _cosine(a: Counter[str], b: Counter[str]) -> float:
    return sum(a[run] * b[run] for run in a) / max(1, hypot(*a.values()) * hypot(*b.values()))


def _has_vectors(lang: str) -> bool:
    return (DATA / f"vocabulary.{lang}.npz").exists()


def _word_vectors(texts: Sequence[Sequence[str]], lang: str) -> Floats:
    """The direction of each text's words; none in a language whose words do not ship."""
    from scipy import sparse

    from aligncombo.lexicon.vocabulary import vocabulary

    if not _has_vectors(lang):
        return np.zeros((len(texts), 1))
    known = vocabulary(lang)
    weights = sparse.lil_array((len(texts), len(known.words)), dtype=np.float32)
    for number, words in enumerate(texts):
        weights[number, [row for row in map(known.row, words) if row >= 0]] = 1
    sums = known.vectors(weights.tocsr())
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-6), float)
