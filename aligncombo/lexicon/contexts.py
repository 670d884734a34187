"""Context vectors: which content words occur within ten words of each word."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from aligncombo.core.arrays import Mask
from aligncombo.core.errors import warn
from aligncombo.language.languages import function_words, is_punctuation
from aligncombo.lexicon.lexicons import DATA
from aligncombo.lexicon.vectors import NEEDS_GENSIM, NO_VECTORS, Words, WordVectors, has_gensim

WINDOW = 10
DIMENSIONS = 80
MAX_WORDS = 25_000


@cache
def shipped_contexts(lang: str) -> WordVectors:
    path = DATA / f"contexts.{lang}.npz"
    return WordVectors.load(path) if path.exists() else NO_VECTORS


def build_contexts(sentences: Callable[[], Iterable[Words]], lang: str) -> WordVectors:
    """Counts, weighted by positive mutual information and reduced by latent semantic indexing."""
    if not has_gensim():
        warn(f"no context vectors are learned from your text: that {NEEDS_GENSIM}")
        return NO_VECTORS
    from gensim.corpora import Dictionary
    from gensim.models.lsimodel import stochastic_svd

    known = Dictionary(sentences())
    least = 5 if known.num_docs > 50_000 else 1
    known.filter_extremes(no_below=least, no_above=1, keep_n=MAX_WORDS)
    words = [known[row] for row in range(len(known))]
    small = function_words(lang)
    is_content = np.array([word not in small and not is_punctuation(word) for word in words], bool)
    counts = _count(map(known.doc2idx, sentences()), is_content)
    if not counts.nnz:
        return NO_VECTORS
    weights = _mutual_information(counts)
    size = min(DIMENSIONS, len(words))
    axes, values = stochastic_svd(
        weights.T, size, len(words), extra_dims=40, power_iters=2, dtype=np.float32, random_seed=0
    )
    return WordVectors.of(words, weights @ (axes / np.sqrt(values + 1e-6)))


def _mutual_information(counts: Any) -> Any:
    """The power keeps rare contexts from dominating (Levy, Goldberg & Dagan 2015)."""
    cells = counts.tocoo()
    of_words, of_contexts = cells.sum(1).A1, cells.sum(0).A1 ** 0.75
    expected = of_words[cells.row] * of_contexts[cells.col] / of_contexts.sum()
    cells.data = np.log(cells.data / expected).clip(0).astype(np.float32)
    weights = cells.tocsr()
    weights.eliminate_zeros()
    return weights


def _count(sentences: Iterable[list[int]], content: Mask) -> Any:
    from scipy import sparse

    shape, gap, rest = (len(content), len(content)), [-1] * WINDOW, iter(sentences)
    counts = sparse.csr_matrix(shape, dtype=np.float32)
    while len(content) and (chunk := list(islice(rest, 20_000))):
        ids = np.array([k for sentence in chunk for k in (*sentence, *gap)], np.int32)
        places = np.flatnonzero(ids >= 0)
        places = places[content[ids[places]]]
        offsets = np.array([d for d in range(-WINDOW, WINDOW + 1) if d])
        near = ids[places[:, None] + offsets]  # the last gap also serves as the first
        contexts = np.broadcast_to(ids[places][:, None], near.shape)[near >= 0]
        counts += sparse.csr_matrix(
            (np.ones(len(contexts), "f4"), (near[near >= 0], contexts)), shape
        )
    return counts
