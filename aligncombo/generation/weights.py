"""How much grammaticality, meaning and diversity count in a candidate's score (equation 4.16)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from aligncombo.core.errors import AligncomboError

_HARM = 0.3
"""The share of a candidate's grammaticality and meaning that one wrong rule costs."""


class Weights(NamedTuple):
    grammaticality: float
    meaning: float
    diversity: float

    def score(self, grammaticality: float, meaning: float, diversity: float, risk: float) -> float:
        sound = self.grammaticality * grammaticality + self.meaning * meaning
        return sound * (1 - _HARM) ** risk + self.diversity * diversity

    def of_edit(self, risk: float, diversity: float) -> float:
        """What one edit adds to the score of a copy, as far as is known before the ranker runs."""
        return self.score(1, 1, diversity, risk) - self.score(1, 1, 0, 0)


SETTINGS = {"low-div": Weights(0.45, 0.45, 0.1), "eq": Weights(1 / 3, 1 / 3, 1 / 3)}
GRID = tuple(Weights(g / 5, m / 5, (5 - g - m) / 5) for g in range(6) for m in range(6 - g))
"""The 21 settings of Figure 4.2."""


def weights_of(given: str | Sequence[float]) -> Weights:
    """From a setting's name or three numbers, which are scaled to add up to 1."""
    if isinstance(given, str) and (name := given.lower().replace("_", "-")) in SETTINGS:
        return SETTINGS[name]
    try:
        values = [float(x) for x in (given.split(",") if isinstance(given, str) else given)]
        if len(values) == 3 and min(values) >= 0 and 0 < sum(values) < math.inf:
            return Weights(*(value / sum(values) for value in values))
    except (TypeError, ValueError):
        pass
    raise AligncomboError(
        f"--weights {given}: give eq, low-div, or three numbers for grammaticality, meaning and "
        "diversity, as in 0.4,0.4,0.2"
    )
