"""Why an entry scored as it did, in plain words."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from aligncombo.tables.features import Evidence
from aligncombo.tables.interchange import Interchange, is_certain

_MOST_REASONS = 3
_LEAST_EFFECT = 0.15
"""On the logit."""


class _Reason(NamedTuple):
    """What it means when some features stand above their `middle`, and when below."""

    features: str
    high: str
    low: str = ""
    middle: float = 0.0


_REASONS = (
    _Reason(
        "holds holds_one_way holds_rare",
        "your sentences keep their meaning when it is tried",
        "your sentences change their meaning when it is tried",
    ),
    _Reason(
        "repeated often aligned_share rare_and_repeated terms_repeated proposed_again "
        "frequent_term",
        "seen in {groups} independent groups",
        "seen in few groups",
        0.1,
    ),
    _Reason(
        "swapped_less swapped_more",
        "exchanged more often than left as they are",
        "mostly left as they are",
        0.5,
    ),
    _Reason(
        "focus_less focus_more loyal_less loyal_more",
        "mostly reworded as each other",
        "little of their rewording is as each other",
        0.5,
    ),
    _Reason("confidence", "the aligner is sure", "the aligner is unsure", 0.5),
    _Reason("unaligned", "only their letters link them"),
    _Reason("framed", "the words around them match"),
    _Reason("variety", "", "the same neighbours recur"),
    _Reason("together", "they occur in one sentence"),
    _Reason("context", "used in like contexts", "used in unlike contexts"),
    _Reason("likeness cosine", "close in meaning", "not known to be close in meaning"),
    _Reason("listed", "a shipped list has the pair"),
    _Reason("opposite", "they look like opposites"),
    _Reason("sibling", "they look like two members of one class"),
    _Reason("class upward downward", "one is a class of the other"),
    _Reason("fragment", "part of a longer term"),
    _Reason("grown", "grown from a fragment"),
    _Reason("letters initials proposed", "the letters fit an abbreviation"),
    _Reason("clipping", "one is only the start of the other"),
    _Reason("defined", "the letters or a definition in brackets leave little doubt"),
    _Reason("two_letters", "two letters, seen once, may stand for other things"),
    _Reason("unit", "a unit after a number"),
    _Reason("capitals", "typed in capitals"),
    _Reason("names", "typed as names"),
    _Reason("common short_common", "common in this corpus", "", 0.1),
    _Reason("rarity short_rarity", "rare in everyday text", "everyday words", 0.6),
    _Reason("short_is_a_word", "the shorter is an ordinary word"),
    _Reason("ordinary_words", "ordinary words, seen once"),
    _Reason("other_form other_ending everyday_ending", "their endings differ"),
    _Reason("misspelt", "one may be a misspelling"),
    _Reason("shared_word", "they share a word"),
    _Reason("loose_edge", "a small word hangs on one of them"),
    _Reason("other_kind", "this kind is seldom a synonym"),
    _Reason("long", "long phrases"),
    _Reason("short", "one is very short"),
    _Reason("digits", "they hold digits"),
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
    there, back = model.weighed(entries)
    weighed = {
        name: (np.where(turned, back[name].values, values), weights)
        for name, (values, weights) in there.items()
    }
    effects, levels = [], []
    for reason in _REASONS:
        own = [weighed[name] for name in reason.features.split()]
        effects.append(sum(weights * (values - reason.middle) for values, weights in own))
        levels.append(sum(abs(weights) * (values - reason.middle) for values, weights in own))
    by_entry = np.array(effects).T.tolist(), np.array(levels).T.tolist()
    for entry, own_effects, own_levels in zip(entries, *by_entry, strict=True):
        found = [
            (effect, words.format(groups=entry.groups))
            for reason, effect, level in zip(_REASONS, own_effects, own_levels, strict=True)
            if abs(effect) >= _LEAST_EFFECT and (words := reason.high if level > 0 else reason.low)
        ]
        found.sort(key=lambda each: -abs(each[0]))
        sides = {
            "For": [words for effect, words in found if effect > 0][:_MOST_REASONS],
            "Against": [words for effect, words in found if effect < 0][:_MOST_REASONS],
        }
        parts = (f"{side}: {'; '.join(words)}." for side, words in sides.items() if words)
        yield " ".join(parts) or "Nothing speaks clearly for it or against it."
