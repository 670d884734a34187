"""Reads a WordNet folder with nltk: the shipped lists' source, or a user's own."""

import io
import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import permutations, product
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader, WordNetError

from aligncombo.language.languages import function_words

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
MAX_WORDS = 3
Related = Iterator[tuple[str, str, float]]
DAMAGE = (WordNetError, ValueError, LookupError, AttributeError, StopIteration, RuntimeError)
"""What nltk raises on files that are cut short, or whose offsets are wrong."""
_KEPT_SMALL_WORDS = frozenset(
    "be am is are was were been have has had do does did about also very just though although "
    "yet".split()
)


class _Reader(WordNetCorpusReader):
    """Needs only the data, index and exception files. Debian's copy, for one, lacks the others."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{k} unnamed 0\n" for k in range(100)))
        return super().open(file)

    def map_wn(self, version: str = "") -> None:
        """Would read `index.sense`, to map other languages' wordnets onto this one."""


class WordNet:
    """Lists related phrases, each pair with a score from its first to its second."""

    def __init__(self, folder: Path) -> None:
        root = str(folder.resolve())
        nltk.data.path.append(root)  # nltk reads corpora only from the folders on this list
        with warnings.catch_warnings(action="ignore"):  # that it has no other languages
            self.reader = _Reader(root, None)
        self.synsets: list[Synset] = list(self.reader.all_synsets())

    def forms(self, lemma: str, synset: Synset) -> list[str]:
        """The lemma and the forms that a stemmer would miss, as `gave up` for `give_up`."""
        head, *rest = lemma.lower().split("_")
        inflects_head = _part(synset) == "v" or not rest
        others = self._irregular.get((_part(synset), head), []) if inflects_head else []
        return [" ".join([form, *rest]) for form in [head, *others]]

    def rank(self, lemma: str, synset: Synset) -> int:
        """1 for the lemma's commonest sense."""
        return 1 + int(self.reader.synsets(lemma, _part(synset)).index(synset))

    def synonyms(self) -> Related:
        """Scored by how common the shared sense is for the first word."""
        for synset in self.synsets:
            lemmas = synset.lemma_names()
            others = [form for lemma in lemmas for form in self.forms(lemma, synset)]
            for lemma in lemmas:
                score = 1 / self.rank(lemma, synset)
                for first, second in product(self.forms(lemma, synset), others):
                    yield first, second, score

    def derivations(self) -> Related:
        for lemma in (lemma for synset in self.synsets for lemma in synset.lemmas()):
            ours = self.forms(lemma.name(), lemma.synset())
            for other in (*lemma.derivationally_related_forms(), *lemma.pertainyms()):
                for first, second in product(ours, self.forms(other.name(), other.synset())):
                    yield first, second, 1.0
                    yield second, first, 1.0

    def inflections(self) -> Related:
        for (_, lemma), forms in self._irregular.items():
            for first, second in permutations([lemma, *forms], 2):
                yield first.replace("_", " "), second.replace("_", " "), 1.0

    @cached_property
    def _irregular(self) -> dict[tuple[str, str], list[str]]:
        """By part of speech and lemma. nltk looks these up only the other way, from the form."""
        forms = defaultdict(list)
        for letter, part in PARTS.items():
            for form, *lemmas in map(str.split, self.reader.raw(f"{part}.exc").splitlines()):
                for lemma in lemmas:
                    forms[letter, lemma].append(form)
        return forms


def _part(synset: Synset) -> str:
    return "a" if synset.pos() == "s" else str(synset.pos())  # a satellite is an adjective


def usable(related: Related, lang: str) -> Related:
    """Without long phrases, and English function words: `in` is not a synonym of `inch`."""
    small = function_words(lang) - _KEPT_SMALL_WORDS if lang == "en" else frozenset()
    for first, second, score in related:
        is_short = max(first.count(" "), second.count(" ")) < MAX_WORDS
        if is_short and first not in small and second not in small:
            yield first, second, score
