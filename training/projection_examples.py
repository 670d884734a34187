"""The samples, aligned once, with each source span's right place among the target's words."""

import pickle
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from aligncombo.alignment.plan import load_model
from aligncombo.core.records import Record
from aligncombo.core.spans import Span
from aligncombo.language.languages import function_words, language
from aligncombo.projection import bio
from aligncombo.projection.evidence import Evidence, evidence_for
from aligncombo.projection.words import Side, chars_of, covering, side_of
from aligncombo.runtime.batches import batches
from training import projection_samples as samples
from training import splits

Answers = list[tuple[Span, Span | None]]


class Example(NamedTuple):
    """Each answer is a span of the source's words, and one of `target.tokens` or None."""

    evidence: Evidence
    target: Side
    answers: Answers


def _aligned(records: list[Record], langs: str) -> Iterator[tuple[Side, Side, Evidence]]:
    model = load_model("best", langs)
    for batch in batches(records):
        sides = [
            [
                side_of(text, language(lang), isinstance(text, str))
                for text, lang in zip((record.source, record.target), model.langs, strict=True)
            ]
            for record in batch
        ]
        found = evidence_for(model, [(a.words, b.words) for a, b in sides], batch)
        yield from ((a, b, evidence) for (a, b), evidence in zip(sides, found, strict=True))


def _from_tokens(drawn: list[samples.Drawn], langs: str) -> list[Example]:
    aligned = _aligned([own.record for own in drawn], langs)
    return [
        Example(evidence, target, [(_words(source, a), b) for a, b in own.spans])
        for own, (source, target, evidence) in zip(drawn, aligned, strict=True)
    ]


def _words(side: Side, tokens: Span) -> Span:
    return covering(side.words, chars_of(side.tokens, tokens))


def _matched(evidence: Evidence, sources: list[Span], targets: list[Span]) -> list[tuple[int, int]]:
    """The gold does not say which of several spans with one label is which."""
    shared = [[evidence.grid[slice(*a), slice(*b)].sum() for b in targets] for a in sources]
    return list(zip(*linear_sum_assignment(np.sqrt(shared), maximize=True), strict=True))


def _opinions() -> list[Example]:
    rows = [
        row
        for row in samples.rows("opinion-targets", held_out=False)
        if {*row["source_tags"]} != {"O"}
    ]
    records = [Record("", tuple(row["source"]), tuple(row["target"])) for row in rows]
    found = []
    for row, (source, target, evidence) in zip(rows, _aligned(records, "en,fr"), strict=True):
        ours = [_words(source, span) for span, _ in bio.spans_of(row["source_tags"])]
        theirs = [span for span, _ in bio.spans_of(row["gold_tags"])]
        if len(ours) == len(theirs):
            matched = _matched(evidence, ours, [_words(target, span) for span in theirs])
            found.append(Example(evidence, target, [(ours[a], theirs[b]) for a, b in matched]))
    return found


def _tagged(side: Side) -> dict[str, list[Span]]:
    """The words within each kind of tag."""
    found: dict[str, list[Span]] = {}
    for element in side.elements:
        tag, span = side.text[slice(*element.opening)], covering(side.words, element.chars)
        if element.closing and tag.startswith("<") and span.start < span.end:
            found.setdefault(tag, []).append(span)
    return found


def _from_tags(rows: list[dict[str, Any]], langs: str) -> list[Example]:
    records = [Record("", row["source"], row["target"]) for row in rows]
    found = []
    for source, target, evidence in _aligned(records, langs):
        answers: Answers = []
        tagged = _tagged(target)
        for tag, ours in _tagged(source).items():
            if len(theirs := tagged.get(tag, [])) == len(ours):
                answers += [(ours[a], theirs[b]) for a, b in _matched(evidence, ours, theirs)]
        bare = _without_tags(target)
        found.append(Example(evidence._replace(target=bare.words), bare, answers))
    return found


def _without_tags(side: Side) -> Side:
    """The same words, in the text as it is before tags are carried to it."""
    is_kept = np.ones(len(side.text), bool)
    for element in side.elements:
        if element.closing and side.text[element.opening[0]] == "<":
            is_kept[slice(*element.opening)] = is_kept[slice(*element.closing)] = False
    places = [0, *is_kept.cumsum().tolist()]
    text = "".join(c for c, kept in zip(side.text, is_kept, strict=True) if kept)
    offsets = [(places[start], places[end]) for start, end in side.words.offsets]
    words = replace(side.words, text=text, offsets=offsets)
    return Side(words, words, [])


def _xl_wa(lang: str) -> list[Example]:
    return _from_tokens(samples.xl_wa(lang), f"en,{lang}")


def _omissions(lang: str) -> list[Example]:
    return _from_tokens(samples.with_omissions(lang), f"en,{lang}")


def _paraphrases() -> list[Example]:
    gold = splits.held_out()
    drawn = samples.drawn([*gold["mtref"][:120], *gold["edinburgh"][:60]], function_words("en"))
    return _from_tokens(drawn, "en")


SETS: dict[str, Callable[[], list[Example]]] = {
    "opinions": _opinions,
    "tags": lambda: _from_tags(samples.rows("inline-tags", held_out=False), "en,fr"),
    "de": lambda: _from_tags(samples.written("de"), "en,de"),
    "ru": lambda: _from_tags(samples.written("ru"), "en,ru"),
    **{lang: partial(_xl_wa, lang) for lang in samples.XL_WA},
    **{f"{lang}-omissions": partial(_omissions, lang) for lang in samples.XL_WA},
    "paraphrases": _paraphrases,
}


def examples(name: str, work: Path) -> list[Example]:
    """They are kept in the folder `work`, since aligning takes longer than fitting."""
    path = work / f"{name}.pickle"
    if not path.exists():
        work.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(SETS[name]()))
    return pickle.loads(path.read_bytes())
