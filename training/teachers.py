"""Text with a teacher's opinion of each cell, which the student and `fast` learn from.

`cross` is the teacher for English. It knows no French, where `neural` is.
"""

import pickle
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from aligncombo.core.alignments import Alignment
from aligncombo.core.arrays import Floats32
from aligncombo.core.records import Record, checksum
from aligncombo.language.annotator import Annotator
from aligncombo.plugin.base import Aligner
from aligncombo.plugin.building import Recipe
from aligncombo.sdk import Pair
from aligncombo.storage.cache import cached_file
from aligncombo_neural import Neural
from aligncombo_neural.cross import Cross
from training import corpora, splits, unlabelled
from training.overlap import apart_from, without_test_text

SHARD, VERSES, WIDER_PAIRS = 250, 40_000, 44_000
Taught = tuple[Record, Floats32]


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
        records += gold["mtref-train"] + _unmeasured(more)
    rng.shuffle(records)
    return [rng.choice((r, r.swapped())) for r in records if r.source and r.target]


def wider_text() -> list[Record]:
    """More English, mostly of other kinds than the gold: a student learns `text` by heart."""
    rng, wordings = random.Random(0), defaultdict(list)
    others = [judged.record for judged in corpora.parabank()]
    for record in others:
        wordings[record.source].append(record.target)
    others += [Record("", a, b) for own in wordings.values() for a, b in pairwise(own)]
    others += corpora.tatoeba_paraphrases("en")
    verses = filter(_much_reworded, unlabelled.tokenised(corpora.bibles("en"), "en"))
    records = corpora.sample(verses, VERSES, rng) + unlabelled.tokenised(others, "en")
    rng.shuffle(records)
    return _unmeasured(records)[:WIDER_PAIRS]


def _unmeasured(records: list[Record]) -> list[Record]:
    held_out = [r for own in splits.held_out_of_cross().values() for r in own]
    return apart_from(without_test_text(records), held_out)


def _much_reworded(record: Record) -> bool:
    source, target = set(record.source), set(record.target)
    return 0.15 < len(source & target) / len(source | target) < 0.6


@cache
def _teacher(lang: str) -> Aligner:
    if lang == "fr":
        return Recipe[Aligner](Neural, {"encoder": "shipped"}).build(lang)
    return Recipe[Aligner](Cross, {"both_ways": False}).build(lang)


def _logits(pair: Pair, name: str) -> NDArray[np.float16]:
    """Source × target × the logits of a link, a start and an end."""
    links = logit(pair.grids[name].astype(float).clip(1e-13, 1 - 1e-7))
    return np.dstack([links, pair.corners[name]]).astype(np.float16)


def _shard(records: Sequence[Record], lang: str) -> list[Taught]:
    """Each shard is kept, so a stopped run goes on."""

    def write(path: Path) -> None:
        pairs, _ = Annotator(lang, ["stems"]).annotate(records)
        list(_teacher(lang).propose_batch(pairs))
        logits = [_logits(pair, _teacher(lang).name) for pair in pairs]
        path.write_bytes(pickle.dumps(list(zip(records, logits, strict=True))))

    name = f"student-recipe/{checksum(records)['sha256'][:16]}"
    return list(pickle.loads(cached_file(name, write).read_bytes()))


def taught(records: Sequence[Record], lang: str) -> list[Taught]:
    """The pairs with their logits."""
    parts = (records[start : start + SHARD] for start in range(0, len(records), SHARD))
    return [each for part in parts for each in _shard(part, lang)]


def _links(logits: Floats32) -> Alignment:
    return Alignment(frozenset((i, j) for i, j in np.argwhere(logits[..., 0] > 0).tolist()))


def linked_text(lang: str) -> list[Record]:
    """The text with the teacher's links, but for the corpora that `em` learned from."""
    known = corpora.wmt_references() if lang == "en" else corpora.bibles(lang)
    linked = (replace(r, alignment=_links(logits)) for r, logits in taught(text(lang), lang))
    return apart_from(without_test_text(linked), known)
