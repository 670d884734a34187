"""The edits of an aligned pair: first cut, then typed."""

from aligncombo.core.edits import MOVED, Edit
from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.core.spans import Span
from aligncombo.edits.cutting import cut


def find_edits(pair: Pair, result: Result, lang: str) -> list[Edit]:
    """What turns the source into the target, in reading order."""
    cuts = cut(pair, result, lang)
    kinds = [(MOVED if own.moved else "other", 0.5) for own in cuts]
    edits = []
    for own, (kind, same_meaning) in zip(cuts, kinds, strict=True):
        source_text, source_chars = _quoted(pair.source, own.source)
        target_text, target_chars = _quoted(pair.target, own.target)
        texts, chars = (source_text, target_text), (source_chars, target_chars)
        edits.append(Edit(own.source, own.target, *texts, *chars, kind, round(same_meaning, 4)))
    return edits


def _quoted(sentence: Sentence, span: Span | None) -> tuple[str | None, tuple[int, int] | None]:
    if span is None:
        return None, None
    start, end = sentence.offsets[span.start][0], sentence.offsets[span.end - 1][1]
    return sentence.text[start:end], (start, end)
