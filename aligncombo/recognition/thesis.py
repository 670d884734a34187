"""The features of INIT, INIT+WN and INIT+WN+DEP (sections 3.4.3 and 3.4.4)."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from jellyfish import soundex

from aligncombo.core.arrays import Floats
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.language.languages import language
from aligncombo.lexicon.lexicons import lexicon
from aligncombo.recognition.measures import MEASURES, best_window, compare

LAYERS = ("stems", "tags")
"""With tags comes the best parse; only the beam of further ones costs more."""
_FORMS = ("tokens", "stems", "soundex")
_ABSTRACTIONS = (
    *("tokens", "stems", "tags", "soundex"),
    *(f"{part}_{form}" for part in ("noun", "verb") for form in _FORMS),
)
NAMES = (
    *(f"{level}.{measure}" for level in _ABSTRACTIONS for measure in MEASURES),
    *(f"{level}.window_{m}" for level in _ABSTRACTIONS[:4] for m in (*MEASURES, "mean")),
    *("negation.source", "negation.target", "length.ratio"),
    *("dependencies.source", "dependencies.target", "dependencies.f"),
)
WITHOUT_DEPENDENCIES = len(NAMES) - 3
_PARTS = ({"NOUN", "PROPN"}, {"VERB", "AUX"})
# The top of the Stanford hierarchy, by how spaCy's English and French relations begin.
_RELATIONS = {
    "aux": ("aux", "cop"),
    "arg": ("nsubj", "csubj", "obj", "dobj", "iobj", "pobj", "obl:arg", "dative", "attr", "agent")
    + ("ccomp", "xcomp", "acomp", "pcomp", "oprd", "expl"),
    "dep": ("dep", "cc", "conj", "parataxis"),
}


def features(pair: Pair, lang: str, synonyms: bool = True) -> Floats:
    """A value for each of `NAMES`. With `synonyms`, the target takes on the source's synonyms."""
    source, target = pair.source, pair.target
    words, stems = list(target.words), list(target.stems)
    for i, j in _synonyms(pair, lang) if synonyms else ():
        words[j], stems[j] = source.words[i], source.stems[i]
    ours = _abstractions(source.words, source.stems, source.tags)
    levels = list(zip(ours, _abstractions(words, stems, target.tags), strict=True))
    negations = language(lang).negations
    first, second = _dependencies(source, source.stems), _dependencies(target, stems)
    shared, sizes = (first & second).total(), (first.total(), second.total())
    return np.concatenate(
        [
            *(compare(*both) for both in levels),
            *(best_window(*both) for both in levels[:4]),
            [not negations.isdisjoint(side.words) for side in (source, target)],
            [min(len(source), len(target)) / max(1, len(source), len(target))],
            [shared / max(1, size) for size in (*sizes, sum(sizes) / 2)],
        ]
    )


def _synonyms(pair: Pair, lang: str) -> list[tuple[int, int]]:
    """Single words of one part of speech that only one side has, the likeliest last."""
    source, target = pair.source, pair.target
    boxes, scores = lexicon("synonyms", lang).matches(pair)
    common = set(source.stems) & set(target.stems)
    return [
        (i, j)
        for i, s1, j, t1 in boxes[scores.sum(1).argsort(kind="stable")].tolist()
        if s1 - i == t1 - j == 1
        and source.tags[i] == target.tags[j]
        and not {source.stems[i], target.stems[j]} & common
    ]


def _abstractions(
    words: Sequence[str], stems: Sequence[str], tags: Sequence[str]
) -> list[Sequence[str]]:
    forms = words, stems, [soundex(word) if word[:1].isalpha() else word for word in words]
    parts = [
        [item for item, tag in zip(form, tags, strict=True) if tag in wanted]
        for wanted in _PARTS
        for form in forms
    ]
    return [words, stems, tags, forms[2], *parts]


def _dependencies(sentence: Sentence, stems: Sequence[str]) -> Counter[tuple[str, ...]]:
    """Each arc's top-level relation and its two words, in no direction."""
    arcs = enumerate(zip(*sentence.parses[0], strict=True)) if sentence.parses else ()
    return Counter(
        (_top_level(relation), *sorted((stems[child], stems[head])))
        for child, (head, relation) in arcs
        if head != child and relation != "punct"
    )


def _top_level(relation: str) -> str:
    return next((top for top, own in _RELATIONS.items() if relation.startswith(own)), "mod")
