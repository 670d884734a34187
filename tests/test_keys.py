"""What stands in for strings and for calls, where Python would loop over words."""

import numpy as np

from aligncombo.core import memo
from aligncombo.core.keys import keys_of, marks, span_keys


def test_two_spans_have_one_key_just_when_they_have_one_text():
    rng = np.random.default_rng(0)
    kinds = "a", "b", "ab", "a b", "é", "", "\0", "世", "😀"
    words = [kinds[k] for k in rng.integers(len(kinds), size=400)]
    spans = np.array([(k, k + size) for k in range(396) for size in (1, 2, 3, 4)])
    texts = [" ".join(words[start:end]) for start, end in spans]
    keys = span_keys(marks(words), spans).tolist()
    assert keys == keys_of(texts).tolist()
    assert len(set(keys)) == len(set(texts))


def test_a_full_memo_forgets_and_still_answers(monkeypatch):
    monkeypatch.setattr(memo, "_MOST", 2)
    asked = []
    upper = memo.memo(lambda word: asked.append(word) or word.upper())
    assert "".join(map(upper, "abaacca")) == "ABAACCA" and "".join(asked) == "abca"
