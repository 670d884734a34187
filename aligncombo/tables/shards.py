"""One shard of a corpus: its pairs in, and what counting needs out. Any process can run one."""

import hashlib
import json
import threading
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from aligncombo.alignment.model import Model
from aligncombo.alignment.outcome import results_of
from aligncombo.alignment.plan import build, plan
from aligncombo.alignment.proposing import as_arrays
from aligncombo.alignment.spool import read_spooled
from aligncombo.alignment.union import unite
from aligncombo.core.batches import batches
from aligncombo.core.candidates import candidates_from_links
from aligncombo.core.errors import AligncomboWarning
from aligncombo.core.records import Record, sentence_key
from aligncombo.core.results import as_record
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Link
from aligncombo.formats.common import format_links
from aligncombo.formats.files import replacing
from aligncombo.language.annotator import Annotator
from aligncombo.language.languages import is_punctuation
from aligncombo.language.tokens import normal_form
from aligncombo.plugin.registry import Extra
from aligncombo.tables.slots import slotted_rules

MAX_PHRASE = 6
_LOCK = threading.Lock()
_models: dict[str, Model] = {}


@dataclass(frozen=True)
class Job:
    """What all shards share. `model` is a folder; without one, the pairs' own links are used."""

    lang: str
    tokenized: bool
    skip: bool
    least_score: float
    slots: bool
    model: Path | None = None
    extras: Sequence[Extra] = ()
    digest: str = ""


def run_shard(job: Job, pairs: Path, out: Path, first: int, model: Model | None = None) -> None:
    """`first` numbers the shard's first pair. The folder `out` appears only when it is whole."""
    # A Dask worker may run several threads, and a model serves one at a time.
    with _LOCK:
        if out.exists():
            return
        model = model or _model(job)
        notes: list[tuple[str, str]] = []
        counts = _Counts(job.least_score)
        aligned = (
            r for batch in batches(read_spooled(pairs)) for r in _aligned(job, model, batch, notes)
        )
        for number, (record, rules) in enumerate(aligned, first):
            counts.add(number, record, rules)
        with replacing(out) as fresh:
            fresh.mkdir()
            words = ((*both, count) for both, count in counts.words.items())
            for name, rows in (
                ("phrases", counts.phrases),
                ("words", words),
                ("pairs", counts.pairs),
            ):
                _write(fresh / f"{name}.jsonl", rows)
            (fresh / "summary.json").write_text(
                json.dumps({"notes": notes, "counts": counts.summary})
            )


def _write(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    with path.open("w") as file:
        file.writelines(
            json.dumps(dict(zip("abcdefghi", row, strict=False))) + "\n" for row in rows
        )


def _model(job: Job) -> Model | None:
    if job.model and job.digest not in _models:
        _models.clear()
        with warnings.catch_warnings(action="ignore", category=AligncomboWarning):
            _models[job.digest] = build(plan(job.model, None, plugins=job.extras), validate=True)
    return _models.get(job.digest)


def _aligned(
    job: Job, model: Model | None, records: list[Record], notes: list[tuple[str, str]]
) -> Iterator[tuple[Record, Iterable[tuple[str, str]]]]:
    """Each record with its phrases and score, and its rules with slots if those are wanted."""
    if model:
        results, new_notes = model.run(records, job.tokenized, job.skip)
    else:
        pairs, new_notes = Annotator(job.lang).annotate(records, job.tokenized, job.skip)
        own = [
            (r.links or ()) if len(p.source) else () for r, p in zip(records, pairs, strict=True)
        ]
        results = results_of(
            unite(pairs, {"given": [as_arrays(candidates_from_links(x)) for x in own]}), job.lang
        )
    notes += new_notes
    for record, result in zip(records, results, strict=True):
        found = replace(as_record(result), group=record.group)
        if not model and result.links:
            phrases = found.phrases if record.phrases is None else record.phrases
            found = replace(
                found, phrases=phrases, score=found.score if record.score is None else record.score
            )
        if not job.slots:
            yield found, ()
            continue
        sides = Annotator(job.lang, ["tags"]).sentences([result.source, result.target])
        yield found, slotted_rules(Pair(sides[0], sides[1]), result.links)


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())


class _Counts:
    """Each phrase pair is kept once, its two phrases in order; counting adds the other way."""

    def __init__(self, least_score: float) -> None:
        self.phrases: list[tuple[Any, ...]] = []
        self.pairs: list[tuple[Any, ...]] = []
        self.words: Counter[tuple[str, str]] = Counter()
        self.summary: Counter[str] = Counter()
        self._least_score = least_score

    def add(self, number: int, record: Record, rules: Iterable[tuple[str, str]]) -> None:
        self.summary["pairs"] += 1
        if (record.score or 0) < self._least_score:
            self.summary[f"pairs with a score under {self._least_score:g}"] += 1
            return
        tokens = record.source, record.target
        a, b = ([normal_form(t).replace(" ", "\u00a0") or "_" for t in side] for side in tokens)
        links = sorted(record.links or ())
        self._add_words(a, b, links)
        keys = [_digest(sentence_key(side)) for side in tokens]
        group = min(keys) if record.group is None else _digest(record.group)
        before = len(self.phrases)

        def keep(first: str, second: str, inner: Sequence[Link] = (), name: bool = False) -> None:
            ways = format_links(inner), format_links((j, i) for i, j in inner)
            step, place = -1 if first > second else 1, 2 * number + (first > second)
            self.phrases.append(
                (*(first, second)[::step], *ways[::step], *keys[::step], group, name, place)
            )

        for rule in rules:
            keep(*rule)
        for s0, s1, t0, t1 in record.phrases or ():
            if max(s1 - s0, t1 - t0) > MAX_PHRASE:
                self.summary[f"phrase pairs of over {MAX_PHRASE} words"] += 1
            elif all(map(is_punctuation, a[s0:s1])) or all(map(is_punctuation, b[t0:t1])):
                self.summary["phrase pairs with only punctuation on a side"] += 1
            elif (first := " ".join(a[s0:s1])) != (second := " ".join(b[t0:t1])):
                inner = [(i - s0, j - t0) for i, j in links if s0 <= i < s1 and t0 <= j < t1]
                keep(
                    first,
                    second,
                    inner,
                    _is_name(tokens[0], s0, s1) and _is_name(tokens[1], t0, t1),
                )
        if len(self.phrases) > before:
            self.pairs.append((number, *map(" ".join, tokens)))

    def _add_words(self, a: list[str], b: list[str], links: list[Link]) -> None:
        """Word links for the lexical weights. The empty string is the null word."""
        self.words.update([(a[i], b[j]) for i, j in links])
        for words, linked in ((a, {i for i, _ in links}), (b, {j for _, j in links})):
            self.words.update([(word, "") for k, word in enumerate(words) if k not in linked])


def _is_name(tokens: Sequence[str], start: int, end: int) -> bool:
    """Capitals, other than those of a sentence's start or of a headline."""
    capitals = sum(token[:1].isupper() for token in tokens)
    inside = start > 0 and (tokens[start - 1][-1:].isalnum() or tokens[start - 1] in ",(")
    return (
        tokens[end - 1][:1].isupper()
        and (inside or end - start > 1)
        and 2 * capitals < len(tokens) + 2
    )
