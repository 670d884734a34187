"""What the shipped lists and word vectors say about pairs of phrases."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from aligncombo.core.arrays import Floats, Ints, Mask
from aligncombo.core.slots import TAGGED
from aligncombo.formats.tables.reading import read_table
from aligncombo.language.languages import function_words, is_punctuation
from aligncombo.language.stems import stemmer
from aligncombo.lexicon.lexicons import lexicon, shipped_rules
from aligncombo.lexicon.senses import Hierarchy, Matrix, hierarchy, only, row_products, unit_rows
from aligncombo.lexicon.vocabulary import Vocabulary, vocabulary

Pairs = Sequence[tuple[str, str]]
_ASIDE = re.compile(r" ?\(.*?\)")


class Relations(NamedTuple):
    """Each is about 0 to 1. All but `upward` and `downward` are the same for the reverse pair."""

    known: Mask
    """Each side is an entry of the lists."""
    covered: Mask
    """Each side is at least made of words that have a vector or senses."""
    vectors: Floats
    same_sense: Floats
    upward: Floats
    downward: Floats
    shared_classes: Floats
    same_class: Floats
    same_cluster: Floats
    antonyms: Floats
    thesaurus: Floats
    pivot: Floats
    written: Floats


def relations(pairs: Pairs, lang: str, folder: Path) -> Relations:
    words = vocabulary(lang, folder)
    plain = {phrase: _ASIDE.sub("", phrase).strip() or phrase for both in pairs for phrase in both}
    entries = {phrase: _entries(phrase, words) for phrase in {*plain, *plain.values()}}
    sides: dict[tuple[int, ...], int] = {}
    places = [
        sides.setdefault(side, len(sides))
        for a, b in pairs
        for side in _differing(entries[a], entries[b])
    ]
    first, second = np.array(places).reshape(-1, 2).T
    weights, tree = _weights(list(sides), len(words.words)), hierarchy(folder)
    vectors = words.vectors(weights + _stand_ins(weights, words, tree.parents))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    covered = vectors.any(1) & np.array([min(side) >= 0 for side in sides])

    def is_entry(phrase: str) -> bool:
        row, *others = entries[phrase]
        return not others and row >= 0 and bool(words.in_lists[row])

    bare = [(plain[a], plain[b]) for a, b in pairs]
    thesaurus, pivot, written = _in_lists(bare, lang)
    return Relations(
        known=np.array([is_entry(a) and is_entry(b) for a, b in bare]),
        covered=covered[first] & covered[second],
        vectors=(vectors[first] * vectors[second]).sum(1, float),
        **_in_hierarchy(unit_rows(weights @ words.senses), first, second, tree),
        thesaurus=thesaurus,
        pivot=pivot,
        written=written,
    )


def _in_hierarchy(senses: Matrix, first: Ints, second: Ints, tree: Hierarchy) -> dict[str, Any]:
    """`senses` is phrases × senses, and each pair is a row in `first` and one in `second`."""

    def met(left: Matrix, right: Matrix) -> Floats:
        return row_products(left[first], right[second]).clip(0, 1)

    parents = senses @ tree.parents
    above = parents + parents @ tree.parents / 2
    ancestors = unit_rows(senses @ tree.ancestors)
    classes, clusters = only(above, tree.is_class), only(parents, ~tree.is_class)
    # An adjective is opposed through its cluster's head, and an adverb through its adjective.
    poles = senses + 0.7 * clusters
    return {
        "same_sense": met(senses, senses),
        "upward": met(above, senses),
        "downward": met(senses, above),
        "shared_classes": met(ancestors, ancestors),
        "same_class": met(classes, classes),
        "same_cluster": met(clusters, clusters),
        "antonyms": met(poles @ tree.opposites, poles),
    }


def _in_lists(pairs: Pairs, lang: str) -> Floats:
    """Rows for the thesaurus, pivot table and rules. `to start` is also sought as `start`."""
    sought = [*pairs, *(without_shared_words(a, b) for a, b in pairs)]
    stem, rules = stemmer(lang), _written(lang)
    phrases = {phrase for both in sought for phrase in both}
    stems = {phrase: " ".join(map(stem, phrase.split(" "))) for phrase in phrases}
    thesaurus = lexicon("synonyms", lang).scores([(stems[a], stems[b]) for a, b in sought])
    pivot = 1 + np.log10(lexicon("paraphrases", lang).scores(sought).clip(1e-4)) / 4
    written = [max(rules.get((a, b), 0), rules.get((b, a), 0)) for a, b in sought]
    return np.array([np.sqrt(thesaurus).mean(1), pivot.mean(1), written]).reshape(3, 2, -1).max(1)


def without_shared_words(first: str, second: str) -> tuple[str, str]:
    """Of those that both begin or end with: `extra fee`, `extra charge` gives `fee`, `charge`."""
    if " " not in first or " " not in second:
        return first, second
    a, b = first.split(" "), second.split(" ")
    for end in (0, -1):
        while len(a) > 1 and len(b) > 1 and a[end] == b[end]:
            del a[end], b[end]
    return " ".join(a), " ".join(b)


def _entries(phrase: str, words: Vocabulary) -> tuple[int, ...]:
    """The row of the whole phrase, or else those of its content words; -1 for an unknown one."""
    if (whole := words.row(phrase)) >= 0 or " " not in phrase:
        return (whole,)
    small = function_words(words.lang)
    tokens = [token for token in phrase.split(" ") if not is_punctuation(token)]
    content = [token for token in tokens if token not in small] or tokens
    return tuple(map(words.row, content)) or (-1,)


def _differing(a: tuple[int, ...], b: tuple[int, ...]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """`red car` and `blue car` are as alike as `red` and `blue`."""
    if len(a) == 1 or len(b) == 1:
        return a, b
    own_a = tuple(row for row in a if row < 0 or row not in b)
    own_b = tuple(row for row in b if row < 0 or row not in a)
    return (own_a, own_b) if own_a and own_b else (a, b)


def _weights(sides: list[tuple[int, ...]], size: int) -> Matrix:
    cells = [(k, row) for k, side in enumerate(sides) for row in side if row >= 0]
    rows, columns = np.array(cells, np.int32).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(cells), np.float32), (rows, columns)), (len(sides), size))


def _stand_ins(weights: Matrix, words: Vocabulary, parents: Matrix) -> Matrix:
    """A rare word has no vector, so its synonyms and classes speak for it."""
    senses = only(weights, ~words.has_vector) @ words.senses
    return unit_rows((senses + senses @ parents / 2) @ words.members)


@cache
def _written(lang: str) -> dict[tuple[str, str], float]:
    """The shipped rules without their tags, with their scores."""
    rules = read_table(path) if (path := shipped_rules(lang)).exists() else ()
    return {(TAGGED.sub(r"\1", rule.source), rule.target): rule.score or 0 for rule in rules}
