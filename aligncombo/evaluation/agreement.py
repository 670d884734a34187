"""How far two annotators agree (Bouamor, Max & Vilnat 2012, section 3)."""

from collections.abc import Sequence

from aligncombo.core.errors import AligncomboError, warn
from aligncombo.core.records import Record
from aligncombo.evaluation.given import given_gold
from aligncombo.evaluation.gold import Gold
from aligncombo.evaluation.measures import Judge
from aligncombo.evaluation.scores import Score, score


def agreement(first: Gold, second: Gold, *, sure_only: bool = False) -> Score:
    """On the pairs that both have. Taking either as the gold exchanges P and R, and gives one F."""
    return _agreement(given_gold(first), given_gold(second), sure_only)


def _agreement(first: Sequence[Record], second: Sequence[Record], sure_only: bool) -> Score:
    theirs: dict[tuple[object, ...], Record] = {(r.source, r.target): r for r in second}
    theirs |= {(r.id, r.source, r.target): r for r in second}
    ours = [r for r in first if (r.source, r.target) in theirs]
    if not ours:
        raise AligncomboError(
            "the two files share no pair; both annotators must mark the same sentences"
        )
    if len(ours) < max(len(first), len(second)):
        warn(
            f"the files have {len(first):,} and {len(second):,} pairs; "
            f"the {len(ours):,} in both are compared"
        )
    other = [theirs.get((r.id, r.source, r.target)) or theirs[r.source, r.target] for r in ours]
    counts = Judge(ours, sure_only).counts([r.sure_only() if sure_only else r for r in other])
    return score(
        "agreement", f"links:{'sure' if sure_only else 'sure+possible'}|unit:links", counts
    )
