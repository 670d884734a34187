"""The phrase matcher and the word splitter."""

import random

import pytest

from aligncombo.language.parts import plain_words
from aligncombo.lexicon.phrases import Phrases


def test_the_matcher_finds_what_trying_every_place_finds():
    rng = random.Random(0)
    for _ in range(200):
        listed = [rng.choices("abAB", k=rng.randint(1, 3)) for _ in range(8)]
        words, tags = rng.choices("ab", k=7), rng.choices("AB", k=7)
        expected = [
            ((start, start + len(phrase)), number)
            for number, phrase in enumerate(listed)
            for start in range(8 - len(phrase))
            if all(item in (words[k], tags[k]) for k, item in enumerate(phrase, start))
        ]
        phrases = Phrases((phrase, number) for number, phrase in enumerate(listed))
        assert sorted(phrases.find(words, tags)) == sorted(expected)


def test_the_longest_phrase_wins_and_then_the_earlier_layer():
    phrases = Phrases([(["may"], "modal"), (["May"], "month"), (["may", "not"], "ban")])
    assert phrases.longest(0, ["May", "not"], ["may", "not"]) == (2, ["ban"])
    assert phrases.longest(0, ["May", "1"], ["may", "1"]) == (1, ["month"])
    assert phrases.longest(1, ["May", "1"]) == (1, [])
    assert phrases.longest(2, ["May", "1"]) == (2, [])


@pytest.mark.parametrize(
    ("text", "lang", "words"),
    [
        ("16GB, full-time!", "en", "16 gb full time"),
        ("It’s -1.5% in C# and C++", "en", "it 's − 1.5 % in c# and c + +"),
        ("Il n’a pas l'eau.", "fr", "il n' a pas l' eau"),
        ("我们 OK", "zh", "我 们 ok"),
    ],
)
def test_plain_words(text, lang, words):
    assert plain_words(text, lang) == words.split()
