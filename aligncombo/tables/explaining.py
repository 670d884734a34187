"""Why an entry scored as it did, in plain words.

A reason's effect is how far the score would move if its features were those of a usual entry.
"""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from aligncombo.tables.features import Evidence
from aligncombo.tables.interchange import Interchange, is_certain, logits, shipped

_MOST_REASONS = 3
_LEAST_EFFECT = 0.15
"""On the logit."""


class _Reason(NamedTuple):
    """What it means when some features are higher than usual, and when lower.

    It is given only if the entry has the feature that it `needs`, and if it `helps` as expected.
    """

    features: str
    high: str
    low: str = ""
    helps: bool = True
    needs: str = ""


def _against(features: str, high: str) -> _Reason:
    return _Reason(features, high, helps=False)


_REASONS = (
    _Reason(
        "source_holds target_holds",
        "your sentences keep their meaning when it is tried",
        "your sentences change their meaning when it is tried",
        needs="is_tried",
    ),
    _Reason(
        "source_stands target_stands",
        "the judge takes them for one term",
        "the judge takes them for two terms",
        needs="is_judged",
    ),
    _Reason(
        "repeated often aligned_share rare_and_repeated terms_repeated proposed_again "
        "frequent_term kin_aligned",
        "seen in {groups} independent groups",
        "seen in few groups",
        needs="has_corpus",
    ),
    _Reason("kin", "also exchanged in other forms"),
    _Reason(
        "swapped_less swapped_more",
        "exchanged more often than left as they are",
        "mostly left as they are",
    ),
    _Reason(
        "focus_less focus_more loyal_less loyal_more source_loyal target_loyal",
        "mostly reworded as each other",
        "little of their rewording is as each other",
    ),
    _Reason("confidence", "the aligner is sure", "the aligner is unsure"),
    _Reason("framed", "the words around them match"),
    _Reason("variety", "", "the same neighbours recur"),
    _Reason(
        "nearest_use source_matched target_matched source_neighbours target_neighbours context",
        "used in like contexts",
        "used in unlike contexts",
        needs="is_examined",
    ),
    _Reason("likeness cosine", "close in meaning", "not known to be close in meaning"),
    _Reason(
        "trade trades trade_inside source_main_sense target_main_sense",
        "listed as synonyms in a trade like yours",
    ),
    _Reason("listed", "a shipped list has the pair"),
    _Reason("letters initials proposed", "the letters fit an abbreviation"),
    _Reason("defined", "the letters or a definition in brackets leave little doubt"),
    _Reason("unit", "a unit after a number"),
    _Reason("capitals", "typed in capitals"),
    _Reason("misspelt", "one may be a misspelling"),
    _Reason("rarity short_rarity", "rare in everyday text", "everyday words"),
    _against("unaligned", "the aligner does not link them"),
    _against("together", "they occur in one sentence"),
    _against("source_senses target_senses", "they have other senses"),
    _against("opposite", "they look like opposites"),
    _against("sibling trade_rivals", "they look like two members of one class"),
    _against("class upward source_class target_class", "one is a class of the other"),
    _against("fragment", "part of a longer term"),
    _against("clipping", "one is only the start of the other"),
    _against("two_letters", "two letters, seen once, may stand for other things"),
    _against("one_letter", "they differ in one letter, as two models may"),
    _against("names", "typed as names"),
    _against("common short_common", "common in this corpus"),
    _against("short_is_a_word", "the shorter is an ordinary word"),
    _against("other_form other_ending everyday_ending unlike_forms", "their endings differ"),
    _against("loose_edge", "a small word hangs on one of them"),
    _against(
        "inflection derivation added_word function_word pronoun number",
        "this kind is seldom a synonym",
    ),
    _against("digits", "they hold digits"),
)

Row = tuple[str, str, str, int | None, str | None]
"""An entry's source, target, kind, groups and evidence."""


def explain(rows: Sequence[Row], model: Interchange) -> Iterator[str]:
    entries = [
        Evidence(min(a, b), max(a, b), groups or 1, json.loads(facts or "{}"))
        for a, b, _, groups, facts in rows
    ]
    reasons = _reasons(entries, [source > target for source, target, *_ in rows], model)
    for (_, _, kind, *_), entry, why in zip(rows, entries, reasons, strict=True):
        if not entry.facts:
            yield "The table holds no evidence for this score."
        elif not is_certain(entry, kind):
            yield why
        elif kind == "abbreviation":
            yield "Your text defines it, so it has a fixed score."
        else:
            yield "Two ways to write the same thing, which have a fixed score."


def _reasons(entries: Sequence[Evidence], turned: list[bool], model: Interchange) -> Iterator[str]:
    there, back = model.columns(entries)
    columns = {name: np.where(turned, back[name], values) for name, values in there.items()}
    actual, effects = logits(columns), []
    for reason in _REASONS:
        usual = {name: shipped().usual[name] for name in reason.features.split()}
        effect = actual - logits(columns | {k: np.full(len(entries), v) for k, v in usual.items()})
        is_high = sum(columns[name] - mean for name, mean in usual.items()) > 0
        is_expected = (effect > 0) == (is_high == reason.helps)
        effects.append(effect * is_expected * columns.get(reason.needs, 1))
    for entry, own_effects in zip(entries, np.array(effects).T.tolist(), strict=True):
        found = [
            (effect, words.format(groups=entry.groups))
            for reason, effect in zip(_REASONS, own_effects, strict=True)
            if abs(effect) >= _LEAST_EFFECT
            and (words := reason.high if (effect > 0) == reason.helps else reason.low)
        ]
        found.sort(key=lambda each: -abs(each[0]))
        sides = {
            "For": [words for effect, words in found if effect > 0][:_MOST_REASONS],
            "Against": [words for effect, words in found if effect < 0][:_MOST_REASONS],
        }
        parts = (f"{side}: {'; '.join(words)}." for side, words in sides.items() if words)
        yield " ".join(parts) or "Nothing speaks clearly for it or against it."
