"""What a second text claims that a first does not support.

Each of its sentences is read beside the few sentences of the first that share most with it.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats, Floats32
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.core.spans import Chars
from aligncombo.language.annotator import Annotator
from aligncombo.language.invisible import visible
from aligncombo.language.languages import function_words, is_punctuation
from aligncombo.language.splitting import sentence_spans
from aligncombo.meaning.judge import Judge, Terms

Entails = Callable[[str, str], Floats32]
"""A text's and a claim's logits of entailment, neutrality and contradiction."""
_READ_WHOLE = 120
"""A text of so few tokens is all evidence."""
_MOST_SENTENCES = 3
_BLAMED, _BLAMED_THOUGH_ENTAILED = 0.5, 0.98


class Support(NamedTuple):
    """`logits` are those of the least entailed claim."""

    logits: Floats32
    unsupported: dict[Chars, str]
    has_several_claims: bool


def support(pair: Pair, entails: Entails, judge: Judge, terms: Callable[[Pair], Terms]) -> Support:
    """`terms` finds what the user counts as the same."""
    annotator = Annotator(judge.lang, ["stems"])
    text, summary = pair.source.text, pair.target.text
    known = annotator.sentences([text[a:b] for a, b in sentence_spans(text, judge.lang)])
    places = list(sentence_spans(summary, judge.lang))
    claims = annotator.sentences([summary[start:end] for start, end in places])
    copies, verdicts = {own.words for own in known}, []
    unsupported: dict[Chars, str] = {}
    for (start, _), claim in zip(places, claims, strict=True):
        if claim.words in copies:
            continue
        evidence = pair.source
        if len(evidence) > _READ_WHOLE:
            (evidence,) = annotator.sentences([_evidence(claim, known, judge.lang)])
        verdicts.append(logits := entails(visible(evidence.text), visible(claim.text)))
        both = Pair(evidence, claim)
        blamed = _blamed(claim, judge(both, terms(both)).harm[1], logits.argmax() == 0)
        unsupported |= {(start + a, start + b): claim.text[a:b] for a, b in blamed}
    if not verdicts:
        verdicts = [entails(*[visible(claims[0].text if claims else summary)] * 2)]
    least = min(verdicts, key=lambda own: own[0] - own[1:].max())
    return Support(least, unsupported, len(claims) > 1)


def _evidence(claim: Sentence, known: list[Sentence], lang: str) -> str:
    """Each sentence in turn has most of the claim's rare words that are still missing."""
    counts = Counter(stem for sentence in known for stem in set(sentence.stems))
    missing, chosen = {claim.stems[k] for k in _content(claim, lang)}, list[int]()
    while len(chosen) < _MOST_SENTENCES:
        gains = [sum(counts[s] ** -0.5 for s in missing.intersection(o.stems)) for o in known]
        if chosen and not any(gains):
            break
        chosen.append(best := int(np.argmax(gains)))
        missing.difference_update(known[best].stems)
    return " ".join(known[k].text for k in sorted(chosen))


def _content(sentence: Sentence, lang: str) -> list[int]:
    small = function_words(lang)
    return [k for k, w in enumerate(sentence.words) if not (w in small or is_punctuation(w))]


def _blamed(claim: Sentence, harm: Floats, is_entailed: bool) -> Iterator[Chars]:
    """The judge also blames a wider word, as `animal` is for `dog`, which entailment allows."""
    least = _BLAMED_THOUGH_ENTAILED if is_entailed else min(_BLAMED, _BLAMED * harm.max())
    for is_blamed, run in groupby(range(len(claim)), lambda k: harm[k] > least):
        if is_blamed and (words := [k for k in run if not is_punctuation(claim.words[k])]):
            yield claim.offsets[words[0]][0], claim.offsets[words[-1]][1]
