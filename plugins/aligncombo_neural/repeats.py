"""Settles repeated words, which gold has too few of for the head to learn from."""

import numpy as np
from numpy.typing import NDArray

from aligncombo.sdk import kernel

_LIKELY, _UNLIKELY = -2.0, -8.0
_LEAST_RUN = 12


@kernel(starts_plain=True)
def settle_repeats(
    logits: NDArray[np.float32], source: NDArray[np.int64], target: NDArray[np.int64]
) -> None:
    """A word inside a long run that both sides share loses its links to other copies of itself."""
    n, m = len(source), len(target)
    runs = np.zeros((n + 2, m + 2), np.int16)
    for i in range(n):
        for j in range(m):
            runs[i + 1, j + 1] = (runs[i, j] + 1) * (source[i] == target[j])
    for i in range(n - 1, -1, -1):
        longest = 0
        for j in range(m):
            if runs[i + 1, j + 1]:
                runs[i + 1, j + 1] = max(runs[i + 1, j + 1], runs[i + 2, j + 2])
                longest = max(longest, runs[i + 1, j + 1] * (logits[i, j, 0] > _LIKELY))
        for j in range(m if longest >= _LEAST_RUN else 0):
            if 0 < runs[i + 1, j + 1] < longest:
                logits[i, j] = np.minimum(logits[i, j], _UNLIKELY)
