"""WordNet as matrices: the senses of each word, and the links between senses."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from nltk.corpus.reader.wordnet import Synset
from scipy import sparse

from aligncombo.lexicon.senses import Hierarchy, Matrix
from aligncombo.lexicon.wordnet import WordNet
from training import lexicons


class Senses(NamedTuple):
    hierarchy: Hierarchy
    senses: dict[str, dict[int, float]]
    """How often each lemma, or irregular form, is met in each of its senses."""
    glosses: list[str]


def matrix(cells: Iterable[tuple[int, int, float]], shape: tuple[int, int]) -> Matrix:
    """From rows, columns and values. Repeated cells add up."""
    rows, columns, values = np.array(list(cells)).reshape(-1, 3).T
    return sparse.csr_array((values.astype("f4"), (rows.astype("i4"), columns.astype("i4"))), shape)


def read_wordnet() -> Senses:
    wordnet = WordNet(lexicons.WORDNET)
    synsets = wordnet.synsets
    numbers = {synset: k for k, synset in enumerate(synsets)}
    lines = wordnet.reader.raw("cntlist.rev").splitlines()
    counts = {key: int(n) for key, _, n in map(str.split, lines)}
    senses: dict[str, dict[int, float]] = defaultdict(dict)
    parents, antonyms = set(), set()
    for k, synset in enumerate(synsets):
        parents |= {(k, numbers[parent], 1.0) for parent in _parents(synset)}
        for lemma in synset.lemmas():
            antonyms |= {(k, numbers[other.synset()], 1.0) for other in lemma.antonyms()}
            rank = wordnet.rank(lemma.name(), synset)
            for form in wordnet.forms(lemma.name(), synset):
                senses[form][k] = counts.get(lemma.key(), 0) + 2 / rank
    shape = len(synsets), len(synsets)
    is_noun = np.array([synset.pos() == "n" for synset in synsets])
    hierarchy = Hierarchy(matrix(parents, shape), matrix(antonyms, shape), is_noun)
    glosses = [" ".join([*s.lemma_names(), s.definition()]).replace("_", " ") for s in synsets]
    return Senses(hierarchy, dict(senses), glosses)


def _parents(synset: Synset) -> list[Synset]:
    if synset.pos() == "s":
        return list(synset.similar_tos())
    if synset.pos() == "r":  # an adverb stands under its adjective
        return [other.synset() for lemma in synset.lemmas() for other in lemma.pertainyms()]
    return [*synset.hypernyms(), *synset.instance_hypernyms()]
