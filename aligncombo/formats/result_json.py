"""An aligned pair as a line of JSON, in half the time that `json` takes for `Result.to_dict()`."""

from collections.abc import Callable
from json.encoder import encode_basestring as quoted
from typing import Any

from aligncombo.core.memo import memo
from aligncombo.core.results import Phrase, Result
from aligncombo.formats.jsonl import encode, one_line
from aligncombo.formats.result_rows import PAIR_KEYS, renamed

_KEYS = (*PAIR_KEYS, "links", "score", "phrases")
# The same links, spans and aligners come again and again.
_array: Callable[[tuple[Any, ...]], str] = memo(encode)


def result_line(result: Result) -> str:
    rest: dict[str, Any] = {"languages": result.languages} if result.languages else {}
    if result.edits is not None:
        rest["edits"] = [edit.to_dict() for edit in result.edits]
    rest |= renamed(result.row.others(*PAIR_KEYS), [*_KEYS, *rest])
    return one_line(
        f'{{"id": {quoted(result.id)}, '
        f'"source": [{", ".join(map(quoted, result.source))}], '
        f'"target": [{", ".join(map(quoted, result.target))}], '
        f'"links": [{", ".join(map(_array, result.links))}], '
        f'"score": {result.score}, '
        f'"phrases": [{", ".join(map(_phrase, result.phrases))}]'
        + (f", {encode(rest)[1:]}" if rest else "}")
    )


def _phrase(phrase: Phrase) -> str:
    source_span, target_span, source, target, (s0, s1), (t0, t1), probability, aligners = phrase
    return (
        f'{{"source_span": {_array(source_span)}, "target_span": {_array(target_span)}, '
        f'"source_text": {quoted(source)}, "target_text": {quoted(target)}, '
        f'"source_chars": [{s0}, {s1}], "target_chars": [{t0}, {t1}], '
        f'"probability": {"null" if probability is None else probability}, '
        f'"aligners": {_array(aligners)}}}'
    )
