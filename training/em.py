"""The tables of the `em` aligner, from the Bibles and the WMT English references."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from aligncombo.alignment.pipeline import load
from aligncombo.core.records import Record
from aligncombo_em import DATA
from aligncombo_em.lexicon import Lexicon
from aligncombo_em.table import entries, table_of
from training.corpora import bibles, wmt_references
from training.overlap import without_test_text

BIBLE_WEIGHT = 0.25
"""A verse comes in ten or more pairs, which are not independent evidence."""
LEAST_COUNT = 0.15


def learned(pairs: Iterable[Record], lang: str) -> Lexicon:
    pipeline = load(lang=lang, aligners=["em"], validate=False)
    pipeline.adapt(without_test_text(pairs))
    with tempfile.TemporaryDirectory() as folder:
        pipeline.save(folder)
        return Lexicon.load(Path(folder, "aligners/em/lexicon.npz"))


def symmetric(lexicon: Lexicon, weight: float) -> Lexicon:
    """The same lexicon for either order of the sentences, scaled, and pruned to ship."""
    keys, counts = entries(lexicon.table)
    turned = ((keys & 0xFFFFFFFF) + 1) << 32 | ((keys >> 32) - 1)
    both = table_of(np.append(keys, turned), np.tile(counts * np.float32(weight / 2), 2))
    keys, counts = entries(both, LEAST_COUNT * weight)
    rounded = counts.view(np.uint32) & np.uint32(0xFFFF0000)  # three digits compress well
    stats = np.tile(lexicon.stats.mean(0) * weight, (2, 1, 1)).round(1)
    tokens, jumps = (
        np.full(2, lexicon.tokens.mean() * weight),
        np.tile(lexicon.jumps.mean(0), (2, 1)),
    )
    return Lexicon(lexicon.vocabulary, table_of(keys, rounded.view("f4")), stats, tokens, jumps)


def main(out: Path = DATA) -> None:
    for lang in ("en", "fr"):
        path = out / f"{lang}.npz"
        path.unlink(missing_ok=True)  # or learning would start from it
        symmetric(learned(bibles(lang), lang), BIBLE_WEIGHT).save(path)
    symmetric(learned(wmt_references(), "en"), 1.0).save(out / "en.npz")


if __name__ == "__main__":
    main()
