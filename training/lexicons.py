"""The lexicon indexes, from Debian's wordnet-base and mythes-fr, and MorphyNet."""

import gzip
from collections import defaultdict
from itertools import permutations
from pathlib import Path

from aligncombo.lexicon.lexicons import DATA, indexed
from aligncombo.lexicon.wordnet import Related, WordNet, usable
from training.corpora import data

WORDNET = Path("/usr/share/wordnet")
THESAURUS = Path("/usr/share/mythes/th_fr_FR_v2.dat")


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
    index = indexed(usable(related, lang), kind, lang)
    index.save(out / f"{kind}.{lang}.npz")
    print(f"{kind}.{lang}: {len(index):,} pairs")


def main(out: Path = DATA) -> None:
    wordnet = WordNet(WORDNET)
    build("synonyms", "en", wordnet.synonyms(), out)
    build("derivations", "en", wordnet.derivations(), out)
    build("inflections", "en", wordnet.inflections(), out)
    build("synonyms", "fr", french_synonyms(), out)
    build("derivations", "fr", french_derivations(), out)


if __name__ == "__main__":
    main()
