"""Text with a teacher's opinion of each cell, which the student and `fast` learn from.

`cross` is the teacher for English. It knows no French, where `neural` is.
"""

import pickle
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np

from aligncombo.core.alignments import Alignment
from aligncombo.core.arrays import Floats32
from aligncombo.core.records import Record
from aligncombo.language.annotator import Annotator
from aligncombo.plugin.base import Aligner
from aligncombo.plugin.building import Recipe
from aligncombo.storage.cache import cached_file
from aligncombo_neural import Corners, Neural
from aligncombo_neural.cross import Cross
from training import corpora, splits, unlabelled
from training.overlap import apart_from, without_test_text

SHARD = 250


def _chained(records: Sequence[Record]) -> Iterator[Record]:
    """Two sentences that are each paired with a third, but not with one another."""
    partners: dict[Sequence[str], dict[Sequence[str], None]] = defaultdict(dict)
    for record in records:
        partners[record.source][record.target] = partners[record.target][record.source] = None
    for own in list(partners.values()):
        yield from (Record("", a, b) for a, b in combinations(own, 2) if b not in partners[a])


@cache
def text(lang: str) -> list[Record]:
    """In a random order, and each pair either way round, since `cross` reads it one way only."""
    rng, records = random.Random(0), unlabelled.text(lang)
    if lang == "fr":
        more = corpora.sample(corpora.bibles(lang), 1000, random.Random(1))
        more += corpora.sample(corpora.tatoeba_paraphrases(lang), 1000, random.Random(1))
        more += corpora.rte3("dev", lang) + corpora.pawsx(lang, range(12))
        records += without_test_text(unlabelled.tokenised(more, lang))
    else:
        gold = splits.for_cross()
        # The teacher links MTRef train as the other sets are linked, and not in its own way.
        more = [*_chained(gold["edinburgh"] + gold["mtref-dev"] + gold["mtref-train"])]
        more += unlabelled.tokenised(corpora.rte("1_dev") + corpora.rte("3_dev"), lang)
        held_out = [r for own in splits.held_out_of_cross().values() for r in own]
        records += gold["mtref-train"] + apart_from(without_test_text(more), held_out)
    rng.shuffle(records)
    return [rng.choice((r, r.swapped())) for r in records if r.source and r.target]


@cache
def _teacher(lang: str) -> Aligner:
    if lang == "fr":
        return Recipe[Aligner](Neural, {"encoder": "shipped"}).build(lang)
    return Recipe[Aligner](Cross, {"both_ways": False}).build(lang)


def shard(lang: str, start: int) -> list[tuple[Record, Floats32]]:
    """Pairs from `start` on, with their logits. Each shard is kept, so a stopped run goes on."""
    records = text(lang)[start : start + SHARD]

    def write(path: Path) -> None:
        pairs, _ = Annotator(lang, ["stems"]).annotate(records)
        list(_teacher(lang).propose_batch(pairs))
        logits = [pair.memo[Corners].astype(np.float16) for pair in pairs]
        path.write_bytes(pickle.dumps(list(zip(records, logits, strict=True))))

    return list(pickle.loads(cached_file(f"student-recipe/{lang}.{start}", write).read_bytes()))


def taught(lang: str) -> list[tuple[Record, Floats32]]:
    return [each for start in range(0, len(text(lang)), SHARD) for each in shard(lang, start)]


def _links(logits: Floats32) -> Alignment:
    return Alignment(frozenset((i, j) for i, j in np.argwhere(logits[..., 0] > 0).tolist()))


def linked_text(lang: str) -> list[Record]:
    """The text with the teacher's links, but for the corpora that `em` learned from."""
    known = corpora.wmt_references() if lang == "en" else corpora.bibles(lang)
    linked = (replace(r, alignment=_links(logits)) for r, logits in taught(lang))
    return apart_from(without_test_text(linked), known)
