"""The edits of an aligned pair: cut, judged and named."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from aligncombo.core.edits import THRESHOLD, Edit
from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.core.spans import Span
from aligncombo.meaning.cutting import Cut, cut
from aligncombo.meaning.judge import Judge, Judgement, Terms
from aligncombo.meaning.kinds import Namer
from aligncombo.meaning.values import matched_values

_TELLING = {"negation", "opposite", "bound"}


def find_edits(pair: Pair, result: Result, judge: Judge, terms: Terms = ()) -> list[Edit]:
    """What turns the source into the target, in reading order.

    The least `same_meaning` among them is that of the whole pair.
    """
    if not (cuts := cut(pair, result, judge.lang)):
        return []
    judgement = judge(pair, terms)
    namer, edits = Namer(pair, judgement.values, judge.lang), []
    for own, same_meaning in zip(cuts, _shared_out(judgement, cuts), strict=True):
        source_text, source_chars = _quoted(pair.source, own.source)
        target_text, target_chars = _quoted(pair.target, own.target)
        texts, chars = (source_text, target_text), (source_chars, target_chars)
        kind = namer.kind(own, same_meaning < THRESHOLD if judge.reads else None)
        edits.append(Edit(own.source, own.target, *texts, *chars, kind, same_meaning))
    return edits


def _shared_out(judgement: Judgement, cuts: Sequence[Cut]) -> list[float]:
    """The blame may lie beside the edits, as on a verb whose subject moved. They still bear it."""
    harms = np.full(len(cuts), 1e-9)
    for k, own in enumerate(cuts):
        for harm, span in zip(judgement.harm, (own.source, own.target), strict=True):
            harms[k] = harm[slice(*span or (0, 0))].max(initial=harms[k])
    chances = 1 - (1 - judgement.same_meaning) * harms / harms.max()
    return [round(float(chance), 4) for chance in chances]


def _quoted(sentence: Sentence, span: Span | None) -> tuple[str | None, tuple[int, int] | None]:
    if span is None:
        return None, None
    start, end = sentence.offsets[span.start][0], sentence.offsets[span.end - 1][1]
    return sentence.text[start:end], (start, end)


def plainly_differ(pair: Pair, lang: str) -> bool:
    """Whether values clash, or an edit is a negation, an opposite or a bound.

    It needs no alignment and no network, so that offline searches can ask it often.
    """
    values = matched_values(pair, lang)
    if not all(own.is_equal for own in values):
        return True
    namer = Namer(pair, values, lang)
    steps = Levenshtein.opcodes(pair.source.words, pair.target.words)
    edited = (step for step in steps if step.tag != "equal")
    cuts = (Cut(Span(s.src_start, s.src_end), Span(s.dest_start, s.dest_end)) for s in edited)
    return any(namer.kind(own, is_change=None) in _TELLING for own in cuts)
