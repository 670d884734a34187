"""Posterior link probabilities in one direction, under Model 1 and under the HMM.

`weights[j, i]` is how well source word i explains target word j, and `null[j]` how well no word
does. A jump is drawn from a mixture: one part for each distance in a band, and one that is
uniform over the sentence. A step so costs time linear in the sentence's length.
"""

import numpy as np

from aligncombo.sdk import Floats, kernel

BAND = 16
BACK = 7
"""`jumps[d]` is for the distance d - BACK, and `jumps[BAND]` is the uniform part."""


@kernel(fastmath=True)
def model1(weights: Floats, null: Floats) -> Floats:
    m, n = weights.shape
    posterior = np.empty((m, n))
    for j in range(m):
        scale = 1.0 / (null[j] * n + weights[j].sum())
        for i in range(n):
            posterior[j, i] = weights[j, i] * scale
    return posterior


@kernel(fastmath=True)
def _slide(band: Floats, padded: Floats, sums: Floats) -> None:
    """The band's dot product with `padded` from each place on."""
    for k in range(len(sums)):
        total = 0.0
        for d in range(BAND):
            total += padded[np.uint64(k + d)] * band[d]
        sums[k] = total


@kernel(fastmath=True, error_model="numpy")
def hmm(weights: Floats, null: Floats, jumps: Floats, used: Floats) -> Floats:
    """Forward-backward. Adds the expected uses of each jump to `used`, unless that is empty.

    Places 1 to n are the words. The walk starts at place 0 and makes a last jump to n + 1;
    a null step stays where it is.
    """
    m, n = weights.shape
    uniform = jumps[BAND] / (n + 1)
    reverse = jumps[:BAND][::-1].copy()
    scale = np.full(n + 1, jumps[BAND])
    for k in range(n + 1):
        for d in range(max(0, 1 + BACK - k), min(BAND, n + 2 + BACK - k)):
            scale[k] += jumps[d]
        scale[k] = 1.0 / scale[k]

    alpha = np.zeros((m + 1, n + 1))
    alpha[0, 0] = 1.0
    posterior = np.empty((m, n))
    norms = np.empty(m)
    sums = np.empty(n // 4 * 4 + 4)  # whole vectors of four are faster than a remainder
    padded = np.zeros(len(sums) + BAND)
    for j in range(m):
        leaving = 0.0
        for k in range(n + 1):
            padded[k + BAND - 1 - BACK] = alpha[j, k] * scale[k]
            leaving += alpha[j, k] * scale[k]
        total = null[j]
        _slide(reverse, padded, sums)
        for i in range(n):
            posterior[j, i] = (leaving * uniform + sums[i + 1]) * weights[j, i]
            total += posterior[j, i]
        norms[j] = norm = 1.0 / total
        alpha[j + 1, 0] = alpha[j, 0] * null[j] * norm
        for i in range(n):
            posterior[j, i] *= norm
            alpha[j + 1, i + 1] = posterior[j, i] + alpha[j, i + 1] * null[j] * norm

    beta = np.empty(n + 1)
    ending = 0.0
    for k in range(n + 1):
        d = n + 1 - k + BACK
        beta[k] = (uniform + (jumps[d] if d < BAND else 0.0)) * scale[k]
        ending += beta[k] * alpha[m, k]
    beta /= ending
    padded[:] = 0.0
    flow = np.zeros(BAND)
    for j in range(m - 1, -1, -1):
        ahead = 0.0
        for i in range(n):
            posterior[j, i] *= beta[i + 1]
            padded[i + 1 + BACK] = weights[j, i] * beta[i + 1] * norms[j]
            ahead += padded[i + 1 + BACK]
        _slide(jumps, padded, sums)
        for k in range(n + 1):
            beta[k] = (ahead * uniform + sums[k]) * scale[k] + beta[k] * null[j] * norms[j]
        if len(used):
            for k in range(n + 1):
                here = alpha[j, k] * scale[k]
                used[BAND] += here * ahead * uniform
                for d in range(BAND):
                    flow[d] += here * padded[np.uint64(k + d)]
    if len(used):
        used[:BAND] += flow * jumps[:BAND]
    return posterior
