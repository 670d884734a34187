"""Asks the judge of meaning about a pile's likely pairs that differ in a word or two.

Counts of shared words cannot tell `PDF to Word` from `Word to PDF`, nor `-18` from `18`.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from aligncombo.core.errors import AligncomboError, warn
from aligncombo.language.annotator import Annotator
from aligncombo.meaning.finding import plainly_differ
from aligncombo.meaning.judge import Judge
from aligncombo.piles.check import Scored
from aligncombo.runtime.batches import Progress, silently

LIKELY = 0.3
MOST_READ = 3000
"""The network reads so many of the likeliest. The others are checked as they are offline."""
_MOST_UNSHARED = 2
_SURELY_CHANGED = 0.05
_CHANGED_SHARE = 0.25
"""What a change of meaning leaves of a score."""


def judged(
    found: Scored,
    texts: Sequence[str],
    keys: Sequence[str],
    judge: Judge,
    progress: Progress = silently,
) -> Scored:
    """`keys` has each text's words, joined by spaces."""
    annotator, scores = Annotator(judge.lang), found.scores.copy()
    likely = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= LIKELY)]
    unshared = {k: _unshared(*(keys[text] for text in found.pairs[k])) for k in likely}
    near = [k for k in likely if max(unshared[k]) <= _MOST_UNSHARED]
    reads = judge.reads and bool(near) and _can_read(judge)
    for rank, k in enumerate(progress(near, "Judging", len(near), "pairs")):
        pair = annotator.pair(*(texts[text] for text in found.pairs[k]))
        # To the judge an added detail is a change, but a longer title still names the same thing.
        only_adds = min(unshared[k]) == 0 < max(unshared[k])
        if reads and rank < MOST_READ and not only_adds:
            is_changed = judge(pair).same_meaning < _SURELY_CHANGED
        else:
            is_changed = plainly_differ(pair, judge.lang)
        scores[k] *= _CHANGED_SHARE if is_changed else 1
    return found._replace(scores=scores)


def _can_read(judge: Judge) -> bool:
    """A pile is still paired on a machine that cannot fetch the judge's encoder."""
    try:
        judge.of_texts([("yes", "no")])
    except AligncomboError as error:
        warn(f"near copies are checked less well, since {error}")
        return False
    return True


def _unshared(first: str, second: str) -> tuple[int, int]:
    ours, theirs = Counter(first.split()), Counter(second.split())
    return (ours - theirs).total(), (theirs - ours).total()
