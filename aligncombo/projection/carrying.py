"""Answers one row's request, given what the aligners say of its pair."""

from typing import Any

from aligncombo.core.records import Record
from aligncombo.projection import bio
from aligncombo.projection.evidence import Evidence
from aligncombo.projection.placing import Mark, place
from aligncombo.projection.requests import Request
from aligncombo.projection.results import Projection
from aligncombo.projection.scoring import Scorer, regrouped
from aligncombo.projection.tagging import tagged
from aligncombo.projection.words import Side, chars_of, covering


def carried(record: Record, request: Request, evidence: Evidence) -> Projection:
    source, target, tags, spans = request
    found = Projection(record.id, record.source, record.target, row=record.as_row())
    scorer = Scorer(evidence)
    if tags is not None:
        _carry_tags(tags, source, target, scorer, found)
    if spans is not None:
        _carry_spans(spans, source, target, scorer, found)
    if source.elements or (tags is None and spans is None):
        found.target_tagged, unplaced = tagged(source, target, scorer)
        for element in unplaced:
            (start, end), label = element.chars, source.text[slice(*element.opening)]
            found.unplaced.append(
                {"start": start, "end": end, "label": label, "text": source.text[start:end]}
            )
    return found


def _carry_tags(
    tags: list[str], source: Side, target: Side, scorer: Scorer, found: Projection
) -> None:
    labelled, marks = bio.spans_of(tags), []
    for span, _ in labelled:
        chars = chars_of(source.tokens, span)
        options = scorer.of_span(covering(source.words, chars))
        whole = regrouped(
            options, lambda own: chars_of(target.tokens, covering(target.tokens, own))
        )
        marks.append(Mark(chars, whole))
    placed = []
    for ((start, end), label), own in zip(labelled, place(marks), strict=True):
        if own:
            placed.append((covering(target.tokens, own.chars), label))
        else:
            text = " ".join(source.tokens.tokens[start:end])
            found.unplaced.append({"start": start, "end": end, "label": label, "text": text})
    found.source, found.target = list(source.tokens.tokens), list(target.tokens.tokens)
    found.target_tags = bio.tags_of(placed, len(target.tokens), tags)


def _carry_spans(
    spans: list[dict[str, Any]], source: Side, target: Side, scorer: Scorer, found: Projection
) -> None:
    ranges = [(span["start"], span["end"]) for span in spans]
    marks = [Mark(chars, scorer.of_span(covering(source.words, chars))) for chars in ranges]
    found.target_spans = []
    for span, chars, own in zip(spans, ranges, place(marks), strict=True):
        if own:
            (start, end), probability = own
            ours = {"start": start, "end": end, "text": target.text[start:end]}
            found.target_spans.append(span | ours | {"probability": round(probability, 4)})
        else:
            found.unplaced.append(span | {"text": source.text[slice(*chars)]})
