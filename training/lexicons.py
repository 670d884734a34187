"""The lexicon indexes, from Debian's wordnet-base and mythes-fr, and MorphyNet."""

import gzip
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import permutations, product
from pathlib import Path

from aligncombo.language.languages import function_words
from aligncombo.language.lexicons import DATA, index_key
from aligncombo.language.phrase_index import PhraseIndex
from training.corpora import data

WORDNET = Path("/usr/share/wordnet")
THESAURUS = Path("/usr/share/mythes/th_fr_FR_v2.dat")
PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
MAX_WORDS = 3
Related = Iterator[tuple[str, str, float]]
Synset = tuple[list[str], list[tuple[str, str, int, int]]]


@cache
def synsets() -> dict[str, Synset]:
    """By part of speech and offset: the lemmas, and pointers with the two words' numbers."""
    found = {}
    for letter, part in PARTS.items():
        for fields in _rows(f"data.{part}"):
            end = 4 + 2 * int(fields[3], 16)
            lemmas = [lemma.partition("(")[0].lower() for lemma in fields[4:end:2]]
            pointers = [
                fields[k : k + 4] for k in range(end + 1, end + 1 + 4 * int(fields[end]), 4)
            ]
            found[letter + fields[0]] = (
                lemmas,
                [
                    (kind, pos.replace("s", "a") + offset, int(words[:2], 16), int(words[2:], 16))
                    for kind, offset, pos, words in pointers
                ],
            )
    return found


def _rows(name: str) -> Iterator[list[str]]:
    lines = (WORDNET / name).read_text().splitlines()
    return (line.split() for line in lines if not line.startswith(" "))


@cache
def _irregular() -> dict[tuple[str, str], list[str]]:
    forms = defaultdict(list)
    for letter, part in PARTS.items():
        for form, *lemmas in _rows(f"{part}.exc"):
            for lemma in lemmas:
                forms[letter, lemma].append(form)
    return forms


def forms(lemma: str, letter: str) -> list[str]:
    """The lemma and the forms that a stemmer would miss, as `gave up` for `give_up`."""
    head, *rest = lemma.split("_")
    others = _irregular().get((letter, head), []) if letter == "v" or not rest else []
    return [" ".join([form, *rest]) for form in [head, *others]]


def english_synonyms() -> Related:
    """Scored by how common the shared sense is for each word."""
    ranks = {
        (fields[0], letter + offset): rank
        for letter, part in PARTS.items()
        for fields in _rows(f"index.{part}")
        for rank, offset in enumerate(fields[-int(fields[2]) :], 1)
    }
    for name, (lemmas, _) in synsets().items():
        for a, b in product(lemmas, repeat=2):
            for first, second in product(forms(a, name[0]), forms(b, name[0])):
                yield first, second, 1 / ranks[a, name]


def pointed_at(kinds: tuple[str, ...]) -> Related:
    for name, (lemmas, pointers) in synsets().items():
        for kind, other, here, there in pointers:
            if kind in kinds and here:
                a, b = (
                    forms(lemmas[here - 1], name[0]),
                    forms(synsets()[other][0][there - 1], other[0]),
                )
                for first, second in product(a, b):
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


def build(kind: str, lang: str, related: Related) -> None:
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
    index.save(DATA / f"{kind}.{lang}.npz")
    print(f"{kind}.{lang}: {len(index):,} pairs")


def main() -> None:
    build("synonyms", "en", english_synonyms())
    build("derivations", "en", pointed_at(("+", "\\")))
    build("antonyms", "en", pointed_at(("!",)))
    build("inflections", "en", english_inflections())
    build("synonyms", "fr", french_synonyms())
    build("derivations", "fr", french_derivations())


if __name__ == "__main__":
    main()
