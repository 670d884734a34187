"""The edits of an aligned pair: first cut, then typed."""

from aligncombo.core.edits import Edit
from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.core.spans import Span
from aligncombo.meaning.cutting import cut
from aligncombo.meaning.kinds import judge


def find_edits(pair: Pair, result: Result, lang: str, use_encoder: bool = False) -> list[Edit]:
    """What turns the source into the target, in reading order.

    With `use_encoder`, the encoder helps to tell what each edit does to the meaning.
    """
    cuts = cut(pair, result, lang)
    kinds = judge(pair, result.links, lang, cuts, result.phrases, use_encoder)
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
