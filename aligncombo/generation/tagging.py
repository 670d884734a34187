"""A small tagger for everyday sentences, which needs no download and reads no capitals.

It is an averaged perceptron that `training/everyday/tagger.py` fits to spaCy's answers. A label is
a universal tag, and for a verb also its form: `VERB.inf`.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import pack_strings, unpack_strings
from aligncombo.language.languages import language
from aligncombo.language.stems import stemmer
from aligncombo.lexicon.ngrams import rarities


@dataclass(frozen=True)
class Tagger:
    """`weights` is features × labels. `verbs` has each verb's forms by label, under every form."""

    lang: str
    labels: Sequence[str]
    rows: Mapping[str, int]
    weights: NDArray[np.int8]
    verbs: Mapping[str, Mapping[str, str]]

    def __call__(self, words: Sequence[str]) -> tuple[str, ...]:
        found: list[str] = []
        for k in range(len(words)):
            rows = [self.rows[f] for f in features(words, k, found, self.lang) if f in self.rows]
            found.append(self.labels[self.weights[rows].sum(0).argmax()])
        return tuple(found)

    def save(self, folder: Path) -> None:
        verbs = [f"{a}\t{label}\t{b}" for a, own in self.verbs.items() for label, b in own.items()]
        np.savez_compressed(
            folder / f"tagger.{self.lang}.npz",
            labels=pack_strings(self.labels),
            features=pack_strings(self.rows),
            weights=self.weights.T.copy(),
            verbs=pack_strings(verbs),
        )

    @classmethod
    def load(cls, folder: Path, lang: str) -> "Tagger":
        with np.load(folder / f"tagger.{lang}.npz") as stored:
            rows = {name: row for row, name in enumerate(unpack_strings(stored["features"]))}
            verbs: dict[str, dict[str, str]] = {}
            for line in unpack_strings(stored["verbs"]):
                word, label, form = line.split("\t")
                verbs.setdefault(word, {})[label] = form
            labels = unpack_strings(stored["labels"])
            return cls(lang, labels, rows, stored["weights"].T.copy(), verbs)


def features(words: Sequence[str], k: int, earlier: Sequence[str], lang: str) -> list[str]:
    word = "0" if words[k][:1].isdigit() else words[k]
    before, after, beyond = (words[j] if 0 <= j < len(words) else "" for j in (k - 1, k + 1, k + 2))
    last, last_but_one = (earlier[j] if j >= 0 else "" for j in (k - 1, k - 2))
    family, next_family = (_families(lang).get(stemmer(lang)(own), "?") for own in (word, after))
    return [
        *(f"w {word}", f"e {word[-1:]}", f"e {word[-2:]} ", f"e {word[-3:]}  ", f"f {family}"),
        *(f"< {before}", f"> {after}", f">> {beyond}", f">e {after[-2:]}", f">f {next_family}"),
        *(f"t {last}", f"tt {last_but_one} {last}", f"tw {last} {word}", f"tf {last} {family}"),
        *(f"t> {last} {after}", f"te {last} {word[-2:]}", f"1 {words[0] if k < 6 else ''} {last}"),
    ]


@cache
def _families(lang: str) -> dict[str, str]:
    """The forms that a stem has in general text. They tell that a rare word can be a verb."""
    forms = defaultdict(set)
    for word in rarities(lang):
        forms[stemmer(lang)(word)].add(language(lang).form_of(word)[:3])
    return {stem: "".join(sorted(own)) for stem, own in forms.items()}
