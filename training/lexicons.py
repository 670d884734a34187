"""The lexicon indexes, from Debian's wordnet-base and mythes-fr, and MorphyNet."""

import gzip
import io
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import permutations, product
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import Lemma, Synset, WordNetCorpusReader

from aligncombo.language.languages import function_words
from aligncombo.lexicon.lexicons import DATA, index_key
from aligncombo.lexicon.phrase_index import PhraseIndex
from training.corpora import data

WORDNET = Path("/usr/share/wordnet")
THESAURUS = Path("/usr/share/mythes/th_fr_FR_v2.dat")
PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
MAX_WORDS = 3
Related = Iterator[tuple[str, str, float]]


class DebianWordNet(WordNetCorpusReader):
    """Debian's copy lacks two files that nltk opens at the start, and that we have no use for."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{k} unnamed 0\n" for k in range(45)))
        return super().open(file)

    def map_wn(self, version: str = "") -> None:
        """Would read `index.sense`, to map other languages' wordnets onto this one."""


@cache
def wordnet() -> DebianWordNet:
    nltk.data.path.append(str(WORDNET))  # nltk reads corpora only from the folders on this list
    with warnings.catch_warnings(action="ignore"):  # that it has no other languages
        return DebianWordNet(str(WORDNET), None)


@cache
def _irregular() -> dict[tuple[str, str], list[str]]:
    """By part of speech and lemma. nltk looks these up only the other way, from the form."""
    forms = defaultdict(list)
    for letter, part in PARTS.items():
        for form, *lemmas in map(str.split, wordnet().raw(f"{part}.exc").splitlines()):
            for lemma in lemmas:
                forms[letter, lemma].append(form)
    return forms


def _letter(synset: Synset) -> str:
    return synset.pos().replace("s", "a")  # a satellite is an adjective


@cache
def synsets() -> dict[str, tuple[list[str], Synset]]:
    """By part of speech and offset, each with its lemmas in lower case."""
    return {
        f"{_letter(synset)}{synset.offset()}": (list(map(str.lower, synset.lemma_names())), synset)
        for synset in wordnet().all_synsets()
    }


def forms(lemma: str, letter: str) -> list[str]:
    """The lemma and the forms that a stemmer would miss, as `gave up` for `give_up`."""
    head, *rest = lemma.lower().split("_")
    others = _irregular().get((letter, head), []) if letter == "v" or not rest else []
    return [" ".join([form, *rest]) for form in [head, *others]]


def english_synonyms() -> Related:
    """Scored by how common the shared sense is for each word."""
    for lemmas, synset in synsets().values():
        letter = _letter(synset)
        others = [form for lemma in lemmas for form in forms(lemma, letter)]
        for lemma in lemmas:
            rank = 1 + wordnet().synsets(lemma, letter).index(synset)
            for first, second in product(forms(lemma, letter), others):
                yield first, second, 1 / rank


def linked_by(*relations: Callable[[Lemma], list[Lemma]]) -> Related:
    lemmas = (lemma for _, synset in synsets().values() for lemma in synset.lemmas())
    for lemma, relation in product(lemmas, relations):
        for other in relation(lemma):
            both = (forms(each.name(), _letter(each.synset())) for each in (lemma, other))
            for first, second in product(*both):
                yield from ((first, second, 1.0), (second, first, 1.0))


def english_inflections() -> Related:
    for (_, lemma), own in _irregular().items():
        for a, b in permutations([lemma, *own], 2):
            yield a.replace("_", " "), b.replace("_", " "), 1.0


def french_synonyms() -> Related:
    """The thesaurus divides no senses, so a synonym's place in its list stands in."""
    head = ""
    for line in THESAURUS.read_text("utf-8").splitlines()[1:]:
        first, *others = line.split("|")
        if not first.startswith("("):
            head = first
            continue
        for rank, other in enumerate(others[:40]):
            yield head, other, 1 / (1 + rank / 4)


def french_derivations() -> Related:
    """A base with each word that a suffix makes of it, and those words with each other."""
    families = defaultdict(set)
    with gzip.open(data("lexicons/morphynet-fra.derivational.v1.tsv.gz"), "rt") as lines:
        for base, derived, *_, kind in (line.rstrip("\n").split("\t") for line in lines):
            if kind == "suffix":
                families[base].add(derived)
    for base, family in families.items():
        for a, b in permutations([base, *sorted(family)], 2):
            yield a, b, 1.0 if base in (a, b) else 0.5


def build(kind: str, lang: str, related: Related, out: Path) -> None:
    key = cache(lambda phrase: index_key(phrase, kind, lang))
    # As stems, function words meet abbreviations: `in` is not a synonym of `inch`.
    small = function_words(lang) if lang == "en" else frozenset()
    forms_of_verbs = set("be am is are was were been have has had do does did".split())
    small = small - forms_of_verbs - {"about", "also", "very", "just", "though", "although", "yet"}
    entries = (
        (key(a), key(b), score)
        for a, b, score in related
        if max(a.count(" "), b.count(" ")) < MAX_WORDS and not {a, b} & small and key(a) and key(b)
    )
    index = PhraseIndex.build(entries, "stems")
    index.save(out / f"{kind}.{lang}.npz")
    print(f"{kind}.{lang}: {len(index):,} pairs")


def main(out: Path = DATA) -> None:
    build("synonyms", "en", english_synonyms(), out)
    build("derivations", "en", linked_by(Lemma.derivationally_related_forms, Lemma.pertainyms), out)
    build("antonyms", "en", linked_by(Lemma.antonyms), out)
    build("inflections", "en", english_inflections(), out)
    build("synonyms", "fr", french_synonyms(), out)
    build("derivations", "fr", french_derivations(), out)


if __name__ == "__main__":
    main()
