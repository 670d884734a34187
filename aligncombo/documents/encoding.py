"""The vectors of many sentences, shared out among the workers."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from aligncombo.core.arrays import Floats32
from aligncombo.runtime.batches import Progress
from aligncombo.runtime.workers import Workers

_TEXTS_A_TASK = 1000


def encoded(texts: Sequence[str], lang: str, workers: Workers, progress: Progress) -> Floats32:
    tasks = (texts[k : k + _TEXTS_A_TASK] for k in range(0, len(texts), _TEXTS_A_TASK))
    rows = (row for part in workers.map(partial(_vectors, lang), tasks) for row in part)
    return np.array(list(progress(rows, "Encoding", len(texts), "texts")))


def _vectors(lang: str, texts: Sequence[str]) -> Floats32:
    from aligncombo.encoders.vectors import encoder

    return encoder(lang)(texts)
