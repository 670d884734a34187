"""What an alignment says: the words that are left over, and what has changed or moved.

Stored recognisers weigh these features by name. To measure something else, add a new name.
"""

from collections import Counter
from itertools import groupby

import numpy as np

from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.language.invisible import visible
from aligncombo.language.languages import Language, is_punctuation, language
from aligncombo.lexicon.lexicons import lexicon

_SIDES = ("source", "target")
Unaligned = tuple[str, ...]


def evidence(pair: Pair, result: Result, lang: str) -> tuple[dict[str, float], list[Unaligned]]:
    """The features; and each side's words that have no partner."""
    entry, sentences = language(lang), (pair.source, pair.target)
    kinds = [_kinds(sentence, entry) for sentence in sentences]
    found, unaligned = {"score": result.score}, []
    for side, (sentence, own) in enumerate(zip(sentences, kinds, strict=True)):
        linked = {link[side] for link in result.links}
        left = [k for k, kind in enumerate(own) if kind and k not in linked]
        unaligned.append(tuple(sentence.tokens[k] for k in left))
        others = set(sentences[1 - side].stems)
        new = [k for k, stem in enumerate(sentence.stems) if stem not in others]
        runs = (len(list(run)) for _, run in groupby(enumerate(left), lambda x: x[1] - x[0]))
        counts = {"length": len(own), "longest_unaligned": max(runs, default=0)}
        for kind in ("content", "function", "number", "name", "negation"):
            counts[f"unaligned_{kind}"] = sum(own[k] == kind for k in left)
            counts[f"new_{kind}"] = sum(own[k] == kind for k in new)
        # A number in words may be one in digits, and a name may be spelt otherwise.
        counts["changed_number"] = sum(own[k] == "number" and k in linked for k in new)
        values = {name: float(np.log1p(count)) for name, count in counts.items()}
        values["unaligned_share"] = len(left) / max(1, sum(map(bool, own)))
        for n in (1, 2, 3):
            ours, theirs = (_ngrams(s.stems, n) for s in (sentence, sentences[1 - side]))
            values[f"shared_{n}grams"] = (ours & theirs).total() / max(1, ours.total())
        found |= {f"{_SIDES[side]}.{name}": value for name, value in values.items()}
    return found | _changes(pair, result, kinds, lang), unaligned


def _kinds(sentence: Sentence, entry: Language) -> list[str]:
    """What each token is; nothing, for punctuation."""

    def kind(k: int, token: str, word: str) -> str:
        if word in entry.negations:
            return "negation"
        if word in entry.number_words or any(map(str.isdigit, word)):
            return "number"
        if word in entry.function_words or is_punctuation(word):
            return "function" if word in entry.function_words else ""
        return "name" if k and visible(token)[:1].isupper() else "content"

    return list(map(kind, range(len(sentence)), sentence.tokens, sentence.words))


def _ngrams(words: tuple[str, ...], n: int) -> Counter[tuple[str, ...]]:
    return Counter(words[k : k + n] for k in range(len(words) - n + 1))


def _changes(pair: Pair, result: Result, kinds: list[list[str]], lang: str) -> dict[str, float]:
    a, b = pair.source.stems, pair.target.stems
    digits = [{"".join(filter(str.isdigit, word)) for word in side} - {""} for side in (a, b)]
    once = [{w: k for k, w in enumerate(side) if side.count(w) == 1} for side in (a, b)]
    same = [(i, once[1][w]) for w, i in once[0].items() if w in once[1] and kinds[0][i]]
    i, j = np.array(same, int).reshape(-1, 2).T
    crossed = (i[:, None] < i) & (j[:, None] > j)
    # Two words are exchanged where each now follows the word that the other followed.
    before = [np.array([hash(w) for w in ("", *side)])[at] for side, at in ((a, i), (b, j))]
    moved = (before[0][:, None] == before[1]) & (before[0] != before[1])[:, None]
    heavy = np.array([kinds[0][k] != "function" for k in i], bool)
    opposed = lexicon("antonyms", lang).scores([(a[i], b[j]) for i, j in result.links])
    return {
        "numbers_differ": bool(digits[0] - digits[1] and digits[1] - digits[0]),
        "negation_differs": ("negation" in kinds[0]) != ("negation" in kinds[1]),
        "antonyms": bool(opposed.any()),
        "crossings": float(np.sqrt(2 * crossed.sum() / max(1, crossed.size))),
        "exchanged": bool((crossed & moved & moved.T & heavy & heavy[:, None]).any()),
        "doubt": float(np.log1p(sum(1 - (p.probability or 0) for p in result.phrases))),
    }
