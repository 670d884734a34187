"""Refits the score to a reviewer's marks.

The correction is a ridge logistic regression with the shipped logit as its offset, so a few marks
move the score a little, and many marks move it far.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats, Mask
from aligncombo.formats.database import Connection
from aligncombo.formats.tables.marked import KEY_SQL
from aligncombo.learning.features import take
from aligncombo.learning.folds import out_of_fold
from aligncombo.learning.linear import Linear, fit_linear, log_losses
from aligncombo.tables.features import Evidence
from aligncombo.tables.filters import SEARCH_SCORE
from aligncombo.tables.interchange import SHIFT, WEIGHED_KINDS, Interchange, log_odds, logits

LEAST_MARKS, LEAST_OF_A_SORT = 20, 5
_FOLDS = 50
_MARKED = f"""
SELECT least(source, target), greatest(source, target), coalesce(max(groups), 1), max(evidence),
    bool_and(mark = 'accept')
FROM entries JOIN marks ON key = {KEY_SQL}
WHERE evidence IS NOT NULL AND kind IN {WEIGHED_KINDS} GROUP BY ALL ORDER BY 1, 2
"""


class Agreement(NamedTuple):
    """`right` counts the marks that a synonyms file would follow by the score alone."""

    right: int
    log_loss: float

    @classmethod
    def of(cls, found: Floats, accepted: Mask) -> "Agreement":
        right = (found >= log_odds(SEARCH_SCORE)) == accepted
        return cls(int(right.sum()), float(log_losses(found - SHIFT, accepted).mean()))


class Refit(NamedTuple):
    """`changes` to the weights, if the marks earned any, and what to tell the reviewer."""

    changes: dict[str, float]
    message: str = ""


def refit_to_marks(db: Connection, lang: str) -> Refit:
    """From the tables `entries` and `marks`."""
    rows = db.sql(_MARKED).fetchall()
    entries = [Evidence(a, b, groups, json.loads(facts)) for a, b, groups, facts, _ in rows]
    return refit(entries, np.array([row[-1] for row in rows], bool), lang) if rows else Refit({})


def refit(entries: Sequence[Evidence], accepted: Mask, lang: str) -> Refit:
    size, good = len(entries), int(accepted.sum())
    if size < LEAST_MARKS or min(good, size - good) < LEAST_OF_A_SORT:
        return Refit(
            {},
            f"The score stays: a refit needs {LEAST_MARKS} marks on wordings or abbreviations, "
            f"{LEAST_OF_A_SORT} of each sort, and has {good:,} accepted, {size - good:,} rejected.",
        )
    weighed = Interchange(lang).weighed(entries)
    columns, shipped = {name: own.values for name, own in weighed.items()}, logits(weighed)

    def correction(rows: Mask) -> Linear:
        prior = shipped[rows] - SHIFT
        return fit_linear(take(columns, rows), accepted[rows], prior=prior, free_bias=False)

    folds = accepted.argsort(kind="stable").argsort() % _FOLDS  # spreads each sort evenly
    held_out = out_of_fold(folds, lambda train, held: correction(train).logits(take(columns, held)))
    before, after = Agreement.of(shipped, accepted), Agreement.of(shipped + held_out, accepted)
    gain = (
        f"On marks held out, right: {before.right:,} of {size:,} before, {after.right:,} after; "
        f"log loss: {before.log_loss:.2f} before, {after.log_loss:.2f} after."
    )
    if after.right < before.right or after.log_loss > before.log_loss:
        return Refit({}, f"The score stays, as a refit to {size:,} marks does worse.\n{gain}")
    changes = correction(np.ones(size, bool)).rounded()
    return Refit(changes, f"Refitted the score to {size:,} marks.\n{gain}")
